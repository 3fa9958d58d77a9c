// CSV with one token a row and a column that numbers the sentences, on every row or only on each sentence's first.
import { Readable } from 'node:stream';
import { CsvError, parse } from 'csv-parse';
import { stringify } from 'csv-stringify/sync';
import { splitLines } from '../corpus/format';
import { InputError } from '../corpus/input-error';
import type { Spelling } from '../corpus/schemes';
import { UNLABELLED } from '../corpus/tag-census';
import type { Codec, ReadContext, Source } from './codec';
import { isBlank } from './document';
import { RowReader, originIn, rowOf, spellingFor, type TokenRow } from './token-rows';

interface Layout {
  header: string[];
  delimiter: string;
  sentence: number;
  token: number;
  label: number;
  spelling?: Spelling;
}

const NAMES = {
  sentence: /^(sentence|sent|sid)(id|no|num|number|idx|index)?$/,
  token: /^(word|token|form|text)s?$/,
  label: /^(tag|label|ner|nertag|bio|iob|biotag|iobtag|entity|upos)s?$/,
};
const MOST_TITLE_LINES = 30;
const SENTENCES_IN_A_RUN = 2000;
/** A spreadsheet would run these. A lone sign and a plain number are safe, and common. */
const FORMULA = /^'*(?![-+]+$|[-+]?[\d.,]+$)[=+\-@\t\r]/;

export const csv: Codec = {
  async *read(source, context) {
    const chunks = source.chunks()[Symbol.asyncIterator]();
    const first = (await chunks.next()).value as string | undefined;
    if (!first?.trim()) return;
    const { layout, headerLine } = findHeader(first, source, context);
    async function* all(): AsyncGenerator<string> {
      yield first!.replace(new RegExp(`^(?:.*(?:\r\n?|\n|$)){${headerLine + 1}}`), '');
      yield* { [Symbol.asyncIterator]: () => chunks };
    }
    const input = Readable.from(all());
    const parser = input.pipe(
      parse({ delimiter: layout.delimiter, record_delimiter: ['\r\n', '\n', '\r'], relax_column_count: true }),
    );
    input.on('error', (error) => parser.destroy(error));
    const reader = new RowReader(source, context);
    const inputs = [...layout.header.keys()].filter(
      (column) => column > layout.token && column < layout.label && column !== layout.sentence,
    );
    let rows: TokenRow[] = [];
    let [line, id, records] = [headerLine, '', [] as string[][]];
    const run = (): ReturnType<RowReader['read']> & { isRun: true; origin: { format: string; data: Layout } } => ({
      ...reader.read(rows),
      isRun: true,
      origin: { format: 'csv', data: { ...layout, spelling: reader.spelling } },
    });
    try {
      for await (const raw of parser as AsyncIterable<string[]>) {
        line++;
        if (raw.every((cell) => cell.trim() === '')) continue;
        if (raw.length < layout.header.length - 1 || raw.slice(layout.header.length).some((cell) => cell !== '')) {
          throw new InputError(
            `expected ${layout.header.length} cells, as in the header, but found ${raw.length}`,
            source.name,
            line,
          );
        }
        const record = layout.header.map((_, column) =>
          raw[column]?.[0] === "'" && FORMULA.test(raw[column]) ? raw[column].slice(1) : (raw[column] ?? ''),
        );
        const own = record[layout.sentence].trim();
        if (rows.length === 0 || (own !== '' && own !== id)) {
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
        records.push(record);
        row.tokens.push(record[layout.token]);
        row.cells.push(record[layout.label]?.trim() || UNLABELLED);
        inputs.forEach((column, index) => row.features![index].push(record[column]));
      }
    } catch (error) {
      throw error instanceof CsvError
        ? new InputError(
            `this is not valid CSV: ${error.message.split(':')[0].toLowerCase()}`,
            source.name,
            headerLine + Number(error.lines),
          )
        : error;
    }
    if (rows.length > 0) yield run();
  },
  writer(context) {
    let layout: Layout | undefined;
    let count = 0;
    return {
      write(document) {
        const passages = document.passages.filter((passage) => !isBlank(passage));
        const features = passages[0]?.features?.map((_, index) => `Feature ${index + 1}`) ?? [];
        const records: string[][] = [];
        if (!layout) {
          layout = originIn<Layout>(document, 'csv') ?? {
            header: ['Sentence #', 'Word', ...features, 'Tag'],
            delimiter: ',',
            sentence: 0,
            token: 1,
            label: 2 + features.length,
          };
          if (layout.label >= layout.header.length) layout = { ...layout, header: [...layout.header, 'Tag'] };
          records.push(layout.header);
        }
        const { header, sentence, token, label, delimiter } = layout;
        const spelling = spellingFor(document.task, context.scheme, layout.spelling);
        for (const passage of passages) {
          const { columns, cells } = rowOf(passage, document, spelling, context);
          const own = originIn<string[][]>(passage, 'csv');
          count++;
          cells.forEach((cell, k) => {
            const record = header.map(
              (_, column) =>
                (own?.length === cells.length
                  ? own[k][column]
                  : column === sentence
                    ? `Sentence: ${count}`
                    : columns[column - token]?.[k]) ?? '',
            );
            records.push(record.with(token, columns[0][k]).with(label, cell === UNLABELLED ? '' : cell));
          });
        }
        context.emit(
          stringify(
            records.map((record) => record.map((cell) => (FORMULA.test(cell) ? `'${cell}` : cell))),
            { delimiter },
          ),
        );
      },
    };
  },
};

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
      const names = header.map((cell) => cell.toLowerCase().replace(/[^a-z]/g, ''));
      const [sentence, token] = [NAMES.sentence, NAMES.token].map((pattern) =>
        names.findIndex((name) => pattern.test(name)),
      );
      if (sentence < 0 || token < 0) continue;
      const named = names.findLastIndex((name) => NAMES.label.test(name));
      const last = names.findLastIndex((_, column) => column > token && column !== sentence);
      const label = labelColumn ?? [named, last, header.length].find((column) => column >= 0)!;
      if (label > header.length || label === sentence || label === token)
        throw new InputError(`column ${label + 1} cannot hold the labels`, source.name, headerLine);
      return { layout: { header, delimiter, sentence, token, label }, headerLine };
    }
  }
  throw new InputError(
    'expected a header with a sentence column (such as "Sentence #") and a token column (such as "Word")',
    source.name,
    0,
  );
}
