// Training ends here, so that the weights which are scored and shown are the ones that a file will hold.
import type { Tagger } from '../model/tagger';

/** A model with more weights than this drops the weights and rows that are small beside a typical row's largest. */
const MOST_WEIGHTS_KEPT_WHOLE = 1_000_000;
const SMALL_WEIGHT = 0.15;
const SMALL_ROW = 0.75;

/** The first `keptRows` came from an earlier model. Pruning them at each new training would wear them away. */
export function prune({ crf, design }: Tagger, keptRows: number): void {
  const weights = crf.weights.subarray(keptRows * crf.stride);
  const isLarge = weights.length > MOST_WEIGHTS_KEPT_WHOLE && design.training.prunes;
  const typical = isLarge ? typicalLargest(weights, crf.stride) : 0;
  crf.prune(keptRows, SMALL_WEIGHT * typical, SMALL_ROW * typical);
}

/** The mean of each row's largest magnitude, over a sample of the rows. */
function typicalLargest(weights: Float32Array, stride: number): number {
  const step = stride * Math.ceil(weights.length / stride / 2000);
  let [sum, rows] = [0, 0];
  for (let at = 0; at < weights.length; at += step, rows++) {
    sum += weights.subarray(at, at + stride).reduce((most, weight) => Math.max(most, Math.abs(weight)), 0);
  }
  return sum / rows;
}
