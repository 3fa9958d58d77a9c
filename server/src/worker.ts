// The thread that runs refits, one at a time.
import { constants, setPriority } from 'node:os';
import { parentPort } from 'node:worker_threads';
import { ModelCache } from './host/model-cache';
import { buffersOf, type WorkerReply, type WorkerRequest } from './host/worker-messages';
import { runRefit } from './workspace/refit';

/** A smaller model trains in less time than it takes to notice. */
const LEAST_CACHED_TOKENS = 5000;

// Requests come first when cores are few. Only Linux gives a thread a priority of its own.
if (process.platform === 'linux') setPriority(constants.priority.PRIORITY_LOW);

function reply(message: WorkerReply): void {
  parentPort!.postMessage(message, 'state' in message ? buffersOf(message.state) : []);
}

async function refit({ job, cacheDirectory }: WorkerRequest): Promise<void> {
  const cache = new ModelCache(cacheDirectory, job);
  const cached = job.isFirst ? cache.read() : undefined;
  if (cached) reply({ kind: cached.isCurrent ? 'result' : 'preview', state: cached.tagger.toState() });
  if (cached?.isCurrent) return;
  const tagger = await runRefit(
    { ...job, isFirst: job.isFirst && !cached },
    {
      onProgress: (done) => reply({ kind: 'progress', done }),
      onPreview: (state) => reply({ kind: 'preview', state }),
    },
  );
  reply({ kind: 'result', state: tagger.toState() });
  if (tagger.tally.tokens >= LEAST_CACHED_TOKENS) cache.write(tagger);
}

parentPort!.on('message', async (request: WorkerRequest) => {
  try {
    await refit(request);
  } catch (error) {
    reply({ kind: 'failure', message: (error as Error).message });
  }
  reply({ kind: 'idle' });
});
