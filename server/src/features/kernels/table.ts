// A table that numbers 64-bit keys. Waiting for memory is most of its cost, so it is kept small:
//
//   a header of one vector: the number of keys, and the number of slots less one, which is a mask
//   the slots, open-addressed: 0, or number + 1 in the bits of the mask and the key's own high bits above them
//   the keys, (low, high), in order of arrival, which puts the common ones close together
//
// The caller makes sure that there is room.

export const MISSING: i32 = -1;
/** A hashed piece of text is one vector: low, high, and the power of each base. See ../hash.ts. */
export const PIECE_BYTES: usize = 16;
const HEADER_BYTES: usize = 16;

/** Only keeps the compiler from dropping the first loads in `findAll`. */
export let touched: i32 = 0;

export function sizeOf(table: usize): i32 {
  return load<i32>(table);
}

export function find(table: usize, low: i32, high: i32, add: bool): i32 {
  const mask = maskOf(table);
  let index = firstIndex(low, high, mask);
  for (let slot = load<i32>(slotAt(table, index)); slot != 0; slot = load<i32>(slotAt(table, index))) {
    const id = (slot & mask) - 1;
    const key = keyAt(table, mask, id);
    if (((slot ^ high) & ~mask) == 0 && load<i32>(key) == low && load<i32>(key, 4) == high) return id;
    index = (index + 1) & mask;
  }
  if (!add) return MISSING;
  const id = sizeOf(table);
  store<i32>(table, id + 1);
  store<i32>(slotAt(table, index), (high & ~mask) | (id + 1));
  store<i32>(keyAt(table, mask, id), low);
  store<i32>(keyAt(table, mask, id), high, 4);
  return id;
}

/** Replaces the low half of each piece with its number. A piece whose power is zero stands for no text, and is MISSING. */
export function findAll(table: usize, pieces: usize, count: i32, add: bool): void {
  const mask = maskOf(table);
  const end = pieces + <usize>count * PIECE_BYTES;
  // Touching every slot and key first, with no branch in between, lets the cache misses overlap.
  let sum = 0;
  for (let piece = pieces; piece < end; piece += PIECE_BYTES) {
    const slot = load<i32>(slotAt(table, firstIndex(load<i32>(piece), load<i32>(piece, 4), mask)));
    store<i32>(piece, slot, 12);
  }
  for (let piece = pieces; piece < end; piece += PIECE_BYTES) {
    sum ^= load<i32>(keyAt(table, mask, (load<i32>(piece, 12) & mask) - 1));
  }
  touched = sum;
  for (let piece = pieces; piece < end; piece += PIECE_BYTES) {
    const applies = load<i32>(piece, 8) != 0;
    store<i32>(piece, applies ? inline.always(find(table, load<i32>(piece), load<i32>(piece, 4), add)) : MISSING);
  }
}

/** Gives a slot to each key of a table whose slots are all free. The keys are distinct, so none is compared. */
export function placeAll(table: usize): void {
  const mask = maskOf(table);
  for (let id = 0, size = sizeOf(table); id < size; id++) {
    const high = load<i32>(keyAt(table, mask, id), 4);
    let index = firstIndex(load<i32>(keyAt(table, mask, id)), high, mask);
    while (load<i32>(slotAt(table, index)) != 0) index = (index + 1) & mask;
    store<i32>(slotAt(table, index), (high & ~mask) | (id + 1));
  }
}

function maskOf(table: usize): i32 {
  return load<i32>(table, 4);
}

function firstIndex(low: i32, high: i32, mask: i32): i32 {
  return ((low ^ (high >>> 15)) * 0x9e3779b1) >>> clz(mask);
}

function slotAt(table: usize, index: i32): usize {
  return table + HEADER_BYTES + ((<usize>index) << 2);
}

function keyAt(table: usize, mask: i32, id: i32): usize {
  return slotAt(table, mask + 1) + ((<usize>id) << 3);
}
