// The thread that runs refits and analyses, one at a time.
import { constants, setPriority } from 'node:os';
import { fileURLToPath } from 'node:url';
import { parentPort } from 'node:worker_threads';
import { readWordFile } from './host/files';
import { ModelCache } from './host/model-cache';
import { buffersOf, type RefitRequest, type WorkerReply, type WorkerRequest } from './host/worker-messages';
import { runAnalysis, runRefit } from './workspace';

/** A smaller model trains in less time than it takes to notice. */
const LEAST_CACHED_TOKENS = 5000;

// Requests come first when cores are few. Only Linux gives a thread a priority of its own.
if (process.platform === 'linux') setPriority(constants.priority.PRIORITY_LOW);

function reply(message: WorkerReply): void {
  parentPort!.postMessage(message, 'state' in message ? buffersOf(message.state) : []);
}

function onProgress(done: number): void {
  reply({ kind: 'progress', done });
}

async function refit({ job, cacheDirectory }: RefitRequest): Promise<void> {
  const cache = new ModelCache(cacheDirectory, job);
  const cached = job.isFirst ? cache.read() : undefined;
  const isEnough = cached && (cached.isCurrent || job.isPartial);
  if (cached) reply({ kind: isEnough ? 'result' : 'preview', state: cached.tagger.toState() });
  if (isEnough) return;
  const features = { ...job.design.features };
  for (const { kind, uri } of job.wordFiles ?? [])
    features[kind] = job.previous?.[kind] ?? (await readWordFile(kind, fileURLToPath(uri)));
  const tagger = await runRefit(
    { ...job, design: { ...job.design, features }, isFirst: job.isFirst && !cached },
    {
      onProgress,
      onPreview: (state) => reply({ kind: 'preview', state }),
    },
  );
  reply({ kind: 'result', state: tagger.toState() });
  if (tagger.tally.tokens >= LEAST_CACHED_TOKENS && !job.isPartial) cache.write(tagger);
}

parentPort!.on('message', async (request: WorkerRequest) => {
  try {
    if ('job' in request) await refit(request);
    else reply({ kind: 'analysis', result: runAnalysis(request.analysis, onProgress) });
  } catch (error) {
    reply({ kind: 'failure', message: (error as Error).message });
  }
  reply({ kind: 'idle' });
});
