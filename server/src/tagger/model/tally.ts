import { coveredTokens, lengthOf, type Sentence } from '../../corpus/sentence';
import { OUTSIDE, WORD, type Task } from '../../corpus/task';

/** Counts over a set of labelled sentences. Each can be taken out again. */
export interface Tally {
  sentences: number;
  /** Those behind the model that this one started from. */
  inheritedSentences?: number;
  tokens: number;
  /** Tokens that show what is not a span: those of reviewed sentences, and those labelled `O`. */
  settledTokens: number;
  /** Unlabelled tokens in sentences that have some label. */
  openTokens: number;
  /** Labelled tokens inside spans, and outside them. */
  spanTokens: number;
  outsideTokens: number;
  /** The spans of each label. The `O` of a span task is not among them. */
  labels: Map<string, number>;
}

/** What a labelled sentence without spans holds: gaps of a segmentation that make no whole word yet. */
const PART_OF_A_WORD = [{ start: 0, end: 0, label: WORD }];

export function tallyOf(labelled: readonly Sentence[], task: Task): Tally {
  const tally = emptyTally();
  for (const sentence of labelled) addToTally(tally, sentence, task, 1);
  return tally;
}

export function emptyTally(): Tally {
  return {
    sentences: 0,
    tokens: 0,
    settledTokens: 0,
    openTokens: 0,
    spanTokens: 0,
    outsideTokens: 0,
    labels: new Map(),
  };
}

const FULL_SPAN_PENALTY = 0.5;

/**
 * If users label only entities, the likelihood is best served by tagging everything. So an unlabelled token counts as
 * some evidence for `O`, as if the user might have missed a span there. That fades as real `O` labels take over.
 */
export function spanPenalty({ openTokens, settledTokens }: Tally): number {
  return FULL_SPAN_PENALTY * (openTokens / (openTokens + settledTokens || 1)) ** 2;
}

const LARGEST_MISS_MARGIN = 3;

/** Where spans are rare, `O` is a safe bet that finds none of them. This evens the odds. */
export function missMargin({ spanTokens, outsideTokens }: Tally): number {
  return Math.max(0, Math.min(LARGEST_MISS_MARGIN, Math.log((outsideTokens + 50) / (spanTokens + 50))));
}

export function addToTally(tally: Tally, sentence: Sentence, task: Task, change: 1 | -1): void {
  const length = lengthOf(sentence);
  const open = length - coveredTokens(sentence.spans);
  tally.sentences += change;
  tally.tokens += change * length;
  tally.openTokens += change * open;
  if (open === 0) tally.settledTokens += change * length;
  for (const { start, end, label } of sentence.spans.length > 0 ? sentence.spans : PART_OF_A_WORD) {
    if (task === 'spans' && label === OUTSIDE) {
      if (open > 0) tally.settledTokens += change * (end - start);
      tally.outsideTokens += change * (end - start);
      continue;
    }
    tally.spanTokens += change * (end - start);
    const count = (tally.labels.get(label) ?? 0) + change;
    if (count > 0) tally.labels.set(label, count);
    else tally.labels.delete(label);
  }
}
