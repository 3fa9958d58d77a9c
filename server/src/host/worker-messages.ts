import type { TaggerState } from '../tagger/tagger';
import type { RefitJob } from '../workspace/refit';

export interface WorkerRequest {
  job: RefitJob;
  cacheDirectory: string;
}

/** `idle` comes last, once the cache has been written. */
export type WorkerReply =
  | { kind: 'progress'; done: number }
  | { kind: 'preview' | 'result'; state: TaggerState }
  | { kind: 'failure'; message: string }
  | { kind: 'idle' };

/** The buffers that can move between threads without a copy. */
export function buffersOf(state: TaggerState | undefined): ArrayBuffer[] {
  return Object.values(state ?? {}).flatMap((value) =>
    ArrayBuffer.isView(value) ? [value.buffer as ArrayBuffer] : [],
  );
}
