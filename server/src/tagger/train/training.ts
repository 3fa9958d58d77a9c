import { InputError } from '../../corpus/input-error';
import { changedAffixes, learnCuts } from '../../corpus/running/word-cuts';
import { isLabelled, tokenCount, type Sentence } from '../../corpus/sentence';
import { Epochs, type Schedule } from '../../crf/adagrad';
import { WeightAnchor, estimateSquares } from '../../crf/anchor';
import type { Batch } from '../../crf/batch';
import { fitLbfgs } from '../../crf/lbfgs';
import { keyOf } from '../../crf/order';
import type { StartTeammate } from '../../crf/team';
import { NO_PROFILE, profileText, type TextProfile } from '../../features/text-profile';
import { topFeatures } from '../decode/inspection';
import { findGiveaways, type ModelDesign } from '../model/design';
import { DEFAULT_C2, Tagger } from '../model/tagger';
import { tallyOf } from '../model/tally';
import { calibrate, calibrationSet } from './calibration';
import { EarlyStopping, dropRare } from './fitting';
import { prune } from './pruning';

export interface TrainOptions {
  /** By default AdaGrad, or L-BFGS if there is an L1 penalty. */
  algorithm?: 'adagrad' | 'lbfgs';
  c1?: number;
  c2?: number;
  /** Attributes that occur fewer times are left out. */
  minCount?: number;
  /** Gives the F1 on development sentences. Training stops when it has not risen for `patience` iterations, and keeps the best weights. */
  dev?: (tagger: Tagger) => number;
  patience?: number;
  threads?: number;
  startTeammate?: StartTeammate;
  /** Work out the top features, for a model that will be saved. */
  namesFeatures?: boolean;
  onIteration?: (iteration: number, objective: number) => void;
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
  /** For L-BFGS, the objective. For AdaGrad, the loss over the last pass without its penalty. */
  loss: number;
  /** On the `dev` sentences. */
  devF1?: number;
}

const MOST_LBFGS_ITERATIONS = 1000;
/** More passes over a few new sentences would wear away what the earlier model knew. */
const MOST_FINE_TUNING_PASSES = 4;
/** A sentence's memory features come from the other folds. Folds are runs, so that they hold whole documents. */
const MEMORY_FOLDS = 5;
/** The calibration sentences sit out this share of the passes, and then catch up. */
const CALIBRATION_POINT = 0.6;
const CATCH_UP = 3;

/** Learns from every sentence that has a label, and from the text of all. The same input gives the same model. */
export function train(all: readonly Sentence[], design: ModelDesign, options: TrainOptions = {}): Trained {
  const { init, forgetUnseen = false, c1 = 0, algorithm = c1 > 0 ? 'lbfgs' : 'adagrad', minCount = 1, dev } = options;
  if (c1 > 0 && algorithm !== 'lbfgs') throw new InputError('an L1 penalty needs the lbfgs algorithm');
  const sentences = all.filter(isLabelled);
  const tally = tallyOf(sentences, design.spelling.task);
  const base = baseOf(options);
  if (base) {
    estimateSquares(base.crf);
    tally.inheritedSentences = base.tally.sentences + (base.tally.inheritedSentences ?? 0);
    for (const [label, count] of base.tally.labels) tally.labels.set(label, count + (tally.labels.get(label) ?? 0));
  }
  const keptRows = base?.crf.attributeCount ?? 0;
  const cuts = learnCuts(sentences, design.spelling.task, base?.design.cuts);
  const tagger = init ?? new Tagger(complete({ ...design, cuts }, all, sentences, tally.tokens), tally);
  if (changedAffixes(tagger.design.cuts, cuts).length > 0) tagger.setWords(tagger.design.features, cuts);
  tagger.c2 = options.c2 ?? init?.c2 ?? DEFAULT_C2;
  if (init) tagger.setTally(tally, sentences);

  if (forgetUnseen) tagger.setMemory();
  for (const sentence of sentences) tagger.remember(sentence, 1);
  const { batch: whole, inputs } = heldOutBatch(tagger, sentences);
  const batch = minCount > 1 ? dropRare(whole, tagger.crf.attributeCount, minCount) : whole;
  if (init && forgetUnseen) tagger.crf.recountReferences(batch.attributes);
  else tagger.crf.countReferences(batch.attributes, 1);
  tagger.fixPriors();
  if (!init) tagger.favourOutside();

  const stopping = dev && new EarlyStopping(tagger, dev, options.patience ?? (algorithm === 'lbfgs' ? 10 : 3));
  const result =
    algorithm === 'lbfgs'
      ? runLbfgs(tagger, batch, options, stopping)
      : runAdagrad(tagger, batch, { sentences, inputs }, options, stopping);
  stopping?.restore();
  prune(tagger, keptRows);
  const devF1 = dev?.(tagger);
  if (options.namesFeatures) tagger.topFeatures = topFeatures(tagger, sentences, undefined, batch, inputs);
  return { tagger, ...result, devF1 };
}

/** The model whose knowledge is to be kept, though its sentences are not among those given. */
function baseOf({ init, forgetUnseen }: TrainOptions): Tagger | undefined {
  return forgetUnseen ? undefined : init;
}

/** A training batch of sentences that the tagger's memory holds. */
export function heldOutBatch(tagger: Tagger, sentences: readonly Sentence[]): { batch: Batch; inputs: string[][][] } {
  const inputs = Array.from({ length: MEMORY_FOLDS }, (_, fold) => {
    const [from, to] = [fold, fold + 1].map((edge) => Math.round((edge * sentences.length) / MEMORY_FOLDS));
    return tagger.heldOutInputs(sentences.slice(from, to));
  }).flat();
  return { batch: tagger.batch(sentences, 'training', inputs), inputs };
}

export function scheduleFor(tagger: Tagger): Pick<Schedule, 'count' | 'rate' | 'objective'> {
  const { design, tally } = tagger;
  const { passes, rates } = design.training;
  return {
    count: Math.max(3, Math.round(Math.min(passes.most, passes.budget / Math.sqrt(tally.tokens)))),
    rate: design.areCharacters ? rates.characters : rates.words,
    objective: tagger.objective(tally.sentences),
  };
}

function runAdagrad(
  tagger: Tagger,
  batch: Batch,
  { sentences, inputs }: { sentences: Sentence[]; inputs: string[][][] },
  options: TrainOptions,
  stopping?: EarlyStopping,
): Pick<Trained, 'iterations' | 'loss'> {
  const { init, seed = 1, onProgress } = options;
  const anchor = baseOf(options) && new WeightAnchor(tagger.crf, batch.attributes);
  const schedule = scheduleFor(tagger);
  const count = options.iterations ?? Math.min(anchor ? MOST_FINE_TUNING_PASSES : Infinity, schedule.count);
  const keys = Int32Array.from(sentences, ({ columns }) => keyOf(columns[0]));
  const epochs = new Epochs(tagger.crf, batch, { ...schedule, count, seed, anchor, keys, onProgress });
  const held = schedule.objective.margin === 0 || init || count < 3 ? [] : calibrationSet(sentences);
  const others = [...sentences.keys()].filter((index) => !(index >= held[0] && index <= held.at(-1)!));
  const early = Math.round(count * CALIBRATION_POINT);
  let iterations = 0;
  while (iterations < count) {
    if (iterations === early && held.length > 0)
      calibrate(
        tagger,
        held.map((index) => sentences[index]),
        held.map((index) => inputs[index]),
      );
    epochs.run(1, iterations < early ? others : [...others, ...Array<number[]>(CATCH_UP).fill(held).flat()]);
    iterations++;
    if (stopping?.check()) break;
  }
  return { iterations, loss: epochs.loss };
}

/** L-BFGS minimises the likelihood itself, with no margin, so its probabilities need no correction. */
function runLbfgs(
  tagger: Tagger,
  batch: Batch,
  options: TrainOptions,
  stopping?: EarlyStopping,
): Pick<Trained, 'iterations' | 'loss'> {
  const { c1 = 0, iterations: mostIterations = MOST_LBFGS_ITERATIONS, threads = 1, startTeammate } = options;
  const base = baseOf(options);
  if (!base) tagger.crf.sharpness = 1;
  const onIteration = (iteration: number, objective: number, publish: () => void): boolean => {
    options.onIteration?.(iteration, objective);
    // Most corpora converge in 100 to 200 iterations.
    options.onProgress?.(Math.max(iteration / mostIterations, 1 - Math.exp(-iteration / 60)));
    if (stopping) publish();
    return stopping?.check() ?? false;
  };
  const { iterations, objective } = fitLbfgs(tagger.crf, batch, {
    c1,
    c2: tagger.c2,
    origin: base ? 'start' : 'zero',
    mostIterations,
    threads,
    startTeammate,
    onIteration,
  });
  return { iterations, loss: objective };
}

/** Adds what the default features take from the data. */
function complete(
  design: ModelDesign,
  all: readonly Sentence[],
  labelled: Sentence[],
  labelledTokens: number,
): ModelDesign {
  if (!design.features.defaults) return design;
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
function profileOf(all: readonly Sentence[], { spelling }: ModelDesign, labelledTokens: number): TextProfile {
  const hasMoreText = tokenCount(all) > 1.25 * labelledTokens;
  if (!hasMoreText && spelling.task === 'tags') return NO_PROFILE;
  return profileText(
    all.map((sentence) => sentence.columns[0]),
    hasMoreText ? [16, 64, 200] : [16, 64],
  );
}
