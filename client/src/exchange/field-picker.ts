// Asks for the fields that hold a record's text and id, and shows the first values of each.
import { window, type QuickPickItem, type QuickPickOptions } from 'vscode';
import type { FieldChoice, FieldParams } from '../../../server/src/protocol';
import { escapeIcons } from '../views/text';

type Item = QuickPickItem & { name?: string };

const SEVERAL: Item = { label: 'Several fields…', detail: 'They are joined by a blank line.', alwaysShow: true };

export async function pickText(fields: FieldChoice[], options: QuickPickOptions): Promise<FieldParams | undefined> {
  const items = fields.map(itemOf);
  const picked = await window.showQuickPick(items.length > 1 ? [...items, SEVERAL] : items, options);
  if (picked !== SEVERAL) return picked && { textFields: [picked.name!] };
  const inFileOrder = fields.toSorted((a, b) => a.position - b.position).map(itemOf);
  const placeHolder = 'Which fields hold the text?';
  const several = await window.showQuickPick(inFileOrder, { ...options, placeHolder, canPickMany: true });
  if (!several?.length) return undefined;
  return { textFields: inFileOrder.filter((item) => several.includes(item)).map(({ name }) => name!) };
}

export async function pickId(fields: FieldChoice[], options: QuickPickOptions): Promise<FieldParams | undefined> {
  const picked = await window.showQuickPick(fields.map(itemOf), options);
  return picked && { idField: picked.name };
}

function itemOf({ name, preview }: FieldChoice): Item {
  return { name, label: name === '' ? 'No id' : escapeIcons(name), detail: escapeIcons(preview.join('  ·  ')) };
}
