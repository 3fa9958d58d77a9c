import { formatOfPath } from '../corpus/formats';
import type { FormatName } from '../protocol/exchange';
import { LARGEST_WHOLE_FILE_MB, type Source } from './codec';

/** Keys that only one of the JSON formats has. A quotation mark inside a text is escaped, so text cannot match. */
const JSON_KEYS: [RegExp, FormatName][] = [
  [/"paragraphs"\s*:\s*\[/, 'spacy'],
  [/"data"\s*:\s*\{|"from_name"\s*:/, 'label-studio'],
  [/"_input_hash"\s*:|"token_start"\s*:|"answer"\s*:\s*"(accept|reject|ignore)"|"ws"\s*:/, 'prodigy'],
  [/"spans"\s*:/, 'jsonl'],
  [/"ner_tags"\s*:|"tokens"\s*:\s*\[\s*"/, 'hf'],
  [/"(labels?|entities|annotations)"\s*:\s*\[/, 'doccano'],
];

/** By extension and, among the JSON formats, by their keys. */
export async function detectFormat(source: Source): Promise<FormatName> {
  if (/\.ann$/i.test(source.name) || source.files()) return 'brat';
  if (/\.csv$/i.test(source.name)) return 'csv';
  if (!/\.(json|jsonl|ndjson)$/i.test(source.name)) return formatOfPath(source.name);
  for await (const head of source.chunks({ longestLineMb: LARGEST_WHOLE_FILE_MB }))
    return JSON_KEYS.find(([pattern]) => pattern.test(head))?.[1] ?? 'jsonl';
  return 'jsonl';
}
