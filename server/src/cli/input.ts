// Reading corpora for the commands: the shared options, and what becomes of a file's problems.
import type { Format, PlacedSentence, ReadOptions } from '../corpus/format';
import { createDetector, formatOfPath, type LineFormatName } from '../corpus/formats';
import { InputError } from '../corpus/input-error';
import { nameOf, streamLines } from '../host/text';
import type { Task } from '../protocol/messages';
import type { Design } from '../tagger/design';
import { say } from './terminal';

export interface InputOptions {
  from?: LineFormatName;
  encoding?: string;
  /** From 1, as are `featureColumns`. */
  labelColumn?: number;
  featureColumns?: number[];
  task?: Task;
  tokenizer?: ReadOptions['tokenizer'];
}

/** A run of whole sentences. Their line numbers count within `lines`. */
export interface Chunk {
  format: Format;
  lines: string[];
  firstLine: number;
  sentences: PlacedSentence[];
}

const MOST_WARNINGS_SHOWN = 5;
/** The format is told from this many lines, unless the caller wants the file whole. */
const SAMPLE_LINES = 20_000;

export class Input {
  readonly name: string;
  readonly formatName: LineFormatName;
  readonly options: ReadOptions;
  private readonly encoding?: string;
  private whole?: Chunk;
  private warnings: string[] = [];
  private warningCount: number = 0;

  /** A model fixes the label column for files of the format that it was trained on. */
  constructor(
    private readonly path: string,
    { from, encoding, labelColumn, featureColumns, task, tokenizer }: InputOptions,
    model?: Design,
  ) {
    this.name = nameOf(path);
    this.formatName = from ?? formatOfPath(path);
    this.encoding = encoding;
    const trained = model?.source?.format === this.formatName ? model.source : undefined;
    const afterInputs = this.formatName === 'conll' ? model?.inputCount : undefined;
    this.options = {
      labelColumn: labelColumn === undefined ? (trained?.labelColumn ?? afterInputs) : labelColumn - 1,
      featureColumns: featureColumns?.map((column) => column - 1) ?? trained?.featureColumns,
      task: task ?? model?.spelling.task,
      tokenizer: tokenizer ?? model?.source?.tokenizer,
    };
  }

  /** It reads once, since standard input cannot be read again. */
  async readWhole(): Promise<Chunk> {
    if (this.whole) return this.whole;
    for await (const chunk of this.read(Infinity)) return (this.whole = chunk);
    throw new Error('A file always gives one chunk.');
  }

  /** Stops at the first error. Memory stays flat however long the file is. */
  async *read(sampleLines: number = SAMPLE_LINES): AsyncGenerator<Chunk> {
    const detector = createDetector(this.formatName, this.options);
    let format: Format | undefined;
    let waiting: string[] = [];
    let firstLine = 0;
    const take = (count: number): Chunk => {
      const lines = waiting.splice(0, count);
      if (!format) detector.count(lines, 0, count, 1);
      format ??= detector.format();
      if (this.options.task && format.spelling.task !== this.options.task) {
        throw new InputError(
          `this file is for the task "${format.spelling.task}", not "${this.options.task}"`,
          this.name,
        );
      }
      const chunk = { format, lines, firstLine, sentences: format.parse(lines, 0, count) };
      firstLine += count;
      return this.check(chunk);
    };
    for await (const lines of streamLines(this.path, this.encoding)) {
      if (lines.length > 50_000) waiting = waiting.concat(lines);
      else waiting.push(...lines);
      if (!format && waiting.length < sampleLines) continue;
      const boundary = lines.findLastIndex((line) => detector.isBoundary(line));
      // The boundary line opens the next chunk, so only the first line of a file is ever a chunk's line 0.
      if (boundary >= 0 && waiting.length - lines.length + boundary > 0)
        yield take(waiting.length - lines.length + boundary);
    }
    if (waiting.at(-1) === '') waiting.pop();
    yield take(waiting.length);
  }

  /** Warnings wait for success, so that a failure is one line. */
  showWarnings(): void {
    this.warnings.forEach(say);
    const more = this.warningCount - this.warnings.length;
    if (more > 0) say(`${this.name}: and ${more} more warnings`);
  }

  private check(chunk: Chunk): Chunk {
    for (const sentence of chunk.sentences) {
      for (const problem of sentence.problems) {
        const line = chunk.firstLine + sentence.line + problem.line;
        if (problem.severity === 'error') throw new InputError(problem.message, this.name, line);
        if (this.warningCount++ < MOST_WARNINGS_SHOWN)
          this.warnings.push(`${this.name}:${line + 1}: warning: ${problem.message}`);
      }
    }
    return chunk;
  }
}
