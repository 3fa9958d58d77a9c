// A refit: a full training on its own copy of the project's files, so that it can run in another thread.
import { hasError, type PlacedSentence } from '../corpus/format';
import { lengthOf } from '../corpus/sentence';
import type { Design } from '../tagger/design';
import { Tagger, type TaggerState } from '../tagger/tagger';
import { isLabelled } from '../tagger/tally';
import { train } from '../tagger/training';
import { Document, type DocumentSource } from './document';
import { decodeModel } from '../tagger/model-file';

export interface RefitJob {
  /** Names the project's cached model. */
  cacheKey: string;
  sources: DocumentSource[];
  design: Design;
  c2?: number;
  /** The bytes of a model whose knowledge is kept. */
  base?: Uint8Array;
  /** The weights to start from. */
  init?: TaggerState;
  /** There is no model yet, so a cached or rough one is welcome. */
  isFirst: boolean;
}

export interface RefitListener {
  onProgress(done: number): void;
  /** A model to use until the real one is ready. */
  onPreview(state: TaggerState): void;
}

/** Runs a job away from the caller's thread. It rejects when the signal aborts. */
export type Refitter = (job: RefitJob, listener: RefitListener, signal: AbortSignal) => Promise<TaggerState>;

const PREVIEW_TOKENS = 8000;

export function isTrainable(sentence: PlacedSentence): boolean {
  return isLabelled(sentence) && !hasError(sentence);
}

export async function runRefit(
  { sources, design, c2, base, init, isFirst }: RefitJob,
  listener: RefitListener,
): Promise<Tagger> {
  const sentences = sources.flatMap((source) => new Document(source).sentences.filter(isTrainable));
  const { onProgress } = listener;
  if (base) return train(sentences, design, { c2, init: decodeModel(base), onProgress }).tagger;
  const share = sentences.reduce((tokens, sentence) => tokens + lengthOf(sentence), 0) / PREVIEW_TOKENS;
  if (isFirst && share > 4) {
    const sample = sentences.filter((_, index) => index % Math.round(share) === 0);
    listener.onPreview(train(sample, design, { c2, iterations: 4 }).tagger.toState());
  }
  return train(sentences, design, { c2, init: init && (await Tagger.fromState(init)), forgetUnseen: true, onProgress })
    .tagger;
}
