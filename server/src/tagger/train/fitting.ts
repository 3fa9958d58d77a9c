// The choices around an optimiser: which attributes take part, and when to stop.
import type { Batch } from '../../crf/batch';
import type { Tagger } from '../model/tagger';

/** Leaves out the attributes that occur fewer than `least` times. Their weights stay at zero, and are not saved. */
export function dropRare(batch: Batch, attributeCount: number, least: number): Batch {
  const { tokenStarts, attributes, values } = batch;
  const counts = new Int32Array(attributeCount);
  for (const attribute of attributes) counts[attribute]++;
  let used = 0;
  for (let token = 1, j = 0; token < tokenStarts.length; token++) {
    for (; j < tokenStarts[token]; j++) {
      if (counts[attributes[j]] < least) continue;
      if (values) values[used] = values[j];
      attributes[used++] = attributes[j];
    }
    tokenStarts[token] = used;
  }
  return { ...batch, attributes: attributes.subarray(0, used), values: values?.subarray(0, used) };
}

/** Remembers the weights that scored best on development sentences. */
export class EarlyStopping {
  private best?: { f1: number; weights: Float32Array; transitions: Float32Array };
  private sinceBest: number = 0;

  constructor(
    private readonly tagger: Tagger,
    private readonly score: (tagger: Tagger) => number,
    private readonly patience: number,
  ) {}

  /** Scores the present weights, and says whether it is time to stop. */
  check(): boolean {
    const { crf } = this.tagger;
    const f1 = this.score(this.tagger);
    if (this.best && f1 <= this.best.f1) {
      this.sinceBest++;
      return this.sinceBest >= this.patience;
    }
    this.best = { f1, weights: crf.weights.slice(), transitions: crf.transitions.slice() };
    this.sinceBest = 0;
    return false;
  }

  /** Puts the best weights back. */
  restore(): void {
    const { crf } = this.tagger;
    if (!this.best) return;
    crf.weights.set(this.best.weights);
    crf.transitions.set(this.best.transitions);
    crf.kernels.prepareTransitions();
  }
}
