// Decides how a whole file counts its offsets, from the text that its spans quote and from the edges of words.
import type { SourceExtent, TextExtent } from '../corpus/sentence';
import {
  COUNTINGS,
  Offsets,
  countingFor,
  isInsideCharacter,
  isQuoted,
  partsOfCounting,
  type Counting,
  type OffsetUnit,
} from './offsets';

interface Measured {
  text: string;
  spans: readonly (SourceExtent & { quote?: string })[];
}

/** Only scripts with capitals are judged, since in others a span often ends before a particle or has no space after it. */
const WORD_GOES_ON = /^[\p{Lu}\p{Ll}\p{Nd}]{2}$/u;
const SMALL_LETTER = /^\p{Ll}/u;
/** Another counting is believed only if it leaves at most this share of the spans unexplained. */
const MOST_MISFITS = 1 / 3;

export class OffsetCensus {
  /** The usual one comes first, and then the simpler ones, which win a tie. */
  private readonly countings: Counting[];
  private readonly misfits: number[];
  private spans: number = 0;
  /** As the spans are usually read: how many start in the middle of a word, and the letters that their ends cut off. */
  private brokenStarts: number = 0;
  private readonly cutOff: Set<string> = new Set();
  private hasQuotes: boolean = false;

  constructor(private readonly usual: Counting) {
    this.countings = [...new Set([usual, ...COUNTINGS])];
    this.misfits = this.countings.map(() => 0);
  }

  count(record: Measured): void {
    const { text, spans } = record;
    if (spans.length === 0) return;
    // Most countings read one text alike.
    const found = new Map<Counting, number>();
    this.countings.forEach((counting, index) => {
      const alike = countingFor(text, counting);
      if (!found.has(alike)) found.set(alike, misfitsIn(record, alike).length);
      this.misfits[index] += found.get(alike)!;
    });
    this.spans += spans.length;
    for (const { start, end, quote } of misfitsIn(record, this.usual)) {
      this.hasQuotes ||= quote !== undefined;
      this.cutOff.add(text[end]);
      if (isInsideWord(text, start) && SMALL_LETTER.test(text[start])) this.brokenStarts++;
    }
  }

  /** The counting that fits best. */
  get counting(): Counting {
    const least = Math.min(...this.misfits);
    return least <= MOST_MISFITS * this.spans ? this.countings[this.misfits.indexOf(least)] : this.usual;
  }

  /** Why no counting can be trusted, if none can. A span that misses its quote is left to say so itself. */
  get doubt(): string | undefined {
    const { counting, usual, cutOff } = this;
    if (this.hasQuotes) return undefined;
    if (counting !== usual && partsOfCounting(counting).isInclusive && cutOff.size === 1)
      return `its spans stop before the last "${[...cutOff][0]}" of a word, so their end offsets may or may not count that letter`;
    if (counting === usual && this.brokenStarts >= Math.max(2, this.spans / 2))
      return `its offsets do not fit its text: ${this.brokenStarts} of ${this.spans} spans start inside a word`;
    return undefined;
  }
}

/** A record has its file's counting, unless the text that its spans quote proves otherwise. */
export function countingOfRecord(record: Measured, ofFile: Counting): Counting {
  const quoted = { text: record.text, spans: record.spans.filter(({ quote }) => quote !== undefined) };
  if (misfitsIn(quoted, ofFile).length === 0) return ofFile;
  return COUNTINGS.find((counting) => misfitsIn(quoted, counting).length === 0) ?? ofFile;
}

/** Whether the record is a reason to look at its whole file. */
export function raisesDoubt(record: Measured, usual: OffsetUnit): boolean {
  return countingFor(record.text, 'utf-16') === 'utf-16' || misfitsIn(record, usual).length > 0;
}

export function cutsWord(text: string, { start, end }: TextExtent): boolean {
  return isInsideWord(text, start) || isInsideWord(text, end);
}

/** The spans that miss the text that they quote or, where they quote none, the edges of words. */
function misfitsIn({ text, spans }: Measured, counting: Counting): (TextExtent & { quote?: string })[] {
  if (spans.length === 0) return [];
  const offsets = new Offsets(text, counting);
  const { isInclusive } = partsOfCounting(counting);
  return spans
    .map((span) => offsets.read(span))
    .filter((span) => {
      const found = text.slice(span.start, span.end);
      if (span.end > text.length) return true;
      if (span.quote !== undefined) return !isQuoted(found, span.quote);
      // People often select the space after a word, which is no sign that the next letter was meant.
      return found !== found.trim() || cutsWord(text, span) || (isInclusive && /\s/.test(found.at(-2) ?? ''));
    });
}

function isInsideWord(text: string, at: number): boolean {
  if (at === 0 || text[at - 1] === ' ' || text[at] === ' ') return false;
  return isInsideCharacter(text, at) || WORD_GOES_ON.test(text.slice(at - 1, at + 1));
}
