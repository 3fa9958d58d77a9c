// Brings Label Studio's tasks into one shape: JSON-MIN becomes full tasks, and each task knows which field is its text.
import { asId } from '../../corpus/documents';
import type { ReadContext, Source } from '../codec';
import { isObject, jsonRecords, type JsonObject, type JsonRecord } from '../json';
import { Offsets, OFFSET_UNITS, isQuoted } from '../offsets';
import { FieldReader, keyFor } from '../text-fields';
import { isRegion } from './label-studio-regions';

export const TEXT_FIELDS = ['text', 'ner', 'content', 'sentence'];
/** Names the text's field in a task where the fields' names do not tell. Label Studio passes over the key. */
const FIELD_KEY = 'text_field';

/** The field of `data` that holds the text. */
export function fieldOf(task: JsonObject): string {
  return typeof task[FIELD_KEY] === 'string' ? task[FIELD_KEY] : (fieldByName(task) ?? 'text');
}

/** The task as it is written, which names its field only if a reader could not find it. */
export function withoutNeedlessField(task: JsonObject): JsonObject {
  return FIELD_KEY in task && task[FIELD_KEY] === fieldByRegions(task) ? { ...task, [FIELD_KEY]: undefined } : task;
}

/** Whether the region was drawn on another of the task's texts. */
export function liesElsewhere({ to_name: name, value }: JsonObject, task: JsonObject): boolean {
  const data = task.data as JsonObject;
  const [other, own] = [data[String(name)], data[fieldOf(task)]];
  return typeof other === 'string' && other !== own && isRegion(value) && fits(value, other);
}

export async function* wholeTasks(source: Source, context: ReadContext): AsyncGenerator<JsonRecord[]> {
  let usual: string | undefined;
  const ids = new FieldReader(source, { ...context, textFields: [] });
  for await (const batch of jsonRecords(source, true)) {
    const places = batch.every(({ record }) => isObject(record.data)) ? batch : unflattened(batch);
    const fields = places.map(({ record }) => (stringFields(record).length > 1 ? fieldByRegions(record) : undefined));
    usual ??= fields.find(Boolean);
    yield places.map((place, k) => {
      const task = context.idField === undefined ? place.record : withNamedId(place.record, context.idField, ids);
      const record = withField(task, fields[k] ?? usual, context, place.fail);
      return record === place.record ? place : { ...place, record };
    });
  }
  ids.requireFields();
}

function withField(
  task: JsonObject,
  likely: string | undefined,
  { textFields }: ReadContext,
  fail: JsonRecord['fail'],
): JsonObject {
  const fields = stringFields(task);
  const refuse = (name: string): never =>
    fail(
      `there is no "${name}" among the task's fields ${fields.map((each) => JSON.stringify(each)).join(', ')}`,
      'textField',
    );
  const named = textFields?.map((name) => keyFor(name, fields) ?? refuse(name));
  if (named && named.length > 1) return withJoinedText(task, named, fail);
  if (!named && FIELD_KEY in task) return task;
  const field = named?.[0] ?? fields.find((each) => each === likely) ?? fieldByName(task) ?? refuse('text');
  return field === fieldOf(task) ? task : { ...task, [FIELD_KEY]: field };
}

function withJoinedText(task: JsonObject, fields: string[], fail: JsonRecord['fail']): JsonObject {
  if (regionsOf(task).length > 0) fail('the task has spans, so its text must be one field');
  const data = task.data as JsonObject;
  const parts = fields.map((field) => data[field] as string).filter((part) => part.trim() !== '');
  const others = Object.entries(data).filter(([key]) => !fields.includes(key));
  const kept = Object.fromEntries(others.map(([key, value]) => [key === 'text' ? 'source_text' : key, value]));
  return { ...task, [FIELD_KEY]: undefined, data: { text: parts.join('\n\n'), ...kept } };
}

function withNamedId(task: JsonObject, name: string, ids: FieldReader): JsonObject {
  const data = task.data as JsonObject;
  const all = { ...task, ...data };
  ids.see(Object.keys(all));
  const key = keyFor(name, Object.keys(all));
  if (key === 'id') return task;
  const id = key === undefined ? undefined : all[key];
  return { ...task, id: asId(id) === undefined ? undefined : task.id, data: { ...data, id, source_id: data.id } };
}

function stringFields({ data }: JsonObject): string[] {
  return isObject(data) ? Object.keys(data).filter((key) => key !== 'id' && typeof data[key] === 'string') : [];
}

function fieldByName(task: JsonObject): string | undefined {
  const fields = stringFields(task);
  return fields.length === 1 ? fields[0] : TEXT_FIELDS.find((key) => fields.includes(key));
}

/** A region names the tag that shows its text, which need not be named after the field. So its quote decides. */
function fieldByRegions(task: JsonObject): string | undefined {
  const regions = regionsOf(task);
  if (regions.length === 0) return undefined;
  const data = task.data as JsonObject;
  const fields = stringFields(task);
  const named = regions.map(({ to_name }) => String(to_name));
  const candidates = [...new Set([named[0], ...TEXT_FIELDS, ...named, ...fields])].filter((key) =>
    fields.includes(key),
  );
  // Where the offsets are counted in some other way, a text still holds its quotes.
  for (const test of [fits, holdsQuote]) {
    const counts = candidates.map(
      (key) => regions.filter(({ value }) => test(value as JsonObject, data[key] as string)).length,
    );
    const most = counts.reduce((a, b) => Math.max(a, b), 0);
    if (most > 0) return candidates[counts.indexOf(most)];
  }
  return undefined;
}

function holdsQuote(region: JsonObject, text: string): boolean {
  return typeof region.text === 'string' && text.includes(region.text);
}

function regionsOf({ annotations, completions, predictions }: JsonObject): JsonObject[] {
  return [annotations, completions, predictions]
    .flat()
    .flatMap((each: unknown) => (isObject(each) ? each.result : []))
    .filter(isObject)
    .filter(({ value }) => isRegion(value));
}

function fits(region: JsonObject, text: string): boolean {
  return OFFSET_UNITS.some((unit) => {
    const { start, end } = new Offsets(text, unit).read({ start: Number(region.start), end: Number(region.end) });
    return typeof region.text === 'string' ? isQuoted(text.slice(start, end), region.text) : end <= text.length;
  });
}

/** JSON-MIN has a row for each annotation, with the task's fields and each control's values side by side. */
function unflattened(rows: JsonRecord[]): JsonRecord[] {
  // Without any region, the project may have been one of classification, whose answers look like fields.
  const marksSpans = rows.some(({ record }) => Object.values(record).some(areDrawn));
  const places: JsonRecord[] = [];
  for (const place of rows) {
    const task = isObject(place.record.data) ? place.record : taskOfRow(place.record);
    const last = places.at(-1)?.record;
    if (task !== place.record && !marksSpans) places.push({ ...place, record: unannotated(place.record) });
    else if (task !== place.record && last && isSameTask(last, task))
      last.annotations = [last.annotations, task.annotations].flat();
    else places.push({ ...place, record: task });
  }
  return places;
}

function isSameTask(a: JsonObject, b: JsonObject): boolean {
  const textIn = (task: JsonObject): unknown => (task.data as JsonObject)[fieldByRegions(a) ?? fieldOf(a)];
  return asId(a.id) !== undefined && asId(a.id) === asId(b.id) && textIn(a) === textIn(b);
}

function areDrawn(field: unknown): field is JsonObject[] {
  return Array.isArray(field) && field.length > 0 && field.every((value) => isObject(value) && 'start' in value);
}

function unannotated({ id, ...data }: JsonObject): JsonObject {
  return { id, data };
}

function taskOfRow(row: JsonObject): JsonObject {
  const { id, annotator, annotation_id, created_at, updated_at, lead_time, ...fields } = row;
  const entries = Object.entries(fields);
  const result = entries.flatMap(([from_name, field]) =>
    (areDrawn(field) ? field : []).map((value) => {
      const type = Object.keys(value).find((key) => /labels$|^taxonomy$|^choices$/.test(key)) ?? 'textarea';
      return { from_name, to_name: 'text', type, value };
    }),
  );
  const data = Object.fromEntries(entries.filter(([, field]) => !areDrawn(field)));
  const annotation = { id: annotation_id, completed_by: annotator, created_at, updated_at, lead_time, result };
  const isAnnotated = result.length > 0 || asId(annotation_id) !== undefined;
  return { id, data, annotations: isAnnotated ? [annotation] : [] };
}
