// Tells a spreadsheet from a column file by its first lines. It needs no CSV parser, which takes time to load.
import { mayBeRemark } from '../corpus/columns/columns';
import { PROJECT_FILE } from '../corpus/project-files';

export const DELIMITERS = ['\t', ';', ',', '|'];

/** The role that a column's name gives it. They match a `plainName`. */
export const NAMES = {
  document: /^(doc|document)(id|no|num|number|idx|index|name)?$/,
  sentence: /^(sentence|sent|sid)(id|no|num|number|idx|index)?$/,
  token: /^(word|token|form|text)s?$/,
  label: /^((ner?|bio|iob|entity|word|token)?(tag|label)|ner?|bio|iob|entity|upos)s?$/,
};

const MOST_TITLE_LINES = 30;
const LINES_TO_FIND_QUOTING = 1000;
const MAY_NAME_TEXT = /word|token|form|text|sent/i;
const QUOTED_CELL = /^"[^"]*(?:""[^"]*)*"$/;

export function plainName(name: string): string {
  return name.toLowerCase().replace(/[^a-z]/g, '');
}

export function columnsNamed(role: keyof typeof NAMES, header: readonly string[]): number[] {
  return [...header.keys()].filter((column) => NAMES[role].test(plainName(header[column])));
}

/** Whether the cells name a column of tokens or text, and one for its sentence or its labels. */
export function namesCorpusColumns(cells: readonly string[]): boolean {
  const roles = (['token', 'sentence', 'label'] as const).filter((role) => columnsNamed(role, cells).length > 0);
  return roles.length >= 2;
}

/** Whether it is more than a token. */
export function isText(cell: string): boolean {
  return /\S\p{Zs}+\S+\p{Zs}+\S|\p{Lo}{8}/u.test(cell);
}

export function hasHeader(lines: readonly string[]): boolean {
  const top = lines.slice(0, MOST_TITLE_LINES).filter((line) => line.trim() !== '' && !line.startsWith('# '));
  if (isColumnFileHeader(top)) return false;
  return top.some((line, row) => MAY_NAME_TEXT.test(line) && DELIMITERS.some((each) => isHeaderAt(top, row, each)));
}

/** A column file may name its columns too: the token, any features, and the label. It is edited in place all the same. */
function isColumnFileHeader(lines: string[]): boolean {
  if (lines.length === 0 || !mayBeRemark(lines, 0)) return false;
  const names = lines[0].split(/[ \t]+/);
  const numbersRows = columnsNamed('sentence', names).length + columnsNamed('document', names).length > 0;
  const holdsSentences = lines.slice(1).some((line) => /\t.*\S[ ,]+\S/.test(line) && /\S[ ,]+\S.*\t/.test(line));
  return columnsNamed('token', names)[0] === 0 && !numbersRows && !holdsSentences;
}

function isHeaderAt(lines: string[], row: number, delimiter: string): boolean {
  const filled = (line: string): string[] => line.split(delimiter).filter((cell) => cell.trim() !== '');
  const names = filled(lines[row]);
  const below = lines.slice(row + 1);
  if (names.length < 2 || names.some((name) => /(\S+\s+){4}|[.!?]\s*$/.test(name))) return false;
  // A title is narrower than the header. Rows of a column file that happen to hold such words are not.
  if (lines.slice(0, row).some((line) => filled(line).length >= names.length)) return false;
  if (below.length > 0 && !below.some((line) => line.split(delimiter).length >= names.length)) return false;
  if (namesCorpusColumns(names)) return true;
  // A line of prose may hold the word between commas, but not between tabs.
  const least = below.length / (delimiter === '\t' ? 10 : 2);
  return names.some((name) => plainName(name) === 'text') && below.filter(isText).length > least;
}

/** Whether cells between tabs are quoted as a spreadsheet does it, and no quotation mark is a token as it stands. */
export function hasSpreadsheetQuotes(lines: readonly string[], most: number = LINES_TO_FIND_QUOTING): boolean {
  let isProven = false;
  for (let line = 0; line < Math.min(lines.length, most); line++) {
    if (!lines[line].includes('"') || lines[line].startsWith('# ')) continue;
    const cells = lines[line].split('\t');
    const quoted = cells.filter((cell) => cell.includes('"'));
    if (cells.length < 2 || !quoted.every((cell) => QUOTED_CELL.test(cell))) return false;
    // A token may be a word in quotation marks. A spreadsheet quotes every cell, or those with these signs.
    isProven ||= quoted.length === cells.length || quoted.some((cell) => /[",;]/.test(cell.slice(1, -1)));
  }
  return isProven;
}

/** Why a file cannot be labelled in place as columns, if it cannot. */
export function whyNotColumns({ formatName, lines }: { formatName: string; lines: string[] }): string | undefined {
  if (formatName !== 'conll') return undefined;
  const advice = `so it needs importing. Take it out of ${PROJECT_FILE} if it is listed, and run "Marginalia: Import…".`;
  if (hasHeader(lines)) return `This file is a table with a header, ${advice}`;
  return hasSpreadsheetQuotes(lines) ? `This file's cells are quoted as a spreadsheet does it, ${advice}` : undefined;
}
