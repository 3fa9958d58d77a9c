// Tells the JSON formats apart.
import { hasExtension, type FormatName } from '../corpus/formats';
import { headOf, type Source } from './codec';

/** Keys that only one of the JSON formats has. A quotation mark inside a text is escaped, so text cannot match. */
const JSON_KEYS: [RegExp, FormatName][] = [
  [/"paragraphs"\s*:\s*\[/, 'spacy'],
  [/"data"\s*:\s*\{|"from_name"\s*:/, 'label-studio'],
  [/"_input_hash"\s*:|"token_start"\s*:|"answer"\s*:\s*"(accept|reject|ignore)"|"ws"\s*:/, 'prodigy'],
  [/"spans"\s*:/, 'jsonl'],
  [/"ner_tags"\s*:|"tokens"\s*:\s*\[\s*"/, 'hf'],
  [/"(labels?|entities|annotations)"\s*:\s*\[/, 'doccano'],
];

/** Undefined unless the file's name is that of a JSON format. */
export async function detectJson(source: Source): Promise<FormatName | undefined> {
  if (!JSON_KEYS.some(([, format]) => hasExtension(source.name, format))) return undefined;
  const head = await headOf(source);
  return JSON_KEYS.find(([pattern]) => pattern.test(head))?.[1] ?? 'jsonl';
}
