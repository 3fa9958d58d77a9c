// The lines that open a document in each working format, and the sentences under them.
import { isSafeNumber, LosslessNumber, parse } from 'lossless-json';
import { isDocumentMark } from './columns/columns';
import type { Lines, PlacedSentence } from './format';
import { METADATA, parseMetadata } from './running/tags-markup';

export interface Header {
  id?: string;
  /** No document is marked here, so each sentence stands alone. */
  isRun: boolean;
}

export interface FileDocument extends Header {
  /** The line of its header, if it has one. */
  line?: number;
  sentences: PlacedSentence[];
}

const NEW_DOCUMENT = /^\ufeff?#\s*newdoc\b(?:\s+id\s*=(.*))?/s;

/** Every sentence is in one of the results, in order. `sentences` are those of `lines`. */
export function documentsIn(format: string, lines: Lines, sentences: readonly PlacedSentence[]): FileDocument[] {
  const documents: FileDocument[] = [{ isRun: true, sentences: [] }];
  let line = 0;
  const readHeadersBefore = (end: number): void => {
    for (; line < end; line++) {
      const header = headerOf(format, lines[line]);
      if (header) documents.push({ ...header, line, sentences: [] });
    }
  };
  for (const sentence of sentences) {
    // In CoNLL-U, the header is one of the first sentence's own lines.
    readHeadersBefore(sentence.line + sentence.lineCount);
    documents.at(-1)!.sentences.push(sentence);
  }
  readHeadersBefore(lines.length);
  // Some corpora put a mark after each document, so the last one opens nothing.
  return documents.filter(({ id, sentences }) => id !== undefined || sentences.length > 0);
}

export function headerOf(format: string, line: string): Header | undefined {
  if (format === 'tags') return tagsHeaderOf(line);
  if (format === 'conll' && isDocumentMark(line)) return { isRun: false };
  const match = format === 'conll' || format === 'conllu' ? NEW_DOCUMENT.exec(line) : null;
  return match ? { id: match[1]?.trim() || undefined, isRun: false } : undefined;
}

/** CoNLL-2003's own spelling, which is the only one that spaCy takes for a mark. */
export const COLUMN_HEADER = '-DOCSTART- -X- O O';

export function conlluHeader(id: string | undefined): string {
  return id === undefined ? '# newdoc' : `# newdoc id = ${id.replace(/[\r\n]+/g, ' ')}`;
}

/** An id that would not read back as it stands is written as a JSON string. */
export function tagsHeader({ id = '', isRun }: Header): string {
  const value = /^[\s{"]|\s$|[\p{Cc}\p{Cs}\u2028\u2029]/u.test(id)
    ? JSON.stringify(id).replace(/[\u2028\u2029]/g, (sign) => `\\u${sign.charCodeAt(0).toString(16)}`)
    : id;
  return `${METADATA} ${isRun ? 'sentences' : 'document'}: ${value}`.trimEnd();
}

/** Whether the line holds the fields and source data of a header just above it. */
export function isHeaderData(line: string): boolean {
  return /^%%\s*data\s*:\s*\{/i.test(line);
}

/** An id is text, whatever its type in the source. */
export function asId(value: unknown): string | undefined {
  const isId = typeof value === 'string' || typeof value === 'number' || value instanceof LosslessNumber;
  return isId && value !== '' ? String(value) : undefined;
}

function tagsHeaderOf(line: string): Header | undefined {
  const { key, value = '' } = parseMetadata(line) ?? {};
  if (key === 'sentences') return { isRun: true };
  if (key !== 'document') return undefined;
  if (value[0] !== '{') return { id: asId(value[0] === '"' ? (parseOrNothing(value) ?? value) : value), isRun: false };
  // A header may hold the source's record itself, as those of version 0.1.0 do.
  const { format, data } = (parseOrNothing(value) ?? {}) as { format?: string; data?: Record<string, unknown> };
  return { id: asId(format === 'brat' ? data?.name : data?.id), isRun: false };
}

function parseOrNothing(json: string): unknown {
  try {
    return parse(json, null, (digits) => (isSafeNumber(digits) ? Number(digits) : new LosslessNumber(digits)));
  } catch {
    return undefined;
  }
}
