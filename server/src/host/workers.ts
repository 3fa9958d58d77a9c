import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import PQueue from 'p-queue';
import type { Host, RefitListener } from '../workspace';
import type { WorkerReply, WorkerRequest } from './worker-messages';

/** A warm worker starts the next refit sooner; an ended one gives its memory back. */
const IDLE_MS = 20_000;
const MOST_ATTEMPTS = 3;
/** For refits, and again for analyses. Every open file outside a project may want a refit at the same moment. */
const MOST_THREADS = 2;

/** The thread died, as opposed to reporting that its job cannot be done. */
class ThreadLost extends Error {}

/** Gives each job a thread of its own, so that an analysis never holds up a refit. Cancelling ends the thread. */
export function createWorkers(
  cacheDirectory: string,
  warn: (message: string) => void,
): Pick<Host, 'refit' | 'analyse'> {
  let spare: { worker: Worker; timer: NodeJS.Timeout } | undefined;
  const refits = new PQueue({ concurrency: MOST_THREADS });
  const analyses = new PQueue({ concurrency: MOST_THREADS });

  function takeSpare(): Worker | undefined {
    const worker = spare?.worker;
    clearTimeout(spare?.timer);
    spare = undefined;
    return worker;
  }

  function startWorker(): Worker {
    const worker = new Worker(join(__dirname, 'worker.js'));
    // An error that nobody listens for would end the server. An exit always follows it.
    return worker.on('error', console.error).on('exit', () => spare?.worker === worker && takeSpare());
  }

  function release(worker: Worker): void {
    if (spare) return void worker.terminate();
    spare = { worker, timer: setTimeout(() => void takeSpare()?.terminate(), IDLE_MS) };
  }

  /** The result comes early, and the promise resolves when the thread is free again. */
  function occupyThread(
    request: WorkerRequest,
    listener: Partial<RefitListener> & { onResult(result: unknown): void },
    signal: AbortSignal,
  ): Promise<void> {
    return new Promise((resolve, reject) => {
      const worker = takeSpare() ?? startWorker();
      const detach = (): void => {
        worker.off('message', onMessage).off('exit', onExit);
        signal.removeEventListener('abort', cancel);
      };
      const cancel = (): void => {
        detach();
        reject(signal.reason as Error);
        void worker.terminate();
      };
      const onExit = (): void => {
        detach();
        reject(new ThreadLost('the training thread keeps stopping; the machine may be short of memory'));
      };
      const onMessage = (message: WorkerReply): void => {
        if (message.kind === 'progress') listener.onProgress?.(message.done);
        else if (message.kind === 'preview') listener.onPreview?.(message.state);
        else if (message.kind === 'result') listener.onResult(message.state);
        else if (message.kind === 'analysis') listener.onResult(message.result);
        else if (message.kind === 'failure') reject(new Error(message.message));
        else {
          detach();
          release(worker);
          resolve();
        }
      };
      signal.addEventListener('abort', cancel);
      worker.on('message', onMessage).on('exit', onExit).postMessage(request);
    });
  }

  function runOnce(request: WorkerRequest, listener: Partial<RefitListener>, signal: AbortSignal): Promise<unknown> {
    const queue = 'job' in request ? refits : analyses;
    return new Promise((onResult, reject) => {
      queue.add(() => occupyThread(request, { ...listener, onResult }, signal), { signal }).catch(reject);
    });
  }

  async function run<Result>(
    request: WorkerRequest,
    listener: Partial<RefitListener>,
    signal: AbortSignal,
  ): Promise<Result> {
    for (let attempt = 1; ; attempt++) {
      try {
        return (await runOnce(request, listener, signal)) as Result;
      } catch (error) {
        if (!(error instanceof ThreadLost) || attempt === MOST_ATTEMPTS) throw error;
        if (attempt === 1) warn('Training stopped unexpectedly, and has started again. No label was lost.');
      }
    }
  }

  return {
    refit: (job, listener, signal) => run({ job, cacheDirectory }, listener, signal),
    analyse: (analysis, onProgress, signal) => run({ analysis }, { onProgress }, signal),
  };
}
