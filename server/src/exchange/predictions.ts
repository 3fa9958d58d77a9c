// Another model's guesses by document id, and where they lie in the sentences of a working file.
import { basename } from 'node:path';
import { TOKEN_FORMATS, type FormatName } from '../corpus/formats';
import { InputError } from '../corpus/input-error';
import { offeredText, type MarkedText } from '../corpus/running/marked-text';
import type { TextGuess } from '../corpus/running/opinions';
import type { Task } from '../corpus/task';
import type { ReadContext, Source } from './codec';
import { CODECS } from './codecs';
import { isBlank } from './document';

export interface Predictions {
  source: string;
  /** They come from a format of tokens, which has lost the text's spaces and whatever was skipped. */
  areTokens: boolean;
  /** An id may have been given more than once. */
  byId: Map<string, Prediction[]>;
}

/** Its spans count only the characters that are not white space, so sentence breaks do not move them. */
export interface Prediction {
  text: string;
  spans: TextGuess[];
}

export async function readPredictions(
  file: Source,
  from: FormatName,
  context: ReadContext & { task: Task },
  signal?: AbortSignal,
): Promise<Predictions> {
  const byId: Predictions['byId'] = new Map();
  let source = context.guessSource;
  let length = 0;
  for await (const document of CODECS[from].read(file, { ...context, asGuesses: true })) {
    const { id, task, passages, origin, isContinued } = document;
    signal?.throwIfAborted();
    const count = passages.filter((passage) => !isBlank(passage)).length;
    if (count > 0 && task !== context.task)
      throw new InputError(`its guesses are for the task "${task}", not "${context.task}"`, file.name);
    if (id === undefined) {
      context.notes.add('Predicted sentences with no document id', undefined, count);
      continue;
    }
    for (const { kind, detail } of origin?.extras ?? [])
      context.notes.add(`Left out, since a chain of labels cannot hold them: ${kind}`, `${id}: ${detail}`);
    const namesakes = byId.get(id) ?? [];
    byId.set(id, namesakes);
    if (!isContinued || namesakes.length === 0) {
      namesakes.push({ text: '', spans: [] });
      length = 0;
    }
    const prediction = namesakes.at(-1)!;
    for (const { text, ending, marks, opinions } of passages) {
      source ??= marks.find((mark) => mark.source !== undefined)?.source;
      let done = 0;
      const countTo = (at: number): number => {
        length += unspaced(text.slice(done, at)).length;
        done = at;
        return length;
      };
      for (const { start, end, label, score } of opinions?.[0].spans ?? [])
        prediction.spans.push({ start: countTo(start), end: countTo(end), label, score });
      countTo(text.length);
      prediction.text += text + ending;
    }
  }
  if (byId.size === 0)
    throw new InputError('no document here has an id, so none can be matched', file.name, undefined, 'idField');
  return { source: source ?? basename(file.name), areTokens: TOKEN_FORMATS.includes(from), byId };
}

/** One line of a working document. */
export type WorkingLine = Pick<MarkedText, 'text' | 'skipped'> & { continues: boolean };

/** A line break may stand where the other text has a space, or be of another kind. */
export function hasSameText(lines: readonly WorkingLine[], { text }: Prediction, { areTokens }: Predictions): boolean {
  if (areTokens) return unspaced(lines.map(offeredText).join('')) === unspaced(text);
  const plain = (whole: string): string => whole.replace(/\r\n|\s/g, ' ').trimEnd();
  return plain(lines.map((line) => line.text + (line.continues ? '' : '\n')).join('')) === plain(text);
}

/** The guesses of each line, by offset in its text, and how many run from one line into another. */
export function guessesByLine(
  lines: readonly WorkingLine[],
  prediction: Prediction,
  { areTokens }: Predictions,
): { byLine: TextGuess[][]; crossing: number } {
  const spans = prediction.spans.filter(({ start, end }) => start < end);
  let [first, next, crossing] = [0, 0, 0];
  const byLine = lines.map((line) => {
    const offsets = Array.from((areTokens ? offeredText(line) : line.text).matchAll(/\S/g), ({ index }) => index);
    const guesses: TextGuess[] = [];
    for (; next < spans.length && spans[next].start < first + offsets.length; next++) {
      const span = spans[next];
      if (span.end > first + offsets.length) crossing++;
      else guesses.push({ ...span, start: offsets[span.start - first], end: offsets[span.end - first - 1] + 1 });
    }
    first += offsets.length;
    return guesses;
  });
  return { byLine, crossing };
}

function unspaced(text: string): string {
  return text.replace(/\s+/g, '');
}
