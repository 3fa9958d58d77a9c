// Splitting sentences so that no model is asked about text whose labels it has seen.
import { textKey, type Sentence } from '../corpus/sentence';
import { Random } from '../crf/random';
import type { ModelDesign } from '../tagger/model/design';
import type { Tagger } from '../tagger/model/tagger';
import { train } from '../tagger/train/training';
import { Scorer } from './scoring';

export interface Recipe {
  design: ModelDesign;
  c2?: number;
}

export interface Fold<T> {
  training: T[];
  heldOut: T[];
}

/** Always the same order for the same number of items. */
export function shuffled<T>(items: readonly T[]): T[] {
  return new Random(1).shuffle([...items]);
}

/** Duplicates share a fold. There are fewer folds if there are fewer different sentences, and none for just one. */
export function splitFolds<T extends Sentence>(sentences: readonly T[], count: number): Fold<T>[] {
  const keys = sentences.map(textKey);
  const homes = new Map(shuffled([...new Set(keys)]).map((key, index) => [key, index % count]));
  const folds = keys.map((key) => homes.get(key));
  return Array.from({ length: homes.size < 2 ? 0 : Math.min(count, homes.size) }, (_, fold) => ({
    training: sentences.filter((_, index) => folds[index] !== fold),
    heldOut: sentences.filter((_, index) => folds[index] === fold),
  }));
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

export function f1Of(tagger: Pick<Tagger, 'tag' | 'labels'>, sentences: readonly Sentence[]): number {
  const scorer = new Scorer(tagger.labels.task);
  tagger.tag(sentences).forEach((spans, index) => scorer.addSpans(sentences[index].spans, spans));
  return scorer.report().f1;
}
