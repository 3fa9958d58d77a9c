import { appendFileSync } from 'node:fs';
import { FORMAT_INFO, type FormatName } from '../corpus/formats';
import { InputError } from '../corpus/input-error';
import type { Scheme } from '../corpus/schemes';
import type { Task } from '../corpus/task';
import { Notes, type WriteContext, type Writer } from '../exchange/codec';
import { CODECS } from '../exchange/codecs';
import { isBlank, type CorpusDocument } from '../exchange/document';
import { Fingerprint, UnorderedFingerprint } from '../exchange/export';
import type { OffsetUnit } from '../exchange/offsets';
import { fileSource } from './source';
import type { Target } from './target';
import { attempt } from './text';

export interface OutputOptions {
  to: FormatName;
  /** A path, or a function that takes the text. */
  output: string | ((text: string) => Promise<void>);
  scheme?: Scheme;
  /** The unit of the output's offsets. */
  toOffsets?: OffsetUnit;
  includeUnreviewed?: boolean;
  signal?: AbortSignal;
}

const BUFFER_UNITS = 1 << 16;

function fingerprintFor(to: FormatName): Fingerprint | UnorderedFingerprint {
  return FORMAT_INFO[to].isFolder ? new UnorderedFingerprint() : new Fingerprint();
}

/** One output file, or one folder of brat files. */
export class Part {
  sentences: number = 0;
  /** The texts of the files that belong beside it, by name. */
  readonly companions: Map<string, string> = new Map();
  private task?: Task;
  private readonly writer: Writer;
  private readonly fingerprint: Fingerprint | UnorderedFingerprint;
  private readonly path?: string;
  private withLabels: boolean;
  private buffer: string = '';
  private isStarted: boolean = false;

  constructor(
    private readonly conversion: OutputOptions,
    shared: Pick<WriteContext, 'shape' | 'notes'>,
    private readonly file?: { target: Target; name: string },
  ) {
    const { to, scheme, toOffsets: offsets, includeUnreviewed } = conversion;
    this.fingerprint = fingerprintFor(to);
    this.path = file && attempt(file.name, () => file.target.open(file.name));
    // Not every format can tell a part of a sentence's labels from a guess, so unreviewed work is checked by its text.
    this.withLabels = to === 'tags' || !includeUnreviewed;
    this.writer = CODECS[to].writer({
      ...shared,
      scheme,
      offsets,
      emit: (text) => (this.buffer += text),
      emitFile: (name, text) => {
        if (FORMAT_INFO[to].isFolder) attempt(file!.name, () => file!.target.writeInside(this.path!, name, text));
        else this.companions.set(name, text);
      },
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
    const found = fingerprintFor(to);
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
