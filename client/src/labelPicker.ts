import { ThemeIcon, Uri, window, type QuickPickItem } from 'vscode';
import { OUTSIDE, type ChoicesResult, type LabelInfo, type LabelIntent } from '../../server/src/protocol/messages';
import { escapeIcons } from './text';

interface LabelItem extends QuickPickItem {
  value: LabelIntent['label'];
}

const CLEAR: LabelItem = { value: null, label: '_', description: 'Clear the label', iconPath: new ThemeIcon('close') };

/** The picker opens before its choices arrive, so that the keys typed next never land in the file. */
export async function pickLabel(
  pending: Promise<ChoicesResult | null>,
  labels: LabelInfo[],
): Promise<LabelIntent | undefined> {
  const picker = window.createQuickPick<LabelItem>();
  picker.placeholder = 'Pick a label, or type a new one';
  picker.busy = true;
  const accepted = new Promise<boolean>((resolve) => {
    picker.onDidAccept(() => resolve(true));
    picker.onDidHide(() => resolve(false));
  });
  picker.show();
  try {
    const result = await pending;
    if (!result) {
      window.setStatusBarMessage('There is no token here to label.', 4000);
      return undefined;
    }
    const known = result.choices.map((choice) => choiceItem(choice, labels));
    picker.title = result.anchor.text && `Label “${escapeIcons(result.anchor.text)}”`;
    picker.busy = false;
    picker.items = itemsFor(picker.value, known);
    picker.onDidChangeValue((typed) => (picker.items = itemsFor(typed, known)));
    if (!(await accepted)) return undefined;
    // After fast typing the selection may still come from an earlier list.
    const items = itemsFor(picker.value, known);
    const item = items.find(({ value }) => value === picker.selectedItems.at(0)?.value) ?? items[0];
    return { ...result.anchor, label: item.value };
  } finally {
    picker.dispose();
  }
}

/** An exact match comes first, then the labels that start with what was typed, and a new label last. */
function itemsFor(input: string, known: LabelItem[]): LabelItem[] {
  const typed = input.trim();
  const all = [...known, CLEAR];
  if (typed === '') return all;
  const name = (item: LabelItem): string => (item.value ?? item.label).toLowerCase();
  const rank = (item: LabelItem): number =>
    name(item) === typed.toLowerCase() ? 0 : name(item).startsWith(typed.toLowerCase()) ? 1 : 2;
  const matches = all.filter((item) => name(item).includes(typed.toLowerCase())).sort((a, b) => rank(a) - rank(b));
  if (matches.some((item) => (item.value ?? item.label) === typed)) return matches;
  const label = `New label “${escapeIcons(typed)}”`;
  return [...matches, { value: typed, label, iconPath: new ThemeIcon('add'), alwaysShow: true }];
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

function swatch(color: string): Uri {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><circle cx="8" cy="8" r="6" fill="${color}"/></svg>`;
  return Uri.from({ scheme: 'data', path: `image/svg+xml;base64,${Buffer.from(svg).toString('base64')}` });
}
