import { CompletionItemKind, type CompletionItem, type CompletionParams } from 'vscode-languageserver';
import { hasError, type Edit } from '../corpus/format';
import { setLabel, spanAt } from '../corpus/labelling';
import { firstJoined, spellTags, tagsOf } from '../corpus/schemes';
import { OUTSIDE } from '../corpus/task';
import { rangeOfPlace, tokenAt } from '../workspace';
import type { ServerContext } from './server-context';
import { percent, printable, quote } from './wording';

/** Offers tags in a label cell: first the model's spans, which fill their other rows too, then every other tag. */
export function completion(
  { workspace }: ServerContext,
  { textDocument, position }: CompletionParams,
): CompletionItem[] {
  const member = workspace.member(textDocument.uri);
  const selection = member && tokenAt(member.content, position);
  if (!selection || hasError(selection.sentence)) return [];
  const { sentence, start: token } = selection;
  const { content, project } = member;
  const { spelling } = content.format;
  const { cell } = content.locate(sentence)[token];
  if (!cell || position.character < cell.start) return [];
  // A row that lacks its label cell gets one once the separator has been typed.
  const isPastRow =
    cell.start === cell.end && /^[ \t]+$/.test(content.lines[cell.line].slice(cell.end, position.character));
  const isEmptyCell = cell.start === cell.end && content.lines[cell.line][cell.start - 1] === '\t';
  if (!isPastRow && (position.character > cell.end || (cell.start === cell.end && !isEmptyCell))) return [];
  const range = isPastRow ? { start: position, end: position } : rangeOfPlace(cell);
  const typed = content.lines[cell.line].slice(range.start.character, position.character);

  const items = new Map<string, CompletionItem>();
  const offer = (tag: string, description?: string, others: Edit[] = []): void => {
    if (items.has(tag)) return;
    items.set(tag, {
      label: printable(tag),
      labelDetails: { description },
      kind: CompletionItemKind.EnumMember,
      sortText: String(items.size).padStart(5, '0'),
      filterText: /^[_?]/.test(typed) ? typed[0] + tag : tag,
      textEdit: { range, newText: tag },
      additionalTextEdits: others.map((edit) => ({ range: rangeOfPlace(edit), newText: edit.text })),
    });
  };
  // What has been typed so far is itself a label of the file, but not one to offer.
  const own = spanAt(sentence.spans, token)?.label;
  const names = project.labels.filter(({ name, count }) => name !== own || count !== 1).map(({ name }) => name);
  if (spelling.task === 'spans') names.push(OUTSIDE);
  const marginals = project.misfit(member) ? [] : (member.adviser.explain(sentence, token)?.marginals ?? []);
  for (const { label, probability, span } of marginals.filter((row) => names.includes(row.label))) {
    const next = setLabel(sentence, span, label, spelling.task);
    if (firstJoined(next.spans, spelling) >= 0) continue;
    const edits = content.format.write(content.lines, sentence, next, span);
    const others = edits.filter((edit) => edit.line !== cell.line || edit.start > cell.end);
    const tag = spellTags(next.spans, sentence.columns[0].length, spelling)[token]!;
    offer(tag, `${percent(probability)}${span.end - span.start > 1 ? ` ${quote(sentence, span)}` : ''}`, others);
  }
  for (const label of names) for (const tag of tagsOf(label, spelling)) offer(tag);
  return [...items.values()];
}
