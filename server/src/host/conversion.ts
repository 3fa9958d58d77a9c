// Converts files. Output goes to a scratch folder, is read back and checked, and only then takes its place.
import { appendFileSync, existsSync } from 'node:fs';
import type { ReadOptions } from '../corpus/format';
import { FORMAT_INFO, type FormatName } from '../corpus/formats';
import { InputError } from '../corpus/input-error';
import type { Scheme } from '../corpus/schemes';
import type { Task } from '../corpus/task';
import { counted } from '../corpus/wording';
import { Notes, type ReadContext, type Source, type Writer } from '../exchange/codec';
import { CODECS } from '../exchange/codecs';
import { detectFormat } from '../exchange/detection';
import { isBlank, type CorpusDocument } from '../exchange/document';
import { Fingerprint, Selector, Splitter } from '../exchange/export';
import { sharedShape } from '../exchange/line-chunks';
import type { OffsetUnit } from '../exchange/offsets';
import { partsOf, pathsOf } from '../exchange/parts';
import { fileSource, textSource } from './source';
import { Target } from './target';
import { attempt } from './text';

export interface ConversionInput {
  path: string;
  from?: FormatName;
  /** The file's text, where that may not be what is on disk. */
  text?: string;
  /** How its project reads it. */
  reading?: ReadOptions & Pick<ReadContext, 'fallback'>;
  /** Its documents, where the caller has begun to read them. */
  documents?: AsyncIterable<CorpusDocument>;
}

export interface Conversion {
  inputs: ConversionInput[];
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
  /** Runs once the output is checked. If it throws, nothing is written. */
  beforeCommit?(counts: Counts): void;
}

interface Counts {
  sentences: number;
  /** As unreviewed. */
  leftOut: number;
}

interface Converted extends Counts {
  files: string[];
  summary: string;
}

export async function convert(conversion: Conversion): Promise<Converted> {
  const { inputs, to, output, reading, split, signal, includeUnreviewed = false } = conversion;
  const { isFolder = false } = FORMAT_INFO[to];
  if (typeof output !== 'string' && (split || isFolder))
    throw new InputError(`${split ? 'a split' : to} writes several files`, undefined, undefined, 'output');
  const sources = new Set(inputs.map(({ path }) => path));
  const paths = typeof output === 'string' ? pathsOf(output, to, split) : [];
  const target = typeof output === 'string' ? attempt(output, () => new Target(paths, isFolder, sources)) : undefined;
  try {
    const selector = new Selector(to, includeUnreviewed, reading.notes);
    const splitter = split && new Splitter(split, conversion.seed ?? 1);
    const parts = target ? paths.map((name) => new Part(conversion, { target, name })) : [new Part(conversion)];
    const opened = await openAll(conversion, (path) => sources.add(path));
    for (const { file, from, context, documents } of opened) {
      const source = target ? file : withPauses(file, () => parts[0].flush());
      for await (const read of documents ?? CODECS[from!].read(source, context)) {
        signal?.throwIfAborted();
        const document = selector.select(conversion.transform?.(read) ?? read, source.name);
        const dealt = !document ? [] : (splitter?.deal(document) ?? [[document]]);
        for (const [index, share] of dealt.entries()) await parts[index].write(share);
      }
    }
    selector.end();
    for (const part of parts) await part.end();
    for (const part of parts) await part.check();
    signal?.throwIfAborted();
    const { sentences, leftOut } = selector;
    conversion.beforeCommit?.(selector);
    const files = target ? attempt(paths[0], () => target.commit()) : [];
    const stale = split?.length === 2 && pathsOf(output as string, to, [1, 1, 1])[1];
    if (stale && existsSync(stale)) reading.notes.add('Parts of an earlier split, which overlap this one', stale);
    const shares =
      split && partsOf(split).map((name, index) => `${name} ${parts[index].sentences.toLocaleString('en')}`);
    return { files, sentences, leftOut, summary: summaryOf(selector, shares) };
  } finally {
    target?.discard();
  }
}

interface OpenInput extends Pick<ConversionInput, 'documents'> {
  file: Source;
  /** Only where `documents` is not given. */
  from?: FormatName;
  context: ReadContext;
}

async function openAll(
  { inputs, encoding, reading }: Conversion,
  onOpen: (path: string) => void,
): Promise<OpenInput[]> {
  const opened: OpenInput[] = [];
  for (const { path, from, text, documents, reading: own } of inputs) {
    const file = text === undefined ? fileSource(path, encoding, onOpen) : textSource(path, text);
    const context = { ...reading, ...own };
    opened.push(documents ? { file, context, documents } : { file, context, from: from ?? (await detectFormat(file)) });
  }
  const loose = opened.filter(({ from }, index) => from === 'conll' && !inputs[index].reading);
  const fallback = await sharedShape(
    loose.map(({ file }) => file),
    reading,
  );
  for (const { context } of loose) context.fallback ??= fallback;
  return opened;
}

function summaryOf({ sentences, leftOut }: Counts, shares: string[] | undefined): string {
  const written = `Wrote ${counted(sentences, 'sentence')}${shares ? ` (${shares.join(', ')})` : ''}`;
  return leftOut > 0 ? `${written}, and left out ${counted(leftOut, 'sentence')} as unreviewed.` : `${written}.`;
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
  sentences: number = 0;
  private task?: Task;
  private readonly writer: Writer;
  private readonly fingerprint: Fingerprint = new Fingerprint();
  private readonly path?: string;
  private withLabels: boolean;
  private buffer: string = '';
  private isStarted: boolean = false;

  constructor(
    private readonly conversion: Conversion,
    private readonly file?: { target: Target; name: string },
  ) {
    const { to, scheme, toOffsets: offsets, reading, includeUnreviewed } = conversion;
    this.path = file && attempt(file.name, () => file.target.open(file.name));
    // Not every format can tell a part of a sentence's labels from a guess, so unreviewed work is checked by its text.
    this.withLabels = to === 'tags' || !includeUnreviewed;
    this.writer = CODECS[to].writer({
      notes: reading.notes,
      scheme,
      offsets,
      emit: (text) => (this.buffer += text),
      emitFile: (name, text) => file && attempt(file.name, () => file.target.writeBeside(this.path!, name, text)),
    });
  }

  async write(documents: CorpusDocument[]): Promise<void> {
    for (const document of documents) {
      this.task ??= document.task;
      for (const passage of document.passages) if (!isBlank(passage)) this.sentences++;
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
    const { to, signal } = this.conversion;
    if (!this.file || !this.task) return;
    const found = new Fingerprint();
    const task = this.withLabels || to === 'tags' ? this.task : undefined;
    let cause = 'its text or labels differ';
    try {
      // Without prefixes, a few tags cannot show that they are spans.
      const scheme = this.conversion.scheme === 'IO' ? this.conversion.scheme : undefined;
      const context = { ...this.writer.readOptions, task, scheme, notes: new Notes() };
      for await (const document of CODECS[to].read(fileSource(this.path!), context)) {
        signal?.throwIfAborted();
        found.add(document, this.withLabels);
      }
      if (found.value === this.fingerprint.value) return;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      cause = error.reason;
    }
    throw new InputError(
      `nothing was written, since this corpus does not read back the same as ${to}: ${cause}`,
      this.file.name,
    );
  }

  async flush(): Promise<void> {
    const { output, to } = this.conversion;
    // A reader takes one U+FEFF at the start for a byte-order mark.
    const text = !this.isStarted && this.buffer[0] === '\ufeff' ? `\ufeff${this.buffer}` : this.buffer;
    this.isStarted ||= text !== '';
    this.buffer = '';
    if (typeof output !== 'string') await output(text);
    else if (!FORMAT_INFO[to].isFolder) attempt(this.file!.name, () => appendFileSync(this.path!, text));
  }
}
