// What the formats with a tag for each token share.
import {
  readTags,
  refuseJoinedSpans,
  spellTags,
  usualSpelling,
  type Scheme,
  type Spelling,
  type TagProblem,
} from '../corpus/schemes';
import { coveredTokens, type Annotation, type Extent, type Span } from '../corpus/sentence';
import { TagCensus, UNLABELLED, cellOf, guessIn } from '../corpus/tag-census';
import type { Task } from '../corpus/task';
import type { ReadContext, Source, WriteContext } from './codec';
import { EMPTY_TOKEN, labelsAt, sentenceOf, type CorpusDocument, type Origin, type Passage } from './document';

export interface TokenRow {
  tokens: string[];
  /** As in a column file: a tag, a guess, or `_`. */
  cells: string[];
  line: number;
  features?: string[][];
  /** The text after each token, where the source gives it. */
  spaces?: string[];
  origin?: Origin;
}

const UNSPACED = /[\u0e00-\u0eff\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\ud840-\ud88f]/;

/** Without `spaces`, tokens are joined by spaces, except in a sentence of Chinese, Japanese or Thai. */
export function passageOfTokens(
  { tokens, spaces, line, features, origin }: Omit<TokenRow, 'cells'>,
  labels: Annotation,
  task: Task,
): Passage {
  const isUnspaced =
    task === 'segment' ||
    (!spaces && tokens.filter((token) => token >= '\u0e00' && UNSPACED.test(token)).length * 3 > tokens.length);
  const bounds: Extent[] = [];
  let text = '';
  tokens.forEach((token, k) => {
    bounds.push({ start: text.length, end: (text += token || EMPTY_TOKEN).length });
    if (spaces) text += spaces[k] ?? ' ';
    else if (
      k + 1 < tokens.length &&
      (!isUnspaced || (task !== 'segment' && /[a-z]{2}$/i.test(token) && /^\w/.test(tokens[k + 1])))
    )
      text += ' ';
  });
  return { text, ending: '\n', line, tokens: bounds, features, origin, ...labelsAt(bounds, labels, task) };
}

/** Finds tokens in the text that they were cut from, in order. */
export class Aligner {
  private at: number;

  constructor(private readonly text: string) {
    this.at = text.length - text.trimStart().length;
  }

  /** The white space after each token. Undefined if these are not the next tokens of the text. */
  spacesAfter(tokens: string[]): string[] | undefined {
    const spaces: string[] = [];
    for (const token of tokens) {
      if (!this.text.startsWith(token, this.at)) return undefined;
      const start = this.at + token.length;
      this.at = start;
      while (/\s/.test(this.text.charAt(this.at))) this.at++;
      spaces.push(this.text.slice(start, this.at));
    }
    return spaces;
  }
}

/** Reads the tags of rows. The first rows that it is given decide the scheme. */
export class RowReader {
  spelling?: Spelling;

  constructor(
    private readonly source: Source,
    private readonly context: ReadContext,
  ) {}

  read(rows: readonly TokenRow[]): Pick<CorpusDocument, 'task' | 'passages'> {
    const spelling = (this.spelling ??= spellingOf(rows, this.context));
    const passages = rows.map((row) => {
      const problems: TagProblem[] = [];
      const labels = readCells(row.cells, spelling, problems);
      for (const { message } of problems)
        this.context.notes.add('Warnings', `${this.source.name}:${row.line + 1}: ${message}`);
      return passageOfTokens(row, labels, spelling.task);
    });
    return { task: spelling.task, passages };
  }
}

export function spellingOf(
  rows: readonly Pick<TokenRow, 'cells'>[],
  given: Pick<ReadContext, 'task' | 'scheme'>,
): Spelling {
  const census = new TagCensus();
  for (const { cells } of rows) cells.forEach((cell, k) => census.count(cell, cells[k - 1], 1));
  return census.spelling(given);
}

export function readCells(cells: string[], spelling: Spelling, problems?: TagProblem[]): Annotation {
  const tags = cells.map((cell) => (cell === UNLABELLED || guessIn(cell) ? undefined : cell));
  const spans = readTags(tags, spelling, problems);
  const reviewed = coveredTokens(spans) === cells.length;
  return { spans, guesses: reviewed ? [] : readTags(cells.map(guessIn), spelling), reviewed };
}

export function spellingFor(task: Task, scheme: Scheme | undefined, original?: Spelling): Spelling {
  const usual = original?.task === task ? original : usualSpelling(task);
  return scheme ? { task, scheme, bare: usual.bare } : usual;
}

/** The spelling, where a writer would not choose it by itself. */
export function unusual(spelling: Spelling | undefined): Spelling | undefined {
  return spelling && !isSameSpelling(spelling, usualSpelling(spelling.task)) ? spelling : undefined;
}

export function isSameSpelling(a: Spelling, b: Spelling): boolean {
  return a.scheme === b.scheme && a.bare === b.bare && a.suffixed === b.suffixed;
}

/** A passage as tokens and cells. It notes what that cannot keep. */
export function rowOf(
  passage: Passage,
  document: CorpusDocument,
  spelling: Spelling,
  { notes }: WriteContext,
): { columns: string[][]; cells: string[]; bounds: Extent[] } {
  const { columns, spans, bounds, markExtents } = sentenceOf(passage, document);
  const guesses: Span[] = [];
  passage.marks.forEach((mark, index) => {
    const { start, end } = markExtents[index];
    if (mark.isGuess && start < end) guesses.push({ start, end, label: mark.label });
    if (start < end && bounds[start].start === mark.start && bounds[end - 1].end === mark.end) return;
    notes.add(
      'Spans that lost the white space at their edge',
      `line ${passage.line + 1}: ${JSON.stringify(passage.text.slice(mark.start, mark.end))}`,
    );
  });
  refuseJoinedSpans(spans, columns[0], spelling);
  const [tags, guessed] = [spans, guesses].map((list) => spellTags(list, bounds.length, spelling));
  const cells = tags.map((tag, k) => cellOf(tag, guessed[k]));
  const spaced = passage.marks.filter(({ label }) => withoutSpaces(label) !== label);
  for (const { label } of spaced) notes.add('Labels whose spaces became _', label);
  if (spaced.length > 0) return { columns, cells: cells.map(withoutSpaces), bounds };
  return { columns, cells, bounds };
}

export function withoutSpaces(label: string): string {
  return /\s/.test(label) ? label.replace(/\s/g, '_') : label;
}

/** A token as one cell of a row. White space that would end the cell, or be trimmed from it, becomes U+00A0. */
export function asCell(token: string, isTabbed: boolean, { notes }: WriteContext): string {
  if (!/[ \t\r\n]/.test(token)) return token;
  const cell = token.replace(isTabbed ? /[\t\r\n]|^ | $/g : /[ \t\r\n]/g, '\u00a0');
  if (cell !== token) notes.add('Tokens whose white space became U+00A0', JSON.stringify(token));
  return cell;
}

/** The source data of a passage whose text has been edited since. */
export function formerOriginIn<T>({ formerOrigin }: Passage, format: string): T | undefined {
  return originIn<T>({ origin: formerOrigin }, format);
}

/** The passage's source data, if it came from this format. */
export function originIn<T>(holder: { origin?: Origin }, format: string): T | undefined {
  return holder.origin?.format === format ? (holder.origin.data as T) : undefined;
}
