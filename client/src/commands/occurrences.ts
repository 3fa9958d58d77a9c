// "Label All Occurrences": a preview with a tick for each match, then one edit.
import { QuickPickItemKind, window, type QuickPickItem } from 'vscode';
import {
  CHOICES,
  LABEL_OCCURRENCES,
  OCCURRENCES,
  OUTSIDE,
  type Anchor,
  type LabelInfo,
} from '../../../server/src/protocol';
import type { Server } from '../connection/server';
import { describeFile } from '../views/places';
import { escapeIcons, say } from '../views/text';
import { pickLabel } from './label-picker';

export async function labelOccurrences(server: Server, anchor: Anchor, labels: LabelInfo[]): Promise<void> {
  const found = await server.request(OCCURRENCES, anchor);
  if (!found) return say('There is no token here to look for.');
  const { text } = found;
  const occurrences = found.occurrences.filter(({ isOutside }) => !isOutside || found.label !== OUTSIDE);
  if (occurrences.length === 0) return say(`“${text}” stands nowhere without a label.`);

  const place = { textDocument: { uri: anchor.uri }, range: anchor.range };
  const label = found.label ?? (await pickLabel(server.insist(CHOICES, place), labels))?.label;
  if (!label) return;

  const items = occurrences.flatMap(
    ({ id, uri, range, before, after, isOutside }, k): (QuickPickItem & { id?: string })[] => [
      ...(uri === occurrences[k - 1]?.uri ? [] : [{ label: describeFile(uri), kind: QuickPickItemKind.Separator }]),
      {
        id,
        label: escapeIcons(`${before} «${text}» ${after}`.trim()),
        description: `line ${range.start.line + 1}${isOutside ? ', reviewed as O' : ''}`,
        picked: !isOutside,
      },
    ],
  );
  const ticked = await window.showQuickPick(items, {
    title: `Label “${text}” as ${label}`,
    placeHolder: 'Tick the places to label, then press Enter',
    canPickMany: true,
    ignoreFocusOut: true,
  });
  if (ticked?.length) await server.execute(LABEL_OCCURRENCES, { ...anchor, label, ids: ticked.map(({ id }) => id!) });
}
