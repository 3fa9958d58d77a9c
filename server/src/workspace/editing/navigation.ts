// Where annotation mode's cursor is, and where each key takes it.
import { compare, type Position, type Range } from '../../corpus/changes';
import { awaitsReview, type FileContent } from '../../corpus/file-content';
import type { PlacedSentence } from '../../corpus/format';
import { Gap, isOpen } from '../../corpus/gap';
import { byStart, contains, lengthOf, namedOf, type Extent } from '../../corpus/sentence';
import { doubtsAmong } from '../learning/adviser';
import type { MemberFile } from '../project/project';
import { rangeOf, tokenAt, tokensIn, type Selection } from './selection';

export interface TextSelection {
  anchor: Position;
  active: Position;
}

export type Action =
  /** Widens the selection to whole tokens. */
  | { kind: 'snap' }
  /** `span` is any label, guess, suggestion or run of capitalised words. `extend` works with `token`, in one sentence. */
  | { kind: 'move'; by: 'token' | 'span' | 'sentence' | 'doubt'; direction: 1 | -1; extend?: boolean }
  /** `O` says "not an entity", and null clears. A bare cursor stands for the span under it. */
  | { kind: 'label'; label: string | null }
  /** Applies the label that has this key, if any. In a segmentation, a digit is the length of the word at the cursor. */
  | { kind: 'key'; key: string }
  /** Shows the sentence's next or previous most likely reading in place of the best. */
  | { kind: 'reading'; direction: 1 | -1 }
  | { kind: 'moveEdge'; edge: 'start' | 'end'; direction: 1 | -1 }
  /** In a segmentation, flips the gap at the cursor as it was shown. Elsewhere, accepts the selected suggestion. */
  | { kind: 'toggle' }
  /** Accepts what was shown, marks the sentence reviewed, and moves to the next one that is not. */
  | { kind: 'accept' }
  /** Moves on in the same way, and changes nothing. */
  | { kind: 'skip' };

/** The selected tokens. In a segmentation it stands for the gap before the first. */
export interface Cursor extends Selection {
  /** Shift moves the start, not the end. */
  isReversed?: boolean;
}

type Move = Extract<Action, { kind: 'move' }>;

/** A search for the next doubt or span gives up after this many sentences, so that the key stays quick. */
const FURTHEST_SEARCH = 300;

/** The tokens that a range touches in its first sentence or, failing that, the nearest token. */
export function cursorAt(content: FileContent, range: Range, isReversed: boolean): Cursor | undefined {
  const [selection] = tokensIn(content, range);
  const nearest = selection ?? tokenAt(content, range.start);
  if (!nearest) {
    const sentence = content.sentences[content.indexAfter(range.start.line)] ?? content.sentences.at(-1);
    return sentence && oneToken(sentence, 0);
  }
  if (!isSegmentation(content)) return { ...nearest, isReversed };
  const place = content.locate(nearest.sentence)[nearest.start];
  const isPast = !place.cell && range.start.character >= place.end;
  return oneToken(nearest.sentence, nearest.start + Number(isPast));
}

export function rangeOfCursor(content: FileContent, cursor: Cursor): Range {
  const range = rangeOf(content.locate(cursor.sentence), cursor);
  return isSegmentation(content) ? { start: range.start, end: range.start } : range;
}

export function toRange({ anchor, active }: TextSelection): Range {
  return compare(anchor, active) <= 0 ? { start: anchor, end: active } : { start: active, end: anchor };
}

/** Undefined where there is nowhere to go. */
export function move(member: MemberFile, cursor: Cursor, action: Move, threshold: number): Cursor | undefined {
  const { content } = member;
  const { by, direction } = action;
  const { sentence, start, end } = cursor;
  const index = content.indexAfter(sentence.line);
  const neighbour = content.sentences[index + direction];
  if (by === 'sentence') return neighbour && oneToken(neighbour, 0);
  if (by === 'token' && action.extend && !isSegmentation(content)) return extend(cursor, direction);
  if (by === 'token') {
    const token = direction > 0 ? end : start - 1;
    if (token >= 0 && token < lengthOf(sentence)) return oneToken(sentence, token);
    return neighbour && oneToken(neighbour, direction > 0 ? 0 : Infinity);
  }
  for (let step = 0; step < FURTHEST_SEARCH; step++) {
    const next = content.sentences[index + step * direction];
    if (!next) break;
    const stops = by === 'doubt' ? doubtStops(member, next, threshold) : spanStops(member, next);
    // From a part of a stop, the key first takes all of it.
    const isAhead = (stop: Extent): boolean =>
      step > 0 ||
      ((direction > 0 ? stop.end > start : stop.start < end) &&
        (stop.start !== start || stop.end !== end) &&
        !(stop.start >= start && stop.end <= end));
    const stop = direction > 0 ? stops.find(isAhead) : stops.findLast(isAhead);
    if (stop) return { sentence: next, start: stop.start, end: stop.end };
  }
  return undefined;
}

/** The next sentence that still needs review, going round to the top after the last. */
export function nextUnreviewed(content: FileContent, after: PlacedSentence): Cursor | undefined {
  const { sentences } = content;
  const index = content.indexAfter(after.line);
  for (let step = 1; step < sentences.length; step++) {
    const sentence = sentences[(index + step) % sentences.length];
    if (awaitsReview(sentence)) return oneToken(sentence, 0);
  }
  return undefined;
}

export function isSegmentation(content: FileContent): boolean {
  return content.format.spelling.task === 'segment';
}

function extend(cursor: Cursor, direction: 1 | -1): Cursor {
  const { sentence, start, end } = cursor;
  const isReversed = end - start === 1 ? direction < 0 : cursor.isReversed;
  if (isReversed) return { sentence, start: Math.max(0, start + direction), end, isReversed };
  return { sentence, start, end: Math.min(lengthOf(sentence), end + direction) };
}

function spanStops({ adviser, content }: MemberFile, sentence: PlacedSentence): Extent[] {
  const { task } = content.format.spelling;
  const spans = [...sentence.spans, ...adviser.proposals(sentence)].sort(byStart);
  if (task === 'segment') return spans.map(({ start }) => ({ start, end: start + 1 }));
  if (task === 'tags') return spans;
  const marked = namedOf(spans);
  return [...marked, ...capitalisedRuns(sentence, [...sentence.spans, ...marked])].sort(byStart);
}

/** Where a name that the model has missed is likely to be. A capital that only opens the sentence is no sign of one. */
function capitalisedRuns({ columns: [tokens] }: PlacedSentence, settled: Extent[]): Extent[] {
  const runs: Extent[] = [];
  tokens.forEach((token, k) => {
    if (!/^\p{Lu}/u.test(token) || settled.some((span) => contains(span, k))) return;
    const last = runs.at(-1);
    if (last?.end === k) last.end++;
    else runs.push({ start: k, end: k + 1 });
  });
  return runs.filter(({ end }) => end > 1);
}

function doubtStops({ adviser, content }: MemberFile, sentence: PlacedSentence, threshold: number): Extent[] {
  if (!isSegmentation(content)) return doubtsAmong(adviser.proposals(sentence), threshold);
  return adviser
    .boundaries(sentence)
    .flatMap((probability, k) =>
      k > 0 && isOpen(sentence.gaps?.[k] ?? Gap.Unknown) && Math.max(probability, 1 - probability) < threshold
        ? { start: k, end: k + 1 }
        : [],
    );
}

function oneToken(sentence: PlacedSentence, token: number): Cursor {
  const start = Math.min(token, lengthOf(sentence) - 1);
  return { sentence, start, end: start + 1 };
}
