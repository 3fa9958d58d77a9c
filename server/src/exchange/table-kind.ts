// What a row of a table holds: a token, a text, or a text with its labels.
import type { ReadOptions } from '../corpus/format';
import { InputError } from '../corpus/input-error';
import { isList, itemsOf, tagsIn } from './cell-lists';
import type { FieldNames, Source } from './codec';
import { areSpanTags, isRemark, tokenColumnsOf } from './formats/csv-layout';
import type { Table } from './table';
import { columnsNamed, isText, plainName } from './table-header';
import { openRecords } from './table-records';
import { keyFor } from './text-fields';

/** What the user has said about a table's columns. */
export type Hints = FieldNames & Pick<ReadOptions, 'tokenColumn' | 'labelColumn'>;

export interface LabelledColumns {
  /** A tag for each token, or spans with offsets. */
  kind: 'tags' | 'spans';
  text: number;
  label: number;
}

const SAMPLE_ROWS = 200;

export async function holdsTokens(source: Source, hints: Hints): Promise<boolean> {
  const table = await openRecords(source);
  if (table.isQuotedColumns) return table.sample.filter((row) => row.some(isText)).length * 2 <= table.sample.length;
  const { header } = table;
  const token = hints.tokenColumn ?? tokenColumnsOf(header)[0];
  if (token === undefined) return false;
  const cells = cellsIn(table, token);
  if (cells.filter((cell) => isText(cell) || isList(cell)).length * 2 > cells.length) return false;
  if (labelledColumnsOf(table, { tokenColumn: token })) return false;
  if (hints.tokenColumn !== undefined || columnsNamed('sentence', header).length > 0) return true;
  const hasTags = header.some((_, column) => areSpanTags(cellsIn(table, column)));
  return hasTags || keyFor('text', header) === undefined;
}

export function looksLikeSpans(cell: string): boolean {
  return /^\s*\[\s*(\{.*['"]start(_offset)?['"]\s*:|[[(]\s*\d+\s*,\s*\d+\s*,\s*['"])/s.test(cell);
}

/** Undefined for a table of texts alone. */
export function labelledColumnsOf(table: Table, hints: Hints): LabelledColumns | undefined {
  const { header, name, headerLine } = table;
  const texts = textColumnsOf(table, hints);
  const { labelColumn } = hints;
  const columns =
    labelColumn === undefined ? [...header.keys()].filter((column) => !isRemark(header[column])) : [labelColumn];
  const found = columns.flatMap((label) => pairFor(table, label, texts) ?? []);
  if (labelColumn !== undefined && texts.length > 0)
    return found[0] ?? { kind: 'tags', text: texts[0], label: labelColumn };
  const isNamed = ({ label }: LabelledColumns): boolean => columnsNamed('label', header).includes(label);
  const hasSpans = ({ kind, label }: LabelledColumns): boolean => kind === 'spans' || holdsSpanTags(table, label);
  const tiers = [found.filter(isNamed).filter(hasSpans), found.filter(hasSpans), found.filter(isNamed), found];
  const best = tiers.find((tier) => tier.length > 0) ?? [];
  if (best.length < 2) return best[0];
  const listed = best.map(({ label }) => `"${header[label]}"`).join(' or ');
  throw new InputError(`the labels may be in ${listed}`, name, headerLine, 'labelColumn');
}

export function holdsSpanTags(table: Table, column: number): boolean {
  return areSpanTags(cellsIn(table, column).flatMap(tagsIn));
}

function textColumnsOf(table: Table, { tokenColumn, textFields }: Hints): number[] {
  const { header } = table;
  if (tokenColumn !== undefined) return [tokenColumn];
  if (textFields && textFields.length > 1) return [];
  if (textFields) return [header.indexOf(keyFor(textFields[0], header)!)].filter((column) => column >= 0);
  const sentences = [...header.keys()].filter((column) => /^sentences?$/i.test(header[column]));
  return [...tokenColumnsOf(header), ...sentences];
}

function pairFor(table: Table, label: number, texts: number[]): LabelledColumns | undefined {
  if (texts.length === 0 || texts.includes(label)) return undefined;
  if (table.sample.some((row) => looksLikeSpans(row[label] ?? ''))) {
    const text = texts.find((column) => !cellsIn(table, column).some(isList));
    return text === undefined ? undefined : { kind: 'spans', text, label };
  }
  const rows = table.sample.filter((row) => row[label]?.trim()).slice(0, SAMPLE_ROWS);
  const counts = rows.map((row) =>
    isList(row[label]) || tagsIn(row[label]).length > 1 ? tagsIn(row[label]).length : 0,
  );
  const fits = (column: number): boolean =>
    rows.filter((row, k) => counts[k] === itemsOf(row[column] ?? '').length).length * 2 > rows.length;
  const text = texts.find(fits);
  // Span tags that do not fit their text are an error, and no reason to leave them out.
  if (counts.filter(Boolean).length * 2 >= rows.length && holdsSpanTags(table, label))
    return { kind: 'tags', text: text ?? texts[0], label };
  const isNamed =
    columnsNamed('label', table.header).includes(label) || /^pos(tags?)?$/.test(plainName(table.header[label]));
  return isNamed && text !== undefined ? { kind: 'tags', text, label } : undefined;
}

function cellsIn({ sample }: Table, column: number): string[] {
  const cells = sample.map((row) => row[column]?.trim()).filter(Boolean);
  return cells.slice(0, SAMPLE_ROWS);
}
