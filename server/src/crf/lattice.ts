import { FREE, IMPOSSIBLE, type Batch } from './batch';
import type { Crf } from './crf';

/** The best path of every sentence under its constraints, end to end. The result is valid until the next call. */
export function bestPaths(crf: Crf, batch: Batch): Int32Array {
  crf.load(batch);
  const { kernels, pathsAt } = crf;
  const { sentenceStarts, constraints } = batch;
  const constrained = constraints.some((constraint) => constraint !== FREE);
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
    crf.kernels.setSharpness(crf.sharpness * (batch.modelShare ?? 1));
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

/** A path that is fixed from `position` on, and follows Viterbi's choices before it. */
interface Detour {
  /** How far its score is below the best path's. */
  loss: number;
  position: number;
  label: number;
  /** The path that it leaves, which gives its labels after `position`. */
  parent: Int32Array;
}

/**
 * The `count` best paths of a batch of one sentence, with their exact probabilities. Each path is the best one that
 * leaves an earlier path at one step, so Viterbi's table is all that the search needs.
 */
export function bestFew(crf: Crf, batch: Batch, count: number): { path: Int32Array; probability: number }[] {
  const { length, path: best, pathScore, logZ } = new Lattice(crf, batch);
  const { kernels, labelCount } = crf;
  const found: { path: Int32Array; probability: number }[] = [];
  const waiting: Detour[] = [{ loss: 0, position: length, label: 0, parent: best }];
  while (waiting.length > 0 && found.length < count) {
    const { loss, position, label, parent } = waiting.shift()!;
    const path = parent.slice();
    path[position] = label;
    for (let k = position; k > 0; k--) {
      const regrets = Array.from({ length: labelCount }, (_, u) => kernels.regret(k, u, path[k] ?? 0));
      path[k - 1] = regrets.indexOf(Math.min(...regrets));
      regrets.forEach((regret, u) => {
        const room = count - found.length - 1;
        if (u === path[k - 1] || regret > -IMPOSSIBLE / 4 || room === 0 || loss + regret >= waiting[room - 1]?.loss)
          return;
        waiting.splice(waiting.findLastIndex((other) => other.loss <= loss + regret) + 1, 0, {
          loss: loss + regret,
          position: k - 1,
          label: u,
          parent: path,
        });
        waiting.length = Math.min(waiting.length, room);
      });
    }
    found.push({ path, probability: Math.min(1, Math.exp(pathScore - loss - logZ)) });
  }
  return found;
}
