import { asId } from '../corpus/documents';
import { InputError } from '../corpus/input-error';
import type { Codec, WriteContext, Writer } from './codec';
import { Doubts, type Decoder } from './doubts';
import { textOf, unitsOf, type CorpusDocument } from './document';
import { identityOf, keysFor, typedId } from './identity';
import { jsonRecords, recordSink, type JsonObject, type JsonRecord } from './json';
import { OffsetCensus, raisesDoubt } from './offset-census';
import { dependsOnUnit, partsOfCounting, type Counting, type OffsetUnit } from './offsets';
import { SharedShape } from './shared-shape';
import {
  failInMetadata,
  noteExtras,
  prepareStandoff,
  readStandoff,
  type Encodable,
  type SourceSpan,
  type Standoff,
} from './standoff';
import { hasScore, scoreOf } from './span-shapes';
import { originIn } from './token-rows';

interface JsonStandoff<Raw> extends Standoff, Decoder<Raw> {
  isArray?: boolean;
  keepsPredictionsApart?: boolean;
  isAnswered?(record: JsonObject): boolean;
  /** `record` is the source's own, or a fresh one. */
  encode(record: JsonObject, content: Encodable<Raw>, shape: SharedShape): JsonObject;
  /** By default the text is the record's `text`. */
  withText?(record: JsonObject, text: string): JsonObject;
  /** The record as it leaves, without what only this program needed. */
  finish?(record: JsonObject, document: CorpusDocument, shape: SharedShape): JsonObject;
  /** By default the id is the record's `id`. */
  withId?(record: JsonObject, id: unknown): JsonObject;
  /** The record of a document from another format, without its text. By default it is the id and the fields. */
  freshRecord?(document: CorpusDocument, shape: SharedShape): JsonObject;
}

const UNUSUAL_UNIT = 'unusual unit';

export function jsonCodec<Raw>(format: JsonStandoff<Raw>): Codec {
  return {
    keepsPredictionsApart: format.keepsPredictionsApart,
    isAnswered: (document) => format.isAnswered?.(originIn<JsonObject>(document, format.name) ?? {}) ?? false,
    async *read(source, context) {
      let counting: Counting | undefined = context.offsets;
      let hasGivenSpans = false;
      const doubts = new Doubts(format, source.name, context.notes);
      for await (const records of jsonRecords(source, true)) {
        const batch = records.map((place) => ({ place, decoded: doubts.decode(place, records) }));
        // Most files fit their format, and are spared a second pass. A pipe shows only what has come.
        if (!counting && batch.some(({ decoded }) => decoded.spans.length > 0 && raisesDoubt(decoded, format.unit))) {
          counting = await countingOfFile(format, source.isRepeatable() ? jsonRecords(source) : [records], source.name);
          if (hasGivenSpans && partsOfCounting(counting).isInclusive)
            throw new InputError(
              'its first end offsets fit their text, but later ones are one short',
              source.name,
              undefined,
              'offsets',
            );
        }
        for (const { place, decoded } of batch) {
          hasGivenSpans ||= decoded.spans.length > 0;
          const data = withText(format, place.record, '');
          yield readStandoff(format, decoded, data, { ...place, name: source.name }, context, counting);
        }
      }
    },
    writer: (context) => writerOf(format, context),
  };
}

async function countingOfFile<Raw>(
  format: JsonStandoff<Raw>,
  batches: AsyncIterable<JsonRecord[]> | JsonRecord[][],
  name: string,
): Promise<Counting> {
  const census = new OffsetCensus(format.unit);
  for await (const records of batches)
    for (const { record, fail } of records) census.count(format.decode(record, fail));
  if (census.doubt) throw new InputError(census.doubt, name, undefined, 'offsets');
  return census.counting;
}

function writerOf<Raw>(format: JsonStandoff<Raw>, context: WriteContext): Writer {
  const sink = recordSink(context, format.isArray ?? false);
  const { shape = new SharedShape(), notes } = context;
  const readOptions = { offsets: context.offsets ?? format.unit };
  const inUnit = { ...context, ...readOptions };
  const recordOf = (document: CorpusDocument): JsonObject => {
    const own = originIn<JsonObject>(document, format.name);
    const ownUnit = partsOfCounting(document.origin?.unit ?? format.unit).unit;
    if (own && ownUnit !== format.unit && !format.hasOneUnit) shape.add(UNUSUAL_UNIT, ownUnit);
    const needsUnit = document.passages.some(({ text, leftOut = [] }) => dependsOnUnit(textOf(leftOut) + text));
    if (needsUnit && !context.offsets) {
      const [unit = format.unit] = shape.all(UNUSUAL_UNIT) as ReadonlySet<OffsetUnit>;
      readOptions.offsets = unit;
      inUnit.offsets = unit;
    }
    const decodeOwn = own && ((text: string) => format.decode(withText(format, own, text), failInMetadata));
    const content = prepareStandoff(format, document, decodeOwn, inUnit);
    const base = own
      ? withCurrentId(format, own, document)
      : (format.freshRecord?.(document, shape) ?? keysFor(format.name, document));
    const record = withText(format, base, content.text);
    const written = content.isSame ? record : format.encode(record, content, shape);
    noteExtras(format, document, content.unit, () => format.decode(written, failInMetadata), notes);
    return format.finish?.(written, document, shape) ?? written;
  };
  return { readOptions, write: (document) => sink.add(unitsOf(document).map(recordOf)), end: sink.end };
}

function withText<Raw>(format: JsonStandoff<Raw>, record: JsonObject, text: string): JsonObject {
  return format.withText?.(record, text) ?? { ...record, text };
}

/** The id in a working file's header may have been edited. */
function withCurrentId<Raw>(format: JsonStandoff<Raw>, own: JsonObject, document: CorpusDocument): JsonObject {
  const { id, origin } = document;
  if (id === undefined || id === asId(own.id) || id === identityOf(origin).id) return own;
  return format.withId?.(own, typedId(document)) ?? { ...own, id: typedId(document) };
}

export function textAt(record: JsonObject, key: string, fail: JsonRecord['fail']): string {
  return typeof record[key] === 'string' ? record[key] : fail(`the record has no "${key}"`);
}

/** The offsets are checked against the text later. Some tools number their labels. */
export function spanOf<Raw>(
  raw: Raw,
  [start, end, label, quote]: unknown[],
  fail: JsonRecord['fail'],
  isGuess: boolean = false,
  extra?: string,
): SourceSpan<Raw> {
  const name = typeof label === 'number' ? String(label) : label;
  if (!Number.isInteger(start) || !Number.isInteger(end) || typeof name !== 'string' || name.trim() === '')
    return fail('a span needs a label, and whole numbers for its start and end');
  return {
    start: start as number,
    end: end as number,
    label: name,
    isGuess,
    extra,
    raw,
    quote: typeof quote === 'string' ? quote : undefined,
  };
}

/** For a span outside a person's annotation, which a score makes a guess. */
export function scored<Raw>(span: SourceSpan<Raw>, scores: JsonObject): SourceSpan<Raw> {
  return hasScore(scores) ? { ...span, isGuess: true, confidence: scoreOf(scores) } : span;
}
