import type { TaggerState } from '../tagger/model/tagger';
import type { AnalysisJob, AnalysisResult, RefitJob } from '../workspace';

export type WorkerRequest = RefitRequest | { analysis: AnalysisJob };

export interface RefitRequest {
  job: RefitJob;
  cacheDirectory: string;
}

/** `idle` comes last, once the cache has been written. */
export type WorkerReply =
  | { kind: 'progress'; done: number }
  | { kind: 'preview' | 'result'; state: TaggerState }
  | { kind: 'analysis'; result: AnalysisResult }
  | { kind: 'failure'; message: string }
  | { kind: 'idle' };

/** The buffers that can move between threads without a copy. */
export function buffersOf(state: TaggerState): ArrayBuffer[] {
  return Object.values(state).flatMap((value) => (ArrayBuffer.isView(value) ? [value.buffer as ArrayBuffer] : []));
}
