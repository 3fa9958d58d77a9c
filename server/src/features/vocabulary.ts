import { EMPTY, type Region } from '../crf/arena';
import { AttributeTable } from './attribute-table';
import { PIECE, hashPiece } from './hash';
import type { Machine } from './machine';
import { edgeText, type CellView } from './rules';

/** Past this many words the cache starts again, which keeps memory flat on endless input. */
const MOST_WORDS = 200_000;
/** Records are allocated this many at a time, so that they never move. */
const SLAB = 256;

/**
 * What depends only on one cell's text, worked out once. Each word has a record in the machine's memory: a hashed piece
 * for every view (all zero where the view does not apply), then `cacheSize` integers that the kernels may use.
 */
export class Vocabulary {
  private readonly recordSize: number;
  /** Words are known by their hashes alone, as attributes are. */
  private readonly words: AttributeTable;
  /** The records for the rows outside the sentence: -reach to -1, then 1 to reach. */
  private readonly edges: number[] = [];
  private readonly slabs: number[] = [];
  private recordCount: number = 0;
  private keys: Region = EMPTY;

  constructor(
    private readonly machine: Machine,
    readonly views: CellView[],
    cacheSize: number,
    private readonly reach: number,
  ) {
    this.recordSize = views.length * PIECE + cacheSize;
    this.words = new AttributeTable(0, machine);
    for (let distance = -reach; distance <= reach; distance++) {
      if (distance !== 0) this.edges.push(this.addRecord(edgeText(distance), true));
    }
  }

  /**
   * Writes the address of each cell's record, and of `reach` edge records on both sides of each sentence, to every
   * `step`th integer of the machine's heap from `first`.
   */
  lookUp(sentences: string[][], tokenCount: number, first: number, step: number): void {
    const { machine, edges, reach } = this;
    let key = this.numberWords(sentences, tokenCount);
    let { heap } = machine;
    let row = first;
    for (const cells of sentences) {
      for (let k = 0; k < reach; k++, row += step) heap[row] = edges[k];
      for (let k = 0; k < cells.length; k++, row += step, key += PIECE) {
        const record = edges.length + heap[key];
        if (record === this.recordCount) {
          this.addRecord(cells[k], false);
          heap = machine.heap;
        }
        heap[row] = this.addressOf(record);
      }
      for (let k = 0; k < reach; k++, row += step) heap[row] = edges[reach + k];
    }
  }

  /** Leaves each cell's number at the start of a piece, and returns the first piece's place in the heap. */
  private numberWords(sentences: string[][], tokenCount: number): number {
    const { machine, words } = this;
    if (words.size > MOST_WORDS) {
      words.clear();
      this.recordCount = this.edges.length;
    }
    words.makeRoom(tokenCount);
    this.keys = machine.reserve(this.keys, 4 * PIECE * tokenCount);
    const { at } = this.keys;
    const { heap } = machine;
    let key = at >>> 2;
    for (const cells of sentences) for (let k = 0; k < cells.length; k++, key += PIECE) hashPiece(cells[k], heap, key);
    machine.kernels.findAll(words.at, at, tokenCount, true);
    return at >>> 2;
  }

  private addRecord(text: string, isEdge: boolean): number {
    const { machine, views, slabs, recordSize } = this;
    if (this.recordCount === slabs.length * SLAB) slabs.push(machine.allocate(4 * recordSize * SLAB).at);
    const address = this.addressOf(this.recordCount++);
    const start = address >>> 2;
    const heap = machine.heap.fill(0, start, start + recordSize);
    for (let index = 0; index < views.length; index++) {
      const seen = isEdge ? text : views[index](text);
      if (seen !== undefined) hashPiece(seen, heap, start + index * PIECE);
    }
    return address;
  }

  private addressOf(record: number): number {
    return this.slabs[(record / SLAB) | 0] + 4 * this.recordSize * (record % SLAB);
  }
}
