// Scores for the dashboard. No model is ever scored on a sentence, or a copy of one, that it was trained on.
import { hasError, type PlacedSentence } from '../corpus/format';
import { released } from '../corpus/labelling';
import type { Spelling } from '../corpus/schemes';
import { lengthOf, namedOf, overlaps, textKey, wholeOf, type Extent, type Span } from '../corpus/sentence';
import { OUTSIDE, type Task } from '../corpus/task';
import { Random } from '../crf/random';
import { scoreLabels } from '../tagger/decode/reading';
import type { Tagger } from '../tagger/model/tagger';
import { tallyOf } from '../tagger/model/tally';
import { f1Interval } from './bootstrap';
import { gainFromDoubling } from './doubling';
import { asEntities, entitySpelling } from './entities';
import { sampleOf, splitFolds, trainerFor, unitsOf, type Fold, type Recipe, type UnitKeys } from './folds';
import { Reliability } from './reliability';
import type { Evaluation, Example } from './report';
import { Scorer } from './scoring';

export type Excerpter = (sentence: PlacedSentence, extent: Extent) => Example;

interface Outcome {
  sentence: PlacedSentence;
  gold: Span[];
  predicted: Span[];
}

const FOLDS = 5;
const LEAST_CROSS_VALIDATED = 10;
/** Scoring more sentences than this, from this many documents or runs, would hardly narrow the interval. */
const [ENOUGH_SCORED, ENOUGH_UNITS] = [3000, 50];
/** The shares of the training sentences at which the learning curve is measured. */
const CURVE_SHARES = [1 / 8, 1 / 4, 1 / 2, 1];
const LEAST_CURVE_SENTENCES = 4;
const MOST_EXAMPLES = 20;
const MOST_DUPLICATES = 50;

/** `training` holds the labelled sentences. Only reviewed ones are scored, since the rest would hide false spans. */
export function evaluate(
  training: PlacedSentence[],
  test: PlacedSentence[],
  documents: UnitKeys,
  recipe: Recipe,
  excerpt: Excerpter,
  onProgress: (done: number) => void,
): Evaluation | undefined {
  const { spelling } = recipe.design;
  const entities = entitySpelling(spelling, tallyOf(training, spelling.task), training);
  const { task } = entities ?? spelling;
  const trained = new Set(training.map(textKey));
  const duplicates = test.filter((sentence) => trained.has(textKey(sentence)));
  const unseen = test.filter((sentence) => isScorable(sentence) && !trained.has(textKey(sentence)));
  const hasTest = unseen.length > 0;
  if (training.filter((sentence) => hasTest || isScorable(sentence)).length < (hasTest ? 1 : LEAST_CROSS_VALIDATED))
    return undefined;
  const { folds, ...trainingUnits } = hasTest
    ? { ...unitsOf(training, documents, FOLDS), folds: [{ training, heldOut: unseen }] }
    : splitFolds(training, documents, FOLDS);
  if (folds.length === 0) return undefined;

  const scoredUnits = hasTest ? unitsOf(unseen, documents, FOLDS) : trainingUnits;
  const reliability = new Reliability();
  const points = runCurve(
    enoughOf(folds, scoredUnits.keys),
    { ...recipe, keys: trainingUnits.keys, entities },
    reliability,
    onProgress,
  );
  const curve = points.map(({ sentences, outcomes }) => ({
    sentences,
    f1: scorerOf(outcomes, task).report().f1,
    interval: f1Interval(byUnit(outcomes, scoredUnits.keys).map((unit) => scorerOf(unit, task).report())),
  }));
  const { outcomes } = points.at(-1)!;
  const { correct, precision, recall, f1, labels } = scorerOf(outcomes, task).report();
  return {
    method: hasTest ? 'test files' : 'cross-validation',
    folds: hasTest ? undefined : folds.length,
    dealt: scoredUnits.dealt,
    sentences: outcomes.length,
    duplicates: duplicates.slice(0, MOST_DUPLICATES).map((sentence) => excerpt(sentence, wholeOf(sentence))),
    duplicateCount: duplicates.length,
    precision,
    recall,
    f1,
    interval: curve.at(-1)!.interval,
    curve,
    gainRange: gainFromDoubling(curve, correct),
    labels: Object.entries(labels).map(([label, { gold, found, precision, recall, f1 }]) => ({
      label,
      gold,
      found,
      precision,
      recall,
      f1,
    })),
    confusion: confusionOf(outcomes, task, excerpt),
    reliability: reliability.bins,
    calibrationError: reliability.calibrationError,
  };
}

function enoughOf(folds: Fold<PlacedSentence>[], keys: UnitKeys): Fold<PlacedSentence>[] {
  const scored: (string | undefined)[] = [];
  for (const [index, { heldOut }] of folds.entries()) {
    for (const sentence of heldOut.filter(isScorable)) scored.push(keys.get(sentence));
    if (scored.length >= ENOUGH_SCORED && new Set(scored).size >= ENOUGH_UNITS) return folds.slice(0, index + 1);
  }
  return folds;
}

function byUnit(outcomes: Outcome[], keys: UnitKeys): Outcome[][] {
  const units = new Map<string | undefined, Outcome[]>();
  for (const outcome of outcomes) {
    const key = keys.get(outcome.sentence);
    if (!units.has(key)) units.set(key, []);
    units.get(key)!.push(outcome);
  }
  return [...units.values()];
}

/** Trains each fold on each share of its sentences. The confidences of the whole share go to `reliability`. */
function runCurve(
  folds: Fold<PlacedSentence>[],
  { keys, entities, ...recipe }: Recipe & { keys: UnitKeys; entities?: Spelling },
  reliability: Reliability,
  onProgress: (done: number) => void,
): { sentences: number; outcomes: Outcome[] }[] {
  const fit = trainerFor(recipe);
  const size = folds.reduce((sum, fold) => sum + fold.training.length, 0) / folds.length;
  const shares = CURVE_SHARES.filter((share) => share === 1 || share * size >= LEAST_CURVE_SENTENCES);
  const work = folds.length * shares.reduce((sum, share) => sum + share);
  let finished = 0;
  return shares.map((share) => ({
    sentences: Math.round(share * size),
    outcomes: folds.flatMap(({ training, heldOut }) => {
      const sample = sampleOf(training, keys, Math.ceil(share * training.length));
      const tagger = fit(sample, (done) => onProgress((finished + share * done) / work));
      finished += share;
      const scored = heldOut.filter(isScorable);
      const spans = tagger.labels.labels.length > 0 ? tagger.tag(scored) : [];
      return scored.map((sentence, index) => {
        const predicted = spans[index] ?? [];
        if (share === 1) addConfidences(tagger, sentence, entities ? namedOf(predicted) : predicted, reliability);
        const length = lengthOf(sentence);
        return {
          sentence,
          gold: asEntities(sentence.spans, length, entities),
          predicted: entities ? namedOf(asEntities(predicted, length, entities)) : predicted,
        };
      });
    }),
  }));
}

function addConfidences(tagger: Tagger, sentence: PlacedSentence, predicted: Span[], reliability: Reliability): void {
  if (predicted.length === 0) return;
  for (const span of scoreLabels(tagger, released(sentence, wholeOf(sentence)), predicted)) {
    reliability.add(
      span.confidence,
      sentence.spans.some((gold) => hasEdgesOf(gold, span) && gold.label === span.label),
    );
  }
}

/** Each gold span counts once, against its best match. A predicted span that touches none counts against `O`. */
function confusionOf(outcomes: Outcome[], task: Task, excerpt: Excerpter): Evaluation['confusion'] {
  const cells = new Map<string, Evaluation['confusion'][number]>();
  for (const { sentence, gold: labelled, predicted: spans } of new Random(1).shuffle([...outcomes])) {
    const add = (extent: Extent, gold: string, predicted: string, wrongEdges?: true): void => {
      const key = [gold, predicted, wrongEdges].join('\n');
      const cell = cells.get(key) ?? { gold, predicted, wrongEdges, count: 0, examples: [] };
      cells.set(key, cell);
      if (cell.count++ < MOST_EXAMPLES) cell.examples.push(excerpt(sentence, extent));
    };
    const known = task === 'spans' ? namedOf(labelled) : labelled;
    for (const gold of known) {
      const touching = spans.filter((span) => overlaps(span, gold));
      const match = touching.find(({ label }) => label === gold.label) ?? touching[0];
      add(
        gold,
        gold.label,
        match?.label ?? OUTSIDE,
        (match?.label === gold.label && !hasEdgesOf(gold, match)) || undefined,
      );
    }
    for (const span of spans) if (!known.some((gold) => overlaps(gold, span))) add(span, OUTSIDE, span.label);
  }
  return [...cells.values()].sort((a, b) => b.count - a.count);
}

function scorerOf(outcomes: Outcome[], task: Task): Scorer {
  const scorer = new Scorer(task);
  for (const { gold, predicted } of outcomes) scorer.addSpans(gold, predicted);
  return scorer;
}

function isScorable(sentence: PlacedSentence): boolean {
  return sentence.reviewed && !hasError(sentence);
}

function hasEdgesOf(a: Extent, b: Extent): boolean {
  return a.start === b.start && a.end === b.end;
}
