import { Machine } from './machine';

/** What `find` returns for a key that the table does not hold. */
export const MISSING = -1;

// kernels/table.ts gives the layout.
const [SIZE, MASK, HEADER] = [0, 1, 4];
const FEWEST_SLOTS = 256;
/** The most keys for each slot. */
const FULLEST = 5 / 8;
const COPY_INTEGERS = 1 << 16;

/** Gives each 64-bit key a number, counting from 0. */
export class AttributeTable {
  /** The table's address. It moves when it grows. */
  at: number = 0;
  private slotCount: number = 0;

  constructor(
    expected: number = 0,
    readonly machine: Machine = new Machine(),
  ) {
    this.allocate(expected);
  }

  get size(): number {
    return this.machine.heap[this.at / 4 + SIZE];
  }

  /** A view of the whole table, for `copy`. */
  get slots(): Int32Array {
    return this.machine.ints(this.at, HEADER + this.slotCount + 2 * this.size);
  }

  /** Valid until a key is added. */
  get keyView(): Int32Array {
    return this.slots.subarray(HEADER + this.slotCount);
  }

  /** Becomes the table that had these `slots`. Yields after each slice, so that the caller can let other work in. */
  *copy(slots: Int32Array): Generator<void> {
    this.allocate(FULLEST * (slots[MASK] + 1));
    for (let from = 0; from < slots.length; from += COPY_INTEGERS) {
      yield this.machine.heap.set(slots.subarray(from, from + COPY_INTEGERS), this.at / 4 + from);
    }
  }

  /** Fills a new table that was made for this many. `keys` holds (low, high) for each attribute in turn. */
  addAll(keys: Int32Array): void {
    const { heap, kernels } = this.machine;
    heap[this.at / 4 + SIZE] = keys.length / 2;
    heap.set(keys, this.at / 4 + HEADER + this.slotCount);
    kernels.placeAll(this.at);
  }

  keys(): Int32Array {
    return this.keyView.slice();
  }

  find(low: number, high: number, add: boolean): number {
    if (add) this.makeRoom(1);
    return this.machine.kernels.find(this.at, low, high, add);
  }

  /** It must come before any kernel that may add keys. */
  makeRoom(more: number): void {
    if (this.size + more <= FULLEST * this.slotCount) return;
    const keys = this.keys();
    this.allocate(this.size + more);
    this.addAll(keys);
  }

  clear(): void {
    this.slots.fill(0, HEADER)[SIZE] = 0;
  }

  private allocate(keyCount: number): void {
    this.slotCount = 2 ** Math.ceil(Math.log2(Math.max(keyCount / FULLEST, FEWEST_SLOTS)));
    this.at = this.machine.allocate(4 * (HEADER + this.slotCount * (1 + 2 * FULLEST))).at;
    this.machine.heap[this.at / 4 + MASK] = this.slotCount - 1;
  }
}
