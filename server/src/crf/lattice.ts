import type { Batch } from './batch';
import type { Crf } from './crf';

/** The best path of every sentence under its constraints, end to end. The result is valid until the next call. */
export function bestPaths(crf: Crf, batch: Batch): Int32Array {
  crf.load(batch);
  const { kernels, pathsAt } = crf;
  const { sentenceStarts, constraints } = batch;
  const constrained = constraints.some((constraint) => constraint !== -1);
  for (let sentence = 0; sentence < sentenceStarts.length - 1; sentence++) {
    kernels.scoreSentence(sentence);
    if (kernels.viterbi(constrained, pathsAt + sentenceStarts[sentence] * 4) === -Infinity) throw new NoPath();
  }
  return crf.machine.ints(pathsAt, constraints.length);
}

export class NoPath extends Error {
  constructor() {
    super('no label sequence meets the constraints');
  }
}

/** p(y | x, constraints) for a batch of one sentence. It is valid until the model is used for anything else. */
export class Lattice {
  readonly length: number;
  readonly logZ: number;
  readonly path: Int32Array;
  readonly pathScore: number;
  private readonly marginals: Float32Array;

  constructor(
    private readonly crf: Crf,
    batch: Batch,
  ) {
    crf.load(batch);
    this.length = batch.constraints.length;
    crf.kernels.setSharpness(crf.sharpness);
    crf.kernels.scoreSentence(0);
    this.pathScore = crf.kernels.viterbi(true, crf.pathsAt);
    if (this.pathScore === -Infinity) throw new NoPath();
    this.path = crf.machine.ints(crf.pathsAt, this.length);
    this.logZ = crf.kernels.forwardBackward(true);
    this.marginals = crf.machine.floats(crf.marginalsAt, this.length * crf.stride);
  }

  /** p(y[k] = label) */
  marginal(k: number, label: number): number {
    return this.marginals[k * this.crf.stride + label];
  }

  /** p(y[k] = to | y[k - 1] = from) */
  step(k: number, from: number, to: number): number {
    return this.crf.kernels.stepProbability(k, from, to);
  }

  /**
   * The probability that the tokens from `start` have these labels: a pair marginal for two, a span's for more. It
   * equals Z(constrained) / Z (Culotta and McCallum 2004), because the posterior is itself a Markov chain.
   */
  runMarginal(start: number, labels: readonly number[]): number {
    let probability = this.marginal(start, labels[0]);
    for (let k = 1; k < labels.length && probability > 0; k++) {
      probability *= this.step(start + k, labels[k - 1], labels[k]);
    }
    return probability;
  }
}
