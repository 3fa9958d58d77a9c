// AdaGrad (Duchi et al. 2011) with one accumulator for each row of weights. A row's L2 term is spread over its
// occurrences, so one pass over the training set applies it exactly once and no step touches an unused row.
// With `stiffness`, a step falls as 1 / sum and not as its root, which spares the weights that much data lies behind.
import {
  attributes,
  firstStep,
  stepGradient,
  rowStates,
  stateGradient,
  tokenStarts,
  transitionGradient,
  transitionSquares,
  transitions,
  values,
  weights,
} from './buffers';
import { collectTransitionGradient } from './gradient';
import { rounded } from './pruning';
import { firstStepOfSentence, firstToken, length, prepareTransitions } from './scores';
import { VECTOR_BYTES, dot, float, int, labelCount, row, rowBytes } from './vectors';

/** Where every accumulator starts. It keeps a rare attribute's first, tiny gradient from taking a full step. */
const INITIAL_SQUARES: f32 = 0.1;

/** Most tokens are soon right with a gradient this small. One in LEAP of those takes a step, LEAP times as long. */
const SMALL_SQUARES: f32 = 2e-4;
const LEAP: i32 = 8;
let smallSteps: i32 = 0;

/** Follows `stateGradient` with the weights of the sentence's attributes, and leaves their `spare` bits zero. */
export function stepStates(rate: f32, c2: f32, stiffness: f32, spare: i32): void {
  stepRows(firstToken, length, stateGradient, rate, c2, stiffness, spare);
  if (firstStep > 0) stepRows(firstStepOfSentence(), length * labelCount, stepGradient, rate, c2, stiffness, spare);
}

function stepRows(first: i32, tokens: i32, gradients: usize, rate: f32, c2: f32, stiffness: f32, spare: i32): void {
  const bytes = rowBytes;
  for (let k = 0; k < tokens; k++) {
    const gradient = row(gradients, k);
    const squares = inline.always(dot(gradient, gradient));
    const isSmall = squares < SMALL_SQUARES;
    if (isSmall && ++smallSteps % LEAP != 0) continue;
    const weight: f32 = isSmall ? <f32>LEAP : 1;
    const end = int(tokenStarts, first + k + 1);
    for (let j = int(tokenStarts, first + k); j < end; j++) {
      const attribute = int(attributes, j);
      const value: f32 = values ? float(values, j) : 1;
      const state = rowStates + ((<usize>attribute) << 3);
      const sum = load<f32>(state) + squares * value * value;
      store<f32>(state, sum);
      const step = (weight * rate) / sqrt<f32>(sum * (1 + stiffness * sum) + INITIAL_SQUARES);
      // The implicit form of the L2 step, w / (1 + 2 c2 step / count), is stable for any c2.
      const count = load<f32>(state, 4);
      const shrink = f32x4.splat(count / (count + 2 * c2 * step + 1e-30));
      const steps = f32x4.splat(step * value);
      const target = weights + <usize>attribute * bytes;
      for (let at: usize = 0; at < bytes; at += VECTOR_BYTES) {
        const moved = f32x4.add(v128.load(target + at), f32x4.mul(steps, v128.load(gradient + at)));
        v128.store(target + at, inline.always(rounded(f32x4.mul(moved, shrink), spare)));
      }
    }
  }
}

/** Follows the gradient of the first `rows` rows. `c2` is the share of the L2 term that these sentences carry. */
export function stepTransitions(rate: f32, c2: f32, stiffness: f32, rows: i32): void {
  collectTransitionGradient();
  const end = <usize>rows * rowBytes;
  for (let at: usize = 0; at < end; at += VECTOR_BYTES) {
    const gradient = v128.load(transitionGradient + at);
    const squares = f32x4.add(v128.load(transitionSquares + at), f32x4.mul(gradient, gradient));
    const stiffened = f32x4.add(squares, f32x4.mul(f32x4.mul(squares, f32x4.splat(stiffness)), squares));
    const step = f32x4.div(f32x4.splat(rate), f32x4.sqrt(f32x4.add(stiffened, f32x4.splat(1))));
    const moved = f32x4.add(v128.load(transitions + at), f32x4.mul(step, gradient));
    v128.store(transitions + at, f32x4.div(moved, f32x4.add(f32x4.splat(1), f32x4.mul(step, f32x4.splat(2 * c2)))));
    v128.store(transitionSquares + at, squares);
  }
  memory.fill(transitionGradient, 0, <usize>(labelCount + 2) * rowBytes);
  prepareTransitions();
}
