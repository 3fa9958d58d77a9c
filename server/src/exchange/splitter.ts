// Deals an export's documents into the parts of a split.
import { Dealer, longestRunFrom, unitKey } from '../corpus/dealing';
import { unitsOf, type CorpusDocument } from './document';
import { partsOf } from './parts';

/** Mean lengths in sentences. A shorter one is for a corpus so small that the one before leaves a part empty. */
export const RUN_LENGTHS = [8, 4, 2, 1];

export class Splitter {
  private readonly dealer: Dealer;
  private readonly filled: Set<number> = new Set();
  /** The run of each loose sentence's first copy, by the first character of its key, since one map has a limit. */
  private readonly runs: Map<string, Map<string, string>> = new Map();
  /** The key of the document or run that is open. */
  private open?: string;
  private lastRun?: { key: string; part: number };

  constructor(
    private readonly shares: number[],
    seed: number,
    private readonly runLength: number,
  ) {
    this.dealer = new Dealer(shares, seed);
  }

  get needsShorterRuns(): boolean {
    return this.lastRun !== undefined && this.shares.some((share, part) => share > 0 && !this.filled.has(part));
  }

  /** No run goes on from one file into the next. */
  startFile(): void {
    this.open = undefined;
  }

  /** A part follows from the whole text, not from what `select` keeps of it, so that more labelling moves nothing. */
  deal(document: CorpusDocument, select: (unit: CorpusDocument) => CorpusDocument | undefined): CorpusDocument[][] {
    const parts: CorpusDocument[][] = this.shares.map(() => []);
    for (const unit of unitsOf(document)) {
      // A mark that closes the last document is not a document itself.
      if (unit.passages.length === 0 && unit.origin?.digest === undefined) continue;
      const own = unitKey(unit.passages.map(({ text }) => text));
      const key = document.isRun ? this.runOf(own) : (this.open = (unit.isContinued && this.open) || own);
      const kept = select(document.isRun ? asRun(unit) : unit);
      if (!kept) continue;
      const part = document.isRun && this.lastRun?.key === key ? this.lastRun.part : this.dealer.deal(key);
      if (document.isRun) this.lastRun = { key, part };
      this.filled.add(part);
      parts[part].push(kept);
    }
    return parts;
  }

  requireFilled(): void {
    this.dealer.requireFilled(partsOf(this.shares), this.lastRun ? 'sentence run' : 'document');
  }

  private runOf(key: string): string {
    if (this.open === undefined || longestRunFrom(key) >= this.runLength) this.open = key;
    const runs = this.runs.get(key[0]) ?? new Map<string, string>();
    this.runs.set(key[0], runs);
    if (!runs.has(key)) runs.set(key, this.open);
    return runs.get(key)!;
  }
}

function asRun(unit: CorpusDocument): CorpusDocument {
  return { ...unit, passages: unit.passages.with(-1, { ...unit.passages.at(-1)!, ending: '\n' }), isRun: true };
}
