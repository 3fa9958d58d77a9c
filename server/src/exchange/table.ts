// Streams the rows of a CSV or TSV file, each with its line.
import { finished } from 'node:stream/promises';
import { CsvError, parse } from 'csv-parse';
import { splitLines } from '../corpus/format';
import { InputError } from '../corpus/input-error';
import type { Source } from './codec';
import { dialectOf, firstRows, isEmpty, quoteIn, type Dialect, type HeaderTest } from './table-dialect';
import { hasSpreadsheetQuotes } from './table-header';

const SAMPLE_ROWS = 2000;
const SAMPLE_UNITS = 200_000;
const LINE_BREAK = /[\r\n]/;
const STRAY_QUOTE =
  'this is not valid CSV: a stray quote (") in the row that starts here; ' +
  'put the cell in quotes, and write each quote in it twice';

export interface Row {
  cells: string[];
  line: number;
}

export interface Table {
  name: string;
  header: string[];
  headerLine: number;
  delimiter: string;
  isPadded: boolean;
  /** It has no header, and is a column file but for a spreadsheet's quoting. */
  isQuotedColumns: boolean;
  /** The first rows below the header that are not empty. */
  sample: string[][];
  /** Every row from the top, once. Texts may hold quotation marks that were not escaped. */
  rows(content: 'tokens' | 'texts'): AsyncGenerator<Row[]>;
}

export async function openTable(source: Source, isHeader: HeaderTest): Promise<Table> {
  const chunks = source.chunks()[Symbol.asyncIterator]();
  const first: string = (await chunks.next()).value ?? '';
  async function* all(): AsyncGenerator<string> {
    yield first;
    yield* { [Symbol.asyncIterator]: () => chunks };
  }
  const head = first.slice(0, SAMPLE_UNITS);
  const { options, headerRow, isNamed, width } = dialectOf(head, isHeader, source.name);
  const { delimiter } = options;
  if (delimiter === '\t' && !head.includes('"')) options.quote = quoteIn(await firstQuoted(source, first), delimiter);
  const top = firstRows(head, options, SAMPLE_ROWS);
  return {
    name: source.name,
    header: (top[headerRow] ?? []).map((cell) => cell.trim()),
    headerLine: top.slice(0, headerRow).reduce((line, cells) => line + lineCountOf(cells), 0),
    delimiter,
    isPadded: options.ltrim === true,
    isQuotedColumns: !isNamed && delimiter === '\t' && hasSpreadsheetQuotes(splitLines(first)),
    sample: top.slice(headerRow + 1).filter((cells) => !isEmpty(cells)),
    rows(content) {
      const isLoose = content === 'texts';
      // One kind of line break is much faster to look for.
      const breaks = isLoose || first.includes('\r') ? options.record_delimiter : ['\n', '\r\n'];
      const parsing = { ...options, record_delimiter: breaks, relax_quotes: isLoose, raw: isLoose };
      return rowsOf(all(), parsing, width, source.name);
    },
  };
}

/** The first piece that shows how the file treats quotation marks. */
async function firstQuoted(source: Source, first: string): Promise<string> {
  if (source.isRepeatable()) for await (const chunk of source.chunks()) if (chunk.includes('"')) return chunk;
  return first;
}

/** A batch for each piece of text, since awaiting each row would cost more than parsing it. */
async function* rowsOf(
  chunks: AsyncIterable<string>,
  options: Dialect['options'],
  width: number,
  file: string,
): AsyncGenerator<Row[]> {
  const parser = parse(options);
  let rows: Row[] = [];
  let line = 0;
  let strayLine: number | undefined;
  parser.on('data', (data: string[] | { record: string[]; raw: string }) => {
    const [cells, raw] = Array.isArray(data) ? [data] : [data.record, data.raw];
    const count = lineCountOf(cells);
    if (count > 1 && (isBadlyClosed(cells, raw) || holdsRows(cells, options.delimiter, width))) strayLine ??= line;
    rows.push({ cells, line });
    line += count;
  });
  const outcome: Promise<unknown> = finished(parser).catch((error) => error);
  const take = (error: unknown): Row[] => {
    if (error && !(error instanceof CsvError)) throw error;
    if (error || strayLine !== undefined) throw new InputError(STRAY_QUOTE, file, strayLine ?? line);
    const batch = rows;
    rows = [];
    return batch;
  };
  for await (const chunk of chunks) yield take(await new Promise((resolve) => parser.write(chunk, resolve)));
  parser.end();
  yield take(await outcome);
}

function lineCountOf(cells: string[]): number {
  let count = 1;
  for (const cell of cells) if (LINE_BREAK.test(cell)) count += splitLines(cell).length - 1;
  return count;
}

/** Whether a quote ran on over a line break to one that ends no cell, which the parser then keeps as text. */
function isBadlyClosed(cells: string[], raw: string | undefined): boolean {
  const isAsWritten = (cell: string): boolean => raw!.includes(`"${cell.replaceAll('"', '""')}"`);
  return raw !== undefined && cells.some((cell) => cell[0] === '"' && LINE_BREAK.test(cell) && !isAsWritten(cell));
}

/** Two stray quotes make a valid cell of the rows between them. Its lines then look like rows of the table. */
function holdsRows(cells: string[], delimiter: string, width: number): boolean {
  const column = cells.findIndex((cell) => LINE_BREAK.test(cell));
  const text = cells.map((cell, at) => (at === column ? cell : cell.replaceAll(delimiter, ' '))).join(delimiter);
  const rows = splitLines(text)
    .map((line) => line.split(delimiter))
    .filter((row) => !isEmpty(row));
  if (rows.length < 2 || width < 2) return false;
  const isLoneQuote = cells[column].startsWith(delimiter);
  if (isLoneQuote) return rows.every((row) => row.length >= width - 1);
  const shapeOf = (cell: string): string => cell.replace(/\d+/g, '0');
  const isAlike = (at: number): boolean => rows.every((row) => row[at] && shapeOf(row[at]) === shapeOf(rows[0][at]));
  return rows.every((row) => row.length === width) && rows[0].some((_, at) => at !== column && isAlike(at));
}
