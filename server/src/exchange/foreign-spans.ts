// Puts the spans of a record that another tool or a model wrote under `spans`, as `jsonl` spells them.
import { basename } from 'node:path';
import type { ReadContext } from './codec';
import { isObject, isPipelineEntity, shown, type JsonObject, type JsonRecord } from './json';
import { Offsets, isQuoted } from './offsets';
import { pipelineSpans } from './pipeline-spans';
import { placeQuotes } from './quoted-spans';
import { ANSWER_KEY, LABEL_KEYS, areTags, looseSpan, type LooseSpan } from './span-shapes';

const CAPITALS = /^[A-Z][A-Z_-]+$/;
const NOT_FOUND = 'Quoted strings that are not in their text, and were left out';

interface Found {
  keys: string[];
  spans: LooseSpan[];
  isGuess: boolean;
}

export function withOwnSpans(place: JsonRecord, file: string, { notes, textFields }: ReadContext): JsonRecord {
  const { record, line, fail } = place;
  const { text } = record;
  if (typeof text !== 'string' || isOwn(record)) return place;
  const found = spansIn(record, text);
  if (!found) return isObject(record.spans) ? { ...place, record: without(record, [], ['spans']) } : place;
  const offsets = new Offsets(text, 'code-points');
  // A language model quotes well and counts badly.
  const isPlaced = ({ start, end, quote }: LooseSpan): boolean => {
    if (start === undefined || !found.isGuess || quote === undefined) return start !== undefined;
    const place = offsets.read({ start: Number(start), end: Number(end) });
    return isQuoted(text.slice(place.start, place.end), quote);
  };
  const given = found.spans.filter(isPlaced);
  if (given.length > 0 && textFields && textFields.length > 1)
    fail('the record has spans, so its text must be one field');
  const quoted = found.spans.filter((span) => !isPlaced(span));
  const { placed, missing } = placeQuotes(
    text,
    quoted,
    given.map(({ start, end }) => offsets.read({ start: Number(start), end: Number(end) })),
  );
  for (const { label, quote } of missing)
    notes.add(NOT_FOUND, `${file}:${line + 1}: ${shown(label)} ${JSON.stringify(quote!.slice(0, 60))}`);
  const source = basename(file);
  const spans = [
    ...given.map((span) => spelled(span, found.isGuess || quoted.length > 0 ? source : undefined)),
    ...placed.map((span) => spelled({ ...offsets.write(span), quote: undefined }, source)),
  ];
  // An answer that could not be placed whole is kept as it came. It says that the text has entities.
  const setAside = [
    ...(missing.length > 0 ? found.keys : []),
    ...(isObject(record.spans) && !found.keys.includes('spans') ? ['spans'] : []),
  ];
  const rest = without(record, found.keys, setAside);
  const isOpen = spans.length === 0 && (missing.length > 0 || found.isGuess);
  return { ...place, record: { ...rest, spans, ...(isOpen && { reviewed: false }) } };
}

function isOwn({ spans, reviewed }: JsonObject): boolean {
  if (!Array.isArray(spans)) return false;
  if (spans.length === 0) return reviewed !== undefined;
  return spans.every((span) => isObject(span) && typeof span.start === 'number' && 'label' in span);
}

function spansIn(record: JsonObject, text: string): Found | undefined {
  const keys = Object.keys(record).filter((key) => key !== 'text' && !key.startsWith('source_'));
  const holdsPipeline = (key: string): boolean => Array.isArray(record[key]) && isPipelineEntity(record[key][0]);
  const answers = keys.filter((key) => ANSWER_KEY.test(key) || holdsPipeline(key));
  let empty: Found | undefined;
  for (const key of [...LABEL_KEYS.filter((each) => each in record), ...answers]) {
    const spans = spansOfValue(record[key], text);
    const found = spans && { keys: [key], spans, isGuess: answers.includes(key) };
    if (spans?.length) return found;
    if (found && key !== 'spans' && (found.isGuess || key === 'ents' || key === 'entities')) empty ??= found;
  }
  // The labels may be keys of the record itself.
  const labels = keys.filter((key) => CAPITALS.test(key) && Array.isArray(record[key]));
  const spans =
    labels.length > 0 ? spansByLabel(Object.fromEntries(labels.map((key) => [key, record[key]]))) : undefined;
  return spans?.some(({ quote }) => text.includes(quote!)) ? { keys: labels, spans, isGuess: true } : empty;
}

/** Undefined unless all of the value is understood. */
function spansOfValue(value: unknown, text: string): LooseSpan[] | undefined {
  if (typeof value === 'string') return spansOfValue(jsonInAnswer(value), text);
  if (Array.isArray(value)) {
    // A pipeline that is given a list of one text answers with a list of one list.
    const items: unknown[] = value.length === 1 && Array.isArray(value[0]) && isObject(value[0][0]) ? value[0] : value;
    if (items.length > 0 && items.every(isPipelineEntity)) return pipelineSpans(text, items);
    const spans = items.map(looseSpan);
    // Pairs of a token and its tag are no quotes.
    const isTagged = areTags(spans.map((span) => span?.start === undefined && span?.label));
    return !isTagged && spans.every((span) => span !== undefined) ? spans : undefined;
  }
  if (!isObject(value)) return undefined;
  // `sc` is the usual one of spaCy's span groups.
  const inner = [...LABEL_KEYS, 'sc'].filter((key) => key in value);
  if (inner.length === 0) return spansByLabel(value);
  return Object.keys(value).length === 1 ? spansOfValue(value[inner[0]], text) : undefined;
}

/** {"PER": ["Ada", "Bob"], "LOC": "Oslo", "ORG": null} */
function spansByLabel(groups: JsonObject): LooseSpan[] | undefined {
  const spans = Object.entries(groups).flatMap(([label, quotes]) =>
    [quotes ?? []].flat().map((quote: unknown) => (typeof quote === 'string' ? { label, quote } : undefined)),
  );
  const isListed = Object.values(groups).some(Array.isArray) || Object.keys(groups).some((key) => CAPITALS.test(key));
  return isListed && spans.every((span) => span !== undefined) ? spans : undefined;
}

/** A language model's answer is often saved as it came, in a code fence. */
function jsonInAnswer(answer: string): object | undefined {
  const json = (answer.split(/```(?:json)?/)[1] ?? answer).trim();
  if (!/^[[{]/.test(json)) return undefined;
  try {
    return JSON.parse(json) as object;
  } catch {
    return undefined;
  }
}

/** `source` is given for a guess. One with no score needs it, to be known as a model's. */
function spelled({ start, end, label, quote, score, rest }: LooseSpan, source: string | undefined): JsonObject {
  const span = { start, end, label, text: quote, ...rest };
  if (score === undefined) return source === undefined ? span : { source, ...span, guess: true };
  return rest ? span : { ...span, score };
}

/** The keys that are set aside stay, as `source_…`. */
function without(record: JsonObject, keys: string[], setAside: string[]): JsonObject {
  return Object.fromEntries(
    Object.entries(record).flatMap(([key, value]) => {
      if (setAside.includes(key)) return [[`source_${key}`, value]];
      return keys.includes(key) ? [] : [[key, value]];
    }),
  );
}
