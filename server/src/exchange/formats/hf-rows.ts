// The spellings of a row of tokens in Hugging Face data sets.
import { OUTSIDE } from '../../corpus/task';
import type { ReadContext, Source } from '../codec';
import type { Passage } from '../document';
import { jsonRecords, type JsonObject, type JsonRecord } from '../json';
import { FieldReader, keyFor } from '../text-fields';

export const TAG_KEYS = ['ner_tags', 'ner', 'tags', 'labels', 'pos_tags', 'upos'];
const SCORE_KEYS = ['scores', 'confidences', 'score', 'confidence'];

export function keyOf(record: JsonObject): string {
  return TAG_KEYS.find((key) => key in record && record[key] !== null) ?? 'ner_tags';
}

/** The key of a score for each token, which makes the row's tags guesses. */
export function scoreKeyOf(record: JsonObject): string | undefined {
  return SCORE_KEYS.find((key) => Array.isArray(record[key]) && typeof record[key][0] === 'number');
}

/** Gives each guessed entity the mean score of its tokens. */
export function scoreMarks({ origin, marks, tokens = [] }: Passage): void {
  const record = (origin?.data ?? {}) as JsonObject;
  const key = scoreKeyOf(record);
  const scores = key ? (record[key] as number[]) : undefined;
  if (scores?.length !== tokens.length) return;
  let next = 0;
  for (const mark of marks.filter(({ label }) => label !== OUTSIDE)) {
    while (tokens[next].start < mark.start) next++;
    const first = next;
    while (tokens[next]?.end <= mark.end) next++;
    const mean = scores.slice(first, next).reduce((sum, score) => sum + score, 0) / (next - first);
    mark.confidence = mean;
  }
}

/** The records, with their tokens under `tokens` and their id under `id`. */
export async function* rowRecords(source: Source, context: ReadContext): AsyncGenerator<JsonRecord[]> {
  const { textFields, idField } = context;
  const names = new FieldReader(source, { ...context, textFields: textFields ?? [] });
  for await (const records of jsonRecords(source)) {
    for (const { record } of textFields || idField ? records : []) names.see(Object.keys(record));
    names.requireFields();
    yield records.map((place) => {
      const named = textFields && textKey(place, textFields);
      const key = named && Array.isArray(place.record[named]) ? named : 'tokens' in place.record ? 'tokens' : 'words';
      const record = withNamedId(moved(place.record, key, 'tokens'), idField);
      return record === place.record ? place : { ...place, record };
    });
  }
}

/** The key that the user named as holding the text, which has labels and so cannot be joined from several. */
export function textKey({ record, fail }: Pick<JsonRecord, 'record' | 'fail'>, names: string[]): string | undefined {
  if (names.length > 1) fail('the record has tokens, so its text must be one field');
  return keyFor(names[0], Object.keys(record));
}

export function withNamedId(record: JsonObject, name: string | undefined): JsonObject {
  if (name === undefined) return record;
  const key = keyFor(name, Object.keys(record));
  return key === undefined ? moved(record, 'id', 'source_id') : moved(record, key, 'id');
}

/** What was under `to` is kept as `source_…`. */
function moved(record: JsonObject, from: string, to: string): JsonObject {
  if (from === to || !(from in record)) return record;
  const nameOf = (key: string): string => (key === from ? to : key === to ? `source_${key}` : key);
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [nameOf(key), value]));
}
