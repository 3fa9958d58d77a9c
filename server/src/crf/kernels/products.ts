// The ways to fold many rows into one, which is where nearly all of the time goes. They share one loop that
// keeps up to eight vectors in registers; `kind` and `width` are constants wherever it is inlined.
import { narrowOffset, plannedRow, plannedRows, wideRowCount } from './plans';
import { IMPOSSIBLE, VECTOR_BYTES, cell, labelCount, row, rowBytes } from './vectors';

const GATHER = 0;
const GATHER_SCALED = 1;
const SUM_PRODUCT = 2;
const ADD_PRODUCT = 3;
const MAX_SUM = 4;

/** target = sum_k values[k] * matrix[ids[k]]. A null `values` stands for ones. */
export function gatherRows(target: usize, matrix: usize, ids: usize, values: usize, count: i32): void {
  if (values) inline.always(fold(GATHER_SCALED, target, matrix, ids, values, 4, count));
  else inline.always(fold(GATHER, target, matrix, ids, 0, 4, count));
}

/** target = sum_u factors[u] * matrix[u], for a transition matrix with this plan. */
export function sumProduct(target: usize, matrix: usize, plan: usize, factors: usize): void {
  inline.always(foldPlanned(SUM_PRODUCT, target, matrix, plan, factors));
}

/** target = max_u (terms[u] + matrix[u]), for a transition matrix with this plan. */
export function maxSum(target: usize, matrix: usize, plan: usize, terms: usize): void {
  inline.always(foldPlanned(MAX_SUM, target, matrix, plan, terms));
}

/** target[u] += sum_k left[k][u] * right[k], wherever the plan says that a transition matrix can be non-zero. */
export function addOuterProducts(target: usize, plan: usize, left: usize, right: usize, count: i32): void {
  for (let index = 0; index < labelCount; index++) {
    const u = plannedRow(plan, index);
    if (index < wideRowCount(plan)) {
      inline.always(fold(ADD_PRODUCT, row(target, u), right, 0, cell(left, u), rowBytes, count));
    } else {
      const at = narrowOffset(plan, index);
      inline.always(foldBlock(ADD_PRODUCT, 1, row(target, u) + at, right + at, 0, cell(left, u), rowBytes, count));
    }
  }
}

function foldPlanned(kind: i32, target: usize, matrix: usize, plan: usize, factors: usize): void {
  const wide = wideRowCount(plan);
  inline.always(fold(kind, target, matrix, plannedRows(plan), factors, 4, wide));
  for (let index = wide; index < labelCount; index++) {
    const u = plannedRow(plan, index);
    const at = narrowOffset(plan, index);
    const factor = v128.load32_splat(cell(factors, u));
    v128.store(target + at, combine(kind, v128.load(target + at), factor, v128.load(row(matrix, u) + at)));
  }
}

function fold(kind: i32, target: usize, matrix: usize, ids: usize, factors: usize, step: usize, count: i32): void {
  for (let at: usize = 0; at < rowBytes; at += 8 * VECTOR_BYTES) {
    const to = target + at;
    const from = matrix + at;
    const width = (rowBytes - at) / VECTOR_BYTES;
    if (width >= 8) inline.always(foldBlock(kind, 8, to, from, ids, factors, step, count));
    else if (width == 7) inline.always(foldBlock(kind, 7, to, from, ids, factors, step, count));
    else if (width == 6) inline.always(foldBlock(kind, 6, to, from, ids, factors, step, count));
    else if (width == 5) inline.always(foldBlock(kind, 5, to, from, ids, factors, step, count));
    else if (width == 4) inline.always(foldBlock(kind, 4, to, from, ids, factors, step, count));
    else if (width == 3) inline.always(foldBlock(kind, 3, to, from, ids, factors, step, count));
    else if (width == 2) inline.always(foldBlock(kind, 2, to, from, ids, factors, step, count));
    else inline.always(foldBlock(kind, 1, to, from, ids, factors, step, count));
  }
}

function foldBlock(
  kind: i32,
  width: i32,
  target: usize,
  matrix: usize,
  ids: usize,
  factors: usize,
  step: usize,
  count: i32,
): void {
  const bytes = rowBytes;
  const identity = f32x4.splat(kind == MAX_SUM ? IMPOSSIBLE : 0);
  // prettier-ignore
  let a = identity, b = identity, c = identity, d = identity, e = identity, f = identity, g = identity, h = identity;
  for (let k: usize = 0; k < <usize>count; k++) {
    const index = kind == ADD_PRODUCT ? k : <usize>load<i32>(ids + (k << 2));
    const source = matrix + bytes * index;
    const factor = kind == GATHER ? identity : v128.load32_splat(factors + (kind == GATHER_SCALED ? k : index) * step);
    a = combine(kind, a, factor, v128.load(source));
    if (width > 1) b = combine(kind, b, factor, v128.load(source, 16));
    if (width > 2) c = combine(kind, c, factor, v128.load(source, 32));
    if (width > 3) d = combine(kind, d, factor, v128.load(source, 48));
    if (width > 4) e = combine(kind, e, factor, v128.load(source, 64));
    if (width > 5) f = combine(kind, f, factor, v128.load(source, 80));
    if (width > 6) g = combine(kind, g, factor, v128.load(source, 96));
    if (width > 7) h = combine(kind, h, factor, v128.load(source, 112));
  }
  finish(kind, target, a);
  if (width > 1) finish(kind, target + 16, b);
  if (width > 2) finish(kind, target + 32, c);
  if (width > 3) finish(kind, target + 48, d);
  if (width > 4) finish(kind, target + 64, e);
  if (width > 5) finish(kind, target + 80, f);
  if (width > 6) finish(kind, target + 96, g);
  if (width > 7) finish(kind, target + 112, h);
}

function combine(kind: i32, total: v128, factor: v128, value: v128): v128 {
  if (kind == GATHER) return f32x4.add(total, value);
  if (kind == MAX_SUM) return f32x4.pmax(total, f32x4.add(factor, value));
  return f32x4.add(total, f32x4.mul(factor, value));
}

function finish(kind: i32, target: usize, total: v128): void {
  v128.store(target, kind == ADD_PRODUCT ? f32x4.add(v128.load(target), total) : total);
}
