// Carries the metadata line that holds a sentence's imported tokens and rows through a join or a split.
import type { Lines } from '../../corpus/format';
import { InputError } from '../../corpus/input-error';
import { dataLineOf, describesLineAbove, digestOf, tokensIn } from '../../corpus/running/source-tokens';
import { METADATA, parseMetadata } from '../../corpus/running/tags-markup';
import type { Extent } from '../../corpus/sentence';
import { parseSentenceData, type SentenceData } from '../../exchange/formats/tags-metadata';
import { stringifyJson } from '../../exchange/json';

type Data = Omit<SentenceData, 'digest'>;

/** The data that holds for the text on a line, and the line on which it stands. */
export function dataOf(lines: Lines, line: number, text: string): (Data & { line: number }) | undefined {
  const own = dataLineOf(lines, line);
  if (own === undefined) return undefined;
  const dataLine = describesLineAbove(own) ? line + 1 : line - 1;
  const data = parseSentenceData(parseMetadata(own)!.value, 'this file', dataLine);
  return tokensIn(text, data) && { ...data, line: dataLine };
}

export function dataLines(data: Data | undefined, text: string): string[] {
  return data ? [`${METADATA} tokens: ${stringifyJson({ digest: digestOf(text), ...data })}`] : [];
}

/** A sentence with no data has its usual tokens. The second sentence starts at `shift`. */
export function joinData(both: (Data | undefined)[], usual: Extent[][], shift: number): Data | undefined {
  if (!both[0] && !both[1]) return undefined;
  const [head, tail] = both.map(
    (data, k): Data => data ?? { tokens: usual[k].flatMap(({ start, end }) => [start, end]) },
  );
  const [headRows, tailRows] = [rowsOf(head), rowsOf(tail)];
  if (!headRows !== !tailRows || head.features?.length !== tail.features?.length)
    throw new InputError('These sentences were imported with different columns, so they cannot be joined.');
  return {
    tokens: [...head.tokens, ...tail.tokens.map((at) => at + shift)],
    origin: headRows && { format: 'conll', data: [...headRows, ...tailRows!] },
    features: head.features?.map((column, k) => [...column, ...tail.features![k]]),
  };
}

export function sliceData(data: Data | undefined, { start, end }: Extent): Data | undefined {
  if (!data) return undefined;
  const [from, to] = [start, end].map((offset) => data.tokens.filter((at, k) => at < offset + (k % 2)).length / 2);
  if (!Number.isInteger(from) || !Number.isInteger(to))
    throw new InputError('A split here would cut an imported token in two.');
  const rows = rowsOf(data);
  return {
    tokens: data.tokens.slice(2 * from, 2 * to).map((at) => at - start),
    origin: rows && { format: 'conll', data: rows.slice(from, to) },
    features: data.features?.map((column) => column.slice(from, to)),
  };
}

/** Only a column file's rows stand alone. Other formats number their tokens or sentences. */
function rowsOf({ origin, tokens }: Data): string[] | undefined {
  if (!origin) return undefined;
  const rows = origin.data as string[];
  if (origin.format === 'conll' && 2 * rows.length === tokens.length) return rows;
  throw new InputError(
    `This would lose the ${origin.format} data that came with the sentence. To do without it, delete the sentence's line of tokens first.`,
  );
}
