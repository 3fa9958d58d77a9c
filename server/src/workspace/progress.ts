import { InputError } from '../corpus/input-error';

/** Runs work under a progress report that the user can cancel. */
export type Progress = <T>(
  title: string,
  work: (signal: AbortSignal, report: (done: number) => void) => Promise<T>,
) => Promise<T>;

/** Turns a worker's failure into a message for the user. */
export function failAs(activity: string): (error: Error) => never {
  return (error) => {
    throw error.name === 'AbortError' ? error : new InputError(`${activity} failed: ${error.message}`);
  };
}
