// Brown clusters give each word a path in a binary tree, and the prefixes of that path are features. Word vectors are
// turned into such a tree too, so that a model holds a few bytes for each word, not its vector.
import { lower, rule } from './defaults';
import type { Rule, CellView } from './rules';

export interface WordPaths {
  words: string[];
  /** Strings of 0 and 1. */
  paths: string[];
}

/** Both kinds of file list their commonest words first, or say how common each is. */
export const MOST_WORDS = 100_000;
const DEPTH = 12;
const SPLIT_PASSES = 3;

export function pathRules(name: string, { words, paths }: WordPaths): Rule[] {
  const known = new Map<string, string>();
  words.forEach((word, index) => known.set(word, paths[index]));
  const prefix =
    (length: number): CellView =>
    (word) =>
      (known.get(word) ?? known.get(lower(word)))?.slice(0, length);
  return [4, 6, 9, 20].flatMap((length) => {
    const view = prefix(length);
    return (length === 6 || length === 9 ? [[-1], [0], [1]] : [[0]]).map((offsets) =>
      rule(`${name} ${length}`, view, offsets),
    );
  });
}

/** Splits the words in two again and again, by 2-means on their directions. */
export function pathsOfVectors(vectors: Float32Array[]): string[] {
  const paths = vectors.map(() => '');
  for (const vector of vectors) scale(vector, 1 / (Math.sqrt(dot(vector, vector)) || 1));
  const split = (members: number[], depth: number): void => {
    if (depth === DEPTH || members.length < 4) return;
    // The first word, and the one least like it, start the two halves.
    const first = vectors[members[0]];
    const likeness = members.map((word) => dot(vectors[word], first));
    let centres = [
      first,
      vectors[members[likeness.reduce((least, value, at) => (value < likeness[least] ? at : least), 0)]],
    ];
    let halves: number[][] = [];
    for (let pass = 0; pass < SPLIT_PASSES; pass++) {
      if (pass > 0) centres = halves.map((half) => meanOf(vectors, half));
      const normal = centres[1].map((value, at) => value - centres[0][at]);
      const middle = (dot(centres[1], centres[1]) - dot(centres[0], centres[0])) / 2;
      halves = [[], []];
      for (const word of members) halves[Number(dot(vectors[word], normal) > middle)].push(word);
      if (halves.some((half) => half.length === 0)) return;
    }
    halves.forEach((half, bit) => {
      for (const word of half) paths[word] += bit;
      split(half, depth + 1);
    });
  };
  split([...vectors.keys()], 0);
  return paths;
}

function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at] * b[at];
  return sum;
}

function scale(vector: Float32Array, factor: number): Float32Array {
  for (let at = 0; at < vector.length; at++) vector[at] *= factor;
  return vector;
}

function meanOf(vectors: Float32Array[], members: number[]): Float32Array {
  const sum = new Float32Array(vectors[0].length);
  for (const word of members) for (let at = 0, vector = vectors[word]; at < sum.length; at++) sum[at] += vector[at];
  return scale(sum, 1 / members.length);
}
