// Inside a span only two states can come next, and they share a vector. So half of a transition matrix's rows are
// "narrow": banned everywhere but in one vector. A plan lists the wide rows and then the narrow ones:
//
//   the number of wide rows;  L row numbers;  L byte offsets, which give each narrow row's vector
import { transitionBans } from './buffers';
import { VECTOR_BYTES, cell, float, int, labelCount, row } from './vectors';

export function makePlan(plan: usize, isTransposed: bool): void {
  let wide = 0;
  let narrow = labelCount;
  for (let u = 0; u < labelCount; u++) {
    let first = -1;
    let last = -1;
    for (let v = 0; v < labelCount; v++) {
      if ((isTransposed ? float(row(transitionBans, v), u) : float(row(transitionBans, u), v)) != 0) continue;
      last = v >> 2;
      if (first < 0) first = last;
    }
    const index = first >= 0 && first == last && labelCount > 8 ? --narrow : wide++;
    store<i32>(cell(plannedRows(plan), index), u);
    store<i32>(cell(plannedRows(plan), labelCount + index), first * <i32>VECTOR_BYTES);
  }
  store<i32>(plan, wide);
}

export function wideRowCount(plan: usize): i32 {
  return load<i32>(plan);
}

export function plannedRows(plan: usize): usize {
  return plan + 4;
}

export function plannedRow(plan: usize, index: i32): i32 {
  return int(plannedRows(plan), index);
}

export function narrowOffset(plan: usize, index: i32): usize {
  return <usize>int(plannedRows(plan), labelCount + index);
}
