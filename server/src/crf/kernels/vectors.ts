// Rows of float32, one lane for each label, padded to a multiple of four. All pointer arithmetic lives here.

/** The score of something that cannot happen. It is finite so that sums and differences never give NaN. */
export const IMPOSSIBLE: f32 = -1e30;
export const VECTOR_BYTES: usize = 16;

export let labelCount: i32 = 0;
export let rowBytes: usize = 0;

export function setLabelCount(count: i32): void {
  labelCount = count;
  rowBytes = <usize>((count + 3) >> 2) * VECTOR_BYTES;
}

export function row(matrix: usize, index: i32): usize {
  return matrix + <usize>index * rowBytes;
}

export function cell(array: usize, index: i32): usize {
  return array + ((<usize>index) << 2);
}

export function int(array: usize, index: i32): i32 {
  return load<i32>(cell(array, index));
}

export function float(array: usize, index: i32): f32 {
  return load<f32>(cell(array, index));
}

export function addToCell(array: usize, index: i32, amount: f32): void {
  store<f32>(cell(array, index), float(array, index) + amount);
}

export function sumOfLanes(vector: v128): f32 {
  const pairs = f32x4.add(vector, f32x4.shuffle(vector, vector, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

export function maxOfLanes(vector: v128): f32 {
  const pairs = f32x4.pmax(vector, f32x4.shuffle(vector, vector, 2, 3, 0, 1));
  return f32x4.extract_lane(f32x4.pmax(pairs, f32x4.shuffle(pairs, pairs, 1, 0, 1, 0)), 0);
}

export function fillRow(target: usize, value: f32): void {
  for (let at: usize = 0; at < rowBytes; at += VECTOR_BYTES) v128.store(target + at, f32x4.splat(value));
}

export function maxOfRow(source: usize): f32 {
  let most = v128.load(source);
  for (let at = VECTOR_BYTES; at < rowBytes; at += VECTOR_BYTES) most = f32x4.pmax(most, v128.load(source + at));
  return inline.always(maxOfLanes(most));
}

/** target = left + factor * right */
export function addScaled(target: usize, left: usize, factor: f32, right: usize): void {
  const factors = f32x4.splat(factor);
  for (let at: usize = 0; at < rowBytes; at += VECTOR_BYTES) {
    v128.store(target + at, f32x4.add(v128.load(left + at), f32x4.mul(factors, v128.load(right + at))));
  }
}

/** target = factor * left * right, lane by lane. Returns the sum of the lanes. */
export function multiply(target: usize, left: usize, right: usize, factor: f32): f32 {
  const factors = f32x4.splat(factor);
  let sum = f32x4.splat(0);
  for (let at: usize = 0; at < rowBytes; at += VECTOR_BYTES) {
    const product = f32x4.mul(f32x4.mul(v128.load(left + at), factors), v128.load(right + at));
    v128.store(target + at, product);
    sum = f32x4.add(sum, product);
  }
  return inline.always(sumOfLanes(sum));
}

export function scaleRow(target: usize, factor: f32): void {
  const factors = f32x4.splat(factor);
  for (let at: usize = 0; at < rowBytes; at += VECTOR_BYTES) {
    v128.store(target + at, f32x4.mul(v128.load(target + at), factors));
  }
}

export function dot(left: usize, right: usize): f32 {
  let sum = f32x4.splat(0);
  for (let at: usize = 0; at < rowBytes; at += VECTOR_BYTES) {
    sum = f32x4.add(sum, f32x4.mul(v128.load(left + at), v128.load(right + at)));
  }
  return inline.always(sumOfLanes(sum));
}

/** All ones in the lanes whose score is not IMPOSSIBLE. */
export function possible(scores: v128): v128 {
  return f32x4.gt(scores, f32x4.splat(IMPOSSIBLE * 0.5));
}

/**
 * exp(x) for x between -87 and 0, with a relative error below 1e-6. It writes x / ln 2 as n + f, takes 2^f from its
 * Taylor series, and adds n to the exponent bits.
 */
export function exp(x: v128): v128 {
  const power = f32x4.mul(x, f32x4.splat(1.442695041));
  // Adding 1.5 * 2^23 rounds to an integer and leaves that integer in the low bits.
  const shifted = f32x4.add(power, f32x4.splat(12582912));
  const f = f32x4.sub(power, f32x4.sub(shifted, f32x4.splat(12582912)));
  let series = f32x4.add(f32x4.mul(f, f32x4.splat(1.540353e-4)), f32x4.splat(1.3333558e-3));
  series = f32x4.add(f32x4.mul(series, f), f32x4.splat(9.618129e-3));
  series = f32x4.add(f32x4.mul(series, f), f32x4.splat(5.550411e-2));
  series = f32x4.add(f32x4.mul(series, f), f32x4.splat(0.2402265));
  series = f32x4.add(f32x4.mul(series, f), f32x4.splat(0.6931472));
  series = f32x4.add(f32x4.mul(series, f), f32x4.splat(1));
  return i32x4.add(series, i32x4.shl(shifted, 23));
}

/** target = exp(max(source - shift, floor)), and 0 where the source is IMPOSSIBLE. */
export function expRow(target: usize, source: usize, shift: f32, floor: f32): void {
  for (let at: usize = 0; at < rowBytes; at += VECTOR_BYTES) {
    const scores = v128.load(source + at);
    const exponent = f32x4.pmax(f32x4.sub(scores, f32x4.splat(shift)), f32x4.splat(floor));
    v128.store(target + at, v128.and(inline.always(exp(exponent)), inline.always(possible(scores))));
  }
}
