// What each command does to a sentence's labels. Formats turn the result into text edits.
import { Gap, isLabel, isOpen } from './gap';
import { changeGaps, wordsOf } from './gaps';
import {
  byStart,
  contains,
  coveredTokens,
  lengthOf,
  overlaps,
  withOutside,
  without,
  type Annotation,
  type Extent,
  type Sentence,
  type Span,
} from './sentence';
import { OUTSIDE, type Task } from './task';

/** Labels the tokens, or clears them. Spans that they overlap go whole, and the rest of those becomes unknown. */
export function setLabel(sentence: Sentence, extent: Extent, label: string | null, task: Task): Annotation {
  const { start, end } = extent;
  if (sentence.gaps) {
    const decide = (at: number): Gap =>
      label === null ? Gap.Unknown : at === start || at === end ? Gap.Boundary : Gap.Join;
    return withGaps(
      changeGaps(sentence.gaps, extent, (_, at) => decide(at)),
      sentence.reviewed,
    );
  }
  const eachToken = (): Span[] =>
    Array.from({ length: end - start }, (_, k) => ({ start: start + k, end: start + k + 1, label: label! }));
  const added = label === null ? [] : task === 'tags' ? eachToken() : [{ start, end, label }];
  const spans = [...without(sentence.spans, extent), ...added].sort(byStart);
  return {
    spans,
    guesses: without(sentence.guesses, extent),
    reviewed: sentence.reviewed && coveredTokens(spans) === lengthOf(sentence),
  };
}

/** Makes labels of the proposals that touch the extent. In a span task, the extent's other unknown tokens become `O`. */
export function accept(sentence: Sentence, extent: Extent, proposals: readonly Span[], task: Task): Annotation {
  const isWhole = extent.start === 0 && extent.end === lengthOf(sentence);
  if (sentence.gaps) {
    const edges = new Set(proposals.flatMap(({ start, end }) => [start, end]));
    const decide = (gap: Gap, at: number): Gap =>
      !isOpen(gap) ? gap : gap === Gap.Guess || edges.has(at) ? Gap.Boundary : Gap.Join;
    const touched = proposals.filter((span) => overlaps(span, extent));
    const words = {
      start: Math.min(extent.start, touched[0]?.start ?? Infinity),
      end: Math.max(extent.end, touched.at(-1)?.end ?? 0),
    };
    return withGaps(changeGaps(sentence.gaps, words, decide), sentence.reviewed || isWhole);
  }
  const taken = proposals
    .filter((span) => overlaps(span, extent) && (task === 'tags' || span.label !== OUTSIDE))
    .filter((span) => !sentence.spans.some((known) => overlaps(known, span)))
    .map(({ start, end, label }) => ({ start, end, label }));
  const known = [...sentence.spans, ...taken].sort(byStart);
  const spans = task === 'spans' ? withOutside(known, extent) : known;
  return {
    spans,
    guesses: spans.reduce((guesses, span) => without(guesses, span), sentence.guesses),
    reviewed: sentence.reviewed || (isWhole && coveredTokens(spans) === lengthOf(sentence)),
  };
}

/** Changes one gap of a segmentation of running text. */
export function setGap(sentence: Sentence, at: number, gap: Gap): Annotation {
  return withGaps(
    changeGaps(sentence.gaps!, { start: at, end: at }, () => gap),
    sentence.reviewed,
  );
}

/** An open gap takes the ✓ off its line. The joins that the ✓ stood for are labels, and stay. */
function withGaps(gaps: Gap[], wasReviewed: boolean): Annotation {
  const reviewed = wasReviewed && !gaps.some(isOpen);
  return { spans: wordsOf(gaps, reviewed), guesses: [], reviewed, gaps };
}

/** The span that holds a token. `O` never counts as more than the one token. */
export function spanAt<T extends Span>(spans: readonly T[], token: number): T | undefined {
  const span = spans.find((each) => contains(each, token));
  return span?.label === OUTSIDE ? { ...span, start: token, end: token + 1 } : span;
}

/** The sentence as it would be if these tokens had no label. */
export function released(sentence: Sentence, extent: Extent): Sentence {
  const gaps = sentence.gaps && changeGaps(sentence.gaps, extent, () => Gap.Unknown);
  return { ...sentence, spans: gaps ? wordsOf(gaps, false) : without(sentence.spans, extent), gaps, reviewed: false };
}

/** Whether a later version of a sentence takes back anything that the earlier one said. */
export function retracts(earlier: Sentence, later: Sentence): boolean {
  if (lengthOf(earlier) !== lengthOf(later)) return true;
  if (earlier.columns.some((cells, column) => cells.some((cell, k) => cell !== later.columns[column]?.[k])))
    return true;
  if (earlier.gaps) return earlier.gaps.some((gap, at) => isLabel(gap) && later.gaps?.[at] !== gap);
  return earlier.spans.some((span) => {
    const same = later.spans.find((other) => contains(other, span.start) && other.label === span.label);
    return !same || (span.label === OUTSIDE ? same.end < span.end : same.start !== span.start || same.end !== span.end);
  });
}
