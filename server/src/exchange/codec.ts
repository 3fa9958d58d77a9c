// What each format provides: one reader and one writer.
import { splitLines, type ReadOptions } from '../corpus/format';
import type { Scheme } from '../corpus/schemes';
import type { CorpusDocument } from './document';

/** A file or a folder. Its methods throw an InputError. */
export interface Source {
  readonly name: string;
  /** The text in pieces that end at line breaks. */
  chunks(): AsyncIterable<string>;
  /** A file beside this one, if it exists. */
  sibling(name: string): Source | undefined;
  /** For a folder, the files in it and below it. */
  files(): Promise<Source[]> | undefined;
}

/** Things that the user should hear about, counted by kind. */
export class Notes {
  readonly kinds: Map<string, { count: number; examples: string[] }> = new Map();

  constructor(private readonly mostExamples: number = 5) {}

  add(kind: string, example?: string, count: number = 1): void {
    const entry = this.kinds.get(kind) ?? { count: 0, examples: [] };
    if (count > 0) this.kinds.set(kind, entry);
    entry.count += count;
    if (example !== undefined && entry.examples.length < this.mostExamples) entry.examples.push(example);
  }

  get lines(): string[] {
    return [...this.kinds].flatMap(([kind, { count, examples }]) => [
      `${kind}: ${count}`,
      ...examples.map((example) => `  ${example}`),
      ...(examples.length > 0 && count > examples.length ? [`  and ${count - examples.length} more`] : []),
    ]);
  }
}

export const OFFSET_UNITS = ['code-points', 'utf-16'] as const;
export type OffsetUnit = (typeof OFFSET_UNITS)[number];

export interface ReadContext extends ReadOptions {
  notes: Notes;
  /** Records that may simply be untouched count as reviewed. */
  assumeReviewed?: boolean;
  offsets?: OffsetUnit;
}

export interface WriteContext {
  notes: Notes;
  scheme?: Scheme;
  offsets?: OffsetUnit;
  /** Adds to the output. */
  emit(text: string): void;
  /** Writes a whole file: inside the output if that is a folder, and otherwise beside it. */
  emitFile(name: string, text: string): void;
}

export interface Writer {
  write(document: CorpusDocument): void;
  end?(): void;
  /** How to read the output back, where that is not the default. */
  readonly readOptions?: ReadOptions;
}

export interface Codec {
  read(source: Source, context: ReadContext): AsyncIterable<CorpusDocument>;
  writer(context: WriteContext): Writer;
  /** It is a working file or holds no labels, so unreviewed text belongs in it. */
  keepsAll?: boolean;
  /** Whether it can hold this task's labels. By default it can. */
  holdsLabels?(document: CorpusDocument): boolean;
  isFolder?: boolean;
}

export async function wholeText(source: Source): Promise<string> {
  const chunks: string[] = [];
  for await (const chunk of source.chunks()) chunks.push(chunk);
  return chunks.join('');
}

/** Whole lines, a chunk at a time, with the number of the first. */
export async function* linesOf(source: Pick<Source, 'chunks'>): AsyncGenerator<{ lines: string[]; firstLine: number }> {
  let firstLine = 0;
  for await (const chunk of source.chunks()) {
    const lines = splitLines(chunk);
    if (lines.at(-1) === '') lines.pop();
    yield { lines, firstLine };
    firstLine += lines.length;
  }
}
