// Converts files. Output goes to a scratch folder, is read back and checked, and only then takes its place.
import { appendFileSync } from 'node:fs';
import { InputError } from '../corpus/input-error';
import type { Scheme } from '../corpus/schemes';
import { Notes, type OffsetUnit, type ReadContext, type Source, type Writer } from '../exchange/codec';
import { CODECS } from '../exchange/codecs';
import { detectFormat } from '../exchange/detection';
import type { CorpusDocument } from '../exchange/document';
import { Fingerprint, Selector, Splitter } from '../exchange/export';
import { SPLIT_NAMES, type FormatName } from '../protocol/exchange';
import type { Task } from '../protocol/messages';
import { fileSource } from './source';
import { Target, attempt } from './target';

export interface Conversion {
  inputs: { path: string; from?: FormatName }[];
  encoding?: string;
  reading: ReadContext;
  to: FormatName;
  /** A path, or a function that takes the text. */
  output: string | ((text: string) => Promise<void>);
  scheme?: Scheme;
  /** The unit of the output's offsets. The input's is in `reading`. */
  toOffsets?: OffsetUnit;
  includeUnreviewed?: boolean;
  split?: number[];
  seed?: number;
  signal?: AbortSignal;
  /** Changes each document on its way through. */
  transform?(document: CorpusDocument): CorpusDocument;
}

export interface Converted {
  files: string[];
  summary: string;
  task: Task;
}

export async function convert(conversion: Conversion): Promise<Converted> {
  const { inputs, to, output, reading, split, includeUnreviewed = false } = conversion;
  if (typeof output !== 'string' && (split || CODECS[to].isFolder))
    throw new InputError(`${split ? '--split' : to} writes several files, so it needs -o`);
  if (conversion.toOffsets && to !== 'doccano')
    throw new InputError(`--to-offsets is for doccano; ${to} has its own unit`);
  const sources = new Set(inputs.map(({ path }) => path));
  const target =
    typeof output === 'string'
      ? attempt(output, () => new Target(output, CODECS[to].isFolder ?? false, sources))
      : undefined;
  try {
    const selector = new Selector(to, includeUnreviewed, reading.notes);
    const splitter = split && new Splitter(split, conversion.seed ?? 1);
    const names = split ? SPLIT_NAMES.slice(SPLIT_NAMES.length - split.length).with(0, 'train') : [undefined];
    const parts = names.map((name) => new Part(conversion, target, name));
    for (const { path, from } of inputs) {
      const file = fileSource(path, conversion.encoding, (opened) => sources.add(opened));
      const source = target ? file : withPauses(file, () => parts[0].flush());
      for await (const read of CODECS[from ?? (await detectFormat(file))].read(source, reading)) {
        conversion.signal?.throwIfAborted();
        const document = selector.select(conversion.transform?.(read) ?? read, source.name);
        const dealt = !document ? [] : (splitter?.deal(document) ?? [[document]]);
        for (const [index, documents] of dealt.entries()) await parts[index].write(documents);
      }
    }
    selector.end();
    for (const part of parts) await part.end();
    if (target) for (const part of parts) await part.check();
    conversion.signal?.throwIfAborted();
    const { sentences, leftOut } = selector;
    const count = (n: number): string => `${n.toLocaleString('en')} ${n === 1 ? 'sentence' : 'sentences'}`;
    const summary = `Wrote ${count(sentences)}${leftOut > 0 ? `, and left out ${count(leftOut)} as unreviewed` : ''}.`;
    return {
      files: target ? attempt(output as string, () => target.commit()) : [],
      summary,
      task: parts[0].task ?? 'spans',
    };
  } finally {
    target?.discard();
  }
}

/** Calls `onPause` before it waits for more input, so that a program at the other end of a pipe gets its answers. */
function withPauses(source: Source, onPause: () => Promise<void>): Source {
  return {
    ...source,
    async *chunks(options) {
      for await (const chunk of source.chunks(options)) {
        yield chunk;
        await onPause();
      }
    },
  };
}

const BUFFER_UNITS = 1 << 16;

/** One output file, or one folder of brat files. */
class Part {
  task?: Task;
  private readonly writer: Writer;
  private readonly fingerprint: Fingerprint = new Fingerprint();
  private readonly path?: string;
  private withLabels: boolean;
  private buffer: string = '';
  private isStarted: boolean = false;

  constructor(
    private readonly conversion: Conversion,
    target: Target | undefined,
    name: string | undefined,
  ) {
    const { to, scheme, toOffsets: offsets, reading, includeUnreviewed } = conversion;
    this.path = target?.pathFor(name);
    // Not every format can tell a part of a sentence's labels from a guess, so unreviewed work is checked by its text.
    this.withLabels = to === 'tags' || !includeUnreviewed;
    this.writer = CODECS[to].writer({
      notes: reading.notes,
      scheme,
      offsets,
      emit: (text) => (this.buffer += text),
      emitFile: (file, text) => void target?.writeBeside(this.path!, file, text),
    });
  }

  async write(documents: CorpusDocument[]): Promise<void> {
    for (const document of documents) {
      this.task ??= document.task;
      this.withLabels &&= CODECS[this.conversion.to].holdsLabels?.(document) ?? true;
      if (this.path) this.fingerprint.add(document, this.withLabels);
      this.writer.write(document);
    }
    if (this.buffer.length > BUFFER_UNITS) await this.flush();
  }

  async end(): Promise<void> {
    this.writer.end?.();
    await this.flush();
  }

  async check(): Promise<void> {
    const { to, output } = this.conversion;
    if (!this.task) return;
    const found = new Fingerprint();
    const task = this.withLabels || to === 'tags' ? this.task : undefined;
    let cause = 'its text or labels differ';
    try {
      const context = { ...this.writer.readOptions, task, notes: new Notes() };
      for await (const document of CODECS[to].read(fileSource(this.path!), context))
        found.add(document, this.withLabels);
      if (found.value === this.fingerprint.value) return;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      cause = error.reason;
    }
    throw new InputError(
      `nothing was written, since this corpus does not read back the same as ${to}: ${cause}`,
      output as string,
    );
  }

  async flush(): Promise<void> {
    const { output, to } = this.conversion;
    // A reader takes one U+FEFF at the start for a byte-order mark.
    const text = !this.isStarted && this.buffer[0] === '\ufeff' ? `\ufeff${this.buffer}` : this.buffer;
    this.isStarted ||= text !== '';
    this.buffer = '';
    if (typeof output !== 'string') await output(text);
    else if (!CODECS[to].isFolder) attempt(output, () => appendFileSync(this.path!, text));
  }
}
