// Label Studio's JSON tasks. Offsets are code points, and were UTF-16 units in early versions:
// https://github.com/HumanSignal/label-studio/pull/1559
import { OUTSIDE } from '../../corpus/task';
import { joinLines, type Codec } from '../codec';
import type { CorpusDocument, Extra } from '../document';
import { renamed, typedId } from '../identity';
import { isObject, objectsAt, shown, withKeys, type JsonObject, type JsonRecord } from '../json';
import { jsonCodec, spanOf, textAt } from '../json-standoff';
import { LABELS, SharedShape } from '../shared-shape';
import { failInMetadata, type SourceSpan } from '../standoff';
import { originIn } from '../token-rows';

const MODEL_VERSION = 'marginalia';
const TEXT_FIELDS = ['text', 'ner', 'content', 'sentence'];
const XML_SIGNS: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
export const LABELLING_CONFIG = 'labeling-config.xml';

/** The field of `data` that holds the text. */
function fieldOf(data: unknown): string {
  const fields = isObject(data) ? Object.keys(data).filter((key) => typeof data[key] === 'string') : [];
  const others = fields.filter((key) => key !== 'id');
  return others.length === 1 ? others[0] : (TEXT_FIELDS.find((key) => fields.includes(key)) ?? 'text');
}

/** The names that the source's labelling configuration gave, which a new task or region must use to be shown. */
function survey(document: CorpusDocument, shape: SharedShape): void {
  for (const { marks } of document.passages)
    for (const { label } of marks) if (label !== OUTSIDE || document.task === 'tags') shape.add(LABELS, label);
  const record = originIn<JsonObject>(document, 'label-studio');
  if (!record) return;
  shape.add('field', fieldOf(record.data));
  const { annotations, predictions } = setsOf(record, failInMetadata);
  const region = [...annotations, ...predictions]
    .flatMap(({ result }) => result)
    .filter(isObject)
    .find(isSpan);
  for (const key of ['from_name', 'to_name']) if (typeof region?.[key] === 'string') shape.add(key, region[key]);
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
  return { annotations: all.filter((each) => !each.was_cancelled && !each.skipped), predictions };
}

function isSpan({ value }: JsonObject): boolean {
  return isObject(value) && Array.isArray(value.labels) && 'start' in value;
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
  decode(record, fail) {
    const { annotations, predictions } = setsOf(record, fail);
    const [first, ...others] = annotations;
    const extras: Extra[] = others.map(({ id }) => ({
      kind: 'annotations by a second annotator',
      detail: `annotation ${shown(id)}`,
    }));
    const spans = objectsAt(first ?? predictions[0] ?? {}, 'result', fail).flatMap((raw): SourceSpan<JsonObject>[] => {
      if (!isSpan(raw)) {
        extras.push({
          kind: raw.type === 'relation' ? 'relations' : 'other results',
          detail: raw.type === 'relation' ? `from ${shown(raw.from_id)} to ${shown(raw.to_id)}` : shown(raw.type),
        });
        return [];
      }
      const { start, end, labels, text } = raw.value as JsonObject & { labels: unknown[] };
      for (const label of labels.slice(1))
        extras.push({ kind: 'second labels of a span', detail: `${shown(label)} ${JSON.stringify(text)}` });
      return [spanOf(raw, [start, end, labels[0], text], fail, !first)];
    });
    const data = isObject(record.data) ? record.data : fail('the task has no "data"; export as JSON, not JSON-MIN');
    // Predictions stay guesses, whatever is assumed about tasks that nobody touched.
    return {
      text: textAt(data, fieldOf(data), fail),
      spans,
      reviewed: first ? true : predictions.length > 0 ? false : undefined,
      extras,
    };
  },
  withText: (record, text) => ({ ...record, data: { ...(record.data as object), [fieldOf(record.data)]: text } }),
  withId: (record, id) => ({ ...record, data: { ...(record.data as object), id } }),
  freshRecord,
  encode(record, { spans, reviewed, isIntact, isPredicted }, shape) {
    const { annotations, predictions } = setsOf(record, failInMetadata);
    const before = ((annotations[0] ?? predictions[0])?.result ?? []) as JsonObject[];
    const { from_name = 'label', to_name = 'text' } = before.find(isSpan) ?? controlsIn(shape);
    const regions = spans
      .filter(({ extra, isGuess }) => !(extra && (isPredicted || (isGuess && reviewed === true))))
      .map(({ raw, start, end, label, quote, confidence: score }) => {
        const old = raw?.value as { labels: unknown[] } | undefined;
        const value = withKeys(old, { start, end, text: quote, labels: old?.labels.with(0, label) ?? [label] });
        return raw ? { ...raw, value } : { id: `m${start}-${end}`, from_name, to_name, type: 'labels', value, score };
      });
    if (isPredicted && isIntact) return withPrediction(record, regions);
    if (isPredicted)
      return withPrediction({ ...record, completions: undefined, annotations: [], predictions: [] }, regions);
    const ids = new Set(before.length > 0 ? regions.map((region) => (region as JsonObject).id) : []);
    const others = before.filter(
      (item) => !isSpan(item) && (item.type !== 'relation' || (ids.has(item.from_id) && ids.has(item.to_id))),
    );
    const result = [...regions, ...(isIntact ? others : [])];
    const rest = { ...record, completions: undefined, predictions: isIntact ? record.predictions : undefined };
    if (reviewed !== true)
      return { ...rest, annotations: [], predictions: result.length > 0 ? [{ ...predictions[0], result }] : [] };
    return { ...rest, annotations: [{ ...annotations[0], result }, ...(isIntact ? annotations.slice(1) : [])] };
  },
});

export const labelStudio: Codec = {
  ...tasks,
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
