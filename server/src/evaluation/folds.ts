// Splitting sentences so that no model is asked about a document, or a copy of a sentence, whose labels it has seen.
import { Dealer, drawFor, longestRunFrom, unitKey } from '../corpus/dealing';
import { textKey, type Sentence, type SentenceText } from '../corpus/sentence';
import type { ModelDesign } from '../tagger/model/design';
import type { Tagger } from '../tagger/model/tagger';
import { train } from '../tagger/train/training';
import type { Dealt } from './report';

export interface Recipe {
  design: ModelDesign;
  c2?: number;
}

/** For each sentence, the key of the unit that it is dealt with. */
export type UnitKeys = ReadonlyMap<SentenceText, string>;

export interface Units {
  dealt: Dealt;
  keys: UnitKeys;
}

export interface Fold<T> {
  training: T[];
  heldOut: T[];
}

/** Mean lengths in sentences. Longer runs are more like documents, but a small corpus has too few of them. */
const RUN_LENGTHS = [32, 16, 8, 4, 2, 1];
const LEAST_RUNS_IN_A_FOLD = 4;
/** A model of a smaller share of the different sentences says little about a model of them all. */
const LEAST_TRAINING_SHARE = 0.25;

/** Give each document whole, with its unlabelled sentences, so that labelling does not change its key. */
export function documentKeys(documents: readonly { isRun?: boolean; sentences: readonly SentenceText[] }[]): UnitKeys {
  const keys = new Map<SentenceText, string>();
  for (const { sentences } of documents.filter(({ isRun }) => !isRun)) {
    const key = unitKey(sentences.map(textKey));
    for (const sentence of sentences) keys.set(sentence, key);
  }
  return keys;
}

/** Deals the largest units that fill the folds. There are fewer folds if there are fewer different sentences, and none for one. */
export function splitFolds<T extends SentenceText>(
  sentences: readonly T[],
  documents: UnitKeys,
  count: number,
): Units & { folds: Fold<T>[] } {
  const texts = new Map(sentences.map((sentence) => [sentence, textKey(sentence)]));
  const differentIn = (some: readonly T[]): number => new Set(some.map((sentence) => texts.get(sentence))).size;
  const least = LEAST_TRAINING_SHARE * differentIn(sentences);
  for (const units of possibleUnits(sentences, documents, count)) {
    const folds = dealKeys(new Set(units.keys.values()), count).map((keys) => {
      const heldOut = sentences.filter((sentence) => keys.has(units.keys.get(sentence)!));
      // Different units can hold the same sentence.
      const hidden = new Set(heldOut.map((sentence) => texts.get(sentence)));
      return { heldOut, training: sentences.filter((sentence) => !hidden.has(texts.get(sentence))) };
    });
    if (folds.every(({ training }) => differentIn(training) >= least)) return { ...units, folds };
  }
  return { dealt: 'runs', keys: documents, folds: [] };
}

/** The largest units of which there are enough for `count` folds. */
export function unitsOf(sentences: readonly SentenceText[], documents: UnitKeys, count: number): Units {
  const [largest] = possibleUnits(sentences, documents, count);
  return largest;
}

/** A sample of whole units, but for the last. A larger one holds a smaller one, and both keep the sentences' order. */
export function sampleOf<T extends SentenceText>(sentences: readonly T[], keys: UnitKeys, size: number): T[] {
  const draws = new Map([...new Set(keys.values())].map((key) => [key, drawFor(key, 'sample')]));
  const drawOf = (sentence: T): number => draws.get(keys.get(sentence)!)!;
  const chosen = new Set([...sentences].sort((a, b) => drawOf(a) - drawOf(b)).slice(0, size));
  return sentences.filter((sentence) => chosen.has(sentence));
}

/** From the largest units to the smallest, which are single sentences. */
function* possibleUnits(sentences: readonly SentenceText[], documents: UnitKeys, count: number): Generator<Units> {
  const ownKeys = sentences.map((sentence) => unitKey([textKey(sentence)]));
  const longestRuns = ownKeys.map(longestRunFrom);
  const runsOf = (length: number): UnitKeys => {
    const keys = new Map<SentenceText, string>();
    for (let index = 0, first = 0; index < sentences.length; index++) {
      if (longestRuns[index] >= length) first = index;
      keys.set(sentences[index], ownKeys[first]);
    }
    return keys;
  };
  const hasDocuments = sentences.some((sentence) => documents.has(sentence));
  for (const length of hasDocuments ? RUN_LENGTHS : []) {
    const runs = runsOf(length);
    const keys = new Map(sentences.map((sentence) => [sentence, documents.get(sentence) ?? runs.get(sentence)!]));
    if (new Set(keys.values()).size >= count) yield { dealt: 'documents', keys };
    // Shorter runs only help where some sentences are in no document.
    if (sentences.every((sentence) => documents.has(sentence))) break;
  }
  for (const length of RUN_LENGTHS) {
    const keys = runsOf(length);
    if (length === 1 || new Set(keys.values()).size >= LEAST_RUNS_IN_A_FOLD * count)
      yield { dealt: hasDocuments ? 'runs within documents' : 'runs', keys };
  }
}

/** The keys of each fold. While there are so few that a fold gets none of its own, it borrows from the fullest. */
function dealKeys(keys: Set<string>, count: number): Set<string>[] {
  const folds = Array.from({ length: Math.min(count, keys.size) }, (): string[] => []);
  const dealer = new Dealer(
    folds.map(() => 1),
    1,
  );
  for (const key of [...keys].sort()) folds[dealer.deal(key)].push(key);
  for (const fold of folds.filter(({ length }) => length === 0)) {
    const fullest = folds.reduce((most, other) => (other.length > most.length ? other : most));
    fold.push(fullest.pop()!);
  }
  return folds.map((fold) => new Set(fold));
}

/** Trains one model after another. What the first works out from the text alone is not worked out again. */
export function trainerFor({
  design,
  c2,
}: Recipe): (sentences: readonly Sentence[], onProgress: (done: number) => void) => Tagger {
  return (sentences, onProgress) => {
    const { tagger } = train(sentences, design, { c2, onProgress });
    design = tagger.design;
    return tagger;
  };
}
