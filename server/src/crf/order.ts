// The order of a pass. A shuffle would deal every sentence anew when one is added, and a small model would then change
// a sixth of its answers by chance. Here each sentence's place follows from its own key.
const PLACES = 2 ** 25;

/** Sorts sentences by a hash of their keys and the salt. Those that share a key, or come twice, are spread out too. */
export function inHashedOrder(sentences: readonly number[], keys: Int32Array, salt: number): Int32Array {
  const copies = new Map<number, number>();
  const ranks = new Float64Array(sentences.length);
  sentences.forEach((sentence, at) => {
    const copy = copies.get(keys[sentence]) ?? 0;
    copies.set(keys[sentence], copy + 1);
    ranks[at] = (mix(mix(keys[sentence] ^ salt) + copy) >>> 4) * PLACES + sentence;
  });
  return Int32Array.from(ranks.sort().map((rank) => rank % PLACES));
}

/** A key that follows from the text alone. It need not be unique, so it reads only a little of each token. */
export function keyOf(tokens: readonly string[]): number {
  return tokens.reduce((key, token) => mix(key + 65_537 * token.length + (token.charCodeAt(0) | 0)), 0) >> 1;
}

/** The last step of MurmurHash3. */
function mix(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}
