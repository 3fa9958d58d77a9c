// What a format must offer for its files to be read and edited line by line.
import type { Tokenizer } from './running/tokenizer';
import type { WordCuts } from './running/word-cuts';
import type { Scheme, Spelling } from './schemes';
import type { Annotation, Sentence, TextExtent, TokenExtent } from './sentence';
import type { Task } from './task';

export type Lines = readonly string[];

/** UTF-16 offsets within one line. Lines count from 0. */
export interface Place extends TextExtent {
  line: number;
}

export interface Edit extends Place {
  text: string;
}

export interface Problem extends Place {
  message: string;
  /** An error keeps its sentence out of training. */
  severity: 'error' | 'warning';
}

export const NO_PROBLEMS: readonly Problem[] = [];

export interface PlacedSentence extends Sentence {
  /** The first line. It is the one field that changes, when lines are added or removed above. */
  line: number;
  lineCount: number;
  /** Their lines count from the sentence's first. */
  problems: readonly Problem[];
}

export interface TokenPlace extends Place {
  /** In a table, the cell for the token's label. It is empty, and where the cell would go, if the row lacks it. */
  cell?: Place;
}

/** What the user, the project or a model has fixed. The rest is told from the data. */
export interface ReadOptions {
  /** Both count from 0. */
  tokenColumn?: number;
  labelColumn?: number;
  /** A model's. Unless the label's column is named, it follows this many columns that start with the token. */
  inputCount?: number;
  /** The last column is the label even where it repeats the kinds of the one before, as a tagger's answer does. */
  endsInLabel?: boolean;
  /** What may simply be untouched counts as reviewed. */
  assumeReviewed?: boolean;
  /** CoNLL-U columns, from 0, to use as features besides FORM. */
  featureColumns?: number[];
  task?: Task;
  scheme?: Scheme;
  tokenizer?: Tokenizer;
  /** Where the tokenizer's words are cut. */
  cuts?: WordCuts;
}

/** What files must agree on to train one model. */
export interface Shape {
  readonly spelling: Spelling;
  /** The number of input columns: the token and its features. */
  readonly inputCount: number;
}

export interface Format extends Shape {
  readonly labelColumn?: number;
  /** The labels that the format itself defines. */
  readonly standardLabels?: readonly string[];
  /** Two formats with the same signature read any lines in the same way. */
  readonly signature: string;
  /** `from` and `to` lie on sentence boundaries. Sentences that are only passing through need not be made compact. */
  parse(lines: Lines, from: number, to: number, isPassing?: boolean): PlacedSentence[];
  locate(lines: Lines, sentence: PlacedSentence): TokenPlace[];
  /** The smallest edits that make the sentence say `next`. Broken tags inside `target` are overwritten too. */
  write(lines: Lines, sentence: PlacedSentence, next: Annotation, target: TokenExtent): Edit[];
  /** What lines other than its own say about how the sentence is read. */
  contextOf?(lines: Lines, sentence: PlacedSentence): string;
  /** The parts of a sentence's lines that are not its text, where they are inline. */
  markup?(lines: Lines, sentence: PlacedSentence): Place[];
  /** Set where the last column may be a feature. It gives the edits that add a label column after it. */
  addLabelColumn?(lines: Lines): Edit[];
}

/** Watches a file's lines come and go, and says which format fits them. */
export interface Detector {
  /** Whether no sentence can run on from this line to the next, or from the last to this. */
  isBoundary(line: string): boolean;
  /** Whether the line changes how the one above or below it is read. */
  bearsOnNeighbours?(line: string): boolean;
  count(lines: Lines, from: number, to: number, change: 1 | -1): void;
  /** `fallback` decides what the lines leave open. */
  format(fallback?: Shape): Format;
  /** Whether there is any label to tell the format from. */
  hasLabels(): boolean;
  /** Where the last column may be a feature: whether its cells repeat as tags do, and words do not. */
  hasFewKinds?(): boolean;
}

export function hasError(sentence: PlacedSentence): boolean {
  return sentence.problems.some((problem) => problem.severity === 'error');
}

/** Editors other than VS Code may pass a byte-order mark on as text. */
export function textStart(lines: Lines, line: number): number {
  return line === 0 && lines[0].charCodeAt(0) === 0xfeff ? 1 : 0;
}

export function splitLines(text: string): string[] {
  return text.includes('\r') ? text.split(/\r\n?|\n/) : text.split('\n');
}

/** Applies edits that are in order and do not overlap. */
export function applyEdits(lines: string[], edits: readonly Edit[]): void {
  for (let index = edits.length - 1; index >= 0; index--) {
    const { line, start, end, text } = edits[index];
    lines[line] = lines[line].slice(0, start) + text + lines[line].slice(end);
  }
}
