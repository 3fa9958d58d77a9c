import { isLabel, type Gap } from './gap';
import { OUTSIDE } from './task';

/** From `start` up to, but not including, `end`. Where the unit is known, use one of the types below. */
export interface Extent {
  start: number;
  end: number;
}

declare const UNIT: unique symbol;

/** The key exists only for the compiler, which then refuses an extent in another unit. */
export interface ExtentIn<Unit> extends Extent {
  readonly [UNIT]?: Unit;
}

export type TokenExtent = ExtentIn<'tokens'>;
/** In UTF-16 units, as strings count. */
export type TextExtent = ExtentIn<'utf-16'>;
/** As another tool's file counts, which is mostly in code points. Only `Offsets` converts it. */
export type SourceExtent = ExtentIn<'source'>;

/** The same thing, measured in another unit. */
export type Remeasured<T, To extends Extent> = Omit<T, typeof UNIT> & To;

export interface Span extends TokenExtent {
  label: string;
}

/** What a file says about one sentence. Each list is in order and free of overlaps. */
export interface Annotation {
  /** The known labels. Tokens known to be outside lie in spans labelled `O`; every other token is unknown. */
  spans: Span[];
  /** Written guesses, on unknown tokens. They are never trained on. */
  guesses: Span[];
  reviewed: boolean;
  /** In a segmentation of running text: the gap before each token, and the one after the last. `spans` follows from it. */
  gaps?: Gap[];
}

/** A sentence without its labels. One text can have several annotations, such as a person's and a model's. */
export interface SentenceText {
  /** The tokens, then each feature column. */
  columns: string[][];
  /** In running text, the tokens that continue a word which has been cut, if there are any. */
  pieces?: number[];
  /** In running text, the sentence with its spacing, for patterns to match. */
  written?: string;
  /** What another model said of the text. It outlasts the review, so that the model can learn where to trust it. */
  opinion?: Opinion;
  /** Features that come with the data: for each token, and for the step into each token. */
  attributes?: Attribute[][];
  stepAttributes?: Attribute[][];
}

/** One source's guesses, in order and free of overlaps. With none, the source found nothing here. */
export interface Opinion {
  source?: string;
  spans: (Span & { score?: number })[];
}

export interface Sentence extends SentenceText, Annotation {}

export type Attribute = [name: string, value: number];

export const MOST_TOKENS_IN_A_SENTENCE = 20_000;
/** In UTF-16 units. */
export const LONGEST_SENTENCE = 100_000;

export const NO_ANNOTATION: Annotation = { spans: [], guesses: [], reviewed: false };

/** The text under an annotation. Nothing is left of any that it had. */
export function annotated<T extends SentenceText>(
  text: T,
  { spans, guesses, reviewed, gaps }: Annotation,
): T & Annotation {
  return { ...text, spans, guesses, reviewed, gaps };
}

export function lengthOf(sentence: SentenceText): number {
  return sentence.columns[0].length;
}

export function tokenCount(sentences: readonly SentenceText[]): number {
  return sentences.reduce((tokens, sentence) => tokens + lengthOf(sentence), 0);
}

export function wholeOf(sentence: SentenceText): TokenExtent {
  return { start: 0, end: lengthOf(sentence) };
}

/** The spans other than `O`. */
export function namedOf<T extends Span>(spans: readonly T[]): T[] {
  return spans.filter(({ label }) => label !== OUTSIDE);
}

export function overlaps<Unit>(a: ExtentIn<Unit>, b: ExtentIn<NoInfer<Unit>>): boolean {
  return a.start < b.end && b.start < a.end;
}

export function contains(extent: TokenExtent, token: number): boolean {
  return extent.start <= token && token < extent.end;
}

export function byStart(a: Extent, b: Extent): number {
  return a.start - b.start;
}

export function coveredTokens(spans: readonly TokenExtent[]): number {
  return spans.reduce((count, span) => count + span.end - span.start, 0);
}

/** The runs of `within` that no span covers. The spans are in order. */
export function uncovered<Unit>(spans: readonly ExtentIn<Unit>[], within: ExtentIn<NoInfer<Unit>>): ExtentIn<Unit>[] {
  const runs: Extent[] = [];
  let start = within.start;
  for (const span of spans) {
    const end = Math.min(span.start, within.end);
    if (start < end) runs.push({ start, end });
    start = Math.max(start, span.end);
  }
  if (start < within.end) runs.push({ start, end: within.end });
  return runs;
}

/** Adds `O` spans for the tokens of `within` that have no span. The spans are in order. */
export function withOutside(spans: readonly Span[], within: TokenExtent): Span[] {
  const runs = uncovered(spans, within);
  const all = new Array<Span>(spans.length + runs.length);
  for (let at = 0, run = 0; at < all.length; at++) {
    const isRunNext = run < runs.length && (at - run === spans.length || runs[run].start < spans[at - run].start);
    all[at] = isRunNext ? outside(runs[run++]) : spans[at - run];
  }
  return all;
}

/** Takes out every span that overlaps the extent, whole. `O` is a fact about single tokens, so it is only trimmed. */
export function without(spans: readonly Span[], extent: TokenExtent): Span[] {
  return spans.flatMap((span) => {
    if (!overlaps(span, extent)) return [span];
    return span.label === OUTSIDE ? uncovered([extent], span).map(outside) : [];
  });
}

function outside({ start, end }: Extent): Span {
  return { start, end, label: OUTSIDE };
}

/**
 * Moves an opinion onto tokens, whose `bounds` are in the unit of its spans. A guess takes in each token that it touches,
 * unless the guess before it has.
 */
export function onTokens(
  { source, spans }: { source?: string; spans: readonly (Extent & { label: string; score?: number })[] },
  bounds: readonly Extent[],
): Opinion {
  const opinion: Opinion = { source, spans: [] };
  let token = 0;
  for (const guess of spans) {
    while (token < bounds.length && bounds[token].end <= guess.start) token++;
    const start = token;
    while (token < bounds.length && bounds[token].start < guess.end) token++;
    if (start < token) opinion.spans.push({ start, end: token, label: guess.label, score: guess.score });
  }
  return opinion;
}

export function isFullyLabelled(sentence: Sentence): boolean {
  return coveredTokens(sentence.spans) === lengthOf(sentence);
}

export function isLabelled(sentence: Sentence): boolean {
  return sentence.spans.length > 0 || (sentence.gaps?.some(isLabel) ?? false);
}

/** Sentences with the same key are duplicates, whatever their labels. */
export function textKey(sentence: SentenceText): string {
  return sentence.columns[0].join(' ');
}
