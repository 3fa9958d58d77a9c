// A refit: a full training on its own copy of the project's files, so that it can run in another thread.
import { hasError, type PlacedSentence } from '../corpus/format';
import { lengthOf } from '../corpus/sentence';
import { withoutProfile, type Design } from '../tagger/design';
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
  /** Word vectors and Brown clusters, for the thread that runs the job to read. `stamp` changes with the file. */
  wordFiles?: { kind: 'vectors' | 'clusters'; uri: string; stamp: string }[];
  /** The design of the model in use. Its slow parts are used again where they still fit. */
  previous?: Design;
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
/** Labelling does not change the text, so its profile serves until the amount of text has changed by this share. */
const PROFILE_TOLERANCE = 0.05;

export function isTrainable(sentence: PlacedSentence): boolean {
  return isLabelled(sentence) && !hasError(sentence);
}

export async function runRefit(
  { sources, design, previous, c2, base, init, isFirst }: RefitJob,
  listener: RefitListener,
): Promise<Tagger> {
  const sentences = sources.flatMap((source) =>
    new Document(source).sentences.filter((sentence) => !hasError(sentence)),
  );
  const { onProgress } = listener;
  if (base) return train(sentences, design, { c2, init: decodeModel(base), onProgress }).tagger;
  if (isFirst && tokensIn(sentences) > 4 * PREVIEW_TOKENS) {
    const labelled = sentences.filter(isLabelled);
    const step = Math.ceil(tokensIn(labelled) / PREVIEW_TOKENS);
    const sample = labelled.filter((_, index) => index % step === 0);
    listener.onPreview(train(sample, withoutProfile(design), { c2, iterations: 2 }).tagger.toState());
  }
  const growth = tokensIn(sentences) / (previous?.profile?.tokens ?? 0);
  const profile = Math.abs(growth - 1) < PROFILE_TOLERANCE ? previous?.profile : undefined;
  return train(
    sentences,
    { ...design, profile },
    { c2, init: init && (await Tagger.fromState(init)), forgetUnseen: true, onProgress },
  ).tagger;
}

function tokensIn(sentences: readonly PlacedSentence[]): number {
  return sentences.reduce((tokens, sentence) => tokens + lengthOf(sentence), 0);
}
