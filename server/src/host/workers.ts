import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Host } from '../workspace/host';
import type { RefitListener } from '../workspace/refit';
import { buffersOf, type WorkerReply, type WorkerRequest } from './worker-messages';

/** A warm worker starts the next refit sooner; an ended one gives its memory back. */
const IDLE_MS = 20_000;

/** Gives each job a thread of its own, so that an analysis never holds up a refit. Cancelling ends the thread. */
export function createWorkers(cacheDirectory: string): Pick<Host, 'refit' | 'analyse'> {
  let spare: { worker: Worker; timer: NodeJS.Timeout } | undefined;

  function takeWorker(): Worker {
    const worker = spare?.worker ?? new Worker(join(__dirname, 'worker.js'));
    clearTimeout(spare?.timer);
    spare = undefined;
    return worker;
  }

  function release(worker: Worker): void {
    if (spare) return void worker.terminate();
    spare = { worker, timer: setTimeout(() => void takeWorker().terminate(), IDLE_MS) };
  }

  function run<Result>(
    request: WorkerRequest,
    buffers: ArrayBuffer[],
    listener: Partial<RefitListener>,
    signal: AbortSignal,
  ): Promise<Result> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const worker = takeWorker();
      const cancel = (): void => {
        reject(signal.reason as Error);
        worker.off('message', onMessage);
        void worker.terminate();
      };
      const onExit = (): void => reject(new Error('the training thread stopped unexpectedly'));
      const onMessage = (message: WorkerReply): void => {
        if (message.kind === 'progress') listener.onProgress?.(message.done);
        else if (message.kind === 'preview') listener.onPreview?.(message.state);
        else if (message.kind === 'result') resolve(message.state as Result);
        else if (message.kind === 'analysis') resolve(message.result as Result);
        else if (message.kind === 'failure') reject(new Error(message.message));
        else {
          worker.off('message', onMessage).off('error', reject).off('exit', onExit);
          signal.removeEventListener('abort', cancel);
          release(worker);
        }
      };
      signal.addEventListener('abort', cancel);
      worker.on('message', onMessage).on('error', reject).on('exit', onExit);
      worker.postMessage(request, buffers);
    });
  }

  return {
    refit: (job, listener, signal) => run({ job, cacheDirectory }, buffersOf(job.init), listener, signal),
    analyse: (analysis, onProgress, signal) =>
      run({ analysis }, analysis.kind === 'report' ? buffersOf(analysis.model) : [], { onProgress }, signal),
  };
}
