// The lines that git leaves in a file where a merge failed.
import { splitLines } from './format';
import { InputError } from './input-error';

const CONFLICT_REASON = 'this is a merge conflict marker; resolve the conflict first';

/** `=======` says nothing by itself, since it is also a token and an underline. It only comes between these two. */
const MARKER = /^\ufeff?(?:<{7,}|>{7,}) (\S.*)/;
/** `O`, `_`, `SYM` or `B-person`, but not `HEAD`, a commit or a usual branch name. */
const CELL = /^\??(?:[BIMELSU]-.+|(?!.*HEAD)[^\p{Ll}\d]+)$/u;

/** Whether the line opens or closes a conflict. A row such as `>>>>>>> O` is a token with its label, and does not. */
export function isConflictMarker(line: string): boolean {
  const name = MARKER.exec(line)?.[1];
  return (
    name !== undefined &&
    !name
      .trimEnd()
      .split(/\s+/)
      .every((word) => CELL.test(word))
  );
}

/** Returns the text, which starts at `firstLine` of its file, unless it has a conflict marker. */
export function refuseConflicts(text: string, file: string, firstLine: number): string {
  const mayHaveOne = text.includes('<<<<<<< ') || text.includes('>>>>>>> ');
  const line = mayHaveOne ? splitLines(text).findIndex(isConflictMarker) : -1;
  if (line >= 0) throw new InputError(CONFLICT_REASON, file, firstLine + line);
  return text;
}
