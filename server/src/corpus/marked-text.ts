// A sentence of running text with its labels by character offset, which is what the running formats have in common.
import type { Task } from '../protocol/messages';
import { Gap, wordsOf } from './gaps';
import { withOutside, type Extent, type Sentence, type Span } from './sentence';
import { splitAt, tokenize, type Tokenizer } from './tokenizer';

export interface TextMark extends Span {
  isGuess: boolean;
}

export interface GapMark {
  at: number;
  gap: Gap;
}

/** Offsets are UTF-16. Both lists are in order, and marks do not overlap. */
export interface MarkedText {
  text: string;
  reviewed: boolean;
  marks: TextMark[];
  gaps: GapMark[];
}

export interface Tokenized extends Sentence {
  bounds: Extent[];
  /** The tokens of each mark. A mark on nothing but white space has none. */
  markExtents: Extent[];
}

/** `tokens` is a tokenizer, or the tokens themselves. A mark that starts or ends inside a token splits it. */
export function tokenizeMarked(
  { text, marks, gaps: gapMarks, reviewed: isChecked }: MarkedText,
  task: Task,
  tokens: Tokenizer | Extent[],
): Tokenized {
  let bounds = typeof tokens === 'string' ? tokenize(text, task === 'segment' ? 'characters' : tokens) : tokens;
  if (marks.length + gapMarks.length > 0) {
    bounds = splitAt(
      bounds,
      task === 'segment' ? gapMarks.map(({ at }) => at) : marks.flatMap(({ start, end }) => [start, end]),
    );
  }
  if (task === 'tags') bounds = oneTokenEach(bounds, marks);
  let token = 0;
  const tokenFrom = (offset: number): number => {
    while (token < bounds.length && bounds[token].start < offset) token++;
    return token;
  };
  const columns = [bounds.map(({ start, end }) => text.slice(start, end))];
  const markExtents = marks.map(({ start, end }) => ({ start: tokenFrom(start), end: tokenFrom(end) }));
  const reviewed = isChecked && !marks.some((mark) => mark.isGuess) && !gapMarks.some(({ gap }) => gap === Gap.Guess);

  if (task === 'segment') {
    const gaps = Array.from({ length: bounds.length + 1 }, (_, k): Gap =>
      k === 0 || bounds[k - 1].end !== bounds[k]?.start ? Gap.Space : reviewed ? Gap.Join : Gap.Unknown,
    );
    for (const { at, gap } of gapMarks) if (gaps[tokenFrom(at)] !== Gap.Space) gaps[token] = gap;
    return { columns, spans: wordsOf(gaps, reviewed), guesses: [], reviewed, gaps, bounds, markExtents };
  }
  const [spans, guesses]: Span[][] = [[], []];
  marks.forEach(({ label, isGuess }, index) => {
    const { start, end } = markExtents[index];
    if (start < end) (isGuess ? guesses : spans).push({ start, end, label });
  });
  if (task === 'tags')
    return { columns, spans, guesses, reviewed: reviewed && spans.length === bounds.length, bounds, markExtents };
  const all = reviewed ? withOutside(spans, { start: 0, end: bounds.length }) : spans;
  return { columns, spans: all, guesses, reviewed, bounds, markExtents };
}

/** Where every token has a tag, a mark is one token whatever it holds. */
function oneTokenEach(bounds: Extent[], marks: TextMark[]): Extent[] {
  let next = 0;
  const unmarked = bounds.filter(({ start }) => {
    while (next < marks.length && marks[next].end <= start) next++;
    return next === marks.length || start < marks[next].start;
  });
  return [...unmarked, ...marks.map(({ start, end }) => ({ start, end }))].sort((a, b) => a.start - b.start);
}
