// The columns of a CSV file with one token a row.
import { InputError } from '../../corpus/input-error';
import { parseAnyTag, type Spelling } from '../../corpus/schemes';
import { UNLABELLED, guessIn } from '../../corpus/tag-census';
import { OUTSIDE } from '../../corpus/task';
import type { ReadContext } from '../codec';
import type { Table } from '../table';
import { columnsNamed, isText, plainName } from '../table-header';

export interface Layout {
  header: string[];
  delimiter: string;
  sentence: number;
  token: number;
  label: number;
  /** The column of documents' ids, if there is one. */
  document?: number;
  /** The header has a space after each separator, so the rows do too. */
  isPadded?: boolean;
  spelling?: Spelling;
}

/** A spreadsheet would run these. A lone sign and a plain number are safe, and common. */
export const FORMULA = /^'*(?![-+]+$|[-+]?[\d.,]+$)(?:[\t\r]|\s*(?:[=+\-@]|[＝＋－＠].))/s;

/** What people write beside a label. */
const REMARK = /^(comment|note|remark|(annotator|reviewer|user)(id|name|comment|note)?|status|confidence|score)s?$/;

/** The columns that may hold the tokens, likeliest first. Beside a `word`, a `text` is the whole sentence. */
export function tokenColumnsOf(header: string[]): number[] {
  const isText = (column: number): number => Number(plainName(header[column]).startsWith('text'));
  return columnsNamed('token', header).sort((a, b) => isText(a) - isText(b));
}

/** Of a table with no sentence column, `sentence` is -1. Of one with no labels, `label` is past the last column. */
export function layoutOf(table: Table, context: ReadContext): Layout {
  const { name, headerLine, delimiter, isPadded, sample } = table;
  const header = table.header.slice(0, table.header.findLastIndex(Boolean) + 1);
  const token = context.tokenColumn ?? tokenColumnsOf(header)[0];
  if (token === undefined) {
    const reason =
      'expected a header with a sentence column (such as "Sentence #") and a token column (such as "Word")';
    throw new InputError(reason, name, headerLine, 'tokenColumn');
  }
  if (token >= header.length) throw new InputError(`there is no column ${token + 1}`, name, headerLine);
  const repeats = (column: number): boolean => sample.some((row, k) => row[column] === sample[k + 1]?.[column]);
  const ids = [...header.keys()].filter((column) => plainName(header[column]) === 'id' && repeats(column));
  const sentence = [...columnsNamed('sentence', header), ...ids].find((column) => column !== token) ?? -1;
  const taken = [token, sentence, ...columnsNamed('document', header)];
  const free = [...header.keys()].filter((column) => !taken.includes(column) && !isRemark(header[column]));
  const label = context.labelColumn ?? labelColumnOf(table, free, token, context) ?? header.length;
  if (label > header.length || label === sentence || label === token)
    throw new InputError(`column ${label + 1} cannot hold the labels`, name, headerLine);
  const document = documentColumnOf(header, label);
  return { header, delimiter, sentence, token, label, document, isPadded: isPadded || undefined };
}

function labelColumnOf(table: Table, free: number[], token: number, { notes }: ReadContext): number | undefined {
  const { header, sample, name, headerLine } = table;
  const cellsIn = (column: number): string[] => sample.map((row) => row[column]?.trim()).filter(Boolean);
  const named = columnsNamed('label', header).filter((column) => free.includes(column));
  const tagged = free.filter((column) => areSpanTags(cellsIn(column)));
  const label =
    named.findLast((column) => tagged.includes(column)) ??
    named.at(-1) ??
    tagged.at(-1) ??
    free.findLast((column) => column > token && !cellsIn(column).some(isText));
  if (label === undefined) return undefined;
  // Chunk tags before a named label are a feature.
  const isSure = named.includes(label) && tagged.includes(label);
  const unread = tagged.filter((column) => column !== label && (!isSure || column > label || named.includes(column)));
  if (unread.length === 0) return label;
  const listed = unread.map((column) => `"${header[column]}"`).join(', ');
  const isAllOutside = cellsIn(label).length > 0 && cellsIn(label).every((cell) => cell === OUTSIDE);
  if (!named.includes(label) || (isAllOutside && unread.some((column) => !/^feature/i.test(header[column]))))
    throw new InputError(`the labels may be in ${listed} or "${header[label]}"`, name, headerLine, 'labelColumn');
  notes.add({ reason: `Columns of tags that were not read, as "${header[label]}" was`, remedy: 'labelColumn' }, listed);
  return label;
}

export function areSpanTags(cells: string[]): boolean {
  const tags = cells.filter((cell) => cell !== UNLABELLED).map((cell) => parseAnyTag(guessIn(cell) ?? cell));
  return tags.some((tag) => tag?.type) && tags.filter(Boolean).length >= 0.9 * tags.length;
}

export function isRemark(name: string): boolean {
  return REMARK.test(plainName(name));
}

export function documentColumnOf(header: string[], label: number): number | undefined {
  return columnsNamed('document', header).find((column) => column !== label);
}

/** The columns that a model reads, beside the token. */
export function inputColumnsOf({ header, sentence, token, label }: Layout): number[] {
  const inputs = [...header.keys()].filter((column) => column > token && column < label && column !== sentence);
  return label < header.length ? inputs : inputs.filter((column) => !isRemark(header[column]));
}
