// The list behind `?`. Extensions cannot read the user's key bindings, so it shows the default ones.
import { commands, QuickPickItemKind, ThemeIcon, window, type QuickPickItem, type TextDocument } from 'vscode';
import type { Task } from '../../../server/src/protocol';
import { isRunningText } from '../connection/documents';
import type { Painter } from '../decorations/painter';
import { swatch } from '../decorations/styles';
import { escapeIcons } from '../views/text';

const REBIND: QuickPickItem = { label: 'Change these keys…', iconPath: new ThemeIcon('gear') };

export async function showCheatSheet(document: TextDocument, painter: Painter): Promise<void> {
  const task = painter.task(document);
  const labels = painter
    .labels(document)
    .flatMap(({ name, key, color }) =>
      key && task !== 'segment' ? [{ label: escapeIcons(`${key}  ${name}`), iconPath: swatch(color) }] : [],
    );
  const [along, across] = isRunningText(document) ? ['←/→', '↑/↓'] : ['↑/↓', '←/→'];
  const isMac = process.platform === 'darwin';
  const stop = { spans: 'By span or capitalised words', tags: 'By tagged token', segment: 'By word' }[task ?? 'spans'];
  const entries = [
    heading('Fix'),
    ...labels,
    ...fixes(task, along),
    entry('. and ,', 'The next and the previous most likely reading of the sentence'),
    heading('Move'),
    entry('Enter', 'Accept the sentence as shown, and go on; with Shift, skip it'),
    entry('Tab', 'Next doubt; with Shift, the previous one'),
    entry(along, task === 'segment' ? 'By character' : 'By token; with Shift, extend the selection'),
    entry(`${isMac ? 'Cmd' : 'Ctrl'}+${along}`, stop),
    entry(across, 'By sentence'),
    entry(`${isMac ? 'Ctrl+' : ''}Alt+Q`, 'Work from the review queue; again, back to file order'),
    entry('Escape', 'Back to ordinary editing'),
    REBIND,
  ];
  const picked = await window.showQuickPick(entries, {
    placeHolder: 'Keys in annotation mode. Escape closes this list.',
    matchOnDescription: true,
  });
  if (picked === REBIND) await commands.executeCommand('workbench.action.openGlobalKeybindings', 'marginalia');
}

function fixes(task: Task | undefined, along: string): QuickPickItem[] {
  if (task === 'segment')
    return [
      entry('1 to 9', 'The word after the cursor has this many characters'),
      entry('Space', 'Split or join at the cursor'),
      entry('Backspace', 'Leave this gap to the model'),
    ];
  const common = [
    entry('/', 'Pick any label, or add one'),
    entry('Space', 'Accept the selected suggestion'),
    entry('Backspace', 'Clear the label'),
    entry('=', 'Label all occurrences'),
  ];
  if (task === 'tags') return common;
  return [
    entry('0', 'Not an entity'),
    ...common,
    entry(`Alt+${along}`, 'Move the end of the span; with Shift, its start'),
  ];
}

function heading(label: string): QuickPickItem {
  return { label, kind: QuickPickItemKind.Separator };
}

function entry(keys: string, description: string): QuickPickItem {
  return { label: keys, description, iconPath: new ThemeIcon('blank') };
}
