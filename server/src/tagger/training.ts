import type { Sentence } from '../corpus/sentence';
import { fitAdagrad } from '../crf/adagrad';
import { findGiveaways, type Design } from './design';
import { DEFAULT_C2, Tagger } from './tagger';
import { addToTally, emptyTally, isLabelled } from './tally';

export interface TrainOptions {
  c2?: number;
  /** Passes over the data. By default a small corpus gets more of them. */
  iterations?: number;
  seed?: number;
  /** A model to start from. It is trained in place. */
  init?: Tagger;
  /** Make `init` forget the words and labels that these sentences lack. */
  forgetUnseen?: boolean;
  /** Called with the share of the work that is done. */
  onProgress?: (done: number) => void;
}

export interface Trained {
  tagger: Tagger;
  iterations: number;
  /** The negative log-likelihood over the last pass. */
  loss: number;
}

/** More passes over a few new sentences would wear away what the earlier model knew. */
const MOST_FINE_TUNING_PASSES = 4;

/** Learns from every sentence that has a label. The same sentences, options and seed give the same model. */
export function train(all: readonly Sentence[], design: Design, options: TrainOptions = {}): Trained {
  const { init, forgetUnseen = false, seed = 1, onProgress } = options;
  const sentences = all.filter(isLabelled);
  const tally = emptyTally();
  for (const sentence of sentences) addToTally(tally, sentence, design.spelling.task, 1);
  if (init && !forgetUnseen) {
    for (const [label, count] of init.tally.labels) tally.labels.set(label, count + (tally.labels.get(label) ?? 0));
  }

  const tagger = init ?? new Tagger({ ...design, ignoredColumns: findGiveaways(sentences, design.inputCount) }, tally);
  tagger.tally = tally;
  tagger.c2 = options.c2 ?? init?.c2 ?? DEFAULT_C2;
  tagger.syncLabels();
  const batch = tagger.batch(sentences, 'training');
  if (init && forgetUnseen) tagger.crf.recountReferences(batch.attributes);
  else tagger.crf.countReferences(batch.attributes, 1);
  tagger.fixPriors();
  const most = init && !forgetUnseen ? MOST_FINE_TUNING_PASSES : Infinity;
  const iterations = options.iterations ?? Math.min(most, defaultIterations(tally.tokens));
  const loss = fitAdagrad(tagger.crf, batch, { c2: tagger.c2, epochs: iterations, seed, onProgress });
  return { tagger, iterations, loss };
}

function defaultIterations(tokens: number): number {
  return Math.round(Math.min(30, Math.max(3, 1500 / Math.sqrt(tokens))));
}
