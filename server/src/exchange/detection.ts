import { formatOfPath } from '../corpus/detectors';
import { splitLines } from '../corpus/format';
import { hasExtension, type FormatName } from '../corpus/formats';
import { parseAnyTag } from '../corpus/schemes';
import { LARGEST_WHOLE_FILE_MB, type Source } from './codec';

const SAMPLE_UNITS = 50_000;
const MANY_ROWS = 20;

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
  if (hasExtension(source.name, 'brat') || source.files()) return 'brat';
  if (hasExtension(source.name, 'csv')) return 'csv';
  if (!JSON_KEYS.some(([, format]) => hasExtension(source.name, format))) return formatOfPath(source.name);
  const head = await headOf(source);
  return JSON_KEYS.find(([pattern]) => pattern.test(head))?.[1] ?? 'jsonl';
}

/** For a user to confirm. Where the extension says nothing, it goes by the look of the lines. */
export async function guessFormat(source: Source): Promise<FormatName> {
  const format = await detectFormat(source);
  if (format !== 'conll' || hasExtension(source.name, 'conll')) return format;
  const stem = /([^/\\]+)\.txt$/i.exec(source.name)?.[1];
  if (stem && source.sibling(`${stem}.ann`)) return 'brat';
  const rows = splitLines((await headOf(source)).slice(0, SAMPLE_UNITS))
    .filter((line) => line.trim() !== '' && !line.startsWith('# '))
    .map((line) => line.trim().split(line.includes('\t') ? /\t/ : /\s+/));
  if (mostly(rows, isTaggedText)) return 'word-tag';
  if (mostly(rows, (row) => row.length === 10 && /^\d/.test(row[0]))) return 'conllu';
  if (looksLikeColumns(rows)) return 'conll';
  const words = rows.flatMap(wordsIn);
  const han = words.filter((word) => /\p{sc=Han}/u.test(word));
  return han.length * 2 > words.length && mostly(han, (word) => word.length <= 4) ? 'segmented' : 'text';
}

function wordsIn(row: string[]): string[] {
  return row.flatMap((cell) => cell.match(/\S+/g) ?? []);
}

/** A line may also have an id, and a space before some slashes. */
function isTaggedText(row: string[]): boolean {
  const words = wordsIn(row);
  return words.filter((word) => /\/[\w$.,:-]+(\]\w+)?$/.test(word)).length * 2 > words.length;
}

/** Lines of prose differ in their number of words, and a few that happen not to differ hold no tags. */
function looksLikeColumns(rows: string[][]): boolean {
  const width = rows.map((row) => row.length).sort((a, b) => a - b)[rows.length >> 1];
  const isTag = (cell: string): boolean => /^[^a-z\x80-\uffff]+$/.test(cell) || parseAnyTag(cell) !== null;
  if (!mostly(rows, (row) => row.length === width)) return false;
  if (width === 1) return mostly(rows, ([token]) => token.length <= (/\p{Lo}/u.test(token) ? 4 : 20));
  return rows.length >= MANY_ROWS || [0, -1].some((column) => mostly(rows, (row) => isTag(row.at(column)!)));
}

function mostly<T>(items: T[], matches: (item: T) => boolean): boolean {
  return items.length > 0 && items.filter(matches).length >= 0.8 * items.length;
}

async function headOf(source: Source): Promise<string> {
  for await (const head of source.chunks({ longestLineMb: LARGEST_WHOLE_FILE_MB })) return head;
  return '';
}
