import { coveredTokens, lengthOf, type Sentence } from '../corpus/sentence';
import { OUTSIDE, type Task } from '../protocol/messages';

/** Counts over a set of labelled sentences. Each can be taken out again. */
export interface Tally {
  sentences: number;
  tokens: number;
  /** Tokens that show what is not a span: those of reviewed sentences, and those labelled `O`. */
  settledTokens: number;
  /** Unlabelled tokens in sentences that have some label. */
  openTokens: number;
  /** The spans of each label. The `O` of a span task is not among them. */
  labels: Map<string, number>;
}

export function emptyTally(): Tally {
  return { sentences: 0, tokens: 0, settledTokens: 0, openTokens: 0, labels: new Map() };
}

export function isLabelled(sentence: Sentence): boolean {
  return sentence.spans.length > 0;
}

export function addToTally(tally: Tally, sentence: Sentence, task: Task, change: 1 | -1): void {
  const length = lengthOf(sentence);
  const open = length - coveredTokens(sentence.spans);
  tally.sentences += change;
  tally.tokens += change * length;
  tally.openTokens += change * open;
  if (open === 0) tally.settledTokens += change * length;
  for (const { start, end, label } of sentence.spans) {
    if (task === 'spans' && label === OUTSIDE) {
      if (open > 0) tally.settledTokens += change * (end - start);
      continue;
    }
    const count = (tally.labels.get(label) ?? 0) + change;
    if (count > 0) tally.labels.set(label, count);
    else tally.labels.delete(label);
  }
}

export function labelsOf(tally: Tally): string[] {
  return [...tally.labels.keys()].sort();
}

const FULL_SPAN_PENALTY = 0.5;

/**
 * If users label only entities, the likelihood is best served by tagging everything. So an unlabelled token counts as
 * some evidence for `O`, as if the user might have missed a span there. That fades as real `O` labels take over.
 */
export function spanPenalty({ openTokens, settledTokens }: Tally): number {
  return FULL_SPAN_PENALTY * (openTokens / (openTokens + settledTokens || 1)) ** 2;
}
