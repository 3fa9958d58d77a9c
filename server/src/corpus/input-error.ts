/** What the user could set to put something right. Each front end has its own words for how. */
export const REMEDIES = [
  'encoding',
  'tokenColumn',
  'labelColumn',
  'xpos',
  'offsets',
  'assumeReviewed',
  'spansTask',
  'scheme',
  'output',
  'textField',
  'idField',
] as const;

export type Remedy = (typeof REMEDIES)[number];

/** A front end's words for each remedy, which follow the reason. */
export type Advice = Record<Remedy, string>;

/** The reason names no option and no setting. */
export interface Cause {
  reason: string;
  remedy?: Remedy;
}

export function worded({ reason, remedy }: Cause, advice: Advice | undefined): string {
  return remedy && advice ? reason + advice[remedy] : reason;
}

/** Something wrong with what the user gave. Its message is all that they need to see. */
export class InputError extends Error implements Cause {
  /** `line` counts from 0. */
  constructor(
    readonly reason: string,
    readonly file?: string,
    readonly line?: number,
    readonly remedy?: Remedy,
  ) {
    super(file === undefined ? reason : `${file}${line === undefined ? '' : `:${line + 1}`}: ${reason}`);
  }

  withAdvice(advice: Advice): InputError {
    return new InputError(worded(this, advice), this.file, this.line);
  }
}

/** Runs `work`, and names the file in any input error that does not name one. */
export function inFile<T>(file: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof InputError && error.file === undefined
      ? new InputError(error.reason, file, error.line, error.remedy)
      : error;
  }
}
