// brat standoff: a .txt file and an .ann file for each document, with offsets in code points.
import { posix, relative, sep } from 'node:path';
import { splitLines } from '../../corpus/format';
import { InputError, type Remedy } from '../../corpus/input-error';
import { joinLines, wholeText, type Codec, type ReadContext, type Source } from '../codec';
import { unitsOf, type CorpusDocument, type Extra } from '../document';
import { countingOfRecord } from '../offset-census';
import { Offsets, isQuoted } from '../offsets';
import {
  noteExtras,
  prepareStandoff,
  readStandoff,
  type Decoded,
  type Encodable,
  type SourceSpan,
  type Standoff,
  type TextSpan,
} from '../standoff';
import { originIn, withoutSpaces } from '../token-rows';

interface BratOrigin {
  name: string;
  lines: string[];
}

const FORMAT: Standoff = { name: 'brat', unit: 'code-points', marksPartial: true };
const SPAN = /^T\S*[\t ]+(\S+) (\d+) (\d+)((?:;\d+ \d+)*)(?:[\t ](.*))?$/s;
const KINDS: Record<string, string> = {
  R: 'relations',
  '*': 'relations',
  E: 'events',
  A: 'attributes',
  M: 'attributes',
  N: 'normalisations',
  '#': 'notes',
};
/** What the writer calls a document that has no id. */
const NAMELESS = /^document-\d{5,}$/;
const LONGEST_NAME_BYTES = 230;
const MOST_FOLDERS = 12;
/** brat cannot say that a document's spans are only some of them, so a note does. */
const STATE_NOTE = /^#\d*\tMarginalia \S+\tunreviewed$/;

export const brat: Codec = {
  async *read(source, context) {
    const all = await source.files();
    const annotations = all?.filter(({ name }) => /\.ann$/i.test(name)) ?? [
      /\.ann$/i.test(source.name) ? source : partner(source, 'ann'),
    ];
    if (annotations.length === 0) throw new InputError('there is no .ann file in this folder', source.name);
    const annotated = new Set(annotations.map(({ name }) => name.slice(0, -4)));
    for (const { name } of all ?? [])
      if (/\.txt$/i.test(name) && !annotated.has(name.slice(0, -4)))
        context.notes.add('Texts skipped, since they have no .ann file', name);
    for (const file of annotations) {
      const name = all ? pathBelow(source, file) : stemOf(file);
      yield { ...(await readDocument(file, context)), id: NAMELESS.test(name) ? undefined : name };
    }
  },
  writer(context) {
    const names = new Set<string>();
    return {
      write(document) {
        for (const unit of unitsOf(document)) {
          const own = originIn<BratOrigin>(unit, 'brat');
          const content = prepareStandoff(FORMAT, unit, own && ((text) => decode(text, own.lines, own.name)), context);
          // A text file's own name serves as it is.
          const id = own ? unit.id : unit.id?.replace(/(?<=.)\.txt$/, '');
          let name = safePath(id ?? own?.name ?? `document-${String(names.size + 1).padStart(5, '0')}`);
          // Some file systems ignore case, and how an accent is encoded.
          while (names.has(folded(name))) name += `-${names.size + 1}`;
          names.add(folded(name));
          if (id !== undefined && name !== id)
            context.notes.add('Ids that were changed to make a file name', `${unit.id} to ${name}`);
          context.emitFile(`${name}.txt`, content.text);
          const lines = content.isSame ? own!.lines : encode(content, own?.lines ?? []);
          context.emitFile(`${name}.ann`, joinLines(lines));
          noteExtras(FORMAT, unit, content.unit, () => decode(content.text, lines, name), context.notes);
          for (const { quote } of content.spans)
            if (/^[\r\n]|[\r\n]$/.test(quote))
              context.notes.add('Spans that lost a line break at their edge', `${name}.ann: ${JSON.stringify(quote)}`);
          if (content.reviewed === true && lines.length === 0)
            context.notes.add('Reviewed documents with no spans, which look untouched in brat', `${name}.ann`);
        }
      },
    };
  },
};

/** An id must not be able to name a place outside the output, or a file that Windows forbids. */
function safePath(id: string): string {
  const parts = id.split('/').map((part) =>
    part
      .replace(/[\\:<>"|?*\p{Cc}\p{Cs}]/gu, '_')
      .replace(/^\.*$/, (dots) => '_'.repeat(dots.length || 1))
      .replace(/^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)/i, '$&_'),
  );
  // A folder must not have the name of a document's file.
  const folders = parts.slice(0, -1).map((part) => part.replace(/([. ]|\.txt|\.ann)$/i, '$&_'));
  return [...folders, parts.at(-1)!]
    .slice(-MOST_FOLDERS - 1)
    .map(shortened)
    .join('/');
}

function shortened(name: string): string {
  const { read } = new TextEncoder().encodeInto(name, new Uint8Array(LONGEST_NAME_BYTES));
  return name.slice(0, read);
}

function folded(name: string): string {
  return name.normalize().toLowerCase();
}

async function readDocument(file: Source, context: ReadContext): Promise<CorpusDocument> {
  const lines = splitLines(await wholeText(file));
  let decoded = decode(await wholeText(partner(file, 'txt'), { keepsMark: true }), lines, file.name);
  // brat counts a byte-order mark as text, but an editor may have added one since.
  const { text, spans } = decoded;
  const offsets = new Offsets(text, FORMAT.unit);
  const fits = ({ start, end, quote }: TextSpan<string>): boolean =>
    quote === undefined || isQuoted(text.slice(start, end), quote);
  if (text[0] === '\ufeff' && !spans.every((span) => fits(offsets.read(span))))
    decoded = decode(text.slice(1), lines, file.name);
  const fail = (reason: string, remedy?: Remedy): never => {
    throw new InputError(reason, file.name, undefined, remedy);
  };
  const data: BratOrigin = { name: stemOf(file), lines: lines.filter((line) => line.trim() !== '') };
  return readStandoff(FORMAT, decoded, data, { name: file.name, line: 0, fail }, context);
}

function decode(text: string, lines: string[], file: string): Decoded<string> {
  const [firsts, extras] = [[] as SourceSpan<string>[], [] as Extra[]];
  const fragmented = new Map<SourceSpan<string>, string>();
  let isPartial = false;
  lines.forEach((raw, line) => {
    if (raw.trim() === '') return;
    if (STATE_NOTE.test(raw)) return void (isPartial = true);
    const match = SPAN.exec(raw);
    if (!match && !KINDS[raw[0]])
      throw new InputError('expected a brat annotation, such as "T1<tab>PER 0 3<tab>Bob"', file, line);
    if (!match) return void extras.push({ kind: KINDS[raw[0]], detail: raw.replaceAll('\t', ' ').slice(0, 80) });
    const [start, end] = [Number(match[2]), Number(match[3])];
    const span = { start, end, label: match[1], isGuess: false, quote: match[5], raw };
    firsts.push(span);
    if (match[4] !== '' || start > end) fragmented.set(span, match[4]);
  });
  const whole = firsts.filter((span) => !fragmented.has(span));
  const offsets = fragmented.size > 0 && new Offsets(text, countingOfRecord({ text, spans: whole }, FORMAT.unit));
  const spans = firsts.map((span) =>
    offsets && fragmented.has(span) ? withFragments(span, fragmented.get(span)!, text, offsets) : span,
  );
  return { text, spans, extras, reviewed: isPartial ? false : spans.length > 0 || undefined };
}

/** `more` is the rest of the span's fragments, each after a semicolon. */
function withFragments(span: SourceSpan<string>, more: string, text: string, offsets: Offsets): SourceSpan<string> {
  const edges = [span.start, span.end, ...more.split(/[ ;]/).slice(1).map(Number)];
  // Some corpora write each word of a span as a fragment, so only a gap with text in it breaks a span.
  const hasGap = edges.some((start, at) => {
    const between = at % 2 === 1 && at + 1 < edges.length ? offsets.read({ start, end: edges[at + 1] }) : undefined;
    return between && (between.end < between.start || text.slice(between.start, between.end).trim() !== '');
  });
  const [start, end] = [edges.reduce((a, b) => Math.min(a, b)), edges.reduce((a, b) => Math.max(a, b))];
  return { ...span, start, end, ...(hasGap && { quote: undefined, extra: 'discontinuous spans' }) };
}

function encode({ spans, reviewed, isIntact, unit }: Encodable<string>, old: string[]): string[] {
  const idOf = (line: string): string => line.split(/\s/, 1)[0];
  let lastId = old.reduce((most, line) => Math.max(most, Number(/^T(\d+)/.exec(line)?.[1] ?? 0)), 0);
  const written = spans.map(({ raw, start, end, label, quote }) => {
    const type = withoutSpaces(label);
    if (raw) return raw.replace(/(?<=^\S+\s+)\S+/, () => type);
    if (!/[\r\n]/.test(quote)) return `T${++lastId}\t${type} ${start} ${end}\t${quote}`;
    // A fragment cannot hold a line break.
    const offsets = new Offsets(quote, unit);
    const fragments = Array.from(quote.matchAll(/[^\r\n]+/g), ({ 0: part, index }) => {
      const within = offsets.write({ start: index, end: index + part.length });
      return `${start + within.start} ${start + within.end}`;
    });
    return `T${++lastId}\t${type} ${fragments.join(';') || `${start} ${start}`}\t${quote.replace(/[\r\n]+/g, ' ')}`;
  });
  // An annotation goes when anything that it refers to has gone.
  let others = isIntact ? old.filter((line) => !SPAN.test(line) && !STATE_NOTE.test(line)) : [];
  for (let count = -1; others.length > 0 && count !== others.length;) {
    const ids = new Set([...written, ...others].map(idOf));
    count = others.length;
    others = others.filter((line) =>
      (line.split('\t')[1]?.match(/(?<=[ :])[TER]\d+\b/g) ?? []).every((id) => ids.has(id)),
    );
  }
  const note = reviewed !== true && written.length > 0 ? [`#0\tMarginalia ${idOf(written[0])}\tunreviewed`] : [];
  return [...written, ...others, ...note];
}

/** Without its extension, and with slashes on any system. */
function pathBelow(folder: Source, file: Source): string {
  return relative(folder.name, file.name).split(sep).join('/').slice(0, -'.ann'.length);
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
