// Where everything lies in memory. The caller allocates; L is the label count and a row holds one float for each label.
import { labelCount, row, rowBytes, setLabelCount } from './vectors';

// The model.
/** One row for each attribute. */
export let weights: usize = 0;
/** Two floats for each attribute: AdaGrad's sum of squared gradients, and its occurrences in the training set. */
export let rowStates: usize = 0;

// Transition matrices have L + 2 rows. Row u scores u -> v; row L scores START -> v; row L + 1 scores u -> STOP.
export let transitions: usize = 0;
/** AdaGrad's sum of squared gradients for each transition. */
export let transitionSquares: usize = 0;
/** 0 where a transition is allowed, else IMPOSSIBLE. */
export let transitionBans: usize = 0;
/** The gradient of the log-likelihood, summed over the sentences since it was last used. */
export let transitionGradient: usize = 0;
/** transitions + transitionBans */
export let transitionScores: usize = 0;
export let transitionFactors: usize = 0;
export let transposedFactors: usize = 0;
/** Expected pair counts that still lack their factor from `transitionFactors`. */
export let pairSums: usize = 0;
/** The factors of one position, where they differ along the sentence. */
export let positionFactors: usize = 0;
/** Which parts of a transition matrix, and of its transpose, are not banned. See plans.ts. */
export let forwardPlan: usize = 0;
export let backwardPlan: usize = 0;
export const MATRIX_COUNT: i32 = 11;

// The sentences. Sentence s holds the tokens from sentenceStarts[s]; token t holds the attributes from tokenStarts[t].
export let sentenceStarts: usize = 0;
export let tokenStarts: usize = 0;
export let attributes: usize = 0;
/** One float for each entry of `attributes`, or null where all are 1. */
export let values: usize = 0;
/** For each token: its label, FREE, or -2 - k for row k of `penalties`. */
export let constraints: usize = 0;
/** Rows that are added to a token's scores. IMPOSSIBLE rules a label out. */
export let penalties: usize = 0;
/**
 * Where transitions depend on the input, the step into token t from label u has attributes too. They are listed in
 * `tokenStarts` as if it were token `firstStep + t * L + u`. It is 0 where there are none.
 */
export let firstStep: i32 = 0;
export const FREE: i32 = -1;

// The lattice of one sentence: one row for each token.
export let marginals: usize = 0;
export let stateScores: usize = 0;
export let constrainedScores: usize = 0;
export let stateFactors: usize = 0;
export let forward: usize = 0;
/** backward * stateFactors / scale, which is the form that both the recurrence and the pair marginals use. */
export let weightedBackward: usize = 0;
/** Viterbi's U(k, v), less the largest entry of its row. */
export let best: usize = 0;
/** max_u (best[k - 1][u] + transition(u, v)) */
export let bestIncoming: usize = 0;
export let stateGradient: usize = 0;
/** One float for each token: the sum of its forward row before that was scaled to 1. */
export let scales: usize = 0;
export const LATTICE_COUNT: i32 = 10;
/** With `firstStep`, L rows for each token: g_k(u, v) without its state score, and the gradient with respect to it. */
export let stepScores: usize = 0;
export let stepGradient: usize = 0;

export function setModel(labels: i32, weightsAt: usize, rowStatesAt: usize, matricesAt: usize): void {
  setLabelCount(labels);
  weights = weightsAt;
  rowStates = rowStatesAt;
  const bytes = <usize>(labels + 2) * rowBytes;
  transitions = matricesAt;
  transitionSquares = transitions + bytes;
  transitionBans = transitionSquares + bytes;
  transitionGradient = transitionBans + bytes;
  transitionScores = transitionGradient + bytes;
  transitionFactors = transitionScores + bytes;
  transposedFactors = transitionFactors + bytes;
  pairSums = transposedFactors + bytes;
  positionFactors = pairSums + bytes;
  forwardPlan = positionFactors + bytes;
  backwardPlan = forwardPlan + bytes;
}

export function setBatch(
  sentenceStartsAt: usize,
  tokenStartsAt: usize,
  attributesAt: usize,
  valuesAt: usize,
  constraintsAt: usize,
  penaltiesAt: usize,
  firstStepIndex: i32,
): void {
  firstStep = firstStepIndex;
  sentenceStarts = sentenceStartsAt;
  tokenStarts = tokenStartsAt;
  attributes = attributesAt;
  values = valuesAt;
  constraints = constraintsAt;
  penalties = penaltiesAt;
}

export function setLattice(at: usize, longestSentence: i32): void {
  marginals = at;
  stateScores = row(marginals, longestSentence);
  constrainedScores = row(stateScores, longestSentence);
  stateFactors = row(constrainedScores, longestSentence);
  forward = row(stateFactors, longestSentence);
  weightedBackward = row(forward, longestSentence);
  best = row(weightedBackward, longestSentence);
  bestIncoming = row(best, longestSentence);
  stateGradient = row(bestIncoming, longestSentence);
  scales = row(stateGradient, longestSentence);
  stepScores = row(scales, longestSentence);
  stepGradient = row(stepScores, longestSentence * labelCount);
}

export function startRow(matrix: usize): usize {
  return row(matrix, labelCount);
}

export function stopRow(matrix: usize): usize {
  return row(matrix, labelCount + 1);
}
