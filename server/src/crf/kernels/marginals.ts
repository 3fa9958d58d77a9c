// Scaled forward-backward (Rabiner 1989). With a factor M_k(u, v) for each step and e_k(v) for each state:
//
//   a(k, v) = e_k(v) sum_u a(k - 1, u) M_k(u, v) / scale_k        b(k - 1, u) = sum_v M_k(u, v) e_k(v) b(k, v) / scale_k
//   p(y[k] = v) = a(k, v) b(k, v)                                  log Z = sum_k log scale_k + what was shifted out
//
// The quick form shares one M along the sentence. Where M varies, or scores would underflow float32, the recurrences
// run in a balanced form, whose factors are taken relative to Viterbi's scores:
//
//   M_k(u, v) = exp(U(k - 1, u) + g_k(u, v) - U(k, v))             e_k(v) = 1
//
// No factor is then above 1 and the best way into each state has exactly 1, so nothing that matters can underflow.
import {
  backwardPlan,
  best,
  firstStep,
  forwardPlan,
  bestIncoming,
  forward,
  marginals,
  positionFactors,
  scales,
  startRow,
  stateFactors,
  stopRow,
  transitionFactors,
  transitionScores,
  transposedFactors,
  weightedBackward,
} from './buffers';
import { sumProduct } from './products';
import { length, scoresFor, scoresOfStep, transitionShift, transitionsAreNarrow } from './scores';
import { lastScore, maximize } from './viterbi';
import {
  VECTOR_BYTES,
  addScaled,
  cell,
  dot,
  expRow,
  float,
  labelCount,
  maxOfLanes,
  maxOfRow,
  multiply,
  possible,
  row,
  rowBytes,
  scaleRow,
} from './vectors';

/** State factors are raised to exp(FLOOR). The quick form is trusted only if that gave no state a visible marginal. */
const FLOOR: f32 = -35;
const ABOVE_FLOOR: f32 = 7e-16;
const NEGLIGIBLE: f32 = 1e-7;
const SMALLEST_SCALE: f32 = 1e-18;
const LARGEST_BACKWARD: f32 = 1e20;

export let isBalanced: bool = false;

/** Fills `marginals` and returns log Z, which is -Infinity if the constraints leave no path. */
export function forwardBackward(constrained: bool): f64 {
  const scores = scoresFor(constrained);
  if (transitionsAreNarrow && firstStep == 0) {
    const logZ = quickForm(scores);
    if (!isNaN(logZ)) return logZ;
  }
  return balancedForm(scores);
}

/** The matrix of p(y[k - 1] = u, y[k] = v), after `forwardBackward`. */
export function pairMarginals(k: i32): usize {
  const factors = stepFactors(k);
  for (let u = 0; u < labelCount; u++) {
    multiply(row(positionFactors, u), row(factors, u), row(weightedBackward, k), float(row(forward, k - 1), u));
  }
  return positionFactors;
}

/** p(y[k] = v | y[k - 1] = u), after `forwardBackward`. */
export function stepProbability(k: i32, u: i32, v: i32): f32 {
  const factors = row(stepFactors(k), u);
  const total = dot(factors, row(weightedBackward, k));
  return total > 0 ? (float(factors, v) * float(row(weightedBackward, k), v)) / total : 0;
}

function quickForm(scores: usize): f64 {
  isBalanced = false;
  let shifts: f64 = <f64>transitionShift * (length + 1);
  for (let k = 0; k < length; k++) {
    const most = inline.always(maxOfRow(row(scores, k)));
    inline.always(expRow(row(stateFactors, k), row(scores, k), most, FLOOR));
    shifts += most;
  }
  return shifts + recur(startRow(transitionFactors), stopRow(transitionFactors));
}

function balancedForm(scores: usize): f64 {
  isBalanced = true;
  const bestScore = maximize(scores);
  if (bestScore == -Infinity) return bestScore;
  for (let k = 0; k < length; k++) {
    for (let at: usize = 0; at < rowBytes; at += VECTOR_BYTES) {
      v128.store(row(stateFactors, k) + at, v128.and(f32x4.splat(1), possible(v128.load(row(best, k) + at))));
    }
  }
  const stop = stopRow(positionFactors);
  addScaled(stop, row(best, length - 1), 1, stopRow(transitionScores));
  expRow(stop, stop, lastScore, FLOOR);
  return bestScore + recur(stateFactors, stop);
}

/** M_k, for the step from token k - 1 to token k. */
function stepFactors(k: i32): usize {
  if (!isBalanced) return transitionFactors;
  for (let u = 0; u < labelCount; u++) {
    const factors = row(positionFactors, u);
    const before = v128.load32_splat(cell(row(best, k - 1), u));
    for (let at: usize = 0; at < rowBytes; at += VECTOR_BYTES) {
      const score = f32x4.add(before, v128.load(row(scoresOfStep(k), u) + at));
      const relative = f32x4.sub(score, v128.load(row(bestIncoming, k) + at));
      v128.store(factors + at, v128.bitselect(relative, score, possible(score)));
    }
    expRow(factors, factors, 0, FLOOR);
  }
  return positionFactors;
}

/** Runs both recurrences and returns the sum of the log scales, or NaN if the quick form cannot be trusted. */
function recur(start: usize, stop: usize): f64 {
  let logScales: f64 = 0;
  let product: f64 = 1;
  for (let k = 0; k < length; k++) {
    const current = row(forward, k);
    if (k > 0) sumProduct(current, stepFactors(k), forwardPlan, row(forward, k - 1));
    const scale = inline.always(multiply(current, k > 0 ? current : start, row(stateFactors, k), 1));
    if (!isBalanced && !(scale > SMALLEST_SCALE)) return NaN;
    inline.always(scaleRow(current, 1 / scale));
    store<f32>(cell(scales, k), scale);
    // One logarithm serves many tokens.
    product *= scale;
    if (product < 1e-250 || product > 1e250) {
      logScales += Math.log(product);
      product = 1;
    }
  }
  const stopScale = dot(row(forward, length - 1), stop);
  if (!isBalanced && !(stopScale > SMALLEST_SCALE)) return NaN;

  let floored = f32x4.splat(0);
  let largest = f32x4.splat(0);
  for (let k = length - 1; k >= 0; k--) {
    // The row holds b(k, .) until it is weighted below.
    const backward = row(weightedBackward, k);
    if (k == length - 1) {
      memory.copy(backward, stop, rowBytes);
      scaleRow(backward, 1 / stopScale);
    } else if (isBalanced) {
      const factors = stepFactors(k + 1);
      for (let u = 0; u < labelCount; u++)
        store<f32>(cell(backward, u), dot(row(factors, u), row(weightedBackward, k + 1)));
    } else {
      sumProduct(backward, transposedFactors, backwardPlan, row(weightedBackward, k + 1));
    }
    // Dividing by the row's own sum stops rounding errors from adding up along a long sentence.
    const correction = f32x4.splat(1 / inline.always(dot(row(forward, k), backward)));
    const inverseScale = f32x4.splat(1 / float(scales, k));
    for (let at: usize = 0; at < rowBytes; at += VECTOR_BYTES) {
      const factor = v128.load(row(stateFactors, k) + at);
      const b = v128.and(f32x4.mul(v128.load(backward + at), correction), f32x4.gt(factor, f32x4.splat(0)));
      const marginal = f32x4.mul(v128.load(row(forward, k) + at), b);
      v128.store(row(marginals, k) + at, marginal);
      v128.store(backward + at, f32x4.mul(f32x4.mul(b, inverseScale), factor));
      floored = f32x4.pmax(floored, v128.and(marginal, f32x4.lt(factor, f32x4.splat(ABOVE_FLOOR))));
      largest = f32x4.add(largest, b);
    }
  }
  const trusted = maxOfLanes(floored) < NEGLIGIBLE && i32x4.all_true(f32x4.lt(largest, f32x4.splat(LARGEST_BACKWARD)));
  return isBalanced || trusted ? logScales + Math.log(product * stopScale) : NaN;
}
