// A segmentation of running text is a fact about each gap between two characters.
import { WORD, type Extent, type Span } from './sentence';

export enum Gap {
  Unknown,
  Boundary,
  Join,
  /** A boundary that is only a written guess. */
  Guess,
  /** White space or the edge of the line: a boundary that nobody had to label. */
  Space,
}

function isKnownBoundary(gap: Gap): boolean {
  return gap === Gap.Boundary || gap === Gap.Space;
}

export function isOpen(gap: Gap): boolean {
  return gap === Gap.Unknown || gap === Gap.Guess;
}

export function isLabel(gap: Gap): boolean {
  return gap === Gap.Boundary || gap === Gap.Join;
}

/** The words whose every gap is known. */
export function wordsOf(gaps: readonly Gap[], reviewed: boolean): Span[] {
  const words: Span[] = [];
  let start = 0;
  for (let end = 1; end < gaps.length; end++) {
    if (gaps[end] === Gap.Join) continue;
    const isWhole = isKnownBoundary(gaps[start]) && isKnownBoundary(gaps[end]);
    const isLabelled = reviewed || end - start > 1 || isLabel(gaps[start]) || isLabel(gaps[end]);
    if (isWhole && isLabelled) words.push({ start, end, label: WORD });
    start = end;
  }
  return words;
}

/** Sets the gaps of the extent, both edges included, to `decide`'s answer. White space stays what it is. */
export function changeGaps(gaps: readonly Gap[], { start, end }: Extent, decide: (gap: Gap, at: number) => Gap): Gap[] {
  return gaps.map((gap, at) => (at < start || at > end || gap === Gap.Space ? gap : decide(gap, at)));
}
