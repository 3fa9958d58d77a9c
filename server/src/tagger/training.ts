import { lengthOf, type Sentence } from '../corpus/sentence';
import { Epochs } from '../crf/adagrad';
import { NO_PROFILE, profileText, type TextProfile } from '../features/text-profile';
import { calibrate, calibrationSet } from './calibration';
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
  /** The loss over the last pass, without its penalty. */
  loss: number;
}

/** More passes over a few new sentences would wear away what the earlier model knew. */
const MOST_FINE_TUNING_PASSES = 4;
/** A sentence's memory features come from the other folds. Folds are runs, so that they hold whole documents. */
const MEMORY_FOLDS = 5;
/** The calibration sentences sit out this share of the passes, and then catch up. */
const CALIBRATION_POINT = 0.6;
const CATCH_UP = 3;

/** Learns from every sentence that has a label, and from the text of all. The same input gives the same model. */
export function train(all: readonly Sentence[], design: Design, options: TrainOptions = {}): Trained {
  const { init, forgetUnseen = false, seed = 1, onProgress } = options;
  const sentences = all.filter(isLabelled);
  const tally = emptyTally();
  for (const sentence of sentences) addToTally(tally, sentence, design.spelling.task, 1);
  const isFineTuning = init !== undefined && !forgetUnseen;
  if (isFineTuning) {
    for (const [label, count] of init.tally.labels) tally.labels.set(label, count + (tally.labels.get(label) ?? 0));
  }
  const tagger = init ?? new Tagger(complete(design, all, sentences, tally.tokens), tally);
  tagger.tally = tally;
  tagger.c2 = options.c2 ?? init?.c2 ?? DEFAULT_C2;
  tagger.syncLabels();

  if (forgetUnseen) tagger.setMemory();
  for (const sentence of sentences) tagger.memory.count(sentence, 1);
  const inputs = Array.from({ length: MEMORY_FOLDS }, (_, fold) => {
    const [from, to] = [fold, fold + 1].map((edge) => Math.round((edge * sentences.length) / MEMORY_FOLDS));
    return tagger.heldOutInputs(sentences.slice(from, to));
  }).flat();
  const batch = tagger.batch(sentences, 'training', inputs);
  if (init && forgetUnseen) tagger.crf.recountReferences(batch.attributes);
  else tagger.crf.countReferences(batch.attributes, 1);
  tagger.fixPriors();

  // A template gives the plain CRF that other toolkits train. The default features go with a margin, which needs
  // smaller steps and calibration.
  const isPlain = tagger.design.template !== undefined;
  const passes = Math.round(
    isPlain ? Math.min(30, 1500 / Math.sqrt(tally.tokens)) : Math.min(12, 2500 / Math.sqrt(tally.tokens)),
  );
  const iterations =
    options.iterations ?? Math.min(isFineTuning ? MOST_FINE_TUNING_PASSES : Infinity, Math.max(3, passes));
  const rate = isPlain ? 0.4 : tagger.design.areCharacters ? 0.12 : 0.2;
  const epochs = new Epochs(tagger.crf, batch, {
    count: iterations,
    rate,
    seed,
    onProgress,
    objective: tagger.objective(),
  });
  const held = isPlain || init || iterations < 3 ? [] : calibrationSet(sentences);
  const others = [...sentences.keys()].filter((index) => !(index >= held[0] && index <= held.at(-1)!));
  const early = Math.round(iterations * CALIBRATION_POINT);
  epochs.run(early, others);
  if (held.length > 0)
    calibrate(
      tagger,
      held.map((index) => sentences[index]),
      held.map((index) => inputs[index]),
    );
  epochs.run(iterations - early, [...others, ...Array<number[]>(CATCH_UP).fill(held).flat()]);
  return { tagger, iterations, loss: epochs.loss };
}

/** Adds what the default features take from the data. */
function complete(design: Design, all: readonly Sentence[], labelled: Sentence[], labelledTokens: number): Design {
  if (design.template !== undefined) return design;
  const ignoredColumns = findGiveaways(labelled, design.inputCount);
  const sample = all.slice(0, 500).flatMap((sentence) => sentence.columns[0]);
  const areCharacters =
    design.spelling.task === 'segment' || sample.filter((token) => token.length === 1).length > 0.8 * sample.length;
  return {
    ...design,
    ignoredColumns,
    areCharacters,
    profile: design.profile ?? profileOf(all, design, labelledTokens),
  };
}

/** Classes matter most where there is text beyond the labels. Where every word has a tag, the tags say more. */
function profileOf(all: readonly Sentence[], { spelling }: Design, labelledTokens: number): TextProfile {
  const hasMoreText = all.reduce((sum, sentence) => sum + lengthOf(sentence), 0) > 1.25 * labelledTokens;
  if (!hasMoreText && spelling.task === 'tags') return NO_PROFILE;
  return profileText(
    all.map((sentence) => sentence.columns[0]),
    hasMoreText ? [16, 64, 200] : [16, 64],
  );
}
