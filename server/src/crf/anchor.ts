// Training on from an earlier model, whose data is gone. The penalty is on the distance from its weights, and is larger
// where more data lay behind them, as in elastic weight consolidation (Kirkpatrick et al. 2017). AdaGrad's sums of
// squared gradients are the measure of that.
import type { Crf } from './crf';

/** What AdaGrad would have summed for an attribute: about this, times the root of its occurrences. */
const SQUARES_PER_ROOT = 4;
const STIFFNESS = 0.2;

const MOST_STEP_STIFFNESS = 0.3;
/** The sentences that are gone must outnumber those at hand by this much for steps to be as stiff as they get. */
const STIFFEST_RATIO = 50;

/** Steps on a few sentences would fit those at the cost of the many that can no longer be trained on. */
export function stepStiffness(sentencesGone: number, sentencesAtHand: number): number {
  return (
    MOST_STEP_STIFFNESS * Math.min(1, Math.max(0, sentencesGone) / Math.max(1, sentencesAtHand) / STIFFEST_RATIO) ** 2
  );
}

/** L-BFGS keeps no sums. Without them, the first steps of AdaGrad would move its commonest weights the most. */
export function estimateSquares(crf: Crf): void {
  const { rowStates, transitionSquares, attributeCount } = crf;
  for (let attribute = 0; attribute < attributeCount; attribute++)
    if (rowStates[2 * attribute] > 0 && !crf.isFixed(attribute)) return;
  let largest = 0;
  for (let attribute = 0; attribute < attributeCount; attribute++) {
    if (crf.isFixed(attribute)) continue;
    rowStates[2 * attribute] = SQUARES_PER_ROOT * Math.sqrt(rowStates[2 * attribute + 1]);
    largest = Math.max(largest, rowStates[2 * attribute]);
  }
  transitionSquares.fill(largest);
}

/** For each weight and then each transition, how far it moves for one unit of penalised distance. */
export function writeFreedoms(
  { rowStates, transitionSquares, attributeCount, stride }: Crf,
  target: Float32Array,
): void {
  const freedomOf = (squares: number): number => 1 / Math.sqrt(1 + STIFFNESS * squares);
  for (let attribute = 0; attribute < attributeCount; attribute++)
    target.fill(freedomOf(rowStates[2 * attribute]), attribute * stride, (attribute + 1) * stride);
  target.set(transitionSquares.map(freedomOf), attributeCount * stride);
}

/** The starting weights of the rows that AdaGrad will move. Its steps are already shorter where the sums are large. */
export class WeightAnchor {
  private readonly rows: number[];
  private readonly weights: Float32Array;
  private readonly transitions: Float32Array;

  constructor(
    private readonly crf: Crf,
    attributes: Int32Array,
  ) {
    const { weights, stride } = crf;
    const isUsed = new Uint8Array(crf.attributeCount);
    for (const attribute of attributes) isUsed[attribute] = 1;
    this.rows = [...isUsed.keys()].filter((attribute) => isUsed[attribute]);
    this.weights = new Float32Array(this.rows.length * stride);
    this.rows.forEach((row, index) =>
      this.weights.set(weights.subarray(row * stride, (row + 1) * stride), index * stride),
    );
    this.transitions = crf.transitions.slice();
  }

  /** One pass's step on c2 |w - start|^2, in the implicit form that is stable for any c2. */
  pull(rate: number, c2: number): void {
    const { weights, rowStates, transitions, transitionSquares, stride, kernels } = this.crf;
    const pulled = (weight: number, start: number, squares: number): number =>
      start + (weight - start) / (1 + (2 * c2 * rate) / Math.sqrt(squares + 0.1));
    this.rows.forEach((row, index) => {
      for (let v = 0, at = row * stride; v < stride; v++, at++)
        weights[at] = pulled(weights[at], this.weights[index * stride + v], rowStates[2 * row]);
    });
    this.transitions.forEach((start, at) => (transitions[at] = pulled(transitions[at], start, transitionSquares[at])));
    kernels.prepareTransitions();
  }
}
