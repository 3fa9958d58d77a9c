// Label Studio's JSON tasks. Offsets are code points, and were UTF-16 units in early versions:
// https://github.com/HumanSignal/label-studio/pull/1559
import { asId } from '../../corpus/documents';
import { OUTSIDE } from '../../corpus/task';
import { withAdaptedRecords } from '../adapted-records';
import { joinLines, type Codec } from '../codec';
import type { CorpusDocument, Extra } from '../document';
import { renamed, typedId } from '../identity';
import { isObject, objectsAt, shown, withKeys, type JsonObject, type JsonRecord } from '../json';
import { jsonCodec, spanOf, textAt } from '../json-standoff';
import { LABELS, SharedShape } from '../shared-shape';
import { scoreOf, unreadKey } from '../span-shapes';
import { failInMetadata, type SourceSpan } from '../standoff';
import { originIn } from '../token-rows';
import { isRegion, labelsOfRegion, relabelled } from './label-studio-regions';
import { TEXT_FIELDS, fieldOf, liesElsewhere, wholeTasks, withoutNeedlessField } from './label-studio-tasks';

const MODEL_VERSION = 'marginalia';
const READ_KEYS = ['data', 'annotations', 'completions', 'predictions', 'drafts'];
const XML_SIGNS: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
export const LABELLING_CONFIG = 'labeling-config.xml';

/** The names that the source's labelling configuration gave, which a new task or region must use to be shown. */
function survey(document: CorpusDocument, shape: SharedShape): void {
  for (const { marks } of document.passages)
    for (const { label } of marks) if (label !== OUTSIDE || document.task === 'tags') shape.add(LABELS, label);
  const record = originIn<JsonObject>(document, 'label-studio');
  if (!record) return;
  shape.add('field', fieldOf(record));
  const { annotations, predictions } = setsOf(record, failInMetadata);
  const region = [...annotations, ...predictions]
    .flatMap(({ result }) => result)
    .filter(isObject)
    .find(isSpan);
  for (const key of ['from_name', 'to_name', 'type'])
    if (typeof region?.[key] === 'string') shape.add(key, region[key]);
}

function controlsIn(shape: SharedShape): { from_name: string; to_name: string } {
  const [[from_name = 'label'], [to_name = 'text']] = [shape.all('from_name'), shape.all('to_name')];
  return { from_name, to_name };
}

/** Label Studio numbers the tasks that it imports, and keeps only what is in `data` and `meta`. */
function freshRecord(document: CorpusDocument, shape: SharedShape): JsonObject {
  const [field = 'text'] = shape.all('field');
  const id = typedId(document);
  const fields = renamed(document.fields, (key) => key === 'id' || TEXT_FIELDS.includes(key));
  // A text under any other name is known only by being alone.
  return TEXT_FIELDS.includes(field)
    ? { id, data: { [field]: '', id, ...fields } }
    : { id, data: { [field]: '', id }, meta: document.fields };
}

function configOf(shape: SharedShape, labels: string[]): string {
  const quoted = (text: string): string => `"${text.replace(/[&<>"]/g, (sign) => XML_SIGNS[sign])}"`;
  const { from_name, to_name } = controlsIn(shape);
  const [field = 'text'] = shape.all('field');
  return joinLines([
    '<View>',
    `  <Labels name=${quoted(from_name)} toName=${quoted(to_name)}>`,
    ...labels.map((label) => `    <Label value=${quoted(label)}/>`),
    '  </Labels>',
    `  <Text name=${quoted(to_name)} value=${quoted(`$${field}`)}/>`,
    '</View>',
  ]);
}

function setsOf(
  record: JsonObject,
  fail: JsonRecord['fail'],
): { annotations: JsonObject[]; predictions: JsonObject[] } {
  const all = objectsAt(record, record.completions ? 'completions' : 'annotations', fail);
  // An export may list predictions by their ids alone.
  const predictions = Array.isArray(record.predictions) ? record.predictions.filter(isObject) : [];
  const annotations = all.filter((each) => !each.was_cancelled && !each.skipped);
  // The first is the one that is read.
  annotations.sort((a, b) => Number(b.ground_truth === true) - Number(a.ground_truth === true));
  return { annotations, predictions };
}

function isSpan({ value }: JsonObject): boolean {
  return isRegion(value) && labelsOfRegion(value).length > 0;
}

/** The key of a region's labels, where they are of a kind that is not read and do not merely describe a span. */
function unreadIn(results: JsonObject[], spans: SourceSpan<JsonObject>[]): string | undefined {
  for (const { value } of results) {
    if (!isObject(value) || value.start === undefined || isRegion(value)) continue;
    const key = Object.keys(value).find((each) => Array.isArray(value[each]) && value[each].length > 0);
    if (key && !spans.some(({ start, end }) => start === value.start && end === value.end)) return key;
  }
  return undefined;
}

function extraOf(result: JsonObject): Extra {
  const { type, from_id, to_id, value } = result;
  if (type === 'relation') return { kind: 'relations', detail: `from ${shown(from_id)} to ${shown(to_id)}` };
  if (!isRegion(value)) return { kind: 'other results', detail: shown(type) };
  return {
    kind: isSpan(result) ? 'spans in another field' : 'regions with no label',
    detail: JSON.stringify(shown(value.text)),
  };
}

/** It goes first, where a reader looks, and takes the place of an earlier run's alone. */
function withPrediction(record: JsonObject, result: JsonObject[]): JsonObject {
  const earlier: unknown[] = Array.isArray(record.predictions) ? record.predictions : [];
  const others = earlier.filter((each) => !isObject(each) || each.model_version !== MODEL_VERSION);
  return { ...record, predictions: [{ model_version: MODEL_VERSION, result }, ...others] };
}

const tasks = jsonCodec<JsonObject>({
  name: 'label-studio',
  unit: 'code-points',
  isArray: true,
  marksGuesses: true,
  keepsPredictionsApart: true,
  mixesTasks: true,
  decode(record, fail) {
    const { annotations, predictions } = setsOf(record, fail);
    const [first, ...others] = annotations;
    const extras: Extra[] = others.map(({ id }) => ({
      kind: 'annotations by a second annotator',
      detail: `annotation ${shown(id)}`,
    }));
    const data = isObject(record.data) ? record.data : fail('the task has no "data"');
    const results = objectsAt(first ?? predictions[0] ?? {}, 'result', fail);
    const source = asId(predictions[0]?.model_version);
    const spans = results.flatMap((raw): SourceSpan<JsonObject>[] => {
      if (!isSpan(raw) || liesElsewhere(raw, record)) {
        extras.push(extraOf(raw));
        return [];
      }
      const value = raw.value as JsonObject;
      const [label, ...further] = labelsOfRegion(value);
      for (const each of further)
        extras.push({ kind: 'second labels of a span', detail: `${shown(each)} ${JSON.stringify(value.text)}` });
      const span = spanOf(raw, [value.start, value.end, label, value.text], fail, !first);
      return [first ? span : { ...span, confidence: scoreOf(raw) ?? scoreOf(value), source }];
    });
    const unread = first
      ? unreadIn(results, spans)
      : (unreadKey(data, [], spans) ?? unreadKey(record, READ_KEYS, spans));
    const isClassified =
      !!first && results.length > 0 && !results.some(({ value }) => isObject(value) && 'start' in value);
    // Predictions stay guesses, whatever is assumed about tasks that nobody touched.
    const byDefault = first ? true : predictions.length > 0 ? false : undefined;
    return {
      text: textAt(data, fieldOf(record), fail),
      spans,
      unread,
      isClassified,
      reviewed: unread || isClassified ? false : byDefault,
      extras,
    };
  },
  finish: withoutNeedlessField,
  withText: (record, text) => ({ ...record, data: { ...(record.data as object), [fieldOf(record)]: text } }),
  withId: (record, id) => ({ ...record, data: { ...(record.data as object), id } }),
  freshRecord,
  encode(record, { spans, reviewed, isIntact, isPredicted }, shape) {
    const { annotations, predictions } = setsOf(record, failInMetadata);
    const before = ((annotations[0] ?? predictions[0])?.result ?? []) as JsonObject[];
    const isOwnSpan = (item: JsonObject): boolean => isSpan(item) && !liesElsewhere(item, record);
    const sample = before.find(isOwnSpan);
    const { from_name = 'label', to_name = 'text' } = sample ?? controlsIn(shape);
    const [usualType = 'labels'] = shape.all('type');
    const type = (sample?.type ?? usualType) === 'taxonomy' ? 'taxonomy' : 'labels';
    const regions = spans
      .filter(({ extra, isGuess }) => !(extra && (isPredicted || (isGuess && reviewed === true))))
      .map(({ raw, start, end, label, quote, confidence: score }) => {
        const old = raw?.value as JsonObject | undefined;
        const value = withKeys(old, { start, end, text: quote, ...relabelled(old ?? { [type]: [] }, label) });
        return raw ? { ...raw, value } : { id: `m${start}-${end}`, from_name, to_name, type, value, score };
      });
    if (isPredicted && isIntact) return withPrediction(record, regions);
    if (isPredicted)
      return withPrediction({ ...record, completions: undefined, annotations: [], predictions: [] }, regions);
    const ids = new Set(before.length > 0 ? regions.map((region) => (region as JsonObject).id) : []);
    const others = before.filter(
      (item) => !isOwnSpan(item) && (item.type !== 'relation' || (ids.has(item.from_id) && ids.has(item.to_id))),
    );
    const result = [...regions, ...(isIntact ? others : [])];
    const rest = { ...record, completions: undefined, predictions: isIntact ? record.predictions : undefined };
    if (reviewed !== true)
      return { ...rest, annotations: [], predictions: result.length > 0 ? [{ ...predictions[0], result }] : [] };
    return { ...rest, annotations: [{ ...annotations[0], result }, ...(isIntact ? annotations.slice(1) : [])] };
  },
});

export const labelStudio: Codec = {
  ...withAdaptedRecords(tasks, wholeTasks),
  survey,
  writer(context) {
    const { shape = new SharedShape() } = context;
    const writer = tasks.writer({ ...context, shape });
    let isFresh = false;
    return {
      readOptions: writer.readOptions,
      write(document) {
        isFresh ||= document.origin?.format !== 'label-studio';
        writer.write(document);
      },
      end() {
        writer.end?.();
        // Tasks that came from Label Studio have a project there, with its own configuration.
        if (isFresh) context.emitFile(LABELLING_CONFIG, configOf(shape, [...shape.all(LABELS)].sort()));
      },
    };
  },
};
