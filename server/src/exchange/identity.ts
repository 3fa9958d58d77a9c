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
  'label-studio': ['data', 'annotations', 'completions', 'predictions'],
  hf: ['tokens', 'ner_tags', 'tags', 'labels', 'pos_tags', 'upos', 'chunk_tags'],
  spacy: [],
}));

export function identityOf(origin: Origin | undefined): Pick<CorpusDocument, 'id' | 'fields'> {
  const ownKeys: string[] | undefined = origin && OWN_KEYS.get(origin.format);
  if (!ownKeys || !isObject(origin?.data)) return {};
  const record = origin.data;
  const id = asId(record.id);
  // Label Studio keeps a task's fields beside its text, which has been taken out.
  const beside = origin.format === 'label-studio' && isObject(record.data) ? record.data : {};
  const entries = [
    ...Object.entries(record).filter(([key]) => !ownKeys.includes(key) && (key !== 'id' || id === undefined)),
    ...Object.entries(beside).filter(([, value]) => value !== ''),
  ].filter(([, value]) => value !== undefined);
  const fields: JsonObject | undefined = entries.length > 0 ? Object.fromEntries(entries) : undefined;
  return { id, fields };
}
