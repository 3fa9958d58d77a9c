/** Background work runs for about this long at a time. */
export const SLICE_MS = 2;

/** A request needs several turns of the event loop to be read and answered, so one turn between slices is too few. */
export function rest(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, 2 * SLICE_MS));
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
    await new Promise((resolve) => setTimeout(resolve));
    signal.throwIfAborted();
  }
}
