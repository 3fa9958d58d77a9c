// The rows of a CSV or TSV file, as records under its header.
import { Readable, pipeline } from 'node:stream';
import { CsvError, parse, type Options } from 'csv-parse';
import { parse as parseWhole } from 'csv-parse/sync';
import { InputError } from '../corpus/input-error';
import { LONGEST_LINE_MB, type Source } from './codec';
import type { JsonRecord } from './json';
import { keyFor } from './text-fields';

const DELIMITERS = ['\t', ';', ',', '|'];
const SAMPLE_ROWS = 50;
const SAMPLE_UNITS = 200_000;

interface Layout {
  options: Options;
  /** The header's place among the rows, below any title. */
  headerRow: number;
  /** The share of the rows below the header that are as wide as it is. */
  fit: number;
  width: number;
  isNamed: boolean;
}

/** `names` are fields that the header is expected to have. */
export async function* tableRecords(source: Source, names: string[] = ['text']): AsyncGenerator<JsonRecord> {
  const chunks = source.chunks()[Symbol.asyncIterator]();
  const first = await chunks.next();
  if (first.done) return;
  async function* all(): AsyncGenerator<string> {
    yield first.value;
    yield* { [Symbol.asyncIterator]: () => chunks };
  }
  const { options, headerRow } = layoutOf(first.value, names, source.name);
  // An error in either stream reaches the loop below.
  const rows: AsyncIterable<string[]> = pipeline(Readable.from(all()), parse(options), () => {});
  let header: string[] | undefined;
  let [row, next] = [0, 0];
  try {
    for await (const cells of rows) {
      const line = next;
      next += cells.join('').split('\n').length;
      if (row++ < headerRow || isEmpty(cells)) continue;
      if (header) yield recordOf(header, cells, source.name, line);
      else header = cells.map((cell) => cell.trim());
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const reason = `this is not valid CSV: ${error.message.split(':')[0].toLowerCase()}`;
    throw new InputError(reason, source.name, Number(error.lines) - 1);
  }
}

function recordOf(header: string[], cells: string[], file: string, line: number): JsonRecord {
  const fail = (reason: string): never => {
    throw new InputError(reason, file, line);
  };
  if (!isEmpty(cells.slice(header.length)))
    fail(`expected ${header.length} cells, as in the header, but found ${cells.length}; put quotes around the text`);
  const entries = header.flatMap((name, column): [string, string][] => {
    const cell = cells[column] ?? '';
    if (name !== '' && header.indexOf(name) === column) return [[name, cell]];
    return cell === '' ? [] : [[`${name || 'column'} ${column + 1}`, cell]];
  });
  return { record: Object.fromEntries(entries), line, fail };
}

/** The separator under which the header has the names, and the rows are most nearly as wide as it is. */
function layoutOf(head: string, names: string[], file: string): Layout {
  const sample = head.slice(0, SAMPLE_UNITS);
  const layouts = DELIMITERS.map((delimiter) => layoutUnder(delimiter, sample, names));
  const usual = layouts[DELIMITERS.indexOf(/\.tsv$/i.test(file) ? '\t' : ',')];
  const [best = usual] = layouts
    .filter(({ width, fit, isNamed }) => width > 1 && (isNamed || fit > 0))
    .sort((a, b) => Number(b.isNamed) - Number(a.isNamed) || b.fit - a.fit || b.width - a.width);
  if (best.isNamed || !usual.isNamed) return best;
  return usual;
}

function layoutUnder(delimiter: string, sample: string, names: string[]): Layout {
  const options: Options = {
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    // Most programs that write tabs quote nothing, so a text may open with a quotation mark of its own.
    quote: delimiter === '\t' && /(^|\t)"(?:[^"\t]|"")*"[^"\t\r\n]/m.test(sample) ? false : '"',
    max_record_size: LONGEST_LINE_MB * 1e6,
  };
  // The sample may end inside a cell.
  const rows: string[][] = parseWhole(sample, { ...options, to: SAMPLE_ROWS, skip_records_with_error: true });
  const filled = rows.map((cells) => cells.filter((cell) => cell.trim() !== '').length);
  const widest = Math.max(0, ...filled);
  const widths = rows.map((cells) => cells.findLastIndex((cell) => cell.trim() !== '') + 1);
  // A name can also be a cell's value, or a title. The header is wider than all that is above it.
  const named = rows.findLastIndex(
    (cells, row) =>
      widths[row] > Math.max(0, ...widths.slice(0, row)) && names.every((name) => keyFor(name, cells) !== undefined),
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

function isEmpty(cells: string[]): boolean {
  return cells.every((cell) => cell.trim() === '');
}
