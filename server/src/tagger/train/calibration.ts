// Temperature scaling: one factor on every score, chosen on sentences that the model has not been trained on.
import { isFullyLabelled, lengthOf, type Sentence } from '../../corpus/sentence';
import { Lattice } from '../../crf/lattice';
import { USUAL_SHARPNESS, type Tagger } from '../model/tagger';

const HELD_OUT_SHARE = 0.1;
const MOST_TOKENS = 4000;
const LEAST_TOKENS = 150;
/** The measurement and the usual value count equally at this many tokens. */
const PRIOR_TOKENS = 500;

/** The indexes of a run of sentences from the middle, since those at the end are the user's latest and matter most. */
export function calibrationSet(sentences: readonly Sentence[]): number[] {
  const indexes: number[] = [];
  let tokens = 0;
  for (
    let index = sentences.length >> 1;
    tokens < MOST_TOKENS && indexes.length + 1 <= sentences.length * HELD_OUT_SHARE;
    index++
  ) {
    indexes.push(index);
    if (isFullyLabelled(sentences[index])) tokens += lengthOf(sentences[index]);
  }
  return tokens < LEAST_TOKENS ? [] : indexes;
}

/** Minimises the log loss of the confidence in each span and token of the best paths, which is what users are shown. */
export function calibrate(tagger: Tagger, sentences: Sentence[], inputs: string[][][]): void {
  const { crf, labels } = tagger;
  const cases = sentences.flatMap((sentence, index) => {
    if (!isFullyLabelled(sentence)) return [];
    const gold = new Int32Array(lengthOf(sentence));
    labels.constrain(sentence, gold, 0, 'constrained');
    return { gold, batch: tagger.batch([sentence], 'free', [inputs[index]]) };
  });
  const lossAt = (sharpness: number): number => {
    crf.sharpness = sharpness;
    let loss = 0;
    for (const { gold, batch } of cases) {
      const lattice = new Lattice(crf, batch);
      for (const { start, end } of labels.spansWithOutside(lattice.path)) {
        const states = [...lattice.path.subarray(start, end)];
        const confidence = lattice.runMarginal(start, states);
        loss += logLoss(
          confidence,
          states.every((state, k) => state === gold[start + k]),
        );
        if (states.length === 1) continue;
        for (const [k, state] of states.entries())
          loss += logLoss(lattice.marginal(start + k, state), state === gold[start + k]);
      }
    }
    return loss;
  };
  // The loss is close to a parabola in the logarithm of the factor, so three points find its minimum.
  const step = 1.5;
  const [below, middle, above] = [1 / step, 1, step].map((factor) => lossAt(USUAL_SHARPNESS * factor));
  const steps = Math.max(-2, Math.min(2, (below - above) / (2 * Math.max(1e-9, below - 2 * middle + above))));
  const tokens = cases.reduce((sum, { gold }) => sum + gold.length, 0);
  crf.sharpness = USUAL_SHARPNESS * step ** ((steps * tokens) / (tokens + PRIOR_TOKENS));
}

function logLoss(confidence: number, isRight: boolean): number {
  return -Math.log(1e-4 + (isRight ? confidence : Math.max(0, 1 - confidence)));
}
