// How a CSV or TSV file is written: its separator, its quoting and the place of its header.
import { parse, type Options } from 'csv-parse/sync';
import { LONGEST_LINE_MB } from './codec';
import { DELIMITERS } from './table-header';

const SAMPLE_ROWS = 50;
const QUOTED_BETWEEN_TABS = /(?<=^|\t)"[^"\t]*(?:""[^"\t]*)*"(?=\t|$)/gm;

export type HeaderTest = (cells: string[]) => boolean;

export interface Dialect {
  options: Options & { delimiter: string };
  /** The header's place among the rows, below any title. */
  headerRow: number;
  /** The share of the rows below the header that are as wide as it is. */
  fit: number;
  width: number;
  isNamed: boolean;
}

/** The separator under which the header has the names, and the rows are most nearly as wide as it is. */
export function dialectOf(sample: string, isHeader: HeaderTest, file: string): Dialect {
  const dialects = DELIMITERS.map((delimiter) => dialectUnder(delimiter, sample, isHeader));
  const usual = dialects[DELIMITERS.indexOf(/\.tsv$/i.test(file) ? '\t' : ',')];
  const [best = usual] = dialects
    .filter(({ width, fit, isNamed }) => width > 1 && (isNamed || fit > 0))
    .sort((a, b) => Number(b.isNamed) - Number(a.isNamed) || b.fit - a.fit || b.width - a.width);
  if (best.isNamed || !usual.isNamed) return best;
  return usual;
}

function dialectUnder(delimiter: string, sample: string, isHeader: HeaderTest): Dialect {
  const options: Dialect['options'] = {
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    quote: quoteIn(sample, delimiter),
    max_record_size: LONGEST_LINE_MB * 1e6,
  };
  const rows = firstRows(sample, options, SAMPLE_ROWS);
  const filled = rows.map((cells) => cells.filter((cell) => cell.trim() !== '').length);
  const widest = Math.max(0, ...filled);
  const widths = rows.map((cells) => cells.findLastIndex((cell) => cell.trim() !== '') + 1);
  // A name can also be a cell's value, or a title. The header is wider than all that is above it.
  const named = rows.findLastIndex(
    (cells, row) => widths[row] > Math.max(0, ...widths.slice(0, row)) && isHeader(cells),
  );
  // A title fills one cell, or few.
  const wide = filled.findIndex((count) => count >= Math.min(2, widest) && count * 2 >= widest);
  const headerRow = Math.max(0, named >= 0 ? named : wide);
  const header = rows[headerRow] ?? [];
  const below = rows.slice(headerRow + 1).filter((cells) => !isEmpty(cells));
  const fit = below.filter((cells) => cells.length === header.length).length / Math.max(1, below.length);
  const isPadded = header.length > 1 && header.slice(1).every((cell) => cell.startsWith(' '));
  return { options: { ...options, ltrim: isPadded }, headerRow, fit, width: header.length, isNamed: named >= 0 };
}

/** Most programs that write tabs quote nothing, so a quotation mark may be a token, or open a text. */
export function quoteIn(text: string, delimiter: string): '"' | false {
  if (delimiter !== '\t') return '"';
  const rest = text.replace(QUOTED_BETWEEN_TABS, '');
  return /(^|\t)"(\t|$|[^"\t]*"[^"\t\r\n])/m.test(rest) ? false : '"';
}

/** The sample may end inside a cell. */
export function firstRows(sample: string, options: Options, count: number): string[][] {
  return parse(sample, { ...options, to: count, skip_records_with_error: true });
}

export function isEmpty(cells: string[]): boolean {
  return cells.every((cell) => cell.trim() === '');
}
