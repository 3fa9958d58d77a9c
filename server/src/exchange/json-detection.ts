// Tells the JSON formats apart.
import { hasExtension, type FormatName } from '../corpus/formats';
import { headOf, type Source } from './codec';

/** Keys that only one of the JSON formats has. A quotation mark inside a text is escaped, so text cannot match. */
const JSON_KEYS: [RegExp, FormatName][] = [
  [/"paragraphs"\s*:\s*\[/, 'spacy'],
  [/"data"\s*:\s*\{|"from_name"\s*:/, 'label-studio'],
  // JSON-MIN.
  [
    /"lead_time"\s*:|"end"\s*:\s*\d+\s*,\s*("text"\s*:\s*"([^"\\]|\\.){0,999}"\s*,\s*)?"(labels|taxonomy)"\s*:\s*\[/,
    'label-studio',
  ],
  [/"_input_hash"\s*:|"token_start"\s*:|"answer"\s*:\s*"(accept|reject|ignore)"|"ws"\s*:/, 'prodigy'],
  [/"spans"\s*:\s*\[\s*\{|"entity_group"\s*:|^\s*\[\s*(\[\s*)?"|^\s*\{\s*"classes"\s*:/, 'jsonl'],
  // WikiANN lists strings under `spans`.
  [/"ner_tags"\s*:/, 'hf'],
  [/"spans"\s*:(?!\s*\[\s*")|"ents"\s*:/, 'jsonl'],
  [/"tokens"\s*:\s*\[\s*"|^(?=.*"words"\s*:\s*\[\s*").*"(ner|tags|labels|pos_tags|upos)"\s*:\s*\[/s, 'hf'],
  [/"start_offset"\s*:|"(labels?|entities|annotations)"\s*:\s*\[\s*\[\s*\d/, 'doccano'],
  [/"(labels?|entities|annotations)"\s*:\s*(\{|\[\s*[^\s\]])/, 'jsonl'],
  [/"(labels?|entities|annotations)"\s*:\s*\[/, 'doccano'],
];

/** Undefined unless the file's name is that of a JSON format. */
export async function detectJson(source: Source): Promise<FormatName | undefined> {
  if (!JSON_KEYS.some(([, format]) => hasExtension(source.name, format))) return undefined;
  const head = await headOf(source);
  return JSON_KEYS.find(([pattern]) => pattern.test(head))?.[1] ?? 'jsonl';
}
