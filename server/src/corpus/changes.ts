// Text changes, and how a position moves through them.
import { splitLines, type Lines } from './format';


export interface Position {
  line: number;
  character: number;
}

export interface Range {
  start: Position;
  end: Position;
}

/** Without a range, the text replaces the whole document. */
export interface Change {
  range?: Range;
  text: string;
}

/** What a change did to positions: the text from `start` to `oldEnd` now runs to `newEnd`. */
export interface Shift {
  start: Position;
  oldEnd: Position;
  newEnd: Position;
}

export function compare(a: Position, b: Position): number {
  return a.line - b.line || a.character - b.character;
}

export function isEmpty(range: Range): boolean {
  return compare(range.start, range.end) === 0;
}

/** Replaces part of an array in place. Unlike `splice`, it takes any number of items. */
export function replaceItems<T>(items: T[], from: number, to: number, replacement: readonly T[]): void {
  if (replacement.length === to - from) {
    replacement.forEach((item, index) => (items[from + index] = item));
  } else if (replacement.length < 10_000) {
    items.splice(from, to - from, ...replacement);
  } else {
    const tail = items.splice(from).slice(to - from);
    for (const part of [replacement, tail]) for (const item of part) items.push(item);
  }
}

/** Positions past the end of a line or of the text mean that end. */
function clamp(lines: Lines, { line, character }: Position): Position {
  if (line >= lines.length) return { line: lines.length - 1, character: lines[lines.length - 1].length };
  return { line, character: Math.min(character, lines[line].length) };
}

/** The lines that a change would leave from `start.line` to `oldEnd.line`, and the part of them that really differs. */
export function resolve(lines: Lines, change: Change): Shift & { replacement: string[] } {
  const start = clamp(lines, change.range?.start ?? { line: 0, character: 0 });
  const end = clamp(lines, change.range?.end ?? { line: Infinity, character: 0 });
  const after = splitLines(
    lines[start.line].slice(0, start.character) + change.text + lines[end.line].slice(end.character),
  );
  const before = lines.slice(start.line, end.line + 1);
  let newEnd = {
    line: start.line + after.length - 1,
    character: after.at(-1)!.length - (lines[end.line].length - end.character),
  };
  if (change.text === '' || compare(start, end) === 0) return { start, oldEnd: end, newEnd, replacement: after };

  // A replacement may repeat much of the old text: whole-document sync, a formatter and a revert all do.
  const lineLimit = Math.min(before.length, after.length) - 1;
  const head = commonRun(lineLimit, (k) => before[k] === after[k]);
  const tail = commonRun(lineLimit - head, (k) => before.at(-1 - k) === after.at(-1 - k));
  const [old, replacement] = [before, after].map((list) => list.slice(head, list.length - tail));
  const lead = commonRun(Math.min(old[0].length, replacement[0].length), (k) => old[0][k] === replacement[0][k]);
  const room = Math.min(...[old, replacement].map((list) => list.at(-1)!.length - (list.length === 1 ? lead : 0)));
  const trail = commonRun(room, (k) => old.at(-1)!.at(-1 - k) === replacement.at(-1)!.at(-1 - k));
  const first = start.line + head;
  const endOf = (list: string[]): Position => ({
    line: first + list.length - 1,
    character: list.at(-1)!.length - trail,
  });
  newEnd = endOf(replacement);
  return { start: { line: first, character: lead }, oldEnd: endOf(old), newEnd, replacement };
}

/** Where a range lies after a change, or undefined if one of its ends was replaced. It never grows at its ends. */
export function follow(range: Range, shift: Shift): Range | undefined {
  if (isEmpty(range)) {
    const cursor = move(range.start, shift, true) ?? (shift.start.line === shift.oldEnd.line ? shift.start : undefined);
    return cursor && { start: cursor, end: cursor };
  }
  const [start, end] = [move(range.start, shift, true), move(range.end, shift, false)];
  return start && end && compare(start, end) < 0 ? { start, end } : undefined;
}

/** `sticksRight`: the position belongs to the text after it. */
function move(position: Position, { start, oldEnd, newEnd }: Shift, sticksRight: boolean): Position | undefined {
  const [fromStart, fromEnd] = [compare(position, start), compare(position, oldEnd)];
  if (fromStart < 0 || (fromStart === 0 && !sticksRight)) return position;
  if (fromEnd < 0 || (fromEnd === 0 && !sticksRight)) return undefined;
  if (position.line > oldEnd.line)
    return { line: position.line + newEnd.line - oldEnd.line, character: position.character };
  return { line: newEnd.line, character: newEnd.character + position.character - oldEnd.character };
}

function commonRun(limit: number, isSame: (k: number) => boolean): number {
  let count = 0;
  while (count < limit && isSame(count)) count++;
  return count;
}
