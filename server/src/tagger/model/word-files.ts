// Readers for word vectors and Brown clusters.
import { InputError } from '../../corpus/input-error';
import { MOST_WORDS, pathsOfVectors, type WordPaths } from '../../features/word-paths';

export type Chunks = AsyncIterable<{ lines: string[] }>;

/** The text form of word2vec or GloVe: a word and its numbers on each line, perhaps after a line with two counts. */
export async function readVectors(chunks: Chunks, file: string): Promise<WordPaths> {
  const words: string[] = [];
  const vectors: Float32Array[] = [];
  for await (const [line, text] of numbered(chunks)) {
    const cells = text.split(/[ \t]+/);
    if (words.length === 0 && /^\d+[ \t]+\d+$/.test(text)) continue;
    const size = vectors[0]?.length ?? cells.length - 1;
    const vector = Float32Array.from(cells.slice(-size), Number);
    if (size < 2 || cells.length <= size || !vector.every(Number.isFinite)) {
      throw new InputError(
        `expected a word and ${size < 2 ? 'its' : size} numbers, as in a word2vec or GloVe text file`,
        file,
        line,
      );
    }
    // Some published files have words with spaces in them.
    words.push(cells.slice(0, -size).join(' '));
    if (vectors.push(vector) === MOST_WORDS) break;
  }
  if (words.length === 0) throw new InputError('there are no word vectors in this file', file);
  return { words, paths: pathsOfVectors(vectors) };
}

/** A bit string, a word and perhaps a count on each line. */
export async function readClusters(chunks: Chunks, file: string): Promise<WordPaths> {
  const rows: { path: string; word: string; count: number }[] = [];
  for await (const [line, text] of numbered(chunks)) {
    const [path, word, count] = text.split(/[ \t]+/);
    if (!/^[01]+$/.test(path) || !word)
      throw new InputError('expected a string of 0 and 1, then a word, as in a Brown cluster file', file, line);
    rows.push({ path, word, count: Number(count) || 0 });
  }
  if (rows.length === 0) throw new InputError('there are no clusters in this file', file);
  const kept = rows.sort((a, b) => b.count - a.count).slice(0, MOST_WORDS);
  return { words: kept.map((row) => row.word), paths: kept.map((row) => row.path) };
}

/** The lines that are not blank. */
async function* numbered(chunks: Chunks): AsyncGenerator<[number, string]> {
  let line = 0;
  for await (const { lines } of chunks) {
    for (const text of lines) {
      const trimmed = text.replace(/^[ \t]+/, '').trimEnd();
      if (trimmed !== '') yield [line, trimmed];
      line++;
    }
  }
}
