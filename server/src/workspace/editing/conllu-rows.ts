// The numbering of CoNLL-U rows: words (`3`), multiword tokens (`3-4`) and empty nodes (`3.1`).
import { InputError } from '../../corpus/input-error';

const [ID, FORM, HEAD, DEPS, MISC] = [0, 1, 6, 8, 9];

/** Numbers the words of these runs of rows from 1, as one sentence. */
export function renumbered(runs: string[][]): string[] {
  let count = 0;
  return runs.flat().map((row) => {
    const cells = cellsOf(row);
    if (row.startsWith('#')) return row;
    if ([HEAD, DEPS].some((column) => (cells[column] ?? '_') !== '_'))
      throw new InputError('A join or a split would break the dependency tree in the HEAD and DEPS columns.');
    const [first, last] = cells[ID].split('-').map(Number);
    const node = cells[ID].split('.')[1];
    if (last) return row.replace(cells[ID], `${count + 1}-${count + 1 + last - first}`);
    if (node) return row.replace(cells[ID], `${count}.${node}`);
    count++;
    return row.replace(cells[ID], String(count));
  });
}

/** The row at which the token of this word's row starts. */
export function rowOpening(rows: string[], row: number): number {
  const opening = tokenRows(rows).findLast((index) => index <= row)!;
  const isFirstWord = cellsOf(rows[opening])[ID].split('-')[0] === cellsOf(rows[row])[ID];
  if (!isFirstWord) throw new InputError(`A split here would cut "${cellsOf(rows[opening])[FORM]}" in two.`);
  if (opening === 0) throw new InputError('The sentence already starts here.');
  return opening;
}

export function surfaceForms(rows: string[]): string[] {
  return tokenRows(rows).map((index) => cellsOf(rows[index])[FORM]);
}

export function isSpaceAfter(rows: string[]): boolean {
  return !cellsOf(rows[tokenRows(rows).at(-1)!])[MISC]?.split('|').includes('SpaceAfter=No');
}

/** The rows of the tokens as they are written: multiword tokens, and the words outside them. */
function tokenRows(rows: string[]): number[] {
  let covered = 0;
  return rows.flatMap((row, index) => {
    const range = /^(\d+)(?:-(\d+))?\s/.exec(row);
    if (!range || Number(range[1]) <= covered) return [];
    covered = Number(range[2] ?? 0);
    return index;
  });
}

function cellsOf(row: string): string[] {
  return row.split(row.includes('\t') ? '\t' : / +/);
}
