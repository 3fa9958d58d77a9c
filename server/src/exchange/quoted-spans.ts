// Finds the strings that a model quoted without offsets.
import { byStart, type Extent } from '../corpus/sentence';
import type { LooseSpan } from './span-shapes';

export type PlacedSpan = LooseSpan & Extent;

/** A letter of a script whose words stand apart. Korean joins particles to a name. */
const SPACED_LETTER = String.raw`(?![\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}])[\p{L}\p{N}\p{M}]`;
const INSIDE_WORD = new RegExp(`(?<=${SPACED_LETTER})${SPACED_LETTER}`, 'uy');

export function isInsideWord(text: string, at: number): boolean {
  INSIDE_WORD.lastIndex = at;
  return INSIDE_WORD.test(text);
}

/**
 * Longer strings choose first. A string with one label takes every free place where it stands. One with several labels
 * gives them to its places in order. Offsets are in UTF-16 units.
 */
export function placeQuotes(
  text: string,
  quoted: LooseSpan[],
  occupied: Extent[],
): { placed: PlacedSpan[]; missing: LooseSpan[] } {
  const byQuote = new Map<string, LooseSpan[]>();
  for (const span of quoted) {
    const quote = span.quote!.trim();
    if (!byQuote.has(quote)) byQuote.set(quote, []);
    byQuote.get(quote)!.push(span);
  }
  const taken = new Uint8Array(quoted.length > 0 ? text.length : 0);
  for (const { start, end } of occupied) taken.fill(1, start, end);
  const placed: PlacedSpan[] = [];
  const missing: LooseSpan[] = [];
  for (const [quote, mentions] of [...byQuote].sort(([a], [b]) => b.length - a.length)) {
    const places = quote === '' ? [] : placesOf(quote, text);
    if (places.length === 0) {
      missing.push(...mentions);
      continue;
    }
    const free = places.filter(({ start, end }) => !taken.subarray(start, end).includes(1));
    const hasOneLabel = mentions.every(({ label }) => label === mentions[0].label);
    // A mention with no place of its own overlaps another, and is reported as any such span is.
    const count = hasOneLabel ? Math.max(free.length, 1) : mentions.length;
    for (let k = 0; k < count; k++) {
      const place = free[k] ?? places[0];
      taken.fill(1, place.start, place.end);
      placed.push({ ...(mentions[k] ?? mentions[0]), ...place });
    }
  }
  return { placed: placed.sort(byStart), missing };
}

function placesOf(quote: string, text: string): Extent[] {
  const isWhole = ({ start, end }: Extent): boolean => !isInsideWord(text, start) && !isInsideWord(text, end);
  const exact: Extent[] = [];
  for (let start = text.indexOf(quote); start >= 0; start = text.indexOf(quote, start + 1)) {
    const place = { start, end: start + quote.length };
    if (isWhole(place) && start >= (exact.at(-1)?.end ?? 0)) exact.push(place);
  }
  if (exact.length > 0) return exact;
  const matches = text.matchAll(looselyQuoted(quote));
  return Array.from(matches, ({ index, 0: found }) => ({ start: index, end: index + found.length })).filter(isWhole);
}

/** Models change letter case, apostrophes and white space when they quote. */
function looselyQuoted(quote: string): RegExp {
  const pieces = quote.match(/[\p{L}\p{N}\p{M}]+|\S/gu)!.map((piece) => {
    if (/^['’]$/.test(piece)) return "['’]";
    return /^[\\^$.*+?()[\]{}|/]$/.test(piece)
      ? `\\${piece}`
      : `(?:${piece.normalize('NFC')}|${piece.normalize('NFD')})`;
  });
  return new RegExp(pieces.join('\\s*'), 'giu');
}
