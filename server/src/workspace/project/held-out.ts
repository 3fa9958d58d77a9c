// Tells test and development data by its name.
import { posix } from 'node:path';

const PART = '(?:test(?:[ab]|s|ing)?|dev(?:el|elopment|test)?|val(?:id|idation)?|eval(?:uation)?|h[eo]ld-?out)';
const KIND = '(?:-?(?:set|data|split))?';
const FILE = new RegExp(`(?:^|-)${PART}${KIND}(?:-|$)`);
/** A folder must have no other word, since many a project lies in one such as `ner-test`. */
const FOLDER = new RegExp(`^-?${PART}${KIND}-?$`);

export function isHeldOutName(name: string): boolean {
  return FILE.test(wordsOf(name));
}

export function isInHeldOutFolder(path: string): boolean {
  const folders = posix.dirname(path).split('/');
  return folders.some((folder) => FOLDER.test(wordsOf(folder)));
}

function wordsOf(name: string): string {
  return name.replace(/(?<=\p{Ll})(?=\p{Lu})|\P{L}+/gu, '-').toLowerCase();
}
