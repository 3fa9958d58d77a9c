import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { TrainOptions } from '../tagger/train/training';

/** The options that let L-BFGS use this many threads, or every core. */
export function threadOptions(
  threads: number = availableParallelism(),
): Pick<TrainOptions, 'threads' | 'startTeammate'> {
  // The caller does the shares of any thread that fails to start.
  return {
    threads,
    startTeammate: (workerData) =>
      new Worker(join(__dirname, 'teammate.js'), { workerData }).on('error', () => {}).unref(),
  };
}
