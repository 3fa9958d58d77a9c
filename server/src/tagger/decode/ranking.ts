// The order in which sentences are best reviewed.
import { lengthOf, textKey, type Sentence } from '../../corpus/sentence';
import type { Tagger } from '../model/tagger';
import { suggest } from './reading';

export interface Ranked<T> {
  sentence: T;
  reason: 'uncertain' | 'random';
  expectedFixes?: number;
}

interface Candidate<T> {
  sentence: T;
  /** For each doubtful string, the probability that its suggestion is wrong, weighted by how common its words are. */
  doubts: Map<string, number>;
  expectedFixes?: number;
  value: number;
}

const RANDOM_EVERY = 5;
/** Turning to a sentence costs about as much as reading this many tokens. */
const OVERHEAD_TOKENS = 5;
const LEAST_DOUBT = 0.01;
/** The Jaccard similarity, over words and pairs of words, from which two sentences are near-duplicates. */
const NEAR_DUPLICATE = 0.6;

/**
 * Picks greedily by expected fixes for each token read. A doubt about a string counts once, since one answer settles
 * it everywhere. It yields often, so that the caller can let other work in. `advised` adds outside evidence.
 */
export function* rankForReview<T extends Sentence>(
  tagger: Tagger | undefined,
  pool: readonly T[],
  count: number,
  advised: (sentence: T) => Sentence = (sentence) => sentence,
): Generator<void, Ranked<T>[]> {
  const frequencies = new Map<string, number>();
  for (const { columns } of pool) {
    for (const token of columns[0]) frequencies.set(token, (frequencies.get(token) ?? 0) + 1);
    yield;
  }
  const settled = new Set<string>();
  const byValue: Candidate<T>[] = [];
  const draws = new Map<Candidate<T>, number>();
  for (const sentence of pool) {
    const candidate = { ...assess(tagger, advised(sentence), frequencies), sentence };
    candidate.value = valueOf(candidate, settled);
    if (tagger) byValue.push(candidate);
    yield void draws.set(candidate, drawOf(sentence));
  }
  // Both lists have their next pick at the end.
  yield void byValue.sort((a, b) => a.value - b.value);
  const byDraw = [...draws].sort((a, b) => a[1] - b[1]).map(([candidate]) => candidate);

  const ranked: Ranked<T>[] = [];
  const taken: Set<string>[] = [];
  while (ranked.length < count && byDraw.length > 0) {
    yield;
    const isRandom = byValue.length === 0 || (ranked.length + 1) % RANDOM_EVERY === 0;
    const candidate = (isRandom ? byDraw : byValue).pop()!;
    // Values only fall, so it is enough to bring the leader's up to date.
    if (!isRandom) candidate.value = valueOf(candidate, settled);
    if (!isRandom && candidate.value < (byValue.at(-1)?.value ?? 0)) {
      byValue.splice(byValue.findLastIndex(({ value }) => value <= candidate.value) + 1, 0, candidate);
      continue;
    }
    const { sentence, doubts, expectedFixes } = candidate;
    const grams = gramsOf(sentence);
    if (taken.some((other) => similarity(grams, other) >= NEAR_DUPLICATE)) continue;
    taken.push(grams);
    for (const text of doubts.keys()) settled.add(text);
    ranked.push({ sentence, reason: isRandom ? 'random' : 'uncertain', expectedFixes });
  }
  return ranked;
}

function assess<T extends Sentence>(
  tagger: Tagger | undefined,
  sentence: T,
  frequencies: Map<string, number>,
): Candidate<T> {
  const doubts = new Map<string, number>();
  let expectedFixes = 0;
  for (const { start, end, confidence } of tagger ? suggest(tagger, sentence) : []) {
    const doubt = 1 - confidence;
    expectedFixes += doubt;
    if (doubt < LEAST_DOUBT) continue;
    const tokens = sentence.columns[0].slice(start, end);
    const frequency = tokens.reduce((least, token) => Math.min(least, frequencies.get(token)!), Infinity);
    const text = tokens.join(' ');
    doubts.set(text, Math.max(doubt * Math.log1p(frequency), doubts.get(text) ?? 0));
  }
  return { sentence, doubts, expectedFixes: tagger && expectedFixes, value: 0 };
}

function valueOf({ sentence, doubts }: Candidate<Sentence>, settled: Set<string>): number {
  let sum = 0;
  for (const [text, doubt] of doubts) if (!settled.has(text)) sum += doubt;
  return sum / (lengthOf(sentence) + OVERHEAD_TOKENS);
}

/** A hash of the text serves as a random number that is the same in every ranking. */
function drawOf(sentence: Sentence): number {
  const text = textKey(sentence);
  let hash = 1;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash;
}

function gramsOf({ columns: [tokens] }: Sentence): Set<string> {
  const words = tokens.map((token) => token.toLowerCase().replace(/\d+/g, '0'));
  return new Set([...words, ...words.slice(1).map((word, k) => `${words[k]} ${word}`)]);
}

function similarity(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const gram of a) if (b.has(gram)) shared++;
  return shared / (a.size + b.size - shared);
}
