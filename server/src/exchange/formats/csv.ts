// CSV with one token a row and a column that numbers the sentences, on every row or only on each sentence's first.
import { InputError } from '../../corpus/input-error';
import { UNLABELLED } from '../../corpus/tag-census';
import { joinLines, type Codec, type ReadContext, type Source } from '../codec';
import type { CorpusDocument, Passage } from '../document';
import { Limits } from '../limits';
import { byDocument, type RowIdentity } from '../row-documents';
import { openTable, type Table } from '../table';
import { namesCorpusColumns } from '../table-header';
import { RowReader, originIn, type TokenRow } from '../token-rows';
import { FORMULA, inputColumnsOf, layoutOf, type Layout } from './csv-layout';
import { CsvWriter } from './csv-writer';
import { conll } from './tables';

const SENTENCES_IN_A_RUN = 500;

export const csv: Codec = {
  async *read(source, context) {
    const table = await openTable(source, namesCorpusColumns);
    if (table.isQuotedColumns)
      yield* conll.read({ ...source, isRepeatable: () => false, chunks: () => unquoted(table) }, context);
    else if (table.header.some(Boolean)) yield* byDocument(readRows(table, source, context), identifier());
  },
  writer: (context) => new CsvWriter(context),
};

/** Where an id stands on one row alone, it holds until the next. */
function identifier(): typeof identify {
  let open: RowIdentity = {};
  return (passage, run) => {
    const identity = identify(passage, run);
    if (identity.id === undefined) return open;
    const [, second] = originIn<string[][]>(passage, 'csv')!;
    open = second?.[originIn<Layout>(run, 'csv')!.document!] === '' ? identity : {};
    return identity;
  };
}

/** A document's fields are the columns after its id and the label, on its first row. */
function identify(passage: Passage, run: CorpusDocument): RowIdentity {
  const { header, sentence, token, label, document } = originIn<Layout>(run, 'csv')!;
  const [record] = originIn<string[][]>(passage, 'csv')!;
  if (document === undefined || record[document] === '') return {};
  const first = Math.max(sentence, token, label, document) + 1;
  const entries = header.flatMap((name, column) => (column >= first && record[column] ? [[name, record[column]]] : []));
  return { id: record[document], fields: entries.length > 0 ? Object.fromEntries(entries) : undefined };
}

async function* readRows(table: Table, source: Source, context: ReadContext): AsyncGenerator<CorpusDocument> {
  const [reader, limits] = [new RowReader(source, context), new Limits(source.name)];
  let rows: TokenRow[] = [];
  let [id, records] = ['', [] as string[][]];
  const found = layoutOf(table, context);
  const layout = found.sentence < 0 ? withSentenceColumn(found) : found;
  const { header, sentence, token, label, document } = layout;
  const inputs = inputColumnsOf(layout);
  let runNumber = 1;
  const run = (): CorpusDocument => ({
    ...reader.read(rows),
    isRun: true,
    origin: { format: 'csv', data: { ...layout, spelling: reader.spelling } },
  });
  for await (const batch of table.rows('tokens')) {
    for (const { cells: record, line } of batch) {
      if (line <= table.headerLine) continue;
      if (record.every((cell) => /^[ \t]*$/.test(cell))) {
        if (id === String(runNumber)) runNumber++;
        continue;
      }
      if (record.length !== found.header.length) fit(record, found.header.length, source, line);
      if (found.sentence < 0) record.unshift(String(runNumber));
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
      if (isNewDocument || (own !== '' && own !== id)) {
        if (rows.length >= SENTENCES_IN_A_RUN) {
          yield run();
          rows = [];
        }
        [id, records] = [own || id, []];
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

/** A row may lack its last cell, or have empty ones after it. */
function fit(record: string[], width: number, source: Source, line: number): void {
  if (record.length < width - 1 || record.slice(width).some((cell) => cell !== ''))
    throw new InputError(`expected ${width} cells, as in the header, but found ${record.length}`, source.name, line);
  record.splice(width - 1, Infinity, record[width - 1] ?? '');
}

/** A table with no sentence column gains one, in which each run of rows between empty ones has a number. */
function withSentenceColumn(layout: Layout): Layout {
  const { header, token, label, document } = layout;
  const moved = { token: token + 1, label: label + 1, document: document === undefined ? undefined : document + 1 };
  return { ...layout, ...moved, header: ['Sentence #', ...header], sentence: 0 };
}

/** The lines of a column file that a spreadsheet saved, without its quoting. */
async function* unquoted(table: Table): AsyncGenerator<string> {
  for await (const rows of table.rows('tokens'))
    yield joinLines(rows.map(({ cells }) => cells.map((cell) => cell.replace(/[\t\r\n]/g, '\u00a0')).join('\t')));
}
