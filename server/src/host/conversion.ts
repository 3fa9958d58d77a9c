// Converts files. Output goes to a scratch folder, is read back and checked, and only then takes its place.
import { existsSync } from 'node:fs';
import { parse } from 'node:path';
import type { ReadOptions } from '../corpus/format';
import { FORMAT_INFO, TOKEN_FORMATS, type FormatName } from '../corpus/formats';
import { InputError } from '../corpus/input-error';
import { counted } from '../corpus/wording';
import { textSource, type Notes, type ReadContext, type Source } from '../exchange/codec';
import { CODECS } from '../exchange/codecs';
import { detectFormat } from '../exchange/detection';
import { withoutSkipped, type CorpusDocument } from '../exchange/document';
import { Selector } from '../exchange/export';
import { LABEL_LIST } from '../exchange/label-list';
import { sharedShape } from '../exchange/line-chunks';
import { partsOf, pathsOf } from '../exchange/parts';
import { LABELS, SharedShape } from '../exchange/shared-shape';
import { RUN_LENGTHS, Splitter } from '../exchange/splitter';
import { settleFolder } from './hf-folder';
import { Part, type OutputOptions } from './part';
import { fileSource } from './source';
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

export interface Conversion extends OutputOptions {
  inputs: ConversionInput[];
  encoding?: string;
  reading: ReadContext;
  /** The labels of the whole project, so that its files get the same list of them when they are exported apart. */
  labels?: Iterable<string>;
  split?: number[];
  seed?: number;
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
  const { inputs, to, output, reading, split, signal } = conversion;
  const { isFolder = false } = FORMAT_INFO[to];
  if (typeof output !== 'string' && (split || isFolder))
    throw new InputError(`${split ? 'a split' : to} writes several files`, undefined, undefined, 'output');
  const sources = new Set(inputs.map(({ path }) => path));
  const paths = typeof output === 'string' ? pathsOf(output, to, split) : [];
  const target = typeof output === 'string' ? attempt(output, () => new Target(paths, isFolder, sources)) : undefined;
  try {
    const opened = await openAll(conversion, (path) => sources.add(path));
    const { selector, splitter, parts, notes } = await writeSettled(conversion, opened, target, paths);
    reading.notes.addAll(notes);
    if (target) await writeCompanions(conversion, target, parts);
    for (const part of parts) await part.check();
    signal?.throwIfAborted();
    const { sentences, leftOut } = selector;
    conversion.beforeCommit?.(selector);
    splitter?.requireFilled();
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

interface Attempt {
  shape: SharedShape;
  runLength: number;
  notes: Notes;
  target: Target | undefined;
  paths: string[];
}

interface Written {
  selector: Selector;
  splitter?: Splitter;
  parts: Part[];
  notes: Notes;
}

/** Writes once, unless that shows a need for a wider shape or shorter runs. What cannot be taken back is rehearsed. */
async function writeSettled(
  conversion: Conversion,
  opened: OpenInput[],
  target: Target | undefined,
  paths: string[],
): Promise<Written> {
  const { reading, to, labels = [] } = conversion;
  const shape = new SharedShape();
  for (const label of labels) shape.add(LABELS, label);
  const isRepeatable = opened.every(({ file, documents }) => !documents && (file.isRepeatable() || file.files()));
  const write = (how: Conversion, runLength: number): Promise<Written> => {
    shape.isOutgrown = false;
    return writeAll(how, opened, { shape, runLength, notes: reading.notes.fresh(), target, paths });
  };
  const [longest, ...shorter] = RUN_LENGTHS;
  if (!target && isRepeatable && (opened.length > 1 || CODECS[to].survey))
    await write({ ...conversion, transform: undefined, output: async () => {} }, longest);
  let runLength = longest;
  let written = await write(conversion, runLength);
  while (target && isRepeatable) {
    if (written.splitter?.needsShorterRuns && shorter.length > 0) runLength = shorter.shift()!;
    else if (!shape.isOutgrown) break;
    written = await write(conversion, runLength);
  }
  return written;
}

async function writeAll(
  conversion: Conversion,
  opened: OpenInput[],
  { shape, runLength, notes, target, paths }: Attempt,
): Promise<Written> {
  const { to, split, seed = 1, signal, includeUnreviewed = false } = conversion;
  const selector = new Selector(to, includeUnreviewed, notes);
  const splitter = split && new Splitter(split, seed, runLength);
  const parts = target
    ? paths.map((name) => new Part(conversion, { shape, notes }, { target, name }))
    : [new Part(conversion, { shape, notes })];
  for (const { file, from, context, documents } of opened) {
    const source = target ? file : withPauses(file, () => parts[0].flush());
    const select = (document: CorpusDocument): CorpusDocument | undefined => selector.select(document, source.name);
    splitter?.startFile();
    for await (const read of documents ?? CODECS[from!].read(source, { ...context, notes })) {
      signal?.throwIfAborted();
      const changed = conversion.transform?.(read) ?? read;
      const document = TOKEN_FORMATS.includes(to) ? withoutSkipped(changed) : changed;
      CODECS[to].survey?.(document, shape);
      const dealt = splitter?.deal(document, select) ?? [[select(document) ?? []].flat()];
      for (const [index, share] of dealt.entries()) await parts[index].write(share);
    }
  }
  selector.end();
  for (const part of parts) await part.end();
  return { selector, splitter, parts, notes };
}

/** The parts of a split share the files that go beside them. */
async function writeCompanions({ output, to, split }: Conversion, target: Target, parts: Part[]): Promise<void> {
  const path = output as string;
  for (const [name, text] of new Map(parts.flatMap(({ companions }) => [...companions]))) {
    if (name === LABEL_LIST) await settleFolder(target, pathsOf(path, to, split), text);
    else attempt(path, () => target.writeBeside(`${parse(path).name}.${name}`, text));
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
