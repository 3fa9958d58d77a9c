// What the formats that give spans by offset share: checking them, choosing a chain, and writing them back.
import { InputError, type Remedy } from '../corpus/input-error';
import type { TextMark } from '../corpus/running/marked-text';
import { digestOf } from '../corpus/running/source-tokens';
import { byStart, uncovered, type Remeasured, type SourceExtent, type TextExtent } from '../corpus/sentence';
import { OUTSIDE, type Task } from '../corpus/task';
import { withBlanks } from './blanks';
import { UNTOUCHED, type Notes, type ReadContext, type WriteContext } from './codec';
import {
  isBlank,
  passagesOf,
  sentenceOf,
  spansOf,
  textOf,
  type CorpusDocument,
  type Extra,
  type Mark,
} from './document';
import { identityOf } from './identity';
import { countingOfRecord, cutsWord } from './offset-census';
import { Offsets, countingFor, isInsideCharacter, isQuoted, type Counting, type OffsetUnit } from './offsets';

export interface SourceSpan<Raw> extends Remeasured<Mark, SourceExtent> {
  /** The text that the source says it covers. */
  quote?: string;
  /** The span as the source wrote it. */
  raw?: Raw;
  /** Why it is not part of the chain. */
  extra?: string;
  /** The index of the span that took its place in the chain. */
  lostTo?: number;
}

/** A source's span, with its offsets in UTF-16. */
export type TextSpan<Raw> = Remeasured<SourceSpan<Raw>, TextExtent>;

/** One record. Offsets are in the source's unit. */
export interface Decoded<Raw> {
  text: string;
  spans: SourceSpan<Raw>[];
  /** Undefined where the record may simply be untouched. */
  reviewed: boolean | SourceExtent[] | undefined;
  extras?: Extra[];
  tokens?: SourceExtent[];
  task?: Task;
}

/** A record to write. Offsets are in the output's unit. */
export interface Encodable<Raw> {
  text: string;
  /** With their `raw` form if they are the source's own. Its extras are among them while the text is unchanged. */
  spans: (SourceSpan<Raw> & { quote: string })[];
  reviewed: boolean | SourceExtent[];
  unit: Counting;
  task: Task;
  /** The text is the one that the source's offsets refer to. */
  isIntact: boolean;
  /** Nothing has changed since the source was read. */
  isSame: boolean;
  isPredicted: boolean;
  tokens(): (SourceExtent & { text: string })[];
}

export interface Standoff {
  name: string;
  unit: OffsetUnit;
  /** It can mark guesses, and tokens known to be outside. */
  marksGuesses?: boolean;
  marksOutside?: boolean;
  /** It can hold labels in a record that is not wholly reviewed. */
  marksPartial?: boolean;
  /** No version of it counts offsets in another unit, so a file that does is put right when it is written. */
  hasOneUnit?: boolean;
}

export function readStandoff<Raw>(
  format: Standoff,
  decoded: Decoded<Raw>,
  data: unknown,
  place: { name: string; line: number; fail(reason: string, remedy?: Remedy): never },
  context: ReadContext,
  countingOfFile: Counting = format.unit,
): CorpusDocument {
  const { text } = decoded;
  const unit = context.offsets ?? countingOfRecord(decoded, countingOfFile);
  const offsets = new Offsets(text, unit);
  const spans = resolve(decoded, offsets, place.fail);
  const where = `${place.name}:${place.line + 1}`;
  if (!context.offsets && !readAlike(text, unit, format.unit))
    context.notes.add(
      { reason: `Records whose file's offsets fit only as ${unit}, and were read so`, remedy: 'offsets' },
      where,
    );
  for (const span of context.offsets ? [] : spans)
    if (span.quote === undefined && cutsWord(text, span))
      context.notes.add(
        'Spans that start or end inside a word, as their offsets say',
        `${where}: ${describe(span, text)}`,
      );
  const marks = spans
    .filter((span) => !span.extra)
    .map(({ start, end, label, isGuess, confidence, source }) => ({ start, end, label, isGuess, confidence, source }))
    .sort(byStart);
  const extras = [
    ...spans.filter((span) => span.extra).map((span) => ({ kind: span.extra!, detail: describe(span, text) })),
    ...(decoded.extras ?? []),
  ];
  if (decoded.reviewed === undefined && !context.assumeReviewed) context.notes.add(UNTOUCHED, where);
  const reviewed = Array.isArray(decoded.reviewed)
    ? decoded.reviewed.map((part) => offsets.read(part))
    : (decoded.reviewed ?? !!context.assumeReviewed);
  for (const mark of decoded.reviewed === undefined && reviewed ? marks : []) {
    if (mark.isGuess)
      context.notes.add({ reason: 'Unconfirmed spans that were made labels', remedy: 'assumeReviewed' }, where);
    mark.isGuess = false;
  }
  const tokens = decoded.tokens
    ?.map((token) => offsets.read(token))
    .filter(({ start, end }) => text.slice(start, end).trim() !== '');
  const areTokensSound = tokens?.every(
    (token, k) =>
      Number.isInteger(token.start) &&
      Number.isInteger(token.end) &&
      token.start >= (tokens[k - 1]?.end ?? 0) &&
      token.end <= text.length,
  );
  // Text that the source's tokens miss would be lost from training and from any export of tokens.
  const areTokensWhole =
    areTokensSound &&
    uncovered(tokens!, { start: 0, end: text.length }).every(({ start, end }) => text.slice(start, end).trim() === '');
  const task = context.task ?? decoded.task ?? 'spans';
  const { id, fields } = identityOf({ format: format.name, data });
  return {
    id,
    fields,
    task,
    tokenizer: context.tokenizer,
    cuts: context.cuts,
    passages: passagesOf(
      { text, marks, reviewed, tokens: areTokensWhole && tokens?.length ? tokens : undefined },
      task,
      place.line,
    ),
    isRun: false,
    origin: {
      format: format.name,
      data,
      digest: digestOf(text),
      unit: unit === format.unit ? undefined : unit,
      extras: extras.length > 0 ? extras : undefined,
    },
  };
}

/** `decodeOwn` reads the document's origin again, given its text. It is left out if that is of another format. */
export function prepareStandoff<Raw>(
  format: Standoff,
  selected: CorpusDocument,
  decodeOwn: ((text: string) => Decoded<Raw>) | undefined,
  context: WriteContext,
): Encodable<Raw> {
  const document = withBlanks(selected, context.offsets ?? format.unit, context.notes);
  const { passages, task, isPredicted = false } = document;
  const text = textOf(passages);
  const isIntact = decodeOwn !== undefined && document.origin?.digest === digestOf(text);
  const decoded = decodeOwn?.(text);
  const ownUnit = (isIntact && document.origin?.unit) || format.unit;
  const own = isIntact ? resolve(decoded!, new Offsets(text, ownUnit), failInMetadata) : undefined;
  const unit = context.offsets ?? ownUnit;
  const offsets = new Offsets(text, unit);
  if (!isIntact && decoded?.spans.length)
    context.notes.add(
      'Documents whose text changed, so that their spans lost their ids and other fields',
      placeOf(document),
    );

  const marks = writable(format, document, context.notes);
  const { spans: merged, isChanged } = own ? merge(own, marks, document) : { spans: marks, isChanged: true };
  const spans = merged.map((span) =>
    offsets.write(copyOf<Raw, string>(span, span.label, text.slice(span.start, span.end))),
  );

  const starts: number[] = [0];
  for (const passage of passages) starts.push(starts.at(-1)! + passage.text.length + passage.ending.length);
  const parts = passages.flatMap((passage, index) =>
    passage.reviewed ? offsets.write({ start: starts[index], end: starts[index + 1] }) : [],
  );
  const reviewed = parts.length > 0 && (passages.every((passage) => passage.reviewed || isBlank(passage)) || parts);
  const isSame =
    !isChanged &&
    !isPredicted &&
    readAlike(text, unit, ownUnit) &&
    JSON.stringify(reviewed) === JSON.stringify(decoded!.reviewed ?? false);
  if (!isSame && reviewed !== true && !format.marksPartial)
    context.notes.add(
      'Labels written as guesses, since their document is not wholly reviewed',
      undefined,
      marks.filter((mark) => !mark.isGuess).length,
    );
  const tokens: Encodable<Raw>['tokens'] = () => {
    const all: ReturnType<Encodable<Raw>['tokens']> = [];
    passages.forEach((passage, index) => {
      const shift = starts[index];
      for (const { start, end } of sentenceOf(passage, document).bounds)
        all.push(offsets.write({ start: start + shift, end: end + shift, text: passage.text.slice(start, end) }));
    });
    return all;
  };
  return { text, spans, reviewed, unit, task, isIntact, isSame, isPredicted, tokens };
}

/** Says what became of each of a document's extras, by looking for it in the record that was written. */
export function noteExtras<Raw>(
  format: Standoff,
  document: CorpusDocument,
  unit: Counting,
  decodeWritten: () => Decoded<Raw>,
  notes: Notes,
): void {
  const { origin } = document;
  if (origin?.format !== format.name || !origin.extras) return;
  const { text, spans, extras = [] } = decodeWritten();
  const offsets = new Offsets(text, unit);
  const counts = new Map<string, number>();
  for (const detail of [
    ...spans.map((span) => describe(offsets.read(span), text)),
    ...extras.map((each) => each.detail),
  ])
    counts.set(detail, (counts.get(detail) ?? 0) + 1);
  for (const { kind, detail } of origin.extras) {
    const left = counts.get(detail) ?? 0;
    counts.set(detail, left - 1);
    const fate = left > 0 ? 'Written back unchanged' : 'Left out, since the text or labels under them changed';
    notes.add(`${fate}: ${kind}`, `${placeOf(document)}: ${detail}`);
  }
}

export function failInMetadata(reason: string): never {
  throw new InputError(`the metadata of a document is damaged: ${reason}`);
}

/** Every copy has one shape. A spread that adds a key takes many times as long. */
function copyOf<Raw, Quote extends string | undefined>(
  { start, end, isGuess, confidence, source, raw, extra, lostTo }: TextSpan<Raw>,
  label: string,
  quote: Quote,
): TextSpan<Raw> & { quote: Quote } {
  return { start, end, label, isGuess, confidence, source, quote, raw, extra, lostTo };
}

function readAlike(text: string, first: Counting, second: Counting): boolean {
  return first === second || countingFor(text, first) === countingFor(text, second);
}

function placeOf({ passages }: CorpusDocument): string {
  return `line ${(passages[0]?.line ?? 0) + 1}`;
}

function describe({ label, start, end }: TextMark, text: string): string {
  return `${label} ${JSON.stringify(text.slice(start, Math.min(end, start + 60)))}`;
}

/** A span whose edges are as they were keeps its source form, and so its id, whatever its label is now. A new guess never does. */
function merge<Raw>(
  own: TextSpan<Raw>[],
  marks: Mark[],
  { isPredicted }: CorpusDocument,
): { spans: TextSpan<Raw>[]; isChanged: boolean } {
  const fresh = new Map(marks.map((mark) => [mark.start, mark]));
  const now = own.map((span) => {
    const mark = span.extra ? undefined : fresh.get(span.start);
    return mark?.end === span.end && !(isPredicted && mark.isGuess) && fresh.delete(span.start) ? mark : undefined;
  });
  const isChanged =
    fresh.size > 0 ||
    own.some((span, k) => !span.extra && (now[k]?.label !== span.label || now[k].isGuess !== span.isGuess));
  const kept = own.flatMap((span, k) => {
    if (!span.extra) return now[k] ? { ...span, ...now[k] } : [];
    // Without the span that it lost to, an overlapping one would push the user's own out of the chain.
    return span.lostTo === undefined || now[span.lostTo]?.isGuess === own[span.lostTo].isGuess ? span : [];
  });
  return { spans: [...kept, ...fresh.values()], isChanged };
}

function writable({ marksGuesses, marksOutside }: Standoff, document: CorpusDocument, notes: Notes): Mark[] {
  const labelled = spansOf(document).filter(
    (mark) => marksOutside || document.task === 'tags' || mark.label !== OUTSIDE,
  );
  if (document.isPredicted) return labelled;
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
  { text, spans: given }: Decoded<Raw>,
  offsets: Offsets,
  fail: (reason: string, remedy?: Remedy) => never,
): TextSpan<Raw>[] {
  const spans = given.map((span) => copyOf(offsets.read(span), span.label.trim(), span.quote));
  const areApart = spans.every((span, k) => k === 0 || spans[k - 1].end <= span.start);
  /** For each character, one more than the index of the span that holds it. */
  const holders = new Uint32Array(areApart ? 0 : text.length);
  const inOrder = spans.map((_, index) => index);
  if (!areApart)
    inOrder.sort(
      (a, b) =>
        Number(spans[a].isGuess) - Number(spans[b].isGuess) ||
        spans[b].end - spans[b].start - (spans[a].end - spans[a].start),
    );
  for (const index of inOrder) {
    const span = spans[index];
    const { start, end, quote } = span;
    const where = (): string => `the ${span.label} span from ${given[index].start} to ${given[index].end}`;
    if (start < 0 || end < start || end > text.length) fail(`${where()} lies outside its text`);
    if (isInsideCharacter(text, start) || isInsideCharacter(text, end))
      fail(`${where()} cuts a character in two`, 'offsets');
    if (quote !== undefined && !span.extra && !isQuoted(text.slice(start, end), quote)) {
      fail(
        `${where()} should be ${JSON.stringify(quote.slice(0, 60))}, but the text there is ${JSON.stringify(text.slice(start, end).slice(0, 60))}; were its line ends changed?`,
      );
    }
    if (start === end) span.extra ??= 'empty spans';
    if (span.extra || areApart) continue;
    const holder = holders.subarray(start, end).find(Boolean);
    if (holder) [span.extra, span.lostTo] = ['nested or overlapping spans', holder - 1];
    else holders.fill(index + 1, start, end);
  }
  return spans;
}
