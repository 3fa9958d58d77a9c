// A sentence of running text with its labels by character offset, which is what the running formats have in common.
import { Gap } from '../gap';
import { wordsOf } from '../gaps';
import {
  byStart,
  onTokens,
  withOutside,
  type Sentence,
  type Span,
  type TextExtent,
  type TokenExtent,
} from '../sentence';
import type { Task } from '../task';
import type { TextOpinion } from './opinions';
import { splitAt, tokenize, type Tokenizer } from './tokenizer';
import { cutsIn, type WordCuts } from './word-cuts';

export interface TextMark extends TextExtent {
  label: string;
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
  /** Text that has no tokens, such as the code in Markdown. */
  skipped?: TextExtent[];
  /** What other models said of the text, the newest last. That one is the sentence's `opinion`. */
  opinions?: TextOpinion[];
}

export interface Tokenized extends Sentence {
  bounds: TextExtent[];
  /** The tokens of each mark. A mark on nothing but white space has none. */
  markExtents: TokenExtent[];
}

/** `tokens` is a tokenizer, or the tokens themselves. A mark that starts or ends inside a token splits it. */
export function tokenizeMarked(
  marked: MarkedText,
  task: Task,
  tokens: Tokenizer | TextExtent[],
  cuts?: WordCuts,
): Tokenized {
  const { text, marks, gaps: gapMarks, reviewed: isChecked } = marked;
  const words =
    typeof tokens === 'string' ? tokenize(offeredText(marked), task === 'segment' ? 'characters' : tokens) : tokens;
  let bounds = words;
  if (cuts && task === 'spans' && words !== tokens) {
    const offsets = words.flatMap(({ start, end }) => cutsIn(text.slice(start, end), cuts).map((at) => start + at));
    bounds = splitAt(words, offsets);
  }
  if (task === 'segment')
    bounds = splitAt(
      bounds,
      gapMarks.map(({ at }) => at),
    );
  let markExtents = tokensUnder(marks, bounds);
  const isAligned = ({ start, end }: TokenExtent, index: number): boolean =>
    start < end &&
    (task !== 'tags' || end === start + 1) &&
    bounds[start].start === marks[index].start &&
    bounds[end - 1].end === marks[index].end;
  if (!markExtents.every(isAligned)) {
    bounds = splitAt(
      bounds,
      marks.flatMap(({ start, end }) => [start, end]),
    );
    if (task === 'tags') bounds = oneTokenEach(bounds, marks);
    markExtents = tokensUnder(marks, bounds);
  }
  const columns = [bounds.map(({ start, end }) => text.slice(start, end))];
  const reviewed = isChecked && !marks.some((mark) => mark.isGuess) && !gapMarks.some(({ gap }) => gap === Gap.Guess);
  const newest = marked.opinions?.at(-1);
  const opinion = newest && onTokens(newest, bounds);
  // Where tokens were given, the text may only be those tokens with spaces between them.
  const written = typeof tokens === 'string' ? text : undefined;

  if (task === 'segment') {
    const gaps = new Array<Gap>(bounds.length + 1).fill(Gap.Space);
    for (let k = 1, next = 0; k < bounds.length; k++) {
      const isSpace = bounds[k - 1].end !== bounds[k].start;
      if (!isSpace) gaps[k] = reviewed ? Gap.Join : Gap.Unknown;
      for (; next < gapMarks.length && gapMarks[next].at <= bounds[k].start; next++)
        if (!isSpace && gapMarks[next].at === bounds[k].start) gaps[k] = gapMarks[next].gap;
    }
    return {
      columns,
      spans: wordsOf(gaps, reviewed),
      guesses: [],
      reviewed,
      gaps,
      written,
      opinion,
      bounds,
      markExtents,
    };
  }
  const spans: Span[] = [];
  const guesses: Span[] = [];
  marks.forEach(({ label, isGuess }, index) => {
    const { start, end } = markExtents[index];
    if (start < end) (isGuess ? guesses : spans).push({ start, end, label });
  });
  const pieces = bounds.length > words.length ? piecesAmong(bounds, words) : undefined;
  if (task === 'tags')
    return {
      columns,
      spans,
      guesses,
      reviewed: reviewed && spans.length === bounds.length,
      pieces,
      written,
      opinion,
      bounds,
      markExtents,
    };
  const all = reviewed ? withOutside(spans, { start: 0, end: bounds.length }) : spans;

  return { columns, spans: all, guesses, reviewed, pieces, written, opinion, bounds, markExtents };
}

/** The text with spaces in the place of what is skipped. */
export function offeredText({ text, skipped }: Pick<MarkedText, 'text' | 'skipped'>): string {
  if (!skipped) return text;
  let offered = '';
  for (const { start, end } of skipped) offered += text.slice(offered.length, start) + ' '.repeat(end - start);
  return offered + text.slice(offered.length);
}

/** What is skipped in a part of a text, counted from that part's start. */
export function skippedIn(skipped: readonly TextExtent[], part: TextExtent): TextExtent[] {
  return skipped
    .map(({ start, end }) => ({
      start: Math.max(start, part.start) - part.start,
      end: Math.min(end, part.end) - part.start,
    }))
    .filter(({ start, end }) => start < end);
}

function piecesAmong(tokens: TextExtent[], words: TextExtent[]): number[] {
  const starts = new Set(words.map(({ start }) => start));
  return tokens.flatMap(({ start }, k) => (starts.has(start) ? [] : k));
}

/** For each mark, the tokens that start inside it. */
function tokensUnder(marks: TextMark[], bounds: TextExtent[]): TokenExtent[] {
  let token = 0;
  return marks.map((mark) => {
    while (token < bounds.length && bounds[token].start < mark.start) token++;
    const start = token;
    while (token < bounds.length && bounds[token].start < mark.end) token++;
    return { start, end: token };
  });
}

/** Where every token has a tag, a mark is one token whatever it holds. */
function oneTokenEach(bounds: TextExtent[], marks: TextMark[]): TextExtent[] {
  let next = 0;
  const unmarked = bounds.filter(({ start }) => {
    while (next < marks.length && marks[next].end <= start) next++;
    return next === marks.length || start < marks[next].start;
  });
  return [...unmarked, ...marks.map(({ start, end }) => ({ start, end }))].sort(byStart);
}
