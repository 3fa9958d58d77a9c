// Hugging Face JSONL: {"tokens", "ner_tags"}. Tags are written as names, which cannot be mistaken for other labels,
// and labels.json lists them in a stable order for a ClassLabel. Numbers are read through that list.
import { LosslessNumber } from 'lossless-json';
import { tagsOf, type Spelling } from '../../corpus/schemes';
import { UNLABELLED, cellOf, guessIn } from '../../corpus/tag-census';
import { OUTSIDE, WORD } from '../../corpus/task';
import { type Codec, type ReadContext, type Source, type WriteContext, type Writer } from '../codec';
import { isBlank, type CorpusDocument, type Passage } from '../document';
import { identityOf, keysFor, typedId } from '../identity';
import { listAt, recordSink, shown, type JsonObject } from '../json';
import { LABEL_LIST, labelInTag, readLabelList, renumbered } from '../label-list';
import { byDocument, type RowIdentity } from '../row-documents';
import { LABELS, SharedShape } from '../shared-shape';
import { unreadKey, unreadLabels } from '../span-shapes';
import {
  Aligner,
  RowReader,
  formerOriginIn,
  originIn,
  rowOf,
  spellingFor,
  unusual,
  withoutSpaces,
  type TokenRow,
} from '../token-rows';
import { Position, placeOf, spacedOut } from './hf-offsets';
import { TAG_KEYS, keyOf, rowRecords, scoreKeyOf, scoreMarks, textKey } from './hf-rows';

interface HfOrigin {
  names?: string[];
  spelling?: Spelling;
}

/** A record's lists run beside its tokens, so they go when those change. */
function withoutLists(record: JsonObject = {}): JsonObject {
  return Object.fromEntries(Object.entries(record).filter(([, value]) => !Array.isArray(value) || value.length === 0));
}

export const hf: Codec = {
  async *read(source, context) {
    for await (const document of byDocument(readRows(source, context), identify)) yield spacedOut(document);
  },
  writer: (context) => new HfWriter(context),
};

/** The labels whose place in the list matters to this file. If its tags are numbers, that is all of them. */
export async function labelsUsedIn(source: Source, context: ReadContext): Promise<Set<string>> {
  const labels = new Set<string>();
  for await (const run of readRows(source, context)) {
    for (const name of originIn<HfOrigin>(run, 'hf')?.names ?? []) labels.add(labelInTag(name));
    for (const { marks } of run.passages) for (const { label } of marks) labels.add(labelInTag(label));
  }
  return labels;
}

function asGuess(cell: string): string {
  return cell === UNLABELLED || guessIn(cell) ? cell : cellOf(undefined, cell);
}

function identify({ origin }: Passage): RowIdentity {
  const index = (origin?.data as JsonObject | undefined)?.sentence_index;
  return { ...identityOf(origin), index: typeof index === 'number' ? index : undefined };
}

async function* readRows(source: Source, context: ReadContext): AsyncGenerator<CorpusDocument> {
  const reader = new RowReader(source, context);
  let names: string[] | undefined;
  for await (const records of rowRecords(source, context)) {
    const numbered = records.find(({ record, fail }) =>
      listAt(record, keyOf(record), fail).some((tag) => typeof tag === 'number'),
    );
    if (numbered) names ??= await readLabelList(source, keyOf(numbered.record));
    const rows = records.flatMap(({ record, line, fail }): TokenRow[] => {
      const key = keyOf(record);
      const tokens = listAt(record, 'tokens', fail).map((token) =>
        typeof token === 'string' ? token : fail('"tokens" must be a list of strings'),
      );
      const tags = record[key] ? listAt(record, key, fail) : tokens.map(() => UNLABELLED);
      if (!('tokens' in record) || tags.length !== tokens.length)
        fail(`expected "tokens", and one of "${key}" for each`);
      const given = tags.map((tag) => {
        if (typeof tag === 'string') return tag || UNLABELLED;
        if (tag === null || tag === -100 || tag === -1) return UNLABELLED;
        return (
          (typeof tag === 'number' ? names?.[tag] : undefined) ??
          fail(`the tag ${JSON.stringify(tag)} has no name; list the names in order in ${LABEL_LIST}, beside this file`)
        );
      });
      const isScored = scoreKeyOf(record) !== undefined;
      const unread = !record[key] && unreadKey(record, ['tokens', 'token_offsets'], []);
      if (unread) context.notes.add(unreadLabels(unread), `${source.name}:${line + 1}`);
      const cells = isScored ? given.map(asGuess) : given;
      const others = Object.keys(record).some((each) => each !== 'tokens' && each !== 'ner_tags');
      if (tokens.length === 0)
        context.notes.add('Records skipped, since they have no tokens', `${source.name}:${line + 1}`);
      if (tokens.length === 0) return [];
      const place = placeOf(tokens, record.token_offsets);
      // The text holds the offsets from here on, so only the sentence's own start and end are kept.
      const data = others && {
        ...record,
        tokens: [],
        [key]: [],
        ...(place && { token_offsets: [place.start, place.end] }),
      };
      const text = context.textFields && record[textKey({ record, fail }, context.textFields) ?? ''];
      const spaces =
        typeof text !== 'string'
          ? place?.spaces
          : (new Aligner(text).spacesAfter(tokens) ??
            fail(`the tokens do not spell the text in "${context.textFields![0]}"`));
      return [{ tokens, cells, line, spaces, origin: data ? { format: 'hf', data } : undefined }];
    });
    if (rows.length === 0) continue;
    const content = reader.read(rows);
    content.passages.forEach(scoreMarks);
    const data: HfOrigin = { names, spelling: unusual(reader.spelling) };
    yield { ...content, isRun: true, origin: (names ?? data.spelling) && { format: 'hf', data } };
  }
}

class HfWriter implements Writer {
  private readonly sink: ReturnType<typeof recordSink>;
  private readonly shape: SharedShape;
  /** One export has one spelling and one key for its tags, whatever its sources had. */
  private style?: { spelling: Spelling; key: string };
  private position: Position = new Position();
  private sentenceIndex: number = 0;

  constructor(private readonly context: WriteContext) {
    this.sink = recordSink(context, false);
    this.shape = context.shape ?? new SharedShape();
  }

  write(document: CorpusDocument): void {
    for (const name of originIn<HfOrigin>(document, 'hf')?.names ?? []) this.shape.add('given', name);
    if (!document.isContinued) [this.position, this.sentenceIndex] = [new Position(), 0];
    const keys = keysFor('hf', document);
    const records: JsonObject[] = [];
    for (const passage of document.passages) {
      if (document.id !== undefined) this.position.moveTo(passage);
      if (isBlank(passage)) continue;
      this.sentenceIndex += passage.leftOut?.filter((each) => !isBlank(each)).length ?? 0;
      records.push(this.recordOf(passage, document, keys));
      this.sentenceIndex++;
    }
    for (const record of records) this.learn(record);
    this.sink.add(records.map((record) => this.inShape(record)));
  }

  /** Every tag of a type is listed whether or not it occurs, so the numbers depend on the label set alone. */
  end(): void {
    const { spelling } = this.shape.first('style', { spelling: spellingFor('spans', this.context.scheme) });
    const { task } = spelling;
    const labels = [...this.shape.all(LABELS)].map(withoutSpaces).filter((each) => task === 'tags' || each !== OUTSIDE);
    const tags = (task === 'segment' ? [WORD] : labels.sort()).flatMap((label) => tagsOf(label, spelling));
    const wanted = [...new Set([...(task === 'spans' ? [OUTSIDE] : []), ...tags])];
    // Of the source's own list, a label that is no longer used makes way for a new one, as after a renaming.
    const given = [...this.shape.all('given')];
    const known = new Set(given.map(labelInTag));
    const hasNew = labels.some((label) => !known.has(labelInTag(label)));
    this.context.emitFile(LABEL_LIST, `${JSON.stringify(renumbered(given, wanted, () => hasNew))}\n`);
  }

  private recordOf(passage: Passage, document: CorpusDocument, keys: JsonObject): JsonObject {
    const { context, shape } = this;
    const former = formerOriginIn<JsonObject>(passage, 'hf');
    const own = originIn<JsonObject>(passage, 'hf') ?? (former && withoutLists(former));
    const { spelling, key } = (this.style ??= shape.first('style', {
      spelling: spellingFor(document.task, context.scheme, originIn<HfOrigin>(document, 'hf')?.spelling),
      key: keyOf(own ?? {}),
    }));
    const { columns, cells, bounds } = rowOf(passage, document, spelling, context);
    for (const { label } of passage.marks) shape.add(LABELS, label);
    const hasId = document.id !== undefined;
    if (!own && !hasId) return { ...keys, tokens: columns[0], [key]: cells };
    const record: JsonObject = own ? { ...own } : { ...keys, sentence_index: this.sentenceIndex };
    if (own && keyOf(own) !== key) {
      // The row's other lists must not be mistaken for its tags.
      for (const other of TAG_KEYS.slice(0, TAG_KEYS.indexOf(key) + 1).filter(
        (each) => each in own && each !== keyOf(own),
      )) {
        record[`source_${other}`] = own[other];
        delete record[other];
      }
      delete record[keyOf(own)];
    }
    // Labels that kept a model's scores would go on reading as guesses.
    const scoreKey = cells.some((cell) => cell !== asGuess(cell)) && scoreKeyOf(record);
    if (scoreKey) record[scoreKey] = [];
    if (hasId) record.id = own ? typedId(document) : keys.id;
    record.tokens = columns[0];
    record[key] = cells;
    if (!own || typeof own.sentence_index === 'number')
      record.token_offsets = hasId ? this.position.offsetsOf(bounds) : [];
    return record;
  }

  private learn(record: JsonObject): void {
    for (const [key, value] of Object.entries(record)) {
      if (value === undefined) continue;
      this.shape.add('keys', key);
      if (value !== null && key !== 'tokens' && key !== this.style!.key)
        this.shape.add(`type of ${key}`, typeOf(value));
    }
  }

  /** A table has the same keys in every row, and one type under each. Values of several types become text. */
  private inShape(record: JsonObject): JsonObject {
    const keys = this.shape.all('keys');
    if (keys.size === 2) return record;
    const valueOf = (key: string): unknown => {
      const value = Object.hasOwn(record, key) ? (record[key] ?? null) : null;
      const types = this.shape.all(`type of ${key}`);
      if (types.size < 2 && !types.has('string')) return value;
      return value !== null ? shown(value) : record[key] === null ? null : '';
    };
    return Object.fromEntries([...keys].map((key) => [key, valueOf(key)]));
  }
}

function typeOf(value: unknown): string {
  return value instanceof LosslessNumber ? 'number' : Array.isArray(value) ? 'list' : typeof value;
}
