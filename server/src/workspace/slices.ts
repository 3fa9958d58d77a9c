/** Background work runs for about this long at a time. */
export const SLICE_MS = 2;

/** A request needs several turns of the event loop to be read and answered, so one turn between slices is too few. */
export function rest(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, 2 * SLICE_MS));
}
