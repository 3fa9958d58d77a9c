import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

export const ROOT = resolve(__dirname, '../..');
export const CLI = join(ROOT, 'dist/cli.js');
export const SHARED = resolve(ROOT, '../shared');
export const hasCorpora = existsSync(join(SHARED, 'corpora'));
/** Goes in the title of tests that need the public corpora, so that a skip explains itself. */
export const NEEDS_CORPORA = hasCorpora ? '' : ' (skipped: ../shared/corpora is absent)';

export const corpus = (path) => join(SHARED, 'corpora', path);
export const readCorpus = (path) => readFileSync(corpus(path), 'utf8');

/** A scratch folder with the given files in it. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'marginalia-'));
  const path = (name) => join(folder, name);
  const write = (name, content) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
    return path(name);
  };
  for (const [name, content] of Object.entries(files)) write(name, content);
  return {
    folder,
    path,
    write,
    read: (name) => readFileSync(path(name), 'utf8'),
    remove: () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }),
  };
}

/** Column text from sentences such as `Bob/B-PER drank/O`. A bare word is unlabelled. */
export function columns(...sentences) {
  const row = (word) => (word.includes('/') ? word.replaceAll('/', ' ') : `${word} _`);
  return sentences.map((sentence) => `${sentence.split(' ').map(row).join('\n')}\n`).join('\n');
}

/** A small corpus in which people visit places. */
export function visits() {
  const people = ['Ada/B-PER', 'Bob/B-PER', 'Mei/B-PER Lin/I-PER', 'Omar/B-PER', 'Eva/B-PER Novak/I-PER'];
  const places = ['Paris/B-LOC', 'New/B-LOC York/I-LOC', 'Lima/B-LOC', 'Oslo/B-LOC'];
  return people.flatMap((person) => places.map((place) => `${person} went/O to/O ${place} today/O ./O`));
}
