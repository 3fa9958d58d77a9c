// Lets the JSON formats with a `text` and an `id` have those under other names.
import { withAdaptedRecords } from './adapted-records';
import type { Codec, ReadContext, Source } from './codec';
import { jsonRecords, type JsonObject, type JsonRecord } from './json';
import { LABEL_KEYS } from './span-shapes';
import { FieldReader } from './text-fields';

export function withNamedFields(codec: Codec): Codec {
  return withAdaptedRecords(codec, renamed);
}

/** Whether it is a record of an annotation tool, as that tool writes it. */
export function isAnnotated(record: JsonObject): boolean {
  return typeof (record.text ?? record.data) === 'string' && LABEL_KEYS.some((key) => Array.isArray(record[key]));
}

async function* renamed(source: Source, context: ReadContext): AsyncGenerator<JsonRecord[]> {
  const reader = new FieldReader(source, context);
  const isNamed = context.textFields !== undefined || context.idField !== undefined;
  const isReady = (record: JsonObject): boolean =>
    isAnnotated(record) ||
    (typeof record.text === 'string' &&
      (context.keepsEmptyRecords || record.text.trim() !== '') &&
      !hasOtherId(record));
  for await (const records of jsonRecords(source, true)) {
    yield records.flatMap((place) => {
      if (isNamed || !isReady(place.record)) return rename(place, reader, context);
      reader.see(['text']);
      return place;
    });
  }
  reader.requireFields();
}

function hasOtherId(record: JsonObject): boolean {
  return 'ID' in record || 'Id' in record;
}

function rename(place: JsonRecord, reader: FieldReader, { textFields = ['text'] }: ReadContext): JsonRecord[] {
  const hasSpans = LABEL_KEYS.map((key) => place.record[key]).some((list) => Array.isArray(list) && list.length > 0);
  if (hasSpans && textFields.length > 1) place.fail('the record has spans, so its text must be one field');
  const read = reader.read(place);
  if (read) return [{ ...place, record: { id: read.id, text: read.text, ...read.others } }];
  if (!hasSpans) return [];
  reader.requireFields();
  return place.fail(`the record has no "${textFields[0]}"`);
}
