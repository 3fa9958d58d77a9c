// What L-BFGS and OWL-QN (Andrew and Gao 2007) do to vectors as long as the model. Each function works on one block of
// `bytes`, small enough that float32 sums stay exact and that the block is still in the cache for the next function.
import { VECTOR_BYTES, sumOfLanes } from './vectors';

/** The second result of a function that has two. */
export let otherResult: f32 = 0;

/** target = keep * target + factor * source */
export function addMultiple(target: usize, keep: f32, factor: f32, source: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += VECTOR_BYTES) {
    const added = f32x4.mul(f32x4.splat(factor), v128.load(source + at));
    v128.store(target + at, f32x4.add(f32x4.mul(f32x4.splat(keep), v128.load(target + at)), added));
  }
}

/** target = first * second, one float at a time */
export function multiplyEach(target: usize, first: usize, second: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += VECTOR_BYTES) {
    v128.store(target + at, f32x4.mul(v128.load(first + at), v128.load(second + at)));
  }
}

/** Returns vector . first, and leaves vector . second in `otherResult`. */
export function dotWithTwo(vector: usize, first: usize, second: usize, bytes: usize): f32 {
  let a = f32x4.splat(0);
  let b = f32x4.splat(0);
  for (let at: usize = 0; at < bytes; at += VECTOR_BYTES) {
    const value = v128.load(vector + at);
    a = f32x4.add(a, f32x4.mul(value, v128.load(first + at)));
    b = f32x4.add(b, f32x4.mul(value, v128.load(second + at)));
  }
  otherResult = sumOfLanes(b);
  return sumOfLanes(a);
}

/** x = from + step * direction. With `stopsAtZero`, a weight that would change its sign becomes zero. */
export function descend(x: usize, from: usize, direction: usize, step: f32, stopsAtZero: bool, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += VECTOR_BYTES) {
    const old = v128.load(from + at);
    const moved = f32x4.add(old, f32x4.mul(f32x4.splat(step), v128.load(direction + at)));
    v128.store(x + at, stopsAtZero ? v128.andnot(moved, f32x4.lt(f32x4.mul(old, moved), f32x4.splat(0))) : moved);
  }
}

/**
 * Turns the log-likelihood's gradient into the objective's, and returns the penalty c1 |x|_1 + c2 |x|^2. Where c1 is not
 * zero, `steepest` gets the pseudo-gradient: the slope on the downhill side, or zero if there is none.
 */
export function finishGradient(gradient: usize, steepest: usize, x: usize, c1: f32, c2: f32, bytes: usize): f32 {
  const zero = f32x4.splat(0);
  let penalty = zero;
  for (let at: usize = 0; at < bytes; at += VECTOR_BYTES) {
    const weight = v128.load(x + at);
    const slope = f32x4.sub(f32x4.mul(f32x4.splat(2 * c2), weight), v128.load(gradient + at));
    v128.store(gradient + at, slope);
    const size = f32x4.abs(weight);
    penalty = f32x4.add(penalty, f32x4.mul(size, f32x4.add(f32x4.splat(c1), f32x4.mul(f32x4.splat(c2), size))));
    if (c1 == 0) continue;
    const right = f32x4.add(slope, f32x4.splat(c1));
    const left = f32x4.sub(slope, f32x4.splat(c1));
    const atZero = f32x4.add(f32x4.pmin(right, zero), f32x4.pmax(left, zero));
    v128.store(
      steepest + at,
      v128.bitselect(atZero, v128.bitselect(right, left, f32x4.gt(weight, zero)), f32x4.eq(weight, zero)),
    );
  }
  return sumOfLanes(penalty);
}

/** Zeroes the parts of a direction that do not point against the pseudo-gradient. */
export function keepDownhill(direction: usize, steepest: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += VECTOR_BYTES) {
    const part = v128.load(direction + at);
    v128.store(direction + at, v128.and(part, f32x4.lt(f32x4.mul(part, v128.load(steepest + at)), f32x4.splat(0))));
  }
}

/** JavaScript fills shared memory a byte at a time, which is many times slower. */
export function clear(target: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += VECTOR_BYTES) v128.store(target + at, f32x4.splat(0));
}
