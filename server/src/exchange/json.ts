// JSON that keeps ids whole. Tweet ids and the like are past what a double holds.
import { isSafeNumber, LosslessNumber, parse, stringify } from 'lossless-json';
import { splitLines } from '../corpus/format';
import { InputError, type Remedy } from '../corpus/input-error';
import { LARGEST_WHOLE_FILE_MB, linesOf, type JsonRecord, type Source, type WriteContext } from './codec';

export type { JsonRecord };
export type JsonObject = Record<string, unknown>;

/** Set once any long number has been read, since the exact writer is slower. */
let hasLongNumbers = false;

/** It starts with the digits, which lets a search skip most of a text. */
const LONG_NUMBER = /\d\d\d\d\d\d\d\d(?<=[:,[]\s*-?\d{8})\d{8}/;

export function parseJson(text: string, file: string, firstLine: number): unknown {
  try {
    const value: unknown = JSON.parse(text);
    if (!LONG_NUMBER.test(text)) return value;
    hasLongNumbers = true;
    return parse(text, null, (digits) => (isSafeNumber(digits) ? Number(digits) : new LosslessNumber(digits)));
  } catch (error) {
    const position = Number(/position (\d+)/.exec((error as Error).message)?.[1] ?? 0);
    throw new InputError(
      `this is not valid JSON: ${(error as Error).message.slice(0, 100)}`,
      file,
      firstLine + splitLines(text.slice(0, position)).length - 1,
    );
  }
}

export function stringifyJson(value: unknown): string {
  return hasLongNumbers ? stringify(value)! : JSON.stringify(value);
}

/** The objects of a file with one on each line, or of a file that is one array or one object. */
export async function* jsonRecords(source: Source, isEager: boolean = false): AsyncGenerator<JsonRecord[]> {
  if (source.records) return yield* source.records;
  const wrap = (value: unknown, line: number, place: string): JsonRecord => {
    const fail = (reason: string, remedy?: Remedy): never => {
      throw new InputError(place + reason, source.name, place ? undefined : line, remedy);
    };
    return { record: asRecord(value, fail), line, fail };
  };
  const wrapAll = (file: unknown): JsonRecord[] =>
    itemsOf(file).map((item, index) => wrap(item, 0, `record ${index + 1}: `));
  let whole: string[] | undefined;
  let [size, isStarted] = [0, false];
  for await (const { lines, firstLine } of linesOf(source, { longestLineMb: LARGEST_WHOLE_FILE_MB, isEager })) {
    const first = isStarted ? undefined : lines.find((line) => line.trim() !== '')?.trim();
    if (first !== undefined && opensWholeFile(first)) whole = [];
    isStarted ||= first !== undefined;
    if (whole && (size += whole[whole.push(lines.join('\n')) - 1].length) > LARGEST_WHOLE_FILE_MB * 1e6) {
      throw new InputError(
        `this file is past the limit of ${LARGEST_WHOLE_FILE_MB} MB for one JSON value; put one record on each line`,
        source.name,
      );
    }
    if (!whole)
      yield lines.flatMap((line, index) => {
        if (line.trim() === '') return [];
        const value = parseJson(line, source.name, firstLine + index);
        return isAnnotatorFile(value) ? wrapAll(value) : wrap(value, firstLine + index, '');
      });
  }
  if (whole) yield wrapAll(parseJson(whole.join('\n'), source.name, 0));
}

/** A line that is a whole object, or a whole pair of a text and its labels, is one record of many. */
function opensWholeFile(line: string): boolean {
  return line[0] === '[' ? !/^\[\s*".*\]$/s.test(line) : line[0] === '{' && /[{[,]$/.test(line);
}

/** The NER Annotator for spaCy lists its pairs beside its classes, with null for a text that was skipped. */
function isAnnotatorFile(value: unknown): value is { annotations: unknown[] } {
  return isObject(value) && Array.isArray(value.classes) && Array.isArray(value.annotations) && !('text' in value);
}

function itemsOf(file: unknown): unknown[] {
  if (isAnnotatorFile(file)) return file.annotations.filter((item) => item !== null);
  return Array.isArray(file) && !isPair(file) ? file : [file];
}

/** [text, {"entities": …}], as spaCy's examples are written, or [text, spans]. */
function isPair(value: unknown): value is [string, object] {
  return Array.isArray(value) && value.length === 2 && typeof value[0] === 'string' && typeof value[1] === 'object';
}

function asRecord(value: unknown, fail: JsonRecord['fail']): JsonObject {
  if (isPair(value)) return { text: value[0], ...(isObject(value[1]) ? value[1] : { entities: value[1] }) };
  const first: unknown = Array.isArray(value) ? value[0] : value;
  if (isPipelineEntity(first) && !('text' in first))
    fail('this is a pipeline\'s output without its text; save each as {"text": …, "entities": […]}');
  return isObject(value) ? value : fail('expected a JSON object');
}

/** One entity, or one word piece, from a Hugging Face pipeline. */
export function isPipelineEntity(item: unknown): item is JsonObject {
  return isObject(item) && ('entity_group' in item || ('entity' in item && 'word' in item && 'score' in item));
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A source's own object with new values. Most have no source, and then a slow spread is spared. */
export function withKeys<T extends JsonObject>(own: JsonObject | undefined, values: T): T {
  return own ? { ...own, ...values } : values;
}

/** A value of any type, for a message. */
export function shown(value: unknown): string {
  return typeof value === 'string' ? value : stringifyJson(value ?? null);
}

/** A missing list is an empty one. */
export function listAt(object: JsonObject, key: string, fail: JsonRecord['fail']): unknown[] {
  const value = object[key] ?? [];
  return Array.isArray(value) ? value : fail(`"${key}" must be a list`);
}

export function objectsAt(object: JsonObject, key: string, fail: JsonRecord['fail']): JsonObject[] {
  const items = listAt(object, key, fail);
  return items.every(isObject) ? items : fail(`"${key}" must be a list of objects`);
}

/** Writes records one to a line, inside an array if asked. */
export function recordSink({ emit }: WriteContext, isArray: boolean): { add(records: unknown[]): void; end(): void } {
  let count = 0;
  return {
    add: (records) =>
      emit(
        records
          .map((record) =>
            isArray ? `${count++ ? ',' : '['}\n${stringifyJson(record)}` : `${stringifyJson(record)}\n`,
          )
          .join(''),
      ),
    end: () => emit(isArray ? `${count ? '' : '['}\n]\n` : ''),
  };
}
