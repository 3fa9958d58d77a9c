// Reading corpora for the commands: the shared options, and sentences from any format.
import { documentsIn, type FileDocument, type Header } from '../corpus/documents';
import type { Format, PlacedSentence } from '../corpus/format';
import type { FormatName } from '../corpus/formats';
import { InputError } from '../corpus/input-error';
import type { Tokenizer } from '../corpus/running/tokenizer';
import { withCuts, type WordCuts } from '../corpus/running/word-cuts';
import { lengthOf } from '../corpus/sentence';
import type { Task } from '../corpus/task';
import { Notes, type ReadContext, type Source } from '../exchange/codec';
import { resolveFormat } from '../exchange/detection';
import { isBlank, sentenceOf, type CorpusDocument } from '../exchange/document';
import { readCrfsuite } from '../exchange/formats/crfsuite';
import { readChunks, sharedShape, type Chunk } from '../exchange/line-chunks';
import type { OffsetUnit } from '../exchange/offsets';
import { spellingFor } from '../exchange/token-rows';
import { fileSource } from '../host/source';
import type { ModelDesign } from '../tagger/model/design';
import { OPTION_ADVICE } from './advice';
import { columnsFor } from './model-columns';
import { say } from './terminal';

export interface InputOptions {
  from?: FormatName | 'crfsuite';
  encoding?: string;
  textField?: string[];
  idField?: string;
  /** Columns count from 1. */
  tokenColumn?: number;
  labelColumn?: number;
  featureColumns?: number[];
  task?: Task;
  tokenizer?: Tokenizer;
  assumeReviewed?: boolean;
  asGuesses?: boolean;
  offsets?: OffsetUnit;
}

const SENTENCES_IN_A_CHUNK = 1000;

export class Input {
  readonly name: string;
  readonly options: ReadContext;
  private whole?: Chunk;
  /** Of a file that is read whole as documents: the sentence at which each starts. */
  private readonly starts: (Header & { first: number })[] = [];

  /** A model fixes the label column for files of the format that it was trained on. */
  static async open(path: string, options: InputOptions, model?: ModelDesign): Promise<Input> {
    const source = fileSource(path, options.encoding);
    const { from } = options;
    const format = from === 'crfsuite' ? from : await resolveFormat(source, from, contextOf(options));
    return new Input(source, format, options, model);
  }

  /** Column files that are read together fall back on one shape, as those of a project do. */
  static async openAll(paths: string[], options: InputOptions, model?: ModelDesign): Promise<Input[]> {
    const inputs = await Promise.all(paths.map((path) => Input.open(path, options, model)));
    const tables = inputs.filter(({ formatName }) => formatName === 'conll');
    const fallback = await sharedShape(
      tables.map(({ source }) => source),
      contextOf(options),
    );
    for (const input of tables) input.options.fallback = fallback;
    return inputs;
  }

  private constructor(
    private readonly source: Source,
    readonly formatName: FormatName | 'crfsuite',
    options: InputOptions,
    model?: ModelDesign,
  ) {
    const trained = model?.source?.format === formatName ? model.source : undefined;
    if (model?.features.functions)
      throw new InputError('this model has feature functions, so only the library can use it');
    if (model && !!model.features.fromData !== (formatName === 'crfsuite')) {
      throw new InputError(
        `the model was ${formatName === 'crfsuite' ? 'not ' : ''}trained on CRFsuite data (--from crfsuite)`,
        source.name,
      );
    }
    const given = contextOf(options);
    this.name = source.name;
    this.options = {
      ...given,
      ...columnsFor(formatName, given, model),
      featureColumns: given.featureColumns ?? trained?.featureColumns,
      task: given.task ?? model?.spelling.task,
      tokenizer: given.tokenizer ?? model?.source?.tokenizer,
      cuts: model?.cuts,
    };
  }

  /** It reads once, since standard input cannot be read again. */
  async readWhole(): Promise<Chunk> {
    if (this.whole) return this.whole;
    for await (const chunk of this.read(Infinity)) return (this.whole = chunk);
    throw new Error('A file always gives one chunk.');
  }

  /** The sentences of `readWhole`, by document. Only column files and CoNLL-U give a header's line. */
  async documents(): Promise<FileDocument[]> {
    const { lines, sentences } = await this.readWhole();
    if (this.starts.length === 0) return documentsIn(this.formatName, lines, sentences);
    return this.starts
      .map(({ id, isRun, first }, index) => ({
        id,
        isRun,
        sentences: sentences.slice(first, this.starts[index + 1]?.first),
      }))
      .filter(({ id, sentences }) => id !== undefined || sentences.length > 0);
  }

  /** Cuts the words of running text that has been read whole, as a model with these cuts would have. */
  async cutWords(cuts: WordCuts): Promise<void> {
    const chunk = await this.readWhole();
    const isRunningText = chunk.lines.length === 0 && chunk.format.inputCount === 1;
    if (isRunningText) chunk.sentences = chunk.sentences.map((sentence) => withCuts(sentence, cuts));
  }

  /** Stops at the first error. Unless `chunkSize` is infinite, memory stays flat however long the file is. */
  read(chunkSize?: number): AsyncGenerator<Chunk> {
    const { source, formatName, options } = this;
    if (formatName === 'crfsuite') return this.readAttributes(chunkSize ?? SENTENCES_IN_A_CHUNK);
    // Plain text is split into sentences, and a .tags file may carry its source's tokens.
    const isTable = formatName === 'conll' || formatName === 'conllu';
    return isTable
      ? readChunks(source, formatName, options, chunkSize)
      : this.readDocuments(formatName, chunkSize ?? SENTENCES_IN_A_CHUNK);
  }

  /** Notes wait for success, so that a failure is one line. */
  showWarnings(): void {
    this.options.notes.lines.forEach(say);
  }

  private async *readAttributes(chunkSize: number): AsyncGenerator<Chunk> {
    for await (const { sentences, spelling } of readCrfsuite(this.source, this.options, chunkSize)) {
      const locate: Format['locate'] = (_, { line, lineCount }) =>
        Array.from({ length: lineCount }, (_, k) => ({ line: line + k, start: 0, end: 0 }));
      yield { format: { spelling, inputCount: 1, locate }, lines: [], firstLine: 0, sentences };
    }
  }

  private async *readDocuments(formatName: FormatName, chunkSize: number): AsyncGenerator<Chunk> {
    const { CODECS } = await import('../exchange/codecs');
    let sentences: PlacedSentence[] = [];
    let task = this.options.task ?? 'spans';
    for await (const document of CODECS[formatName].read(this.source, this.options)) {
      if (this.options.task && document.task !== task)
        throw new InputError(`this file is for the task "${document.task}", not "${task}"`, this.name);
      task = document.task;
      for (const { kind, detail, remedy } of document.origin?.extras ?? [])
        this.options.notes.add(
          { reason: `Not used, since a chain of labels cannot hold them: ${kind}`, remedy },
          detail,
        );
      const { id, isRun } = document;
      if (chunkSize === Infinity && !(isRun && this.starts.at(-1)?.isRun))
        this.starts.push({ id, isRun, first: sentences.length });
      for (const sentence of sentencesOf(document, this.formatName !== 'tags')) sentences.push(sentence);
      if (sentences.length < chunkSize) continue;
      yield chunkOf(sentences, task);
      sentences = [];
    }
    yield chunkOf(sentences, task);
  }
}

export function contextOf(
  {
    tokenColumn,
    labelColumn,
    featureColumns,
    task,
    tokenizer,
    assumeReviewed,
    asGuesses,
    offsets,
    textField,
    idField,
  }: InputOptions,
  notes: Notes = new Notes(undefined, OPTION_ADVICE),
): ReadContext {
  return {
    tokenColumn: tokenColumn && tokenColumn - 1,
    labelColumn: labelColumn && labelColumn - 1,
    featureColumns: featureColumns?.map((column) => column - 1),
    task,
    tokenizer,
    assumeReviewed,
    asGuesses,
    offsets,
    textFields: textField,
    idField,
    notes,
  };
}

/** The editor never sees the columns that a .tags file carries, so they are no features here either. */
function sentencesOf(document: CorpusDocument, withFeatures: boolean): PlacedSentence[] {
  return document.passages.flatMap((passage) => {
    const { columns, spans, guesses, reviewed, gaps, pieces, written, opinion } = sentenceOf(passage, document);
    if (isBlank(passage) || columns[0].length === 0) return [];
    return {
      columns: withFeatures ? columns : columns.slice(0, 1),
      spans,
      guesses,
      reviewed,
      gaps,
      pieces,
      written,
      ...(opinion && { opinion }),
      line: passage.line,
      lineCount: 1,
      problems: [],
    };
  });
}

/** These sentences have no lines to edit, only the line that each came from. */
function chunkOf(sentences: PlacedSentence[], task: Task): Chunk {
  const format: Chunk['format'] = {
    spelling: spellingFor(task, undefined),
    inputCount: sentences[0]?.columns.length ?? 1,
    locate: (_, sentence): ReturnType<Format['locate']> =>
      Array.from({ length: lengthOf(sentence) }, () => ({ line: sentence.line, start: 0, end: 0 })),
  };
  return { format, lines: [], firstLine: 0, sentences };
}
