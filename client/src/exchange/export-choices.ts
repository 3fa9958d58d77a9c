// One picker for an export: Enter on a format writes it, and the rows below the formats change how.
import { QuickPickItemKind, window, type QuickPickItem } from 'vscode';
import type { ExportParams, FormatName } from '../../../server/src/protocol';
import { formatItems } from './formats';

export interface ExportChoices extends Pick<ExportParams, 'to' | 'includeUnreviewed' | 'split'> {
  choosesPlace?: boolean;
}

type Options = Omit<ExportChoices, 'to'>;
type Item = QuickPickItem & { format?: FormatName; option?: keyof Options };

export async function askChoices(title: string, likely: FormatName): Promise<ExportChoices | undefined> {
  const options: Options = {};
  const [first, ...others] = formatItems(likely);
  for (;;) {
    // The options come second, where they can be seen without scrolling.
    const items: Item[] = [first, separator('Options'), ...optionItems(options), separator('Formats'), ...others];
    const contents = options.includeUnreviewed ? 'all sentences' : 'the reviewed sentences';
    const placeHolder = `Which format do you want for ${contents}?`;
    const item = await window.showQuickPick(items, { title, placeHolder, matchOnDescription: true });
    if (!item) return undefined;
    if (item.format) return { ...options, to: item.format };
    if (item.option === 'split') options.split = options.split ? undefined : await askShares(title);
    else if (item.option) options[item.option] = !options[item.option];
  }
}

function optionItems(options: Options): Item[] {
  const item = (option: keyof Options, label: string, description?: string): Item => ({
    option,
    label: `${options[option] ? '$(pass-filled)' : '$(circle-large)'} ${label}`,
    description,
  });
  return [
    item('includeUnreviewed', 'Include unreviewed sentences'),
    item('split', 'Split into train, dev and test…', options.split?.join(' : ')),
    item('choosesPlace', 'Choose where to save', options.choosesPlace ? undefined : 'Otherwise in the folder "export"'),
  ];
}

function separator(label: string): Item {
  return { label, kind: QuickPickItemKind.Separator };
}

async function askShares(title: string): Promise<number[] | undefined> {
  const typed = await window.showInputBox({
    title,
    prompt: 'Shares for train, dev and test, or for train and test. Documents stay whole.',
    value: '80 10 10',
    validateInput: (value) => (sharesIn(value) ? undefined : 'Give two or three numbers above 0, such as 80 10 10.'),
  });
  return sharesIn(typed ?? '');
}

function sharesIn(text: string): number[] | undefined {
  const shares = text.match(/[^\s,/:%]+/g)?.map(Number) ?? [];
  return [2, 3].includes(shares.length) && shares.every((share) => share > 0 && share < Infinity) ? shares : undefined;
}
