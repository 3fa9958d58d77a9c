// What each format provides: one reader and one writer.
import { refuseConflicts } from '../corpus/conflicts';
import { splitLines, type ReadOptions, type Shape } from '../corpus/format';
import { InputError, worded, type Advice, type Cause, type Remedy } from '../corpus/input-error';
import type { Scheme } from '../corpus/schemes';
import type { CorpusDocument } from './document';
import type { OffsetUnit } from './offsets';
import type { SharedShape } from './shared-shape';

/** The most that is held in memory at once, in megabytes: a line of most formats, and a file that is read whole. */
export const LONGEST_LINE_MB = 32;
export const LARGEST_WHOLE_FILE_MB = 400;

export interface ChunkOptions {
  longestLineMb?: number;
  /** A byte-order mark is text. */
  keepsMark?: boolean;
  /** The reader needs no sample, so the first line is passed on as soon as it arrives. */
  isEager?: boolean;
}

/** A file or a folder. Its methods throw an InputError. */
export interface Source {
  readonly name: string;
  /** Whether it can be read a second time, as a pipe cannot. */
  isRepeatable(): boolean;
  /** The text in pieces that end at line breaks. */
  chunks(options?: ChunkOptions): AsyncIterable<string>;
  /** A pipe's first piece, which `chunks` then gives again. */
  peek?(): Promise<string>;
  /** A file beside this one, if it exists. */
  sibling(name: string): Source | undefined;
  /** For a folder, the files in it and below it. */
  files(): Promise<Source[]> | undefined;
  /** Its JSON records, where they are not to be taken from the text as it stands. */
  readonly records?: AsyncIterable<JsonRecord[]>;
}

export interface JsonRecord {
  record: Record<string, unknown>;
  /** Its line, or 0 in a file that is one JSON value. */
  line: number;
  /** Throws an error that says where the record is. */
  fail(reason: string, remedy?: Remedy): never;
}

export interface FieldNames {
  /** Where a record holds its text. Several are joined by a blank line. */
  textFields?: string[];
  /** Where it holds its id. An empty name means that it has none. */
  idField?: string;
}

export const UNTOUCHED: Cause = {
  reason: 'Records that may be untouched, read as unreviewed',
  remedy: 'assumeReviewed',
};

/** Things that the user should hear about, counted by kind. */
export class Notes {
  private readonly kinds: Map<string, { count: number; examples: string[] }> = new Map();
  private readonly skips: Set<string> = new Set();

  constructor(
    private readonly mostExamples: number = 5,
    private readonly advice?: Advice,
  ) {}

  add(cause: string | Cause, example?: string, count: number = 1): void {
    const kind = typeof cause === 'string' ? cause : worded(cause, this.advice);
    const entry = this.kinds.get(kind) ?? { count: 0, examples: [] };
    if (count > 0) this.kinds.set(kind, entry);
    entry.count += count;
    if (example !== undefined && entry.examples.length < this.mostExamples) entry.examples.push(example);
  }

  /** Of input that has no part in the result. */
  skip(kind: string, example: string): void {
    this.skips.add(kind);
    this.add(kind, example);
  }

  /** Empty notes that are worded and limited as these are. */
  fresh(): Notes {
    return new Notes(this.mostExamples, this.advice);
  }

  addAll(other: Notes): void {
    for (const kind of other.skips) this.skips.add(kind);
    for (const [kind, { count, examples }] of other.kinds) {
      this.add(kind, undefined, count);
      for (const example of examples) this.add(kind, example, 0);
    }
  }

  /** The result takes back whatever has been noted for this cause since. */
  checkpoint(cause: Cause): () => void {
    const kind = worded(cause, this.advice);
    const before = structuredClone(this.kinds.get(kind));
    return () => void (before ? this.kinds.set(kind, structuredClone(before)) : this.kinds.delete(kind));
  }

  count(cause: Cause): number {
    return this.kinds.get(worded(cause, this.advice))?.count ?? 0;
  }

  get lines(): string[] {
    return this.linesFor(() => true);
  }

  get skipped(): string[] {
    return this.linesFor((kind) => this.skips.has(kind));
  }

  private linesFor(isWanted: (kind: string) => boolean): string[] {
    return [...this.kinds]
      .filter(([kind]) => isWanted(kind))
      .flatMap(([kind, { count, examples }]) => [
        `${kind}: ${count}`,
        ...examples.map((example) => `  ${example}`),
        ...(examples.length > 0 && count > examples.length ? [`  and ${count - examples.length} more`] : []),
      ]);
  }
}

export interface ReadContext extends ReadOptions, FieldNames {
  notes: Notes;
  /** It decides what a file's own lines leave open. */
  fallback?: Shape;
  /** Records that may simply be untouched count as reviewed. */
  assumeReviewed?: boolean;
  /** Every label is read as a guess, and nothing as reviewed. */
  asGuesses?: boolean;
  /** Guesses with a lower score are dropped. */
  minConfidence?: number;
  /** The name for the source of the guesses, in the place of the one that the file gives. */
  guessSource?: string;
  /** A JSON record whose `text` is empty is read, since its sender expects an answer to each. */
  keepsEmptyRecords?: boolean;
  offsets?: OffsetUnit;
}

export interface WriteContext {
  notes: Notes;
  scheme?: Scheme;
  offsets?: OffsetUnit;
  /** Where the output is one part of an export, or is being written again. */
  shape?: SharedShape;
  /** Adds to the output. */
  emit(text: string): void;
  /** Writes a whole file: inside the output if that is a folder, and otherwise beside it. */
  emitFile(name: string, text: string): void;
}

export interface Writer {
  write(document: CorpusDocument): void;
  end?(): void;
  /** How to read the output back, where that is not the default. */
  readonly readOptions?: Omit<ReadContext, 'notes'>;
}

export interface Codec {
  read(source: Source, context: ReadContext): AsyncIterable<CorpusDocument>;
  writer(context: WriteContext): Writer;
  /** Learns from each document that is read, whether or not it is written. */
  survey?(document: CorpusDocument, shape: SharedShape): void;
  /** It is a working file or holds no labels, so unreviewed text belongs in it. */
  keepsAll?: boolean;
  /** Whether it can hold this task's labels. By default it can. */
  holdsLabels?(document: CorpusDocument): boolean;
  /** Whatever it holds of this task reads as reviewed, so unreviewed text must stay out. */
  readsAsReviewed?(document: Pick<CorpusDocument, 'task'>): boolean;
  /** Its reader gives each sentence its opinions, so none is inferred from scores. */
  holdsOpinions?: boolean;
  /** A model's guesses have a place of their own, beside the labels. */
  keepsPredictionsApart?: boolean;
  /** Whether a person has given a verdict on the record, which would pass to any guess that was put in it. */
  isAnswered?(document: CorpusDocument): boolean;
}

/** A file as an editor has it. */
export function textSource(name: string, text: string): Source {
  return {
    name,
    isRepeatable: () => true,
    async *chunks() {
      yield refuseConflicts(text, name, 0);
    },
    sibling: () => undefined,
    files: () => undefined,
  };
}

export async function wholeText(source: Source, options?: ChunkOptions): Promise<string> {
  let text = '';
  for await (const chunk of source.chunks(options)) {
    if ((text += chunk).length > LONGEST_LINE_MB * 1e6)
      throw new InputError(`this file is past the limit of ${LONGEST_LINE_MB} MB for one document`, source.name);
  }
  return text;
}

/** Whole lines, a chunk at a time, with the number of the first. */
export async function* linesOf(
  source: Pick<Source, 'chunks'>,
  options?: ChunkOptions,
): AsyncGenerator<{ lines: string[]; firstLine: number }> {
  let firstLine = 0;
  for await (const chunk of source.chunks(options)) {
    const lines = splitLines(chunk);
    if (lines.at(-1) === '') lines.pop();
    yield { lines, firstLine };
    firstLine += lines.length;
  }
}

export function joinLines(lines: readonly string[]): string {
  return lines.length === 0 ? '' : `${lines.join('\n')}\n`;
}

export async function headOf(source: Source): Promise<string> {
  for await (const head of source.chunks({ longestLineMb: LARGEST_WHOLE_FILE_MB })) return head;
  return '';
}
