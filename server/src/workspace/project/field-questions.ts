// Asks which fields of a table or a JSON file hold the text and the id.
import type { FormatName } from '../../corpus/formats';
import type { FieldNames, Source } from '../../exchange/codec';
import { shown, type JsonObject } from '../../exchange/json';
import { isAnnotated } from '../../exchange/named-fields';
import { sampleOf } from '../../exchange/record-sample';
import { isStructured, keyFor } from '../../exchange/text-fields';
import { Unanswered, type FieldChoice } from './questions';

export interface FieldParams extends FieldNames {
  /** Whether to ask for those that are not given. Otherwise they are `text` and `id`. */
  askFields?: boolean;
}

export const RECORD_FORMATS: FormatName[] = ['rows', 'jsonl', 'doccano', 'prodigy'];

const VALUES_SHOWN = 3;
const LONGEST_PREVIEW = 80;
const ID_NAME = /(^|[\W_])(id|Id|ID|uuid|UUID|key)$|[a-z]I[dD]$/;

interface Field {
  name: string;
  position: number;
  values: string[];
}

/** The likeliest answer is the first choice. */
export async function confirmFields(source: Source, format: FormatName, params: FieldParams): Promise<void> {
  const { askFields, textFields, idField } = params;
  if (!askFields || !RECORD_FORMATS.includes(format) || (textFields && idField !== undefined)) return;
  const sample = await sampleOf(source, format);
  const fields = fieldsOf(sample);
  if (fields.length === 0 || (!textFields && sample.some(isAnnotated))) return;
  if (!textFields) throw new Unanswered('textFields', 'Which field holds the text?', textChoices(fields));
  const others = fields.filter(({ name }) => !textFields.includes(name));
  if (others.length > 0) throw new Unanswered('idField', 'Which field holds the id?', idChoices(others));
}

function fieldsOf(sample: JsonObject[]): Field[] {
  return [...new Set(sample.flatMap(Object.keys))]
    .filter((name) => !sample.some((record) => isStructured(record[name])))
    .map((name, position) => ({
      name,
      position,
      values: sample.map((record) => shown(record[name] ?? '')).filter(Boolean),
    }));
}

function textChoices(fields: Field[]): FieldChoice[] {
  const sizeOf = ({ name, values }: Field): number => (keyFor('text', [name]) ? Infinity : values.join('').length);
  return fields.toSorted((a, b) => sizeOf(b) - sizeOf(a) || 0).map(choiceOf);
}

function idChoices(fields: Field[]): FieldChoice[] {
  const isUnique = ({ values }: Field): boolean => new Set(values).size === values.length;
  const named = fields.filter(({ name }) => ID_NAME.test(name));
  const likely = fields.find(({ name }) => keyFor('id', [name])) ?? named.find(isUnique);
  const rest = fields.filter((field) => field !== likely).map(choiceOf);
  const none = { name: '', position: -1, preview: [] };
  return likely ? [choiceOf(likely), ...rest, none] : [none, ...rest];
}

function choiceOf({ name, position, values }: Field): FieldChoice {
  const shorten = (value: string): string =>
    value.length > LONGEST_PREVIEW ? `${[...value.slice(0, LONGEST_PREVIEW)].slice(0, -1).join('')}…` : value;
  return { name, position, preview: values.slice(0, VALUES_SHOWN).map((value) => shorten(value).replace(/\s+/g, ' ')) };
}
