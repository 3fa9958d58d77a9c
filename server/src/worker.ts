// The thread that runs refits, one at a time.
import { parentPort } from 'node:worker_threads';
import { ModelCache } from './host/model-cache';
import { buffersOf, type WorkerReply, type WorkerRequest } from './host/worker-messages';
import { runRefit } from './workspace/refit';

/** A smaller model trains in less time than it takes to notice. */
const LEAST_CACHED_TOKENS = 5000;

function reply(message: WorkerReply): void {
  parentPort!.postMessage(message, 'state' in message ? buffersOf(message.state) : []);
}

function refit({ job, cacheDirectory }: WorkerRequest): void {
  const cache = new ModelCache(cacheDirectory, job);
  const cached = job.isFirst ? cache.read() : undefined;
  if (cached) reply({ kind: cached.isCurrent ? 'result' : 'preview', state: cached.tagger.toState() });
  if (cached?.isCurrent) return;
  const tagger = runRefit(
    { ...job, isFirst: job.isFirst && !cached },
    {
      onProgress: (done) => reply({ kind: 'progress', done }),
      onPreview: (state) => reply({ kind: 'preview', state }),
    },
  );
  reply({ kind: 'result', state: tagger.toState() });
  if (tagger.tally.tokens >= LEAST_CACHED_TOKENS) cache.write(tagger);
}

parentPort!.on('message', (request: WorkerRequest) => {
  try {
    refit(request);
  } catch (error) {
    reply({ kind: 'failure', message: (error as Error).message });
  }
  reply({ kind: 'idle' });
});
