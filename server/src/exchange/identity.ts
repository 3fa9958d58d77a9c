// What a source's record says about its document, beside the text and the labels.
import { asId } from '../corpus/documents';
import type { CorpusDocument, Origin } from './document';
import { isObject, type JsonObject } from './json';

/** The keys in which each format holds its text, its labels and their state. */
// prettier-ignore
const OWN_KEYS = new Map(Object.entries({
  jsonl: ['text', 'spans', 'reviewed', 'task'],
  doccano: ['text', 'data', 'label', 'labels', 'entities', 'annotations', 'relations', 'guesses', 'reviewed'],
  prodigy: ['text', 'spans', 'tokens', 'relations', 'answer', '_input_hash', '_task_hash', '_view_id', '_is_binary'],
  'label-studio': ['data', 'annotations', 'completions', 'predictions', 'text_field'],
  hf: ['tokens', 'ner_tags', 'ner', 'tags', 'labels', 'pos_tags', 'upos', 'chunk_tags', 'sentence_index', 'token_offsets'],
  spacy: ['paragraphs'],
}));

export function identityOf(origin: Origin | undefined): Pick<CorpusDocument, 'id' | 'fields'> {
  const ownKeys: string[] | undefined = origin && OWN_KEYS.get(origin.format);
  if (!ownKeys || !isObject(origin?.data)) return {};
  const record = origin.data;
  // In `hf`, only a sentence's origin is a record. A document's says how the file spells its tags.
  if (origin.format === 'hf' && !('tokens' in record)) return {};
  // Label Studio keeps a task's fields beside its text, which has been taken out.
  const beside = origin.format === 'label-studio' && isObject(record.data) ? record.data : {};
  // It numbers tasks itself, so an id among those fields is the user's.
  const id = asId(beside.id) ?? asId(record.id);
  const entries = [
    ...Object.entries(record).filter(([key]) => !ownKeys.includes(key) && (key !== 'id' || id === undefined)),
    ...Object.entries(beside).filter(([key, value]) => value !== '' && key !== 'id'),
  ].filter(([, value]) => value !== undefined);
  const fields: JsonObject | undefined = entries.length > 0 ? Object.fromEntries(entries) : undefined;
  return { id, fields };
}

/** The id as its source had it, which may be a number. */
export function typedId({ id, origin, passages }: CorpusDocument): unknown {
  if (id === undefined) return undefined;
  const records = [origin, passages.find((passage) => passage.origin)?.origin]
    .map((each) => each?.data)
    .filter(isObject);
  const candidates = records.flatMap((record) => [isObject(record.data) ? record.data.id : undefined, record.id]);
  return candidates.find((value) => asId(value) === id) ?? id;
}

/** The id and fields as keys of a record in this format. */
export function keysFor(format: string, document: CorpusDocument): JsonObject {
  const { id, fields } = document;
  const taken = [...(OWN_KEYS.get(format) ?? []), ...(id === undefined ? [] : ['id'])];
  return { ...(id !== undefined && { id: typedId(document) }), ...renamed(fields, (key) => taken.includes(key)) };
}

/** A field whose name means something else in the output, such as `label`, becomes `source_label`. */
export function renamed(fields: JsonObject = {}, isTaken: (key: string) => boolean): JsonObject {
  const nameOf = (key: string): string => {
    let name = key;
    while (isTaken(name) || (name !== key && Object.hasOwn(fields, name))) name = `source_${name}`;
    return name;
  };
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [nameOf(key), value]));
}
