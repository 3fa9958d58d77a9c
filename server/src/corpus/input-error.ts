/** Something wrong with what the user gave. Its message is all that they need to see. */
export class InputError extends Error {
  /** `line` counts from 0. */
  constructor(
    readonly reason: string,
    readonly file?: string,
    readonly line?: number,
  ) {
    super(file === undefined ? reason : `${file}${line === undefined ? '' : `:${line + 1}`}: ${reason}`);
  }
}

/** Runs `work`, and names the file in any input error that does not name one. */
export function inFile<T>(file: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof InputError && error.file === undefined
      ? new InputError(error.reason, file, error.line)
      : error;
  }
}
