// doccano reads a file into a table, where a missing key, or a null among numbers, becomes NaN and fails the whole import.
import { isLosslessNumber } from 'lossless-json';
import type { CorpusDocument } from '../document';
import type { JsonObject } from '../json';
import type { SharedShape } from '../shared-shape';

/** These tell a record's shape by being there, and are no metadata. */
const CONTENT_KEYS = new Set(['text', 'data', 'label', 'labels', 'entities', 'annotations', 'relations']);

/** The record with every key that the export's other records have. */
export function withAllColumns(record: JsonObject, document: CorpusDocument, shape: SharedShape): JsonObject {
  // Later records are likely to need these, and knowing it now spares a second pass.
  if (document.isPredicted || document.origin?.format !== 'doccano') shape.add('keys', 'reviewed');
  if (document.isPredicted) shape.add('keys', 'guesses');
  for (const [key, value] of Object.entries(record)) {
    if (value === undefined || CONTENT_KEYS.has(key)) continue;
    shape.add('keys', key);
    if (isNumber(value)) shape.add('keys of numbers', key);
  }
  const gaps = [...shape.all('keys')].filter((key) => !Object.hasOwn(record, key) || (record[key] ?? null) === null);
  const numbered = shape.all('keys of numbers');
  return { ...record, ...Object.fromEntries(gaps.map((key) => [key, numbered.has(key) ? '' : null])) };
}

function isNumber(value: unknown): boolean {
  return typeof value === 'number' || isLosslessNumber(value);
}
