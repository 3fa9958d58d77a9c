// brat standoff: a .txt file and an .ann file for each document, with offsets in code points.
import { posix } from 'node:path';
import { splitLines } from '../corpus/format';
import { InputError } from '../corpus/input-error';
import { wholeText, type Codec, type ReadContext, type Source } from './codec';
import { unitsOf, type CorpusDocument, type Extra } from './document';
import { Offsets } from './offsets';
import {
  prepareStandoff,
  readStandoff,
  type Decoded,
  type Encodable,
  type SourceSpan,
  type Standoff,
} from './standoff';
import { originIn } from './token-rows';

interface BratOrigin {
  name: string;
  lines: string[];
}

const FORMAT: Standoff = { name: 'brat', unit: 'code-points' };
const SPAN = /^T\S*[\t ]+(\S+) (\d+ \d+(?:;\d+ \d+)*)(?:[\t ](.*))?$/s;
const KINDS: Record<string, string> = {
  R: 'relations',
  '*': 'relations',
  E: 'events',
  A: 'attributes',
  M: 'attributes',
  N: 'normalisations',
  '#': 'notes',
};
/** brat cannot say that a document's spans are only some of them, so a note does. */
const STATE_NOTE = /^#\d*\tMarginalia \S+\t(reviewed|unreviewed)$/;

export const brat: Codec = {
  isFolder: true,
  async *read(source, context) {
    const all = await source.files();
    const annotations = all?.filter(({ name }) => /\.ann$/i.test(name)) ?? [
      /\.ann$/i.test(source.name) ? source : partner(source, 'ann'),
    ];
    if (annotations.length === 0) throw new InputError('there is no .ann file in this folder', source.name);
    for (const file of annotations) yield await readDocument(file, context);
  },
  writer(context) {
    const names = new Set<string>();
    return {
      write(document) {
        for (const unit of unitsOf(document)) {
          const own = originIn<BratOrigin>(unit, 'brat');
          const content = prepareStandoff(FORMAT, unit, own && ((text) => decode(text, own.lines, own.name)), context);
          // The name comes from metadata, which must not be able to name another folder.
          let name = own?.name.replace(/[\\/:]/g, '_') ?? `document-${String(names.size + 1).padStart(5, '0')}`;
          while (names.has(name)) name += `-${names.size + 1}`;
          names.add(name);
          context.emitFile(`${name}.txt`, content.text);
          context.emitFile(
            `${name}.ann`,
            (content.isSame ? own!.lines : encode(content, own?.lines ?? [])).map((line) => `${line}\n`).join(''),
          );
        }
      },
    };
  },
};

async function readDocument(file: Source, context: ReadContext): Promise<CorpusDocument> {
  const [text, lines] = [await wholeText(partner(file, 'txt')), splitLines(await wholeText(file))];
  const fail = (reason: string): never => {
    throw new InputError(reason, file.name);
  };
  const data: BratOrigin = { name: stemOf(file), lines: lines.filter((line) => line.trim() !== '') };
  return readStandoff(FORMAT, decode(text, lines, file.name), data, { name: file.name, line: 0, fail }, context);
}

function decode(text: string, lines: string[], file: string): Decoded<string> {
  const offsets = new Offsets(text, FORMAT.unit);
  const [spans, extras] = [[] as SourceSpan<string>[], [] as Extra[]];
  let isPartial = false;
  lines.forEach((raw, line) => {
    if (raw.trim() === '') return;
    if (STATE_NOTE.test(raw)) return void (isPartial = true);
    const match = SPAN.exec(raw);
    if (!match && !KINDS[raw[0]])
      throw new InputError('expected a brat annotation, such as "T1<tab>PER 0 3<tab>Bob"', file, line);
    if (!match) return void extras.push({ kind: KINDS[raw[0]], detail: raw.replaceAll('\t', ' ').slice(0, 80) });
    const edges = match[2].split(/[ ;]/).map(Number);
    // Some corpora write each word of a span as a fragment, so only a gap with text in it breaks a span.
    const hasGap = edges.some((start, at) => {
      const between = at % 2 === 1 && at + 1 < edges.length ? offsets.read({ start, end: edges[at + 1] }) : undefined;
      return between && (between.end < between.start || text.slice(between.start, between.end).trim() !== '');
    });
    spans.push({
      start: Math.min(...edges),
      end: Math.max(...edges),
      label: match[1],
      isGuess: false,
      quote: hasGap ? undefined : match[3],
      raw,
      extra: hasGap ? 'discontinuous spans' : undefined,
    });
  });
  return { text, spans, extras, reviewed: isPartial ? false : spans.length > 0 || undefined };
}

function encode({ spans, reviewed, isIntact }: Encodable<string>, old: string[]): string[] {
  const idOf = (line: string): string => line.split(/\s/, 1)[0];
  let lastId = old.reduce((most, line) => Math.max(most, Number(/^T(\d+)/.exec(line)?.[1] ?? 0)), 0);
  const written = spans.map(({ raw, start, label, quote }) => {
    // A fragment cannot hold a line break.
    const fragments = Array.from(quote.matchAll(/[^\r\n]+/g), ({ 0: part, index }) => {
      const from = start + [...quote.slice(0, index)].length;
      return `${from} ${from + [...part].length}`;
    });
    return (
      raw ??
      `T${++lastId}\t${label.replace(/\s/g, '_')} ${fragments.join(';') || `${start} ${start}`}\t${quote.replace(/[\r\n]+/g, ' ')}`
    );
  });
  // An annotation goes when anything that it refers to has gone.
  let others = isIntact ? old.filter((line) => !SPAN.test(line) && !STATE_NOTE.test(line)) : [];
  for (let count = -1; count !== others.length;) {
    const ids = new Set([...written, ...others].map(idOf));
    count = others.length;
    others = others.filter((line) =>
      (line.split('\t')[1]?.match(/(?<=[ :])[TER]\d+\b/g) ?? []).every((id) => ids.has(id)),
    );
  }
  const note = reviewed !== true && written.length > 0 ? [`#0\tMarginalia ${idOf(written[0])}\tunreviewed`] : [];
  return [...written, ...others, ...note];
}

function stemOf({ name }: Source): string {
  return posix.parse(name.replaceAll('\\', '/')).name;
}

function partner(file: Source, extension: string): Source {
  const name = `${stemOf(file)}.${extension}`;
  const found = file.sibling(name);
  if (!found) throw new InputError(`brat needs ${name} beside this file`, file.name);
  return found;
}
