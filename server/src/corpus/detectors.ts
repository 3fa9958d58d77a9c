import { ColumnDetector } from './columns/column-detector';
import { ConlluDetector } from './columns/conllu';
import type { Detector, ReadOptions } from './format';
import { TagsDetector } from './running/tags';
import { textDetector } from './running/text';

export type LineFormatName = 'conll' | 'conllu' | 'tags' | 'text' | 'segmented';

const LANGUAGES = new Map<string, LineFormatName>([
  ['conll', 'conll'],
  ['conllu', 'conllu'],
  ['marginalia-tags', 'tags'],
  ['marginalia-text', 'text'],
  ['plaintext', 'text'],
]);

export function createDetector(name: LineFormatName, options: ReadOptions): Detector {
  if (name === 'conll') return new ColumnDetector(options);
  if (name === 'conllu') return new ConlluDetector(options);
  return name === 'tags' ? new TagsDetector(options) : textDetector(name === 'segmented', options);
}

/** A file with an unknown extension is read as columns. */
export function formatOfPath(path: string): LineFormatName {
  return /\.conllu$/i.test(path) ? 'conllu' : /\.tags$/i.test(path) ? 'tags' : 'conll';
}

export function formatOfLanguage(languageId: string, path: string): LineFormatName {
  return LANGUAGES.get(languageId) ?? formatOfPath(path);
}
