// What the formats that give spans by offset share: checking them, choosing a chain, and writing them back.
import type { TextMark } from '../corpus/marked-text';
import { byStart, type Extent } from '../corpus/sentence';
import { OUTSIDE, type Task } from '../protocol/messages';
import type { Notes, OffsetUnit, ReadContext, WriteContext } from './codec';
import {
  digestOf,
  isBlank,
  passagesOf,
  sentenceOf,
  shifted,
  spansOf,
  textOf,
  type CorpusDocument,
  type Extra,
} from './document';
import { Offsets, isQuoted, tellUnit } from './offsets';

export interface SourceSpan<Raw> extends TextMark {
  /** The text that the source says it covers. */
  quote?: string;
  /** The span as the source wrote it. */
  raw?: Raw;
  /** Why it is not part of the chain. */
  extra?: string;
}

/** One record. Offsets are in the source's unit. */
export interface Decoded<Raw> {
  text: string;
  spans: SourceSpan<Raw>[];
  /** Undefined where the record may simply be untouched. */
  reviewed: boolean | Extent[] | undefined;
  extras?: Extra[];
  tokens?: Extent[];
  task?: Task;
}

/** A record to write. Offsets are in the output's unit. */
export interface Encodable<Raw> {
  text: string;
  /** With their `raw` form if they are the source's own. Its extras are among them while the text is unchanged. */
  spans: (SourceSpan<Raw> & { quote: string })[];
  reviewed: boolean | Extent[];
  task: Task;
  /** The text is the one that the source's offsets refer to. */
  isIntact: boolean;
  /** Nothing has changed since the source was read. */
  isSame: boolean;
  tokens(): (Extent & { text: string })[];
}

export interface Standoff {
  name: string;
  unit: OffsetUnit;
  /** It can mark guesses, and tokens known to be outside. */
  marksGuesses?: boolean;
  marksOutside?: boolean;
}

export function readStandoff<Raw>(
  format: Standoff,
  decoded: Decoded<Raw>,
  data: unknown,
  place: { name: string; line: number; fail(reason: string): never },
  context: ReadContext,
): CorpusDocument {
  const { text } = decoded;
  const { spans, offsets } = resolve(format, decoded, context.offsets, place.fail);
  const marks = spans
    .filter((span) => !span.extra)
    .map(({ start, end, label, isGuess }) => ({ start, end, label, isGuess }))
    .sort(byStart);
  const extras = [
    ...spans.flatMap(({ extra, label, start, end }) =>
      extra ? { kind: extra, detail: `${label} ${JSON.stringify(text.slice(start, Math.min(end, start + 60)))}` } : [],
    ),
    ...(decoded.extras ?? []),
  ];
  if (decoded.reviewed === undefined && !context.assumeReviewed) {
    context.notes.add(
      'Records that may be untouched, read as unreviewed (see --assume-reviewed)',
      `${place.name}:${place.line + 1}`,
    );
  }
  const reviewed = Array.isArray(decoded.reviewed)
    ? decoded.reviewed.map((part) => offsets.read(part))
    : (decoded.reviewed ?? !!context.assumeReviewed);
  if (decoded.reviewed === undefined && reviewed) for (const mark of marks) mark.isGuess = false;
  const tokens = decoded.tokens
    ?.map((token) => offsets.read(token))
    .filter(({ start, end }) => text.slice(start, end).trim() !== '');
  const areTokensSound = tokens?.every(
    (token, k) => token.start >= (tokens[k - 1]?.end ?? 0) && token.end <= text.length,
  );
  const task = context.task ?? decoded.task ?? 'spans';
  return {
    task,
    tokenizer: context.tokenizer,
    passages: passagesOf(
      { text, marks, reviewed, tokens: areTokensSound && tokens?.length ? tokens : undefined },
      task,
      place.line,
    ),
    isRun: false,
    origin: { format: format.name, data, digest: digestOf(text), extras: extras.length > 0 ? extras : undefined },
  };
}

/** `decodeOwn` reads the document's origin again, given its text. It is left out if that is of another format. */
export function prepareStandoff<Raw>(
  format: Standoff,
  document: CorpusDocument,
  decodeOwn: ((text: string) => Decoded<Raw>) | undefined,
  context: WriteContext,
): Encodable<Raw> {
  const { passages, task } = document;
  const text = textOf(passages);
  const isIntact = decodeOwn !== undefined && document.origin?.digest === digestOf(text);
  const decoded = isIntact ? decodeOwn(text) : undefined;
  const own =
    decoded &&
    resolve(format, decoded, undefined, (reason) => {
      throw new Error(reason);
    });
  const offsets = context.offsets || !own ? new Offsets(text, context.offsets ?? format.unit) : own.offsets;

  const keyOf = ({ start, end, label, isGuess }: TextMark): string => `${start} ${end} ${isGuess} ${label}`;
  const fresh = new Map(writable(format, spansOf(document), task, context.notes).map((mark) => [keyOf(mark), mark]));
  const kept = own?.spans.filter((span) => span.extra || fresh.delete(keyOf(span))) ?? [];
  const spans = [...kept, ...fresh.values()].map((span) =>
    offsets.write({ ...span, quote: text.slice(span.start, span.end) }),
  );

  const starts: number[] = [0];
  for (const passage of passages) starts.push(starts.at(-1)! + passage.text.length + passage.ending.length);
  const parts = passages.flatMap((passage, index) =>
    passage.reviewed ? offsets.write({ start: starts[index], end: starts[index + 1] }) : [],
  );
  const reviewed = parts.length > 0 && (passages.every((passage) => passage.reviewed || isBlank(passage)) || parts);
  const isSame =
    !!own &&
    !context.offsets &&
    fresh.size === 0 &&
    kept.length === own.spans.length &&
    JSON.stringify(reviewed) === JSON.stringify(decoded.reviewed ?? false);
  const tokens = (): (Extent & { text: string })[] =>
    passages.flatMap((passage, index) =>
      sentenceOf(passage, document).bounds.map((token) =>
        offsets.write(shifted({ ...token, text: passage.text.slice(token.start, token.end) }, starts[index])),
      ),
    );
  return { text, spans, reviewed, task, isIntact, isSame, tokens };
}

function writable({ marksGuesses, marksOutside }: Standoff, marks: TextMark[], task: Task, notes: Notes): TextMark[] {
  const labelled = marks.filter((mark) => marksOutside || task === 'tags' || mark.label !== OUTSIDE);
  if (!marksGuesses)
    notes.add(
      'Guesses left out, since this format cannot mark them',
      undefined,
      labelled.filter((mark) => mark.isGuess).length,
    );
  return labelled.filter((mark) => marksGuesses || !mark.isGuess);
}

/** Checks the spans and turns their offsets into UTF-16. Of those that overlap, labels beat guesses and the longest wins. */
function resolve<Raw>(
  format: Standoff,
  { text, spans: given }: Decoded<Raw>,
  unit: OffsetUnit | undefined,
  fail: (reason: string) => never,
): { spans: SourceSpan<Raw>[]; offsets: Offsets } {
  for (const { start, end, label } of given) {
    if (!Number.isInteger(start) || !Number.isInteger(end) || typeof label !== 'string' || label.trim() === '')
      fail('a span needs a start, an end and a label');
  }
  // Our own format has one unit by definition.
  const offsets = new Offsets(
    text,
    unit ?? (format.name === 'jsonl' ? format.unit : tellUnit(text, given, format.unit)),
  );
  const spans = given.map((span) => ({ ...offsets.read(span) }));
  const isTaken = new Uint8Array(spans.length > 1 ? text.length : 0);
  const inOrder = [...spans.keys()].sort(
    (a, b) =>
      Number(spans[a].isGuess) - Number(spans[b].isGuess) ||
      spans[b].end - spans[b].start - (spans[a].end - spans[a].start),
  );
  for (const index of inOrder) {
    const span = spans[index];
    const { start, end, quote } = span;
    const where = `the ${span.label} span from ${given[index].start} to ${given[index].end}`;
    if (start < 0 || end < start || end > text.length) fail(`${where} lies outside its text`);
    if (quote !== undefined && !span.extra && !isQuoted(text.slice(start, end), quote)) {
      fail(
        `${where} should be ${JSON.stringify(quote.slice(0, 60))}, but the text there is ${JSON.stringify(text.slice(start, end).slice(0, 60))}; were its line ends changed?`,
      );
    }
    span.extra ??=
      start === end
        ? 'empty spans'
        : isTaken.subarray(start, end).includes(1)
          ? 'nested or overlapping spans'
          : undefined;
    if (!span.extra) isTaken.fill(1, start, end);
  }
  return { spans, offsets };
}
