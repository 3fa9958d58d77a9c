// A refit: a full training on its own copy of the project's files, so that it can run in another thread.
import { FileContent, type FileSource } from '../../corpus/file-content';
import { hasError, type PlacedSentence } from '../../corpus/format';
import { isLabelled, tokenCount } from '../../corpus/sentence';
import { withoutProfile, type Features, type ModelDesign } from '../../tagger/model/design';
import { decodeModel } from '../../tagger/model/model-file';
import { Tagger, type TaggerState } from '../../tagger/model/tagger';
import { train } from '../../tagger/train/training';

export interface RefitJob {
  /** Names the project's cached model. */
  cacheKey: string;
  /** The files that have labels. */
  sources: FileSource[];
  /** The other files, if the text has to be profiled. */
  unlabelled: FileSource[];
  /** In all the files. */
  tokens: number;
  design: ModelDesign;
  c2?: number;
  /** Word vectors and Brown clusters, for the thread that runs the job to read. `stamp` changes with the file. */
  wordFiles?: { kind: 'vectors' | 'clusters'; uri: string; stamp: string }[];
  /** The word vectors and clusters of the model in use, which spare reading them again. */
  previous?: Pick<Features, 'vectors' | 'clusters'>;
  /** The bytes of a model whose knowledge is kept. */
  base?: Uint8Array;
  /** The weights to start from. */
  init?: TaggerState;
  /** There is no model yet, so a cached or rough one is welcome. */
  isFirst: boolean;
  /** More files are still being read, so such a model is all that is wanted. */
  isPartial: boolean;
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
  { sources, unlabelled, tokens, design, c2, base, init, isFirst, isPartial }: RefitJob,
  { onProgress, onPreview }: RefitListener,
): Promise<Tagger> {
  const sentences = sentencesOf(sources);
  if (base) {
    const tagger = decodeModel(base);
    tagger.setWords(design.features, tagger.design.cuts);
    return train(sentences, design, { c2, init: tagger, onProgress }).tagger;
  }
  if (isPartial || (isFirst && tokens > 4 * PREVIEW_TOKENS)) {
    const labelled = sentences.filter(isLabelled);
    const step = Math.ceil(tokenCount(labelled) / PREVIEW_TOKENS);
    const sample = labelled.filter((_, index) => index % step === 0);
    const { tagger } = train(sample, withoutProfile(design), { c2, iterations: 2 });
    if (isPartial) return tagger;
    onPreview(tagger.toState());
  }
  // The weights go with the profile that they were trained on.
  const canResume = init && (design.profile !== undefined || !design.features.defaults);
  const options = { c2, init: canResume ? await Tagger.fromState(init) : undefined, forgetUnseen: true, onProgress };
  return train([...sentences, ...sentencesOf(unlabelled)], design, options).tagger;
}

function sentencesOf(sources: FileSource[]): PlacedSentence[] {
  return sources.flatMap((source) => new FileContent(source).sentences.filter((sentence) => !hasError(sentence)));
}
