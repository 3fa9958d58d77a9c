import { best, bestIncoming, forwardPlan, startRow, stopRow, transitionScores } from './buffers';
import { maxSum } from './products';
import { length, scoresFor, scoresOfStep } from './scores';
import { IMPOSSIBLE, VECTOR_BYTES, cell, float, labelCount, maxOfRow, row, rowBytes } from './vectors';

/** The last label of the best path, and its entry in `best` plus its STOP score. */
let lastLabel: i32 = 0;
export let lastScore: f32 = 0;

/**
 * U(k, v) = max_u (U(k - 1, u) + g_k(u, v)). Each row is shifted to a maximum of 0, which keeps float32 exact enough
 * in long sentences. Returns the best path's score, or -Infinity if there is no path.
 */
export function maximize(scores: usize): f64 {
  let total: f64 = 0;
  for (let k = 0; k < length; k++) {
    const incoming = row(bestIncoming, k);
    if (k == 0) memory.copy(incoming, startRow(transitionScores), rowBytes);
    else maxSum(incoming, scoresOfStep(k), forwardPlan, row(best, k - 1));
    const current = row(best, k);
    const states = row(scores, k);
    for (let at: usize = 0; at < rowBytes; at += VECTOR_BYTES) {
      v128.store(current + at, f32x4.add(v128.load(incoming + at), v128.load(states + at)));
    }
    const most = inline.always(maxOfRow(current));
    if (most < IMPOSSIBLE * 0.5) return -Infinity;
    for (let at: usize = 0; at < rowBytes; at += VECTOR_BYTES) {
      v128.store(current + at, f32x4.sub(v128.load(current + at), f32x4.splat(most)));
    }
    total += most;
  }
  lastScore = IMPOSSIBLE;
  for (let u = 0; u < labelCount; u++) {
    const score = float(row(best, length - 1), u) + float(stopRow(transitionScores), u);
    if (score > lastScore) {
      lastScore = score;
      lastLabel = u;
    }
  }
  return lastScore < IMPOSSIBLE * 0.5 ? -Infinity : total + lastScore;
}

/** Writes the best path's labels and returns its score. */
export function viterbi(constrained: bool, path: usize): f64 {
  const score = maximize(scoresFor(constrained));
  if (score == -Infinity) return score;
  let v = lastLabel;
  for (let k = length - 1; k > 0; k--) {
    store<i32>(cell(path, k), v);
    // Finding the one predecessor again is cheaper than storing a pointer for every label.
    const wanted = float(row(bestIncoming, k), v);
    const previous = row(best, k - 1);
    let u = 0;
    while (u < labelCount - 1 && float(previous, u) + float(row(scoresOfStep(k), u), v) != wanted) u++;
    v = u;
  }
  store<i32>(path, v);
  return score;
}

/** How much worse it is to reach label v at token k from u than from its best predecessor. Token `length` is STOP. */
export function regret(k: i32, u: i32, v: i32): f32 {
  const before = float(row(best, k - 1), u);
  if (k == length) return lastScore - (before + float(stopRow(transitionScores), u));
  return float(row(bestIncoming, k), v) - (before + float(row(scoresOfStep(k), u), v));
}
