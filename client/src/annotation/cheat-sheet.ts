// The list behind `?`. Extensions cannot read the user's key bindings, so it shows the default ones.
import { commands, QuickPickItemKind, ThemeIcon, window, type QuickPickItem } from 'vscode';
import type { Task } from '../../../server/src/protocol/messages';
import { isRunningText } from '../documents';
import type { Painter } from '../painter';
import { swatch } from '../styles';
import { escapeIcons } from '../text';
import type { Session } from './session';

interface Entry extends QuickPickItem {
  command?: [name: string, ...args: string[]];
}

export async function showCheatSheet({ editor: { document } }: Session, painter: Painter): Promise<void> {
  const task = painter.task(document);
  const labels = painter
    .labels(document)
    .flatMap(({ name, key, color }): Entry[] =>
      key
        ? [
            {
              label: key,
              description: escapeIcons(name),
              iconPath: swatch(color),
              command: ['marginalia.annotate.key', key],
            },
          ]
        : [],
    );
  const [along, across] = isRunningText(document) ? ['← →', '↑ ↓'] : ['↑ ↓', '← →'];
  const entries: Entry[] = [
    heading('Label'),
    ...(task === 'segment' ? [] : labels),
    ...fixes(task, along),
    heading('Move'),
    entry('Enter', 'Accept the sentence as shown, and go on', 'annotate.accept'),
    entry('Shift+Enter', 'Skip the sentence, keeping your fixes', 'annotate.skip'),
    entry('Tab, Shift+Tab', 'Next or previous doubt', 'annotate.nextDoubt'),
    entry(
      along,
      task === 'segment' ? 'By character' : 'By token; with Shift, extend the selection',
      'annotate.nextToken',
    ),
    entry(
      `${process.platform === 'darwin' ? 'Cmd' : 'Ctrl'}+${along}`,
      task === 'segment' ? 'By word' : 'By span',
      'annotate.nextSpan',
    ),
    entry(across, 'By sentence', 'annotate.nextSentence'),
    entry('Escape', 'Back to ordinary editing', 'leaveAnnotationMode'),
    {
      label: 'Change these keys…',
      iconPath: new ThemeIcon('gear'),
      command: ['workbench.action.openGlobalKeybindings', 'marginalia'],
    },
  ];
  const picked = await window.showQuickPick(entries, {
    title: 'Keys in annotation mode',
    placeHolder: 'Type to search. Escape closes this list.',
    matchOnDescription: true,
  });
  if (picked?.command) await commands.executeCommand(...picked.command);
}

function fixes(task: Task | undefined, along: string): Entry[] {
  const clear = entry(
    'Backspace',
    task === 'segment' ? 'Forget what you said about this gap' : 'Clear the label',
    'annotate.clear',
  );
  if (task === 'segment') return [entry('Space', 'Split or join at the cursor', 'annotate.toggle'), clear];
  const common = [
    entry('/', 'Pick any label, or add one', 'pickLabel'),
    entry('Space', 'Accept the selected suggestion', 'annotate.toggle'),
    clear,
    entry('=', 'Label all occurrences', 'labelOccurrences'),
  ];
  if (task === 'tags') return common;
  return [
    entry('0', 'Not an entity', 'annotate.outside'),
    ...common,
    entry(`Alt+${along}`, 'Move the end of the span; with Shift, its start', 'annotate.moveEndForward'),
  ];
}

function heading(label: string): Entry {
  return { label, kind: QuickPickItemKind.Separator };
}

function entry(label: string, description: string, command: string): Entry {
  return { label, description, iconPath: new ThemeIcon('blank'), command: [`marginalia.${command}`] };
}
