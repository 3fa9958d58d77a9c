// An attribute's key is a polynomial hash of its text, in two 32-bit halves. Since
// hash(ab) = hash(a) * base^length(b) + hash(b), the key of "U05:the/cat" follows from its pieces, and the string is
// never built. Saved models depend on these constants.
const LOW_BASE = 0x2c9277b5 | 0;
const HIGH_BASE = 0xac564b0b | 0;

/** A hashed piece of text takes four integers: low, high, and the power of each base for its length. */
export const PIECE = 4;

export function hashPiece(text: string, target: Int32Array, at: number): void {
  let low = 0;
  let high = 0;
  let lowPower = 1;
  let highPower = 1;
  for (let index = 0; index < text.length; index++) {
    // Scrambling each code unit first breaks up the near-collisions between similar strings.
    const scrambled = Math.imul(text.charCodeAt(index) + 1, 0x9e3779b1);
    const unit = scrambled ^ (scrambled >>> 15);
    low = (Math.imul(low, LOW_BASE) + unit) | 0;
    high = (Math.imul(high, HIGH_BASE) + (scrambled ^ (scrambled >>> 11))) | 0;
    lowPower = Math.imul(lowPower, LOW_BASE);
    highPower = Math.imul(highPower, HIGH_BASE);
  }
  target[at] = low;
  target[at + 1] = high;
  target[at + 2] = lowPower;
  target[at + 3] = highPower;
}

export function hashed(text: string): Int32Array {
  const piece = new Int32Array(PIECE);
  hashPiece(text, piece, 0);
  return piece;
}
