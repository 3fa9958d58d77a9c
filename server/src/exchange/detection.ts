import { formatOfPath } from '../corpus/detectors';
import { splitLines } from '../corpus/format';
import { hasExtension, isMarkdown, type FormatName } from '../corpus/formats';
import { sentenceEnds, sentenceEndsByLine } from '../corpus/running/sentence-ends';
import { parseAnyTag } from '../corpus/schemes';
import { headOf, type FieldNames, type Source } from './codec';
import { detectJson } from './json-detection';
import { sampleOf } from './record-sample';
import { keyFor } from './text-fields';

const SAMPLE_UNITS = 50_000;
const MANY_ROWS = 20;
const TOKEN_TABLE = [/^(sentence|sent|sid)(id|no|num|number|idx|index)?$/, /^(word|token|form|text)s?$/];

/** The format to read a file in. `from` is the user's word, in which `csv` covers tokens and texts. */
export async function resolveFormat(
  source: Source,
  from: FormatName | undefined,
  names: FieldNames,
): Promise<FormatName> {
  const isTable = from ? from === 'csv' : hasExtension(source.name, 'rows');
  if (isTable && (names.textFields || names.idField)) return 'rows';
  if (from === 'csv' && source.isRepeatable()) return tableFormat(source);
  if (from) return from;
  const format = await detectFormat(source);
  // Columns are often in .txt files, so only unmistakable prose is read as that.
  const mayBeProse = format === 'conll' && hasExtension(source.name, 'prose') && source.isRepeatable();
  return mayBeProse && isClearlyProse(await linesIn(source)) ? 'prose' : format;
}

/** By extension and, among tables and the JSON formats, by their keys. */
export async function detectFormat(source: Source): Promise<FormatName> {
  const files = await source.files();
  if ((files ?? [source]).some(({ name }) => hasExtension(name, 'brat'))) return 'brat';
  if (files || isMarkdown(source.name)) return 'prose';
  if (hasExtension(source.name, 'csv')) return source.isRepeatable() ? tableFormat(source) : 'csv';
  if (hasExtension(source.name, 'rows') && source.isRepeatable() && hasTextCells(await linesIn(source))) return 'rows';
  return (await detectJson(source)) ?? formatOfPath(source.name);
}

/** For a user to confirm. Where the extension says nothing, it goes by the look of the lines. */
export async function guessFormat(source: Source): Promise<FormatName> {
  const format = await detectFormat(source);
  if (format !== 'conll' || hasExtension(source.name, 'conll')) return format;
  const stem = /([^/\\]+)\.txt$/i.exec(source.name)?.[1];
  if (stem && source.sibling(`${stem}.ann`)) return 'brat';
  return formatOfLines(await linesIn(source));
}

function formatOfLines(lines: string[]): FormatName {
  const rows = lines.map((line) => line.trim().split(line.includes('\t') ? /\t/ : /\s+/));
  if (mostly(rows, isTaggedText)) return 'word-tag';
  if (mostly(rows, (row) => row.length === 10 && /^\d/.test(row[0]))) return 'conllu';
  if (looksLikeColumns(rows)) return 'conll';
  const words = rows.flatMap(wordsIn);
  const han = words.filter((word) => /\p{sc=Han}/u.test(word));
  if (han.length * 2 > words.length && mostly(han, (word) => word.length <= 4)) return 'segmented';
  const text = lines.join('\n');
  const isOneALine = sentenceEndsByLine(text).length === lines.length && sentenceEnds(text).length === lines.length;
  return isOneALine ? 'text' : 'prose';
}

function isClearlyProse(lines: string[]): boolean {
  const hasStops = lines.some((line) => /\p{L}\p{Sentence_Terminal}\s*$/u.test(line));
  const isWordy = lines.filter((line) => !line.includes('\t') && isText(line)).length * 2 > lines.length;
  return hasStops && isWordy && ['text', 'prose'].includes(formatOfLines(lines));
}

/** Whether it is more than a token. */
function isText(cell: string): boolean {
  return /\S\p{Zs}+\S+\p{Zs}+\S|\p{Lo}{8}/u.test(cell);
}

/** A .tsv file may also hold one token a line. */
function hasTextCells(lines: string[]): boolean {
  const rows = lines.filter((line) => !line.startsWith('#')).map((line) => line.split('\t'));
  const texts = rows.filter((cells) => cells.some(isText));
  const isNamed = lines.slice(0, MANY_ROWS).some((line) => /(^|[\t,;])\s*"?text"?\s*($|[\t,;])/i.test(line));
  if (texts.length === 0) return false;
  return (
    (isNamed && texts.length * 10 >= rows.length) ||
    (texts.length * 2 >= rows.length && rows.some((cells) => cells.length > 1))
  );
}

/** A table of tokens has a column for the sentence, and one for the token that holds no longer text. */
async function tableFormat(source: Source): Promise<FormatName> {
  const lines = await linesIn(source);
  const namesIn = (line: string): string[] =>
    line.split(/[,;\t|]/).map((cell) => cell.toLowerCase().replace(/[^a-z]/g, ''));
  const header = lines
    .slice(0, MANY_ROWS * 2)
    .map(namesIn)
    .find((names) => TOKEN_TABLE.every((pattern) => names.some((name) => pattern.test(name))));
  if (!header) return 'rows';
  if (header.some((name) => /^(word|token|form)s?$/.test(name))) return 'csv';
  const cells = (await sampleOf(source, 'rows')).map((record) => record[keyFor('text', Object.keys(record)) ?? '']);
  return cells.filter((cell) => isText(String(cell))).length * 2 > cells.length ? 'rows' : 'csv';
}

async function linesIn(source: Source): Promise<string[]> {
  const lines = splitLines((await headOf(source)).slice(0, SAMPLE_UNITS));
  return lines.filter((line) => line.trim() !== '' && !line.startsWith('# '));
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
