// The JSON in a .tags file's metadata lines. Anyone can edit it, so its shape is checked before a writer relies on it.
import { InputError } from '../corpus/input-error';
import { SCHEMES } from '../corpus/schemes';
import { OFFSET_UNITS } from './codec';
import type { CorpusDocument, Passage } from './document';
import { isObject, parseJson } from './json';

export interface SentenceData extends Pick<Passage, 'origin' | 'features'> {
  digest: string;
  /** The start and end of each token in turn. */
  tokens: number[];
}

type Check = (value: unknown) => boolean;

const string: Check = (value) => typeof value === 'string';
const count: Check = (value) => Number.isInteger(value) && (value as number) >= 0;
const column: Check = (value) => count(value) && (value as number) <= 10_000;
const oneOf = (values: readonly unknown[]): Check => values.includes.bind(values);
const optional =
  (check: Check): Check =>
  (value) =>
    value === undefined || check(value);
const list =
  (check: Check): Check =>
  (value) =>
    Array.isArray(value) && value.every((item) => check(item));
const strings = list(string);

function object(fields: Record<string, Check>): Check {
  const entries = Object.entries(fields);
  return (value) => isObject(value) && entries.every(([key, check]) => check(value[key]));
}

/** `data` is an object, unless `shapes` has another check for its format. */
function origin(shapes: Record<string, Check>): Check {
  const checks = new Map(Object.entries(shapes));
  return (value) =>
    isObject(value) && string(value.format) && (checks.get(value.format as string) ?? isObject)(value.data);
}

const spelling = object({ task: string, scheme: oneOf(SCHEMES) });
const table = object({
  layout: object({ spelling, labelColumn: column, width: optional(column) }),
  lead: optional(strings),
});
const csv = object({
  header: strings,
  delimiter: oneOf([',', ';', '\t', '|']),
  sentence: column,
  token: column,
  label: column,
  spelling: optional(spelling),
});

const DOCUMENT: Check[] = [
  origin({
    conll: table,
    conllu: table,
    csv,
    brat: object({ name: string, lines: strings }),
    hf: object({ names: strings }),
  }),
  object({
    digest: optional(string),
    unit: optional(oneOf(OFFSET_UNITS)),
    extras: optional(list(object({ kind: string, detail: string }))),
  }),
];

const SENTENCE: Check[] = [
  object({
    digest: string,
    tokens: (value) =>
      list(count)(value) &&
      (value as number[]).every((at, k, all) => all.length % 2 === 0 && (k === 0 || at >= all[k - 1] + (k % 2))),
    features: optional(list(strings)),
    origin: optional(
      origin({ conll: strings, conllu: strings, csv: list(strings), 'word-tag': string, spacy: list(isObject) }),
    ),
  }),
];

export function parseDocumentData(json: string, file: string, line: number): CorpusDocument['origin'] {
  return parse(json, DOCUMENT, file, line) as CorpusDocument['origin'];
}

export function parseSentenceData(json: string, file: string, line: number): SentenceData {
  return parse(json, SENTENCE, file, line) as SentenceData;
}

function parse(json: string, checks: Check[], file: string, line: number): unknown {
  const value = parseJson(json, file, line);
  if (checks.every((check) => check(value))) return value;
  throw new InputError('this metadata is damaged; undo the edit, or delete what follows the colon', file, line);
}
