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
    return { record: isObject(value) ? value : fail('expected a JSON object'), line, fail };
  };
  let whole: string[] | undefined;
  let [size, isStarted] = [0, false];
  for await (const { lines, firstLine } of linesOf(source, { longestLineMb: LARGEST_WHOLE_FILE_MB, isEager })) {
    const first = isStarted ? undefined : lines.find((line) => line.trim() !== '')?.trim();
    if (first !== undefined && (first[0] === '[' || (first[0] === '{' && !first.endsWith('}') && /[{[,]$/.test(first))))
      whole = [];
    isStarted ||= first !== undefined;
    if (whole && (size += whole[whole.push(lines.join('\n')) - 1].length) > LARGEST_WHOLE_FILE_MB * 1e6) {
      throw new InputError(
        `this file is past the limit of ${LARGEST_WHOLE_FILE_MB} MB for one JSON value; put one record on each line`,
        source.name,
      );
    }
    if (!whole)
      yield lines.flatMap((line, index) =>
        line.trim() === '' ? [] : wrap(parseJson(line, source.name, firstLine + index), firstLine + index, ''),
      );
  }
  if (whole)
    yield [parseJson(whole.join('\n'), source.name, 0)]
      .flat()
      .map((value, index) => wrap(value, 0, `record ${index + 1}: `));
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
