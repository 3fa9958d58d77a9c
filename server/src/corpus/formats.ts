import { ColumnDetector } from './column-detector';
import { ConlluDetector } from './conllu';
import type { Detector, ReadOptions } from './format';

export const LINE_FORMATS = ['conll', 'conllu'] as const;
export type LineFormatName = (typeof LINE_FORMATS)[number];

export function createDetector(name: LineFormatName, options: ReadOptions): Detector {
  return name === 'conllu' ? new ConlluDetector(options) : new ColumnDetector(options);
}

/** A file with an unknown extension is read as columns. */
export function formatOfPath(path: string): LineFormatName {
  return /\.conllu$/i.test(path) ? 'conllu' : 'conll';
}

export function formatOfLanguage(languageId: string, path: string): LineFormatName {
  return LINE_FORMATS.find((name) => name === languageId) ?? formatOfPath(path);
}
