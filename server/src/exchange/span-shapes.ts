// The ways in which JSON records spell a span, and the keys that hold labels which no reader took.
import { parseAnyTag } from '../corpus/schemes';
import type { Extent } from '../corpus/sentence';
import { isObject, type JsonObject } from './json';

/** A span in any spelling. It has offsets, or a quote, or both. */
export interface LooseSpan {
  start?: unknown;
  end?: unknown;
  label: unknown;
  quote?: string;
  score?: number;
  /** Its other keys. */
  rest?: JsonObject;
}

/** Where people and annotation tools put spans. */
export const LABEL_KEYS = ['spans', 'ents', 'entities', 'named_entities', 'ner', 'label', 'labels', 'annotations'];
/** Where a model's answer is saved. */
export const ANSWER_KEY =
  /^(\w+_)?(pred(iction)?|output|result|response|completion|extraction)s?$|^(pred(icted)?|llm|model)_/i;

const START = ['start', 'start_offset', 'start_char', 'startOffset', 'start_pos', 'begin'];
const END = ['end', 'end_offset', 'end_char', 'endOffset', 'end_pos'];
const LABEL = ['label', 'entity_group', 'entity_type', 'type', 'tag', 'category', 'class', 'labels', 'entity'];
const QUOTE = ['text', 'word', 'entity', 'entity_text', 'mention', 'span', 'name', 'value'];
const DEEPEST_NESTING = 3;

/** Python's float32 is often saved as a string. */
export function scoreOf({ score, confidence }: JsonObject): number | undefined {
  const given = score ?? confidence;
  const value = typeof given === 'string' ? parseFloat(given) : given;
  return typeof value === 'number' && Number.isFinite(value) ? value : undefined;
}

export function hasScore({ score, confidence }: JsonObject): boolean {
  return (score ?? confidence ?? undefined) !== undefined;
}

/** Undefined unless it has a label, and either offsets or a quote. */
export function looseSpan(item: unknown): LooseSpan | undefined {
  if (Array.isArray(item)) return spanOfTuple(item);
  if (!isObject(item)) return undefined;
  const keyIn = (keys: string[], taken?: string): string | undefined =>
    keys.find((key) => key !== taken && (item[key] ?? undefined) !== undefined);
  const labelKey = keyIn(LABEL);
  if (!labelKey) return undefined;
  const [startKey, endKey, quoteKey] = [keyIn(START), keyIn(END), keyIn(QUOTE, labelKey)];
  const quote = quoteKey && typeof item[quoteKey] === 'string' ? item[quoteKey] : undefined;
  const hasOffsets = startKey && endKey && typeof asNumber(item[startKey]) === 'number';
  if (!hasOffsets && quote === undefined) return undefined;
  const label = [item[labelKey]].flat()[0];
  const used = [labelKey, startKey, endKey, quote !== undefined && quoteKey];
  const rest = Object.fromEntries(Object.entries(item).filter(([key]) => !used.includes(key)));
  const span = { label, quote, score: scoreOf(item), rest };
  return hasOffsets ? { ...span, start: asNumber(item[startKey]), end: asNumber(item[endKey]) } : span;
}

function asNumber(offset: unknown): unknown {
  return typeof offset === 'string' && /^\d+$/.test(offset) ? Number(offset) : offset;
}

/** [start, end, label], which a score may follow, or [quote, label], or [quote, start, end, label]. */
function spanOfTuple(item: unknown[]): LooseSpan | undefined {
  const [first, second, third, fourth] = item;
  if (typeof first === 'number' && typeof second === 'number' && typeof third === 'string')
    return { start: first, end: second, label: third, score: typeof fourth === 'number' ? fourth : undefined };
  if (typeof first !== 'string') return undefined;
  if (typeof second === 'number' && typeof third === 'number' && typeof fourth === 'string')
    return { start: second, end: third, label: fourth, quote: first };
  return item.length === 2 && typeof second === 'string' ? { quote: first, label: second } : undefined;
}

/**
 * The first key, other than `readKeys`, that holds labels. Guesses do not count, nor do copies of the spans that were
 * read, nor does a field that an export has set aside as `source_…`.
 */
export function unreadKey(
  record: JsonObject,
  readKeys: readonly string[],
  read: readonly Extent[],
): string | undefined {
  let known: Set<string> | undefined;
  const isNew = (item: unknown): boolean => {
    const span = looseSpan(item);
    if (!span || span.score !== undefined) return false;
    if (span.start === undefined)
      return typeof record.text === 'string' && read.length === 0 && record.text.includes(span.quote!);
    known ??= new Set(read.map(({ start, end }) => `${start} ${end}`));
    return !known.has(`${span.start as number} ${span.end as number}`);
  };
  const holdsLabels = (key: string, value: unknown, depth: number): boolean => {
    if (isObject(value))
      return depth < DEEPEST_NESTING && Object.keys(value).some((inner) => holdsLabels(inner, value[inner], depth + 1));
    if (!Array.isArray(value) || value.length === 0) return false;
    if (typeof value[0] !== 'object') return read.length === 0 && areLabels(key, value);
    // A token's part of speech is no span.
    if (key === 'tokens') return read.length === 0 && value.some(hasEntityTag);
    return value.some(isNew) || (depth < DEEPEST_NESTING && value.some((item) => holdsLabels(key, item, depth + 1)));
  };
  for (const key in record) {
    if (typeof record[key] !== 'object' || readKeys.includes(key) || key.startsWith('source_')) continue;
    if (!(read.length > 0 && ANSWER_KEY.test(key)) && holdsLabels(key, record[key], 0)) return key;
  }
  return undefined;
}

function hasEntityTag(token: unknown): boolean {
  return Object.values(token ?? {}).some((value) => areTags([value]));
}

/** Of a list of strings or numbers. */
function areLabels(key: string, values: unknown[]): boolean {
  if (LABEL_KEYS.includes(key) || key === 'ner_tags') return values.some((value) => value !== 'O' && value !== 0);
  return areTags(values);
}

/** Whether it is a tag for each token, with at least one entity. */
export function areTags(values: unknown[]): boolean {
  return (
    values.every((value) => typeof value === 'string' && parseAnyTag(value) !== null) &&
    values.some((value) => value !== 'O')
  );
}

export function unreadLabels(key: string): string {
  return `Records left unreviewed, since the labels under "${key.slice(0, 60)}" were not read`;
}

export const CLASSIFIED = 'Records left unreviewed, since they classify a whole text and say nothing of its spans';
