// Offsets inside are UTF-16. Most tools count code points, which differ after an emoji or a rare Han character.
import type { Extent, Remeasured, SourceExtent, TextExtent } from '../corpus/sentence';

export const OFFSET_UNITS = ['code-points', 'utf-16'] as const;

export type OffsetUnit = (typeof OFFSET_UNITS)[number];

const PAIR = /[\ud800-\udbff][\udc00-\udfff]/g;

export class Offsets {
  /** The UTF-16 offset of each character that takes two units. */
  private readonly pairs: number[];

  constructor(text: string, unit: OffsetUnit) {
    this.pairs =
      unit === 'utf-16' || text.search(PAIR) < 0 ? [] : Array.from(text.matchAll(PAIR), (match) => match.index);
  }

  read<T extends SourceExtent>(extent: T): Remeasured<T, TextExtent> {
    const convert = (offset: number): number => offset + this.countWhile((index) => this.pairs[index] - index < offset);
    return this.converted(extent, convert);
  }

  write<T extends TextExtent>(extent: T): Remeasured<T, SourceExtent> {
    const convert = (offset: number): number => offset - this.countWhile((index) => this.pairs[index] < offset);
    return this.converted(extent, convert);
  }

  private converted<T extends Extent, To extends Extent>(
    extent: T,
    convert: (offset: number) => number,
  ): Remeasured<T, To> {
    const result: Extent =
      this.pairs.length === 0 ? extent : { ...extent, start: convert(extent.start), end: convert(extent.end) };
    return result as Remeasured<T, To>;
  }

  private countWhile(isBefore: (index: number) => boolean): number {
    let [low, high] = [0, this.pairs.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (isBefore(middle)) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

/**
 * Tools and their versions disagree on the unit. So the other one is taken if only it makes the spans match the text
 * that they quote or, where they quote none, only it puts every span on the edges of words.
 */
export function tellUnit(
  text: string,
  spans: readonly (SourceExtent & { quote?: string })[],
  usual: OffsetUnit,
): OffsetUnit {
  if (text.search(PAIR) < 0) return usual;
  const isInsideWord = (at: number): boolean =>
    isInsideCharacter(text, at) || /^[A-Za-z\d]{2}$/.test(text.slice(Math.max(0, at - 1), at + 1));
  const fits = (unit: OffsetUnit): boolean => {
    const offsets = new Offsets(text, unit);
    return spans
      .map((span) => offsets.read(span))
      .every(({ start, end, quote }) => {
        const found = text.slice(start, end);
        return quote === undefined
          ? end <= text.length && found === found.trim() && !isInsideWord(start) && !isInsideWord(end)
          : isQuoted(found, quote);
      });
  };
  const other = usual === 'utf-16' ? 'code-points' : 'utf-16';
  return !fits(usual) && fits(other) ? other : usual;
}

export function isInsideCharacter(text: string, at: number): boolean {
  return (text.codePointAt(at - 1) ?? 0) > 0xffff;
}

/** Tools change white space when they quote, and some write a line break as `\n`. */
export function isQuoted(found: string, quote: string): boolean {
  const squeeze = (text: string): string => text.replace(/\s+|\\[nr]/g, '');
  return found === quote || squeeze(found) === squeeze(quote);
}
