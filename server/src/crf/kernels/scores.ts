// g_i(u, v), in its two parts: a state score for each token and label, and a transition score for each pair.
import {
  FREE,
  firstStep,
  stepScores,
  backwardPlan,
  forwardPlan,
  attributes,
  constrainedScores,
  constraints,
  penalties,
  sentenceStarts,
  stateScores,
  tokenStarts,
  transitionBans,
  transitionFactors,
  transitionScores,
  transitions,
  transposedFactors,
  values,
  weights,
} from './buffers';
import { makePlan } from './plans';
import { gatherRows } from './products';
import {
  IMPOSSIBLE,
  addScaled,
  cell,
  expRow,
  fillRow,
  float,
  int,
  labelCount,
  row,
  rowBytes,
  scaleRow,
} from './vectors';

/** How far apart transition scores may lie before their factors are too small to multiply safely. */
const WIDEST_TRANSITION_RANGE: f32 = 30;

/** The first token and the length of the sentence in the lattice. */
export let firstToken: i32 = 0;
export let length: i32 = 0;

/** What was subtracted from every transition score before `exp`. */
export let transitionShift: f32 = 0;
export let transitionsAreNarrow: bool = true;

/** A factor on every score. It is 1 in training, and calibrates the probabilities otherwise. */
let sharpness: f32 = 1;

export function setSharpness(value: f32): void {
  if (value == sharpness) return;
  sharpness = value;
  prepareTransitions();
}

/** Must follow the setting of the bans. */
export function prepareBans(): void {
  makePlan(forwardPlan, false);
  makePlan(backwardPlan, true);
}

/** Derives the scores and their factors. It must follow every change to the transition weights. */
export function prepareTransitions(): void {
  let most = IMPOSSIBLE;
  let least = -IMPOSSIBLE;
  for (let u = 0; u < labelCount + 2; u++) {
    const scores = row(transitionScores, u);
    addScaled(scores, row(transitionBans, u), sharpness, row(transitions, u));
    for (let v = 0; v < labelCount; v++) {
      const score = float(scores, v);
      if (score > most) most = score;
      if (score < least && score > IMPOSSIBLE * 0.5) least = score;
    }
  }
  transitionShift = most;
  transitionsAreNarrow = most - least < WIDEST_TRANSITION_RANGE;
  for (let u = 0; u < labelCount + 2; u++) {
    expRow(row(transitionFactors, u), row(transitionScores, u), most, -WIDEST_TRANSITION_RANGE);
  }
  for (let u = 0; u < labelCount; u++) {
    for (let v = 0; v < labelCount; v++) {
      store<f32>(cell(row(transposedFactors, v), u), float(row(transitionFactors, u), v));
    }
  }
}

/** Puts a sentence of the batch in the lattice: stateScores[k] = sum_j value_j * weights[attribute_j]. */
export function scoreSentence(sentence: i32): void {
  firstToken = int(sentenceStarts, sentence);
  length = int(sentenceStarts, sentence + 1) - firstToken;
  for (let k = 0; k < length; k++) {
    const scores = row(stateScores, k);
    inline.always(sumAttributes(scores, firstToken + k));
    for (let padding = cell(scores, labelCount); padding < scores + rowBytes; padding += 4)
      store<f32>(padding, IMPOSSIBLE);
  }
  for (let step = labelCount; firstStep > 0 && step < length * labelCount; step++) {
    const scores = row(stepScores, step);
    sumAttributes(scores, firstStepOfSentence() + step);
    addScaled(scores, scores, 1, row(transitionScores, step % labelCount));
  }
}

export function firstStepOfSentence(): i32 {
  return firstStep + firstToken * labelCount;
}

/** The transition scores for the step from token k - 1 to token k. */
export function scoresOfStep(k: i32): usize {
  return firstStep > 0 ? row(stepScores, k * labelCount) : transitionScores;
}

function sumAttributes(target: usize, token: i32): void {
  const from = int(tokenStarts, token);
  gatherRows(
    target,
    weights,
    cell(attributes, from),
    values ? cell(values, from) : 0,
    int(tokenStarts, token + 1) - from,
  );
  if (sharpness != 1) scaleRow(target, sharpness);
}

/** The state scores, under the sentence's constraints if asked. */
export function scoresFor(constrained: bool): usize {
  if (!constrained) return stateScores;
  for (let k = 0; k < length; k++) {
    const constraint = int(constraints, firstToken + k);
    const source = row(stateScores, k);
    const target = row(constrainedScores, k);
    if (constraint >= 0) {
      fillRow(target, IMPOSSIBLE);
      store<f32>(cell(target, constraint), float(source, constraint));
    } else if (constraint == FREE) {
      addScaled(target, source, 0, source);
    } else {
      addScaled(target, source, 1, row(penalties, -2 - constraint));
    }
  }
  return constrainedScores;
}
