import { setTimeout as sleep } from 'node:timers/promises';

/** Background work runs for about this long at a time. */
export const SLICE_MS = 2;

/** A request needs several turns of the event loop to be read and answered, so one turn between slices is too few. */
export function rest(): Promise<void> {
  return sleep(2 * SLICE_MS);
}

/** A job that the user is waiting for takes longer slices. It throws if the signal aborts. */
export async function inSlices<T>(
  items: readonly T[],
  signal: AbortSignal,
  onProgress: (done: number) => void,
  work: (item: T) => unknown,
): Promise<void> {
  for (let next = 0; next < items.length;) {
    for (const deadline = performance.now() + 5 * SLICE_MS; next < items.length && performance.now() < deadline;)
      work(items[next++]);
    onProgress(next / items.length);
    await sleep();
    signal.throwIfAborted();
  }
}

/** Runs steps in the background. It rests less while someone is waiting for the result. */
export async function drive(steps: Generator<void, void>, isAwaited: () => boolean): Promise<void> {
  for (;;) {
    await (isAwaited() ? sleep() : rest());
    for (const deadline = performance.now() + SLICE_MS; performance.now() < deadline;) if (steps.next().done) return;
  }
}

const QUIET_MS = 400;
let lastKeyAt = -Infinity;

export function noteKey(): void {
  lastKeyAt = performance.now();
}

/** For work that nobody is waiting for. It holds off while keys are being pressed, since cores may be few. */
export async function restUntilQuiet(): Promise<void> {
  await rest();
  while (performance.now() - lastKeyAt < QUIET_MS) await sleep(QUIET_MS);
}
