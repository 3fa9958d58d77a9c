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

export function dependsOnUnit(text: string): boolean {
  return text.search(PAIR) >= 0;
}

export function lengthIn(text: string, unit: OffsetUnit): number {
  return text.length - (unit === 'utf-16' ? 0 : (text.match(PAIR)?.length ?? 0));
}

interface Measured {
  text: string;
  spans: readonly (SourceExtent & { quote?: string })[];
}

/** Decides how a whole file counts its offsets, since tools and their versions disagree. */
export class OffsetCensus {
  /** How many more records fit only the other unit than fit only the usual one. */
  private lead: number = 0;

  constructor(private readonly usual: OffsetUnit) {}

  count(record: Measured): void {
    if (dependsOnUnit(record.text))
      this.lead += Number(fits(record, otherThan(this.usual))) - Number(fits(record, this.usual));
  }

  get unit(): OffsetUnit {
    return this.lead > 0 ? otherThan(this.usual) : this.usual;
  }
}

/** A record has its file's unit, unless the text that its spans quote proves otherwise. */
export function unitOfRecord(record: Measured, ofFile: OffsetUnit): OffsetUnit {
  if (record.spans.every(({ quote }) => quote === undefined)) return ofFile;
  const census = new OffsetCensus(ofFile);
  census.count(record);
  return census.unit;
}

function otherThan(unit: OffsetUnit): OffsetUnit {
  return unit === 'utf-16' ? 'code-points' : 'utf-16';
}

/** Whether the spans match the text that they quote or, where they quote none, lie on the edges of words. */
function fits({ text, spans }: Measured, unit: OffsetUnit): boolean {
  const isInsideWord = (at: number): boolean =>
    isInsideCharacter(text, at) || /^[A-Za-z\d]{2}$/.test(text.slice(Math.max(0, at - 1), at + 1));
  const offsets = new Offsets(text, unit);
  return spans
    .map((span) => offsets.read(span))
    .every(({ start, end, quote }) => {
      const found = text.slice(start, end);
      return quote === undefined
        ? end <= text.length && found === found.trim() && !isInsideWord(start) && !isInsideWord(end)
        : isQuoted(found, quote);
    });
}

export function isInsideCharacter(text: string, at: number): boolean {
  return (text.codePointAt(at - 1) ?? 0) > 0xffff;
}

/** Tools change white space when they quote, and some write a line break as `\n`. */
export function isQuoted(found: string, quote: string): boolean {
  const squeeze = (text: string): string => text.replace(/\s+|\\[nr]/g, '');
  return found === quote || squeeze(found) === squeeze(quote);
}
