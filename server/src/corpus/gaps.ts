// Between the gaps of a segmentation and its words.
import { Gap, isKnownBoundary, isLabel } from './gap';
import type { Extent, Span } from './sentence';
import { WORD } from './task';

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
