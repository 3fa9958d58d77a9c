// Offsets inside are UTF-16. Most tools count code points, which differ after an emoji or a rare Han character.
import type { Extent, Remeasured, SourceExtent, TextExtent } from '../corpus/sentence';

export const OFFSET_UNITS = ['code-points', 'utf-16'] as const;

export type OffsetUnit = (typeof OFFSET_UNITS)[number];

/** A unit, and the slips that some tools add to it. */
export type Counting = `${OffsetUnit}${'' | ', CRLF as one'}${'' | ', inclusive ends'}`;

/** The simplest come first. */
export const COUNTINGS: Counting[] = (
  ['', ', CRLF as one', ', inclusive ends', ', CRLF as one, inclusive ends'] as const
).flatMap((slips) => OFFSET_UNITS.map((unit): Counting => `${unit}${slips}`));

const PAIR = /[\ud800-\udbff][\udc00-\udfff]/g;
const CRLF = /\r\n/g;
const PAIR_OR_CRLF = new RegExp(`${PAIR.source}|${CRLF.source}`, 'g');

export function partsOfCounting(counting: Counting): { unit: OffsetUnit; joinsCrlf: boolean; isInclusive: boolean } {
  return {
    unit: counting.startsWith('utf-16') ? 'utf-16' : 'code-points',
    joinsCrlf: counting.includes('CRLF'),
    isInclusive: counting.endsWith('ends'),
  };
}

/** The simplest counting that reads this text as the given one does. */
export function countingFor(text: string, counting: Counting): Counting {
  const { unit, joinsCrlf, isInclusive } = partsOfCounting(counting);
  const needed = unit === 'utf-16' && dependsOnUnit(text) ? unit : 'code-points';
  return `${needed}${joinsCrlf && text.includes('\r\n') ? ', CRLF as one' : ''}${isInclusive ? ', inclusive ends' : ''}`;
}

export class Offsets {
  /** The UTF-16 offset of each two units that the source counts as one. */
  private readonly pairs: number[];
  /** What an end falls short by. */
  private readonly shortfall: number;

  constructor(text: string, counting: Counting) {
    const { unit, joinsCrlf, isInclusive } = partsOfCounting(counting);
    const pattern = unit === 'utf-16' ? joinsCrlf && CRLF : joinsCrlf ? PAIR_OR_CRLF : PAIR;
    this.pairs = pattern && text.search(pattern) >= 0 ? Array.from(text.matchAll(pattern), (match) => match.index) : [];
    this.shortfall = Number(isInclusive);
  }

  read<T extends SourceExtent>(extent: T): Remeasured<T, TextExtent> {
    const convert = (offset: number): number => offset + this.countWhile((index) => this.pairs[index] - index < offset);
    return this.converted(extent, convert(extent.start), convert(extent.end + this.shortfall));
  }

  write<T extends TextExtent>(extent: T): Remeasured<T, SourceExtent> {
    const convert = (offset: number): number => offset - this.countWhile((index) => this.pairs[index] < offset);
    return this.converted(extent, convert(extent.start), convert(extent.end) - this.shortfall);
  }

  private converted<T extends Extent, To extends Extent>(extent: T, start: number, end: number): Remeasured<T, To> {
    const result: Extent = start === extent.start && end === extent.end ? extent : { ...extent, start, end };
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

export function dependsOnUnit(text: string): boolean {
  return text.search(PAIR) >= 0;
}

export function lengthIn(text: string, unit: OffsetUnit): number {
  return text.length - (unit === 'utf-16' ? 0 : (text.match(PAIR)?.length ?? 0));
}

export function isInsideCharacter(text: string, at: number): boolean {
  return (text.codePointAt(at - 1) ?? 0) > 0xffff;
}

/** Tools change white space when they quote, and some write a line break as `\n`. */
export function isQuoted(found: string, quote: string): boolean {
  const squeeze = (text: string): string => text.replace(/\s+|\\[nr]/g, '');
  return found === quote || squeeze(found) === squeeze(quote);
}
