import { formatOfPath } from '../corpus/detectors';
import { splitLines } from '../corpus/format';
import { hasExtension, isMarkdown, type FormatName } from '../corpus/formats';
import { sentenceEnds, sentenceEndsByLine } from '../corpus/running/sentence-ends';
import { parseAnyTag } from '../corpus/schemes';
import { headOf, textSource, type Source } from './codec';
import { isWebAnno } from './formats/webanno';
import { detectJson } from './json-detection';
import { hasHeader, hasSpreadsheetQuotes, isText } from './table-header';
import type { Hints } from './table-kind';

const SAMPLE_UNITS = 50_000;
const MANY_ROWS = 20;

/** The format to read a file in. `from` is the user's word, in which `csv` covers tokens and texts. */
export async function resolveFormat(source: Source, from: FormatName | undefined, hints: Hints): Promise<FormatName> {
  const namesFields = Boolean(hints.textFields || hints.idField);
  const isTable = from ? from === 'csv' : hasExtension(source.name, 'rows');
  if (isTable && namesFields) return 'rows';
  if (from) return from === 'csv' ? tableFormat(source, hints) : from;
  const format = await detectFormat(source, hints);
  if (format === 'csv' && namesFields) return 'rows';
  const namesColumns = (hints.tokenColumn ?? hints.labelColumn) !== undefined;
  if (format !== 'conll' || hasExtension(source.name, 'conll') || namesColumns) return format;
  const lines = await linesIn(source);
  if (namesFields && hints.textFields?.every((name) => lines[0]?.includes(name))) return 'rows';
  if (!isClearlyProse(lines)) return format;
  return lines.some((line) => /\]\([A-Z_]+\)/.test(line)) ? 'tags' : 'prose';
}

/** By extension and, among tables and the JSON formats, by their keys. A header makes a table of any file. */
export async function detectFormat(source: Source, hints: Hints = {}): Promise<FormatName> {
  const files = await source.files();
  if ((files ?? [source]).some(({ name }) => hasExtension(name, 'brat'))) return 'brat';
  if (files || isMarkdown(source.name)) return 'prose';
  if (source.isRepeatable() && isWebAnno(await headOf(source))) return 'webanno';
  if (hasExtension(source.name, 'csv')) return tableFormat(source, hints);
  const format = (await detectJson(source)) ?? formatOfPath(source.name);
  if (format !== 'conll') return format;
  const head = await startOf(source);
  if (/^\s*(\[\s*)?\{\s*"[^"\n]*"\s*:/.test(head)) return (await detectJson(textSource('.jsonl', head))) ?? format;
  const lines = splitLines(head);
  if (hasHeader(lines)) return tableFormat(source, hints);
  if (hasExtension(source.name, 'rows') && hasTextCells(await linesIn(source))) return 'rows';
  return hasSpreadsheetQuotes(lines, Infinity) ? 'csv' : format;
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

/** Columns come under any name, so lines that could be rows of one width are not taken for prose. */
function isClearlyProse(lines: string[]): boolean {
  const rows = lines.map((line) => line.trim().split(/\s+/));
  const hasStop = (line: string): boolean => /[\p{L}\d%)]\p{Sentence_Terminal}\S?\s*$/u.test(line);
  const isWordy = (line: string, row: number): boolean =>
    !line.trim().includes('\t') && (isText(line) || (hasStop(line) && rows[row].length > 1)) && !endsInTag(rows[row]);
  const isEven = lines.length > 1 && mostly(rows, (row) => row.length === medianWidth(rows));
  if (mostly(rows, isTaggedText) || lines.filter(isWordy).length * 2 <= lines.length) return false;
  return !isEven || lines.filter(hasStop).length * 2 >= lines.length;
}

/** A sentence may end in "IBM" too, but after more words than a row has. */
function endsInTag(row: string[]): boolean {
  const last = row.at(-1)!;
  if (last === 'O' || last === '_' || parseAnyTag(last)?.type) return true;
  const words = row.filter((cell) => /[\p{Ll}\p{Lo}]/u.test(cell));
  return /^[^a-z\x80-\uffff]+$/.test(last) && !/\w[.!?]$/.test(last) && words.length < 3;
}

function medianWidth(rows: string[][]): number {
  return rows.map((row) => row.length).sort((a, b) => a - b)[rows.length >> 1];
}

/** A .tsv file may also hold one token a line. */
function hasTextCells(lines: string[]): boolean {
  const rows = lines.filter((line) => !line.startsWith('#')).map((line) => line.split('\t'));
  const texts = rows.filter((cells) => cells.some(isText));
  return texts.length * 2 >= rows.length && rows.some((cells) => cells.length > 1);
}

async function tableFormat(source: Source, hints: Hints): Promise<FormatName> {
  // The CSV parser takes time to load.
  const { holdsTokens } = await import('./table-kind');
  return (await holdsTokens(textSource(source.name, await startOf(source)), hints)) ? 'csv' : 'rows';
}

async function startOf(source: Source): Promise<string> {
  const head = await (source.peek?.() ?? headOf(source));
  const end = head.indexOf('\n', SAMPLE_UNITS);
  return end < 0 ? head : head.slice(0, end + 1);
}

async function linesIn(source: Source): Promise<string[]> {
  const lines = splitLines((await startOf(source)).slice(0, SAMPLE_UNITS));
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
  const width = medianWidth(rows);
  const isTag = (cell: string): boolean => /^[^a-z\x80-\uffff]+$/.test(cell) || parseAnyTag(cell) !== null;
  if (!mostly(rows, (row) => row.length === width)) return false;
  if (width === 1) return mostly(rows, ([token]) => token.length <= (/\p{Lo}/u.test(token) ? 4 : 20));
  return rows.length >= MANY_ROWS || [0, -1].some((column) => mostly(rows, (row) => isTag(row.at(column)!)));
}

function mostly<T>(items: T[], matches: (item: T) => boolean): boolean {
  return items.length > 0 && items.filter(matches).length >= 0.8 * items.length;
}
