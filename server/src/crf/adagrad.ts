import type { WeightAnchor } from './anchor';
import type { Batch } from './batch';
import type { Crf } from './crf';
import { inHashedOrder } from './order';
import { Random } from './random';

/** The negative log-likelihood plus c2 |w|^2. With margins it is the softmax-margin loss (Gimpel and Smith 2010). */
export interface Objective {
  c2: number;
  /** By how much each known label should win. */
  margin: number;
  /** How much more it should win by against the last label, which in a span task is `O`. */
  missMargin: number;
  /** The size of the whole training set, over which the transitions' L2 term is spread. */
  sentenceCount: number;
  /** Above zero, the weights with much data behind them move even less than AdaGrad has them move. */
  stiffness?: number;
}

export interface Schedule {
  count: number;
  /** It falls in a straight line from here to zero. */
  rate: number;
  seed: number;
  /** One for each sentence, which settles its place in every pass. By default, its number. */
  keys?: Int32Array;
  objective: Objective;
  /** With this, c2 penalises the distance from the starting weights, and not from zero. */
  anchor?: WeightAnchor;
  /** Called with the share of the work that is done. */
  onProgress?: (done: number) => void;
}

/** Transitions move once for this many tokens, so that `exp` of their matrix is rarely taken. */
const TOKENS_PER_TRANSITION_STEP = 200;
const SENTENCES_PER_REPORT = 2000;

/** The passes of one training, which can be taken a few at a time. */
export class Epochs {
  /** Summed over the last pass. */
  loss: number = 0;
  private done: number = 0;
  private readonly random: Random;

  constructor(
    private readonly crf: Crf,
    private readonly batch: Batch,
    private readonly schedule: Schedule,
  ) {
    this.random = new Random(schedule.seed);
  }

  /** Takes passes over these sentences of the batch, each in a new order. */
  run(passes: number, sentences: readonly number[]): void {
    const { crf, batch } = this;
    const { count, rate, anchor, onProgress } = this.schedule;
    const { c2 } = this.schedule.objective;
    const objective = { ...this.schedule.objective, c2: anchor ? 0 : c2 };
    const keys = this.schedule.keys ?? batch.sentenceStarts.map((_, sentence) => sentence);
    crf.load(batch);
    for (const end = this.done + passes; this.done < end; this.done++) {
      const order = inHashedOrder(sentences, keys, this.random.below(2 ** 30));
      this.loss = 0;
      for (let from = 0; from < order.length; from += SENTENCES_PER_REPORT) {
        const part = order.subarray(from, from + SENTENCES_PER_REPORT);
        const [before, after] = [from, from + part.length].map((at) => (this.done + at / order.length) / count);
        this.loss += takeSteps(crf, batch, part, [rate * (1 - before), rate * (1 - after)], objective);
        onProgress?.(after);
      }
      anchor?.pull(rate * (1 - (this.done + 0.5) / count), c2);
    }
  }
}

/**
 * Steps through sentences of the loaded batch, at a rate that runs between two values. Returns their summed loss.
 * The weights that move are rounded so that their `spareBits` are zero.
 */
export function takeSteps(
  crf: Crf,
  { sentenceStarts }: Batch,
  order: ArrayLike<number>,
  rates: [number, number],
  objective: Objective,
  spareBits: number = 0,
): number {
  const { kernels } = crf;
  const { c2, margin, missMargin, sentenceCount, stiffness = 0 } = objective;
  kernels.setSharpness(1);
  let loss = 0;
  let waitingTokens = 0;
  let waitingSentences = 0;
  for (let step = 0; step < order.length; step++) {
    const sentence = order[step];
    const rate = rates[0] + ((rates[1] - rates[0]) * step) / order.length;
    kernels.scoreSentence(sentence);
    if (margin > 0) kernels.demandMargins(margin, missMargin);
    loss += kernels.differentiate();
    kernels.stepStates(rate, c2, stiffness, spareBits);
    waitingTokens += sentenceStarts[sentence + 1] - sentenceStarts[sentence];
    waitingSentences++;
    if (waitingTokens >= TOKENS_PER_TRANSITION_STEP || step === order.length - 1) {
      kernels.stepTransitions(rate, (c2 * waitingSentences) / sentenceCount, stiffness, crf.learnedRows);
      waitingTokens = waitingSentences = 0;
    }
  }
  return loss;
}
