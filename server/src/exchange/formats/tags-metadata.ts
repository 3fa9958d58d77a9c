// The JSON in a .tags file's metadata lines. Anyone can edit it, so its shape is checked before a writer relies on it.
import * as z from 'zod/mini';
import { InputError, REMEDIES } from '../../corpus/input-error';
import { areEdges } from '../../corpus/running/source-tokens';
import { SCHEMES } from '../../corpus/schemes';
import type { CorpusDocument, Passage } from '../document';
import { identityOf } from '../identity';
import { parseJson } from '../json';
import { COUNTINGS } from '../offsets';

export interface SentenceData extends Pick<Passage, 'origin' | 'features'> {
  digest: string;
  /** The start and end of each token in turn. */
  tokens: number[];
}

const string = z.string();
const strings = z.array(string);
const anyObject = z.object({});
const column = z.int().check(z.minimum(0), z.maximum(10_000));

/** `data` is an object, unless `shapes` has another schema for its format. */
function origin(shapes: Record<string, z.ZodMiniType>): z.ZodMiniType {
  const schemas = new Map(Object.entries(shapes));
  return z
    .object({ format: string, data: z.unknown() })
    .check(z.refine(({ format, data }) => (schemas.get(format) ?? anyObject).safeParse(data).success));
}

const spelling = z.object({ task: string, scheme: z.enum(SCHEMES) });
const table = z.object({
  layout: z.object({ spelling, labelColumn: column, width: z.optional(column) }),
  lead: z.optional(strings),
});
const csv = z.object({
  header: strings,
  delimiter: z.enum([',', ';', '\t', '|']),
  sentence: column,
  token: column,
  label: column,
  spelling: z.optional(spelling),
});

const FIELDS = z.object({ fields: z.optional(anyObject) });
const DOCUMENT = [
  origin({
    conll: table,
    conllu: table,
    csv,
    brat: z.object({ name: string, lines: strings }),
    hf: z.object({ names: z.optional(strings), spelling: z.optional(spelling) }),
    'word-tag': z.object({ spelling: z.optional(spelling) }),
  }),
  z.object({
    digest: z.optional(string),
    unit: z.optional(z.enum(COUNTINGS)),
    extras: z.optional(z.array(z.object({ kind: string, detail: string, remedy: z.optional(z.enum(REMEDIES)) }))),
  }),
];

const SENTENCE = [
  z.object({
    digest: string,
    tokens: z.custom(areEdges),
    features: z.optional(z.array(strings)),
    origin: z.optional(
      origin({ conll: strings, conllu: strings, csv: z.array(strings), 'word-tag': string, spacy: z.array(anyObject) }),
    ),
  }),
];

/** `fields` is written only where the source's record does not give them. */
export function parseDocumentData(json: string, file: string, line: number): Pick<CorpusDocument, 'origin' | 'fields'> {
  const { fields, ...rest } = check(parseJson(json, file, line), [FIELDS], file, line) as Pick<
    CorpusDocument,
    'fields'
  >;
  const isBare = fields && Object.keys(rest).length === 0;
  const origin = isBare ? undefined : (check(rest, DOCUMENT, file, line) as CorpusDocument['origin']);
  return { origin, fields: fields ?? identityOf(origin).fields };
}

export function parseSentenceData(json: string, file: string, line: number): SentenceData {
  return check(parseJson(json, file, line), SENTENCE, file, line) as SentenceData;
}

function check(value: unknown, schemas: z.ZodMiniType[], file: string, line: number): unknown {
  if (schemas.every((schema) => schema.safeParse(value).success)) return value;
  throw new InputError('this metadata is damaged; undo the edit, or delete what follows the colon', file, line);
}
