// What the formats with one sentence a line share.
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
import { InputError } from '../input-error';
import { usualSpelling, type Spelling } from '../schemes';
import { LONGEST_SENTENCE, MOST_TOKENS_IN_A_SENTENCE, type Annotation, type Extent } from '../sentence';
import type { Task } from '../task';
import { tokenizeMarked, type MarkedText, type Tokenized } from './marked-text';
import type { Tokenizer } from './tokenizer';
import type { WordCuts } from './word-cuts';

/** One line: its text and labels, and where each token lies in it. */
export interface Line {
  marked: MarkedText;
  place(bounds: Extent[]): Extent[];
  problem?: Omit<Problem, 'line'>;
  /** The tokens that came with the text, which take the tokenizer's place. */
  tokens?: Extent[];
}

export abstract class RunningFormat implements Format {
  readonly spelling: Spelling;
  readonly inputCount: number = 1;
  readonly signature: string;

  constructor(
    readonly task: Task,
    readonly tokenizer: Tokenizer,
    /** They are no part of the signature, since a change of them touches few sentences. */
    private readonly cuts?: WordCuts,
  ) {
    this.spelling = usualSpelling(task);
    this.signature = `${task} ${tokenizer}`;
  }

  /** Undefined for a line that holds no text. */
  abstract readLine(lines: Lines, line: number): Line | undefined;

  parse(lines: Lines, from: number, to: number): PlacedSentence[] {
    const sentences: PlacedSentence[] = [];
    for (let line = from; line < to; line++) {
      const read = this.readLine(lines, line);
      if (!read) continue;
      const { columns, spans, guesses, reviewed, gaps, pieces, written, opinion } = this.tokenize(read);
      let problems = read.problem ? [{ ...read.problem, line: 0 }] : NO_PROBLEMS;
      if (read.marked.text.length > LONGEST_SENTENCE || columns[0].length > MOST_TOKENS_IN_A_SENTENCE) {
        const message = `this line is past the limit of ${LONGEST_SENTENCE} characters or ${MOST_TOKENS_IN_A_SENTENCE} tokens; put one sentence on each line`;
        problems = [{ line: 0, start: 0, end: 1, message, severity: 'error' }, ...problems];
      }
      if (columns[0].length === 0) continue;
      const isBroken = problems[0]?.severity === 'error';
      sentences.push({
        columns,
        spans,
        guesses,
        reviewed: reviewed && !isBroken,
        gaps,
        pieces,
        written,
        ...(opinion && { opinion }),
        line,
        lineCount: 1,
        problems,
      });
    }
    return sentences.map(compact);
  }

  locate(lines: Lines, { line }: PlacedSentence): TokenPlace[] {
    const read = this.readLine(lines, line)!;
    return read.place(this.tokenize(read).bounds).map(({ start, end }) => ({ line, start, end }));
  }

  write(_lines: Lines, _sentence: PlacedSentence, _next: Annotation, _target: Extent): Edit[] {
    throw new InputError('Plain text cannot hold labels. Run "Marginalia: Start Annotating" to label a copy of it.');
  }

  tokenize({ marked, problem, tokens }: Line): Tokenized {
    // A line that cannot be used still needs one token, to carry its diagnostic.
    const isUnusable =
      marked.text.length > LONGEST_SENTENCE || (problem?.severity === 'error' && marked.text.trim() === '');
    return tokenizeMarked(
      isUnusable ? { text: '?', reviewed: false, marks: [], gaps: [] } : marked,
      this.task,
      (!isUnusable && tokens) || this.tokenizer,
      this.cuts,
    );
  }
}
