// CRFsuite's data format: a label and then tab-separated attributes on each line, each perhaps with `:value`. It holds
// features and no text, so it can be trained on and tagged, but not converted.
import type { PlacedSentence } from '../../corpus/format';
import { InputError } from '../../corpus/input-error';
import type { Spelling } from '../../corpus/schemes';
import type { Attribute } from '../../corpus/sentence';
import { UNLABELLED } from '../../corpus/tag-census';
import { linesOf, type ReadContext, type Source } from '../codec';
import { Limits } from '../limits';
import { readCells, spellingOf } from '../token-rows';

interface Item {
  cells: string[];
  attributes: Attribute[][];
  line: number;
}

/** Yields at least once, and then whenever it has `chunkSize` sentences. */
export async function* readCrfsuite(
  source: Source,
  context: ReadContext,
  chunkSize: number,
): AsyncGenerator<{ sentences: PlacedSentence[]; spelling: Spelling }> {
  const limits = new Limits(source.name);
  let spelling: Spelling | undefined;
  const finish = (items: Item[]): { sentences: PlacedSentence[]; spelling: Spelling } => {
    const known = (spelling ??= spellingOf(items, context));
    const sentences = items.map(({ cells, attributes, line }) => {
      const { spans, reviewed } = readCells(cells, known);
      limits.checkLabels(spans, line);
      // The first attribute stands in for the token, where one must be shown.
      const columns = [attributes.map((list) => list[0]?.[0] ?? '')];
      return {
        columns,
        attributes,
        spans,
        guesses: [],
        reviewed,
        line,
        lineCount: cells.length,
        problems: [],
      };
    });
    return { sentences, spelling: known };
  };
  const items: Item[] = [];
  let item: Item | undefined;
  for await (const { lines, firstLine } of linesOf(source)) {
    lines.forEach((text, index) => {
      if (text.trim() === '') return void (item = undefined);
      const fail = (reason: string): never => {
        throw new InputError(reason, source.name, firstLine + index);
      };
      const [label, ...fields] = text.split('\t');
      if (/\S\s+\S/.test(label)) fail('expected a label and then attributes, with tabs between them');
      item ??= items[items.push({ cells: [], attributes: [], line: firstLine + index }) - 1];
      item.attributes.push(fields.filter((field) => field.trim() !== '').map((field) => parseAttribute(field, fail)));
      limits.checkLength(item.cells.push(label.trim() || UNLABELLED), 'tokens', firstLine + index);
    });
    if (items.length > chunkSize) yield finish(items.splice(0, items.length - 1));
  }
  yield finish(items);
}

function parseAttribute(field: string, fail: (reason: string) => never): Attribute {
  if (!field.includes(':') && !field.includes('\\')) return [field, 1];
  const [, name, value] = /^((?:\\[\\:]|[^:])*)(?::(.*))?$/s.exec(field)!;
  const number = value === undefined ? 1 : value.trim() === '' ? NaN : Number(value);
  if (!(Math.abs(number) < 1e9))
    fail(`"${value.slice(0, 40)}" is not a value for "${name.slice(0, 40)}"; write a colon in a name as \\:`);
  return [name.replace(/\\([\\:])/g, '$1'), number];
}
