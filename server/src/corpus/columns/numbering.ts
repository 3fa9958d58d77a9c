// Files whose first column counts the rows, as those of GermEval, Universal NER and CoNLL-U do.
import { textStart, type Lines } from '../format';
import type { Cells } from './cells';

/** So many of the rows must agree. The rest are slips, or are being typed. */
export const MOST = 0.8;

const COLUMN_NAMES = /^\ufeff?#\s*global\.columns\s*=(.*)/;

/** The names that the first line of a CoNLL-U Plus file gives its columns. */
export function columnNamesIn(line: string): string[] | undefined {
  return COLUMN_NAMES.exec(line)?.[1].trim().toUpperCase().split(/\s+/);
}

/** Comments, multiword tokens (`1-2`) and empty nodes (`1.1`) take no label. */
export function isWord(lines: Lines, line: number): boolean {
  const text = lines[line];
  const start = textStart(lines, line);
  let at = start;
  while (text[at] >= '0' && text[at] <= '9') at++;
  return at > start ? text[at] !== '-' && text[at] !== '.' : text[at] !== '#';
}

/** Tells row numbers from tokens that are numbers. Counts can be taken out again, a sentence at a time. */
export class Numbering {
  private rows: number = 0;
  private numbers: number = 0;
  /** Of the numbers below another: those that are one more, and those that neither are nor start again. */
  private steps: number = 0;
  private jumps: number = 0;
  /** The steps at which the second cell stays the same, as a tag for numbers does and a word seldom does. */
  private repeats: number = 0;
  private above?: { number: number; word: string };

  startSentence(): void {
    this.above = undefined;
  }

  /** Returns whether the row starts with a number. */
  count(text: string, cells: Cells, change: 1 | -1): boolean {
    const { above } = this;
    const code = text.charCodeAt(cells.start(0));
    const first = code >= 48 && code <= 57 && cells.count > 1 ? cells.at(0) : '';
    // Multiword tokens and empty nodes stand outside the count.
    if (first !== '' && /^\d+[-.]\d+$/.test(first)) return false;
    this.rows += change;
    this.above = first !== '' && /^\d+$/.test(first) ? { number: Number(first), word: cells.at(1) } : undefined;
    if (!this.above) return false;
    const { number, word } = this.above;
    this.numbers += change;
    if (above?.number === number - 1) {
      this.steps += change;
      if (above.word === word) this.repeats += change;
    } else if (above && number > 1) this.jumps += change;
    return true;
  }

  isEvident(): boolean {
    const { rows, numbers, steps, jumps, repeats } = this;
    return steps > 0 && numbers >= rows * MOST && steps >= (steps + jumps) * MOST && repeats * 2 <= steps;
  }
}
