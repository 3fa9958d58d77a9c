// A model holds only what its file can hold, so that saving it changes no answer.
import { weights } from './buffers';
import { VECTOR_BYTES, row, rowBytes } from './vectors';

/** Rounds to the nearest floats whose bits under `spare` are zero. `spare` is one less than a power of two. */
export function rounded(floats: v128, spare: i32): v128 {
  return v128.andnot(i32x4.add(floats, i32x4.splat((spare + 1) >> 1)), i32x4.splat(spare));
}

/** In the rows from `first` to `end`, zeroes weights up to `small`, and rows with none over `smallRow`. Rounds the rest. */
export function pruneRows(first: i32, end: i32, small: f32, smallRow: f32, spare: i32): void {
  for (let attribute = first; attribute < end; attribute++) {
    const target = row(weights, attribute);
    let large = f32x4.splat(0);
    for (let at: usize = 0; at < rowBytes; at += VECTOR_BYTES) {
      const weight = v128.load(target + at);
      const size = f32x4.abs(weight);
      large = v128.or(large, f32x4.gt(size, f32x4.splat(smallRow)));
      v128.store(target + at, v128.and(rounded(weight, spare), f32x4.gt(size, f32x4.splat(small))));
    }
    if (!v128.any_true(large)) memory.fill(target, 0, rowBytes);
  }
}
