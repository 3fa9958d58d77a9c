import { PIECE, hashPiece } from './hash';
import { edgeText, type View } from './rules';

/** Past this many words the cache starts again, which keeps memory flat on endless input. */
const MOST_WORDS = 200_000;

/**
 * What depends only on one cell's text, worked out once. Each word has a record in `records`: a hashed piece for every
 * view (all zero where the view does not apply), then `cacheSize` integers that the extractor may use.
 */
export class Vocabulary {
  records: Int32Array = new Int32Array(1024);
  /** Where the record of each row in the last lookup starts. */
  rows: Int32Array = new Int32Array(0);
  private readonly recordSize: number;
  private readonly words: Map<string, number> = new Map();
  /** The records for the rows outside the sentence: -reach to -1, then 1 to reach. */
  private readonly edges: number[] = [];
  private used: number = 0;

  constructor(
    readonly views: View[],
    cacheSize: number,
    private readonly reach: number,
  ) {
    this.recordSize = views.length * PIECE + cacheSize;
    for (let distance = -reach; distance <= reach; distance++) {
      if (distance !== 0) this.edges.push(this.addRecord(edgeText(distance), true));
    }
  }

  /** Fills `rows` with each cell's record, and `reach` edge records on both sides of each sentence. */
  lookUp(sentences: string[][], rowCount: number): void {
    const { words, edges, reach } = this;
    if (words.size > MOST_WORDS) {
      words.clear();
      this.used = edges.length * this.recordSize;
      this.records.fill(0, this.used);
    }
    if (this.rows.length < rowCount) this.rows = new Int32Array(2 * rowCount);
    const { rows } = this;
    let row = 0;
    for (const cells of sentences) {
      for (let k = 0; k < reach; k++) rows[row++] = edges[k];
      for (let k = 0; k < cells.length; k++) {
        let record = words.get(cells[k]);
        if (record === undefined) words.set(detach(cells[k]), (record = this.addRecord(cells[k], false)));
        rows[row++] = record;
      }
      for (let k = 0; k < reach; k++) rows[row++] = edges[reach + k];
    }
  }

  private addRecord(text: string, isEdge: boolean): number {
    const record = this.used;
    this.used += this.recordSize;
    if (this.used > this.records.length) {
      const larger = new Int32Array(this.used * 2);
      larger.set(this.records);
      this.records = larger;
    }
    for (let index = 0; index < this.views.length; index++) {
      const seen = isEdge ? text : this.views[index](text);
      if (seen !== undefined) hashPiece(seen, this.records, record + index * PIECE);
    }
    return record;
  }
}

/** A long substring keeps the whole text that it was cut from alive. A copy does not. */
function detach(text: string): string {
  return text.length < 13 ? text : ` ${text}`.slice(1);
}
