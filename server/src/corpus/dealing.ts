// Deals units of text, such as documents, into parts. A unit's part follows from its own text and the seed alone. So
// copies stay together, nothing moves as a corpus grows or is reordered, and a stream needs no memory.
import { createHash } from 'node:crypto';
import { InputError } from './input-error';
import { counted } from './wording';

/** Copies have one key, however their text is wrapped or cut into sentences and tokens. */
export function unitKey(pieces: Iterable<string>): string {
  const hash = createHash('sha1');
  for (const piece of pieces) hash.update(piece.replace(/\s+/g, ''));
  return hash.digest('base64');
}

/** A number from 0 up to 1, spread evenly over keys. Different seeds give unrelated numbers. */
export function drawFor(key: string, seed: number | string): number {
  return createHash('sha1').update(`${seed}\n${key}`).digest().readUInt32BE() / 2 ** 32;
}

/**
 * Where there are no documents, runs of sentences stand in for them, each with the key of its first sentence. A
 * sentence starts a run if this is at least the mean length wanted, so an edit moves no run but its own.
 */
export function longestRunFrom(sentenceKey: string): number {
  return 1 / drawFor(sentenceKey, 'run');
}

export class Dealer {
  private readonly counts: number[];
  /** Where each part's stretch of the draws ends. */
  private readonly ends: number[] = [];

  /** The shares need not add up to anything. A part whose share is 0 gets nothing. */
  constructor(
    private readonly shares: readonly number[],
    private readonly seed: number,
  ) {
    this.counts = shares.map(() => 0);
    for (const share of shares) this.ends.push((this.ends.at(-1) ?? 0) + share);
  }

  /** The number of the unit's part. */
  deal(key: string): number {
    const draw = drawFor(key, this.seed) * this.ends.at(-1)!;
    const part = this.ends.findIndex((end) => draw < end);
    this.counts[part]++;
    return part;
  }

  /** For when all is dealt. `names` are those of the parts, and `unit` is a noun such as "document". */
  requireFilled(names: readonly string[], unit: string): void {
    const empty = this.counts.findIndex((count, part) => count === 0 && this.shares[part] > 0);
    if (empty < 0) return;
    const dealt = this.counts.reduce((sum, count) => sum + count);
    const percent = Number(((100 * this.shares[empty]) / this.ends.at(-1)!).toPrecision(3));
    throw new InputError(
      `${names[empty]} would be empty: of ${counted(dealt, unit)}, none fell in its ${percent}%. Each is dealt whole, ` +
        'by its text, and copies go together. Add more, or choose a larger share or another seed.',
    );
  }
}
