/** What `find` returns for a key that the table does not hold. */
export const MISSING = -1;

const SLOT = 3;

/** Gives each 64-bit key a number, counting from 0. It is open-addressed; a slot is (low, high, number + 1). */
export class AttributeTable {
  size: number = 0;
  slots: Int32Array;
  private mask: number;
  /** Only keeps the compiler from dropping the loads in `findAll`. */
  touched: number = 0;

  constructor(expected: number = 0) {
    const capacity = 2 ** Math.ceil(Math.log2(Math.max(expected * 1.6, 1024)));
    this.slots = new Int32Array(capacity * SLOT);
    this.mask = capacity - 1;
  }

  static fromSlots(slots: Int32Array, size: number): AttributeTable {
    const table = new AttributeTable();
    [table.slots, table.mask, table.size] = [slots, slots.length / SLOT - 1, size];
    return table;
  }

  /** Fills a new table that was made for this many. `keys` holds (low, high) for each attribute in turn. */
  addAll(keys: Int32Array): void {
    // The keys are distinct and the table has room, so each only needs a free slot.
    const { slots, mask } = this;
    for (let at = 0; at < keys.length; at += 2) {
      let index = firstIndex(keys[at], keys[at + 1], mask);
      while (slots[index * SLOT + 2] !== 0) index = (index + 1) & mask;
      slots[index * SLOT] = keys[at];
      slots[index * SLOT + 1] = keys[at + 1];
      slots[index * SLOT + 2] = (at >> 1) + 1;
    }
    this.size = keys.length / 2;
  }

  keys(): Int32Array {
    const { slots } = this;
    const keys = new Int32Array(this.size * 2);
    for (let at = 0; at < slots.length; at += SLOT) {
      const id = slots[at + 2] - 1;
      if (id < 0) continue;
      keys[id * 2] = slots[at];
      keys[id * 2 + 1] = slots[at + 1];
    }
    return keys;
  }

  find(low: number, high: number, add: boolean): number {
    const at = this.slotFor(low, high);
    const { slots } = this;
    if (slots[at + 2] !== 0 || !add) return slots[at + 2] - 1;
    slots[at] = low;
    slots[at + 1] = high;
    slots[at + 2] = ++this.size;
    if (this.size * 1.5 > this.mask) this.grow();
    return this.size - 1;
  }

  /** Writes each key's number from `target[at]`, except where that is already negative. */
  findAll(keys: Int32Array, count: number, target: Int32Array, at: number, add: boolean): void {
    // Touching every slot first, with no branch in between, lets the cache misses overlap.
    const { slots, mask } = this;
    let touched = 0;
    for (let k = 0; k < count; k++) touched ^= slots[firstIndex(keys[2 * k], keys[2 * k + 1], mask) * SLOT + 1];
    this.touched = touched & 1;
    for (let k = 0; k < count; k++) {
      if (target[at + k] >= 0) target[at + k] = this.find(keys[2 * k], keys[2 * k + 1], add);
    }
  }

  private slotFor(low: number, high: number): number {
    const { slots, mask } = this;
    let index = firstIndex(low, high, mask);
    for (;;) {
      const at = index * SLOT;
      if (slots[at + 2] === 0 || (slots[at] === low && slots[at + 1] === high)) return at;
      index = (index + 1) & mask;
    }
  }

  private grow(): void {
    const old = this.slots;
    const slots = (this.slots = new Int32Array(old.length * 2));
    this.mask = this.mask * 2 + 1;
    for (let from = 0; from < old.length; from += SLOT) {
      if (old[from + 2] === 0) continue;
      const to = this.slotFor(old[from], old[from + 1]);
      slots[to] = old[from];
      slots[to + 1] = old[from + 1];
      slots[to + 2] = old[from + 2];
    }
  }
}

/** Taking the top bits keeps the slots in the same order when the table doubles, so growing is a sequential copy. */
function firstIndex(low: number, high: number, mask: number): number {
  return Math.imul(low ^ (high >>> 15), 0x9e3779b1) >>> Math.clz32(mask);
}
