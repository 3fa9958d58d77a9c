import type { Batch } from './batch';
import type { Crf } from './crf';
import { Random } from './random';

export interface Schedule {
  c2: number;
  epochs: number;
  seed: number;
  /** Called with the share of the work that is done. */
  onProgress?: (done: number) => void;
}

/** One run of steps. The rate falls in a straight line from the first value to the second. */
export interface Steps {
  order: ArrayLike<number>;
  rates: [number, number];
  c2: number;
  /** The size of the whole training set, over which the transitions' L2 term is spread. */
  sentenceCount: number;
}

const INITIAL_RATE = 0.4;
/** Transitions move once for this many tokens, so that `exp` of their matrix is rarely taken. */
const TOKENS_PER_TRANSITION_STEP = 200;
const SENTENCES_PER_REPORT = 2000;

/** Minimises the batch's negative log-likelihood plus c2 |w|^2. Returns that likelihood as seen in the last epoch. */
export function fitAdagrad(crf: Crf, batch: Batch, { c2, epochs, seed, onProgress }: Schedule): number {
  crf.load(batch);
  const sentenceCount = batch.sentenceStarts.length - 1;
  const order = Int32Array.from({ length: sentenceCount }, (_, index) => index);
  const random = new Random(seed);
  const total = epochs * sentenceCount;
  let done = 0;
  let loss = 0;
  for (let epoch = 0; epoch < epochs; epoch++) {
    random.shuffle(order);
    loss = 0;
    for (let from = 0; from < sentenceCount; from += SENTENCES_PER_REPORT) {
      const part = order.subarray(from, from + SENTENCES_PER_REPORT);
      const firstRate = INITIAL_RATE * (1 - done / total);
      done += part.length;
      loss += takeSteps(crf, batch, {
        order: part,
        rates: [firstRate, INITIAL_RATE * (1 - done / total)],
        c2,
        sentenceCount,
      });
      onProgress?.(done / total);
    }
  }
  return loss;
}

/** Steps through sentences of the loaded batch, and returns their summed loss. */
export function takeSteps(crf: Crf, { sentenceStarts }: Batch, { order, rates, c2, sentenceCount }: Steps): number {
  const { kernels } = crf;
  let loss = 0;
  let waitingTokens = 0;
  let waitingSentences = 0;
  for (let step = 0; step < order.length; step++) {
    const sentence = order[step];
    const rate = rates[0] + ((rates[1] - rates[0]) * step) / order.length;
    kernels.scoreSentence(sentence);
    loss += kernels.differentiate();
    kernels.stepStates(rate, c2);
    waitingTokens += sentenceStarts[sentence + 1] - sentenceStarts[sentence];
    waitingSentences++;
    if (waitingTokens >= TOKENS_PER_TRANSITION_STEP || step === order.length - 1) {
      kernels.stepTransitions(crf.learnsTransitions ? rate : 0, (c2 * waitingSentences) / sentenceCount);
      waitingTokens = waitingSentences = 0;
    }
  }
  return loss;
}
