// CSV with one token a row and a column that numbers the sentences, on every row or only on each sentence's first.
import { CsvError, parse } from 'csv-parse/sync';
import { splitLines } from '../../corpus/format';
import { InputError } from '../../corpus/input-error';
import { UNLABELLED } from '../../corpus/tag-census';
import type { Codec, ReadContext, Source } from '../codec';
import type { CorpusDocument, Passage } from '../document';
import { Limits } from '../limits';
import { byDocument, type RowIdentity } from '../row-documents';
import { RowReader, originIn, type TokenRow } from '../token-rows';
import { FORMULA, NAMES, documentColumnOf, inputColumnsOf, plainName, type Layout } from './csv-layout';
import { CsvWriter } from './csv-writer';

const MOST_TITLE_LINES = 30;
const SENTENCES_IN_A_RUN = 500;
const LONGEST_PIECE = 4_000_000;

export const csv: Codec = {
  read: (source, context) => byDocument(readRows(source, context), identify),
  writer: (context) => new CsvWriter(context),
};

/** A document's fields are the columns after its id and the label, on its first row. */
function identify(passage: Passage, run: CorpusDocument): RowIdentity {
  const { header, sentence, token, label, document } = originIn<Layout>(run, 'csv')!;
  const [record] = originIn<string[][]>(passage, 'csv')!;
  if (document === undefined || record[document] === '') return {};
  const first = Math.max(sentence, token, label, document) + 1;
  const entries = header.flatMap((name, column) => (column >= first && record[column] ? [[name, record[column]]] : []));
  return { id: record[document], fields: entries.length > 0 ? Object.fromEntries(entries) : undefined };
}

async function* readRows(source: Source, context: ReadContext): AsyncGenerator<CorpusDocument> {
  const [reader, limits] = [new RowReader(source, context), new Limits(source.name)];
  let rows: TokenRow[] = [];
  let [id, records] = ['', [] as string[][]];
  let known: Layout | undefined;
  const run = (): CorpusDocument => ({
    ...reader.read(rows),
    isRun: true,
    origin: { format: 'csv', data: { ...known, spelling: reader.spelling } },
  });
  for await (const { layout, table, firstLine } of tablesOf(source, context)) {
    const { header, sentence, token, label, document } = (known = layout);
    const inputs = inputColumnsOf(layout);
    let next = firstLine;
    for (const record of table) {
      const line = next++;
      for (const cell of record) if (cell.includes('\n')) next += cell.split('\n').length - 1;
      if (record.every((cell) => /^[ \t]*$/.test(cell))) continue;
      if (record.length !== header.length) fit(record, header.length, source, line);
      for (let column = 0; column < record.length; column++)
        if (record[column][0] === "'" && FORMULA.test(record[column])) record[column] = record[column].slice(1);
      const own = record[sentence] === records[0]?.[sentence] ? id : record[sentence].replace(/\s/g, '');
      if (own === '' && id === '')
        throw new InputError(
          `the "${header[sentence]}" cell is empty, so this row is in no sentence`,
          source.name,
          line,
        );
      // Sentences may be numbered anew in each document.
      const isNewDocument =
        document !== undefined && record[document] !== '' && record[document] !== records[0]?.[document];
      if (own !== '' && (own !== id || isNewDocument)) {
        if (rows.length >= SENTENCES_IN_A_RUN) {
          yield run();
          rows = [];
        }
        [id, records] = [own, []];
        rows.push({
          tokens: [],
          cells: [],
          features: inputs.map(() => []),
          line,
          origin: { format: 'csv', data: records },
        });
      }
      const row = rows.at(-1)!;
      limits.checkLength(records.push(record), 'tokens', row.line);
      row.tokens.push(record[token]);
      row.cells.push(record[label]?.trim() || UNLABELLED);
      inputs.forEach((column, index) => row.features![index].push(record[column]));
    }
  }
  if (rows.length > 0) yield run();
}

/** The records after the header. Text is parsed a piece at a time, and a piece never ends inside quotation marks. */
async function* tablesOf(
  source: Source,
  context: ReadContext,
): AsyncGenerator<{ layout: Layout; table: string[][]; firstLine: number }> {
  let layout: Layout | undefined;
  let [text, firstLine, isQuoted] = ['', 0, false];
  const take = (): { layout: Layout; table: string[][]; firstLine: number } => {
    try {
      const options = {
        delimiter: layout!.delimiter,
        record_delimiter: text.includes('\r') ? ['\r\n', '\n', '\r'] : '\n',
        relax_column_count: true,
        ltrim: layout!.isPadded,
      };
      const piece = { layout: layout!, table: parse(text, options), firstLine };
      [firstLine, text] = [firstLine + splitLines(text).length - 1, ''];
      return piece;
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
      throw new InputError(
        `this is not valid CSV: ${error.message.split(':')[0].toLowerCase()}`,
        source.name,
        firstLine + Number(error.lines) - 1,
      );
    }
  };
  for await (let chunk of source.chunks()) {
    if (!layout) {
      if (chunk.trim() === '') continue;
      const found = findHeader(chunk, source, context);
      [layout, firstLine] = [found.layout, found.headerLine + 1];
      chunk = chunk.replace(new RegExp(`^(?:[^\r\n]*(?:\r\n?|\n|$)){${firstLine}}`), '');
    }
    text += chunk;
    for (let at = chunk.indexOf('"'); at >= 0; at = chunk.indexOf('"', at + 1)) isQuoted = !isQuoted;
    // No cell is this long, so the parser will find the stray quotation mark.
    if (!isQuoted || text.length > LONGEST_PIECE) yield take();
  }
  if (text !== '') yield take();
}

/** A row may lack its last cell, or have empty ones after it. */
function fit(record: string[], width: number, source: Source, line: number): void {
  if (record.length < width - 1 || record.slice(width).some((cell) => cell !== ''))
    throw new InputError(`expected ${width} cells, as in the header, but found ${record.length}`, source.name, line);
  record.splice(width - 1, Infinity, record[width - 1] ?? '');
}

/** The header is the first line that names a sentence column and a token column, under any common separator. */
function findHeader(
  text: string,
  source: Source,
  { labelColumn }: ReadContext,
): { layout: Layout; headerLine: number } {
  for (const [headerLine, line] of splitLines(text.slice(0, 100_000)).slice(0, MOST_TITLE_LINES).entries()) {
    for (const delimiter of [',', ';', '\t', '|']) {
      const header = line.split(delimiter).map((cell) => cell.trim().replace(/^"(.*)"$/, '$1'));
      while (header.at(-1) === '') header.pop();
      const names = header.map(plainName);
      const [sentence, token] = [NAMES.sentence, NAMES.token].map((pattern) =>
        names.findIndex((name) => pattern.test(name)),
      );
      if (sentence < 0 || token < 0) continue;
      const named = names.findLastIndex((name) => NAMES.label.test(name));
      const last = names.findLastIndex((_, column) => column > token && column !== sentence);
      const label = labelColumn ?? [named, last, header.length].find((column) => column >= 0)!;
      if (label > header.length || label === sentence || label === token)
        throw new InputError(`column ${label + 1} cannot hold the labels`, source.name, headerLine);
      return {
        layout: {
          header,
          delimiter,
          sentence,
          token,
          label,
          document: documentColumnOf(header, label),
          isPadded: line.includes(`${delimiter} `) || undefined,
        },
        headerLine,
      };
    }
  }
  throw new InputError(
    'expected a header with a sentence column (such as "Sentence #") and a token column (such as "Word")',
    source.name,
    0,
  );
}
