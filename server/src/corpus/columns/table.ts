// What column files and CoNLL-U share: one token a row, and a blank line between sentences.
import { compact } from '../compact';
import {
  NO_PROBLEMS,
  type Edit,
  type Format,
  type Lines,
  type PlacedSentence,
  type Problem,
  type TokenPlace,
} from '../format';
import { readTags, refuseJoinedSpans, spellTags, type Spelling, type TagProblem } from '../schemes';
import {
  MOST_TOKENS_IN_A_SENTENCE,
  contains,
  coveredTokens,
  lengthOf,
  type Annotation,
  type Extent,
} from '../sentence';

/** The rows of one sentence, as they are read. */
export interface Rows {
  columns: string[][];
  tags: (string | undefined)[];
  guesses: (string | undefined)[];
}

/** Blank lines include those that a spreadsheet leaves, with nothing but tabs. */
export function isBlank(line: string): boolean {
  for (let at = 0; at < line.length; at++) {
    const code = line.charCodeAt(at);
    if (code !== 32 && code !== 9 && (code !== 0xfeff || line.length > 1)) return false;
  }
  return true;
}

export abstract class TableFormat implements Format {
  abstract readonly spelling: Spelling;
  abstract readonly inputCount: number;
  abstract readonly labelColumn: number;
  abstract readonly signature: string;

  protected abstract isBoundary(line: string): boolean;
  /** Whether the line holds a token, and is not a comment or the like. `isFirst`: no token comes before it. */
  protected abstract isToken(lines: Lines, line: number, isFirst: boolean): boolean;
  /** Adds one token to `rows`, even if the row is broken, and returns what is wrong with it. */
  protected abstract readRow(lines: Lines, line: number, rows: Rows): string | undefined;
  protected abstract placeRow(lines: Lines, line: number): TokenPlace;
  protected abstract writeRow(lines: Lines, line: number, tag: string | undefined, guess: string | undefined): Edit[];

  parse(lines: Lines, from: number, to: number, isPassing: boolean = false): PlacedSentence[] {
    const sentences: PlacedSentence[] = [];
    for (let start = from, end = from; start < to; start = ++end) {
      while (end < to && !this.isBoundary(lines[end])) end++;
      const sentence = start < end && this.parseSentence(lines, start, end);
      if (sentence) sentences.push(isPassing ? sentence : compact(sentence));
    }
    return sentences;
  }

  /** The line of each token. */
  tokenLines(lines: Lines, { line: first, lineCount }: Pick<PlacedSentence, 'line' | 'lineCount'>): number[] {
    const found: number[] = [];
    for (let line = first; line < first + lineCount; line++) {
      if (this.isToken(lines, line, found.length === 0)) found.push(line);
    }
    return found;
  }

  locate(lines: Lines, sentence: PlacedSentence): TokenPlace[] {
    return this.tokenLines(lines, sentence).map((line) => this.placeRow(lines, line));
  }

  write(lines: Lines, sentence: PlacedSentence, next: Annotation, target: Extent): Edit[] {
    refuseJoinedSpans(next.spans, sentence.columns[0], this.spelling);
    const length = lengthOf(sentence);
    const spell = ({ spans, guesses }: Annotation): (string | undefined)[][] =>
      [spans, guesses].map((list) => spellTags(list, length, this.spelling));
    const [oldTags, oldGuesses] = spell(sentence);
    const [tags, guesses] = spell(next);
    const changed = (k: number): boolean => oldTags[k] !== tags[k] || oldGuesses[k] !== guesses[k];
    // A known neighbour is respelled as well: if it opens or closes badly, the new span would run into it.
    const isDue = (k: number): boolean =>
      changed(k) || contains(target, k) || (tags[k] !== undefined && (changed(k - 1) || changed(k + 1)));
    return this.tokenLines(lines, sentence)
      .flatMap((line, k) => (isDue(k) ? this.writeRow(lines, line, tags[k], guesses[k]) : []))
      .filter(({ line, start, end, text }) => lines[line].slice(start, end) !== text);
  }

  private parseSentence(lines: Lines, from: number, to: number): PlacedSentence | undefined {
    const rows: Rows = { columns: [], tags: [], guesses: [] };
    for (let column = 0; column < this.inputCount; column++) rows.columns.push([]);
    const problems: Problem[] = [];
    const fail = (line: number, message: string): void =>
      void problems.push({ line: line - from, start: 0, end: lines[line].length, message, severity: 'error' });
    for (let line = from; line < to; line++) {
      if (!this.isToken(lines, line, rows.tags.length === 0)) continue;
      const message = this.readRow(lines, line, rows);
      if (message) fail(line, message);
    }
    const { length } = rows.tags;
    if (length === 0) return undefined;
    if (length > MOST_TOKENS_IN_A_SENTENCE) {
      fail(
        from,
        `a sentence of ${length} tokens is past the limit of ${MOST_TOKENS_IN_A_SENTENCE}; put a blank line between sentences`,
      );
    }

    const tagProblems: TagProblem[] = [];
    const spans = readTags(rows.tags, this.spelling, tagProblems);
    const tokenLines = tagProblems.length > 0 ? this.tokenLines(lines, { line: from, lineCount: to - from }) : [];
    for (const { token, message } of tagProblems) {
      const { start, end } = this.placeRow(lines, tokenLines[token]).cell!;
      problems.push({ line: tokenLines[token] - from, start, end, message, severity: 'warning' });
    }
    return {
      columns: rows.columns,
      spans,
      guesses: readTags(rows.guesses, this.spelling),
      reviewed: coveredTokens(spans) === length,
      line: from,
      lineCount: to - from,
      problems: problems.length > 0 ? problems : NO_PROBLEMS,
    };
  }
}
