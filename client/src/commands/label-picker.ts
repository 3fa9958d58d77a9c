import { ThemeIcon, window, type QuickPickItem } from 'vscode';
import { OUTSIDE, type ChoicesResult, type LabelInfo, type LabelIntent } from '../../../server/src/protocol';
import { swatch } from '../decorations/styles';
import { escapeIcons, say } from '../views/text';

interface LabelItem extends QuickPickItem {
  value: LabelIntent['label'];
}

const CLEAR: LabelItem = { value: null, label: '_', description: 'Clear the label', iconPath: new ThemeIcon('close') };

/**
 * The picker opens before its choices arrive, so that the keys typed next never land in the file. The key after it
 * closes can overtake the promise, but not `onClose`.
 */
export async function pickLabel(
  pending: Promise<ChoicesResult | null>,
  labels: LabelInfo[],
  onClose?: () => void,
): Promise<LabelIntent | undefined> {
  const picker = window.createQuickPick<LabelItem>();
  picker.placeholder = 'Pick a label, or type a new one';
  picker.busy = true;
  const accepted = new Promise<boolean>((resolve) => {
    picker.onDidAccept(() => resolve(true));
    picker.onDidHide(() => resolve(false));
  });
  // Disposing of a hidden picker hides it again, when the next one may be open.
  const closing = picker.onDidHide(() => {
    closing.dispose();
    onClose?.();
  });
  picker.show();
  try {
    const result = await pending;
    if (!result) {
      say('There is no token here to label.');
      return undefined;
    }
    const known = [...result.choices.map((choice) => choiceItem(choice, labels)), CLEAR];
    // The editor filters the list and reports a pick by its index, so an item must never change its place.
    const update = (): void => {
      picker.items = [...known, ...newLabelItems(picker.value.trim(), known)];
    };
    picker.title = result.anchor.text && `Label “${result.anchor.text}”`;
    picker.busy = false;
    picker.onDidChangeValue(update);
    update();
    if (!(await accepted)) return undefined;
    const picked = known.find((item) => item === picker.selectedItems.at(0));
    if (picked) return { ...result.anchor, label: picked.value };
    // Nothing is selected when Enter was pressed before the list arrived.
    const typed = picker.value.trim();
    const match = picker.selectedItems.length === 0 ? bestMatch(typed, known) : undefined;
    return { ...result.anchor, label: match ? match.value : typed };
  } finally {
    picker.dispose();
  }
}

function newLabelItems(typed: string, known: LabelItem[]): LabelItem[] {
  if (typed === '' || known.some((item) => nameOf(item) === typed)) return [];
  const label = `“${escapeIcons(typed)}”`;
  return [{ value: typed, label, description: 'Add a new label', iconPath: new ThemeIcon('add'), alwaysShow: true }];
}

function bestMatch(typed: string, known: LabelItem[]): LabelItem | undefined {
  const matches = known.filter((item) => nameOf(item).toLowerCase().startsWith(typed.toLowerCase()));
  return matches.find((item) => nameOf(item).length === typed.length) ?? matches.at(0);
}

function nameOf(item: LabelItem): string {
  return item.value ?? item.label;
}

function choiceItem({ label, probability }: ChoicesResult['choices'][number], labels: LabelInfo[]): LabelItem {
  const color = labels.find(({ name }) => name === label)?.color;
  const notes = [];
  if (probability !== undefined) notes.push(`${Math.round(100 * probability)}%`);
  if (label === OUTSIDE) notes.push('outside every span');
  return {
    value: label,
    label: escapeIcons(label),
    description: notes.join(' · '),
    iconPath: color ? swatch(color) : new ThemeIcon('circle-large-outline'),
  };
}
