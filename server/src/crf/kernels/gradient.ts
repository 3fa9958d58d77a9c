// d log p(y | x) / d w_j = E_constrained[F_j] - E[F_j]. With every label known, the first term is just F_j(x, y).
// With some unknown, the likelihood is Z(constrained) / Z (Tsuboi et al. 2008).
import {
  attributes,
  tokenStarts,
  values,
  constraints,
  firstStep,
  forward,
  stepGradient,
  forwardPlan,
  marginals,
  pairSums,
  startRow,
  stateGradient,
  stateScores,
  stopRow,
  transitionFactors,
  transitionGradient,
  transitionScores,
  weightedBackward,
} from './buffers';
import { forwardBackward, isBalanced, pairMarginals } from './marginals';
import { addOuterProducts } from './products';
import { firstStepOfSentence, firstToken, length, scoresOfStep } from './scores';
import { addScaled, addToCell, fillRow, float, int, labelCount, multiply, row, rowBytes, scaleRow } from './vectors';

/** Handicaps each known label, so that training must make it win by a margin, and by more against the last label. */
export function demandMargins(margin: f32, missMargin: f32): void {
  for (let k = 0; k < length; k++) {
    const label = int(constraints, firstToken + k);
    if (label < 0) continue;
    addToCell(row(stateScores, k), label, -margin);
    if (label != labelCount - 1) addToCell(row(stateScores, k), labelCount - 1, missMargin);
  }
}

/** Sets `stateGradient`, adds to the transitions' gradient, and returns the sentence's negative log-likelihood. */
export function differentiate(): f64 {
  memory.fill(stateGradient, 0, <usize>length * rowBytes);
  if (firstStep > 0) memory.fill(stepGradient, 0, <usize>(length * labelCount) * rowBytes);
  let known = 0;
  while (known < length && int(constraints, firstToken + known) >= 0) known++;
  const observed = known == length ? addPath() : addExpectation(true, 1);
  return observed == -Infinity ? 0 : addExpectation(false, -1) - observed;
}

/** Adds the sentence's gradient to the rows of `target`, which is shaped like the weights. */
export function addStateGradient(target: usize): void {
  addRows(target, firstToken, length, stateGradient);
  if (firstStep > 0) addRows(target, firstStepOfSentence(), length * labelCount, stepGradient);
}

function addRows(target: usize, first: i32, count: i32, gradient: usize): void {
  for (let k = 0; k < count; k++) {
    const end = int(tokenStarts, first + k + 1);
    for (let j = int(tokenStarts, first + k); j < end; j++) {
      const sums = row(target, int(attributes, j));
      inline.always(addScaled(sums, sums, values ? float(values, j) : 1, row(gradient, k)));
    }
  }
}

/** Moves `pairSums` into `transitionGradient`. It must come before any change to the transition weights. */
export function collectTransitionGradient(): void {
  for (let u = 0; u < labelCount; u++) {
    const sums = row(pairSums, u);
    multiply(sums, sums, row(transitionFactors, u), 1);
    addScaled(row(transitionGradient, u), row(transitionGradient, u), 1, sums);
    fillRow(sums, 0);
  }
}

/** Counts the features of the one labelled path and returns its score. */
function addPath(): f64 {
  let score: f64 = 0;
  let previous = labelCount;
  for (let k = 0; k < length; k++) {
    const label = int(constraints, firstToken + k);
    addToCell(row(stateGradient, k), label, 1);
    addToCell(row(transitionGradient, previous), label, 1);
    if (firstStep > 0 && k > 0) addToCell(row(stepGradient, k * labelCount + previous), label, 1);
    score +=
      <f64>float(row(stateScores, k), label) + float(row(k > 0 ? scoresOfStep(k) : transitionScores, previous), label);
    previous = label;
  }
  addToCell(stopRow(transitionGradient), previous, 1);
  return score + float(stopRow(transitionScores), previous);
}

/** Adds the expected feature counts, times `sign`, and returns log Z. */
function addExpectation(constrained: bool, sign: f32): f64 {
  const logZ = forwardBackward(constrained);
  if (logZ == -Infinity) return logZ;
  for (let k = 0; k < length; k++) {
    inline.always(addScaled(row(stateGradient, k), row(stateGradient, k), sign, row(marginals, k)));
  }
  addScaled(startRow(transitionGradient), startRow(transitionGradient), sign, marginals);
  addScaled(stopRow(transitionGradient), stopRow(transitionGradient), sign, row(marginals, length - 1));
  if (isBalanced) {
    for (let k = 1; k < length; k++) {
      const pairs = pairMarginals(k);
      for (let u = 0; u < labelCount; u++) {
        addScaled(row(transitionGradient, u), row(transitionGradient, u), sign, row(pairs, u));
        const step = row(stepGradient, k * labelCount + u);
        if (firstStep > 0) addScaled(step, step, sign, row(pairs, u));
      }
    }
    return logZ;
  }
  // All steps share their factors, so the sum over steps is one matrix product.
  for (let k = 1; k < length; k++) inline.always(scaleRow(row(weightedBackward, k), sign));
  addOuterProducts(pairSums, forwardPlan, forward, row(weightedBackward, 1), length - 1);
  return logZ;
}
