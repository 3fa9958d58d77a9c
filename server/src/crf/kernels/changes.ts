// How some rows changed. For each attribute in `list`, `records` has a row of weights, then a vector that starts with
// AdaGrad's sum.
import { rowStates, weights } from './buffers';
import { rounded } from './pruning';
import { VECTOR_BYTES, int, row, rowBytes } from './vectors';

/** record = the present values - record. From zeros, one call takes a copy and a second gives the change since. */
export function subtractRecords(list: usize, count: i32, records: usize): void {
  for (let j = 0; j < count; j++) {
    const source = row(weights, int(list, j));
    const record = recordAt(records, j);
    for (let at: usize = 0; at < rowBytes; at += VECTOR_BYTES) {
      v128.store(record + at, f32x4.sub(v128.load(source + at), v128.load(record + at)));
    }
    store<f32>(record + rowBytes, load<f32>(stateOf(int(list, j))) - load<f32>(record + rowBytes));
  }
}

/** Takes the changes back, except from rows that have been reset since. */
export function revertRecords(list: usize, count: i32, records: usize, spare: i32): void {
  for (let j = 0; j < count; j++) {
    const state = stateOf(int(list, j));
    if (load<f32>(state, 4) == 0) continue;
    const target = row(weights, int(list, j));
    const record = recordAt(records, j);
    for (let at: usize = 0; at < rowBytes; at += VECTOR_BYTES) {
      v128.store(target + at, rounded(f32x4.sub(v128.load(target + at), v128.load(record + at)), spare));
    }
    store<f32>(state, max<f32>(0, load<f32>(state) - load<f32>(record + rowBytes)));
  }
}

function recordAt(records: usize, index: i32): usize {
  return records + <usize>index * (rowBytes + VECTOR_BYTES);
}

function stateOf(attribute: i32): usize {
  return rowStates + ((<usize>attribute) << 3);
}
