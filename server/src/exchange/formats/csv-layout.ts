// The columns of a CSV file with one token a row.
import type { Spelling } from '../../corpus/schemes';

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

export const NAMES = {
  document: /^(doc|document)(id)?$/,
  sentence: /^(sentence|sent|sid)(id|no|num|number|idx|index)?$/,
  token: /^(word|token|form|text)s?$/,
  label: /^(tag|label|ner|nertag|bio|iob|biotag|iobtag|entity|upos)s?$/,
};
/** A spreadsheet would run these. A lone sign and a plain number are safe, and common. */
export const FORMULA = /^'*(?![-+]+$|[-+]?[\d.,]+$)(?:[\t\r]|\s*(?:[=+\-@]|[＝＋－＠].))/s;

export function plainName(name: string): string {
  return name.toLowerCase().replace(/[^a-z]/g, '');
}

export function documentColumnOf(header: string[], label: number): number | undefined {
  const found = header.findIndex((name, column) => column !== label && NAMES.document.test(plainName(name)));
  return found < 0 ? undefined : found;
}

/** The columns that a model reads, beside the token. */
export function inputColumnsOf({ header, sentence, token, label }: Layout): number[] {
  return [...header.keys()].filter((column) => column > token && column < label && column !== sentence);
}
