// Hugging Face JSONL: {"tokens", "ner_tags"}. Tags are written as names, which cannot be mistaken for other labels,
// and labels.json lists them in a stable order for a ClassLabel. Numbers are read through that list.
import { InputError } from '../../corpus/input-error';
import { tagsOf, type Spelling } from '../../corpus/schemes';
import { UNLABELLED } from '../../corpus/tag-census';
import { OUTSIDE, WORD } from '../../corpus/task';
import { wholeText, type Codec, type Source } from '../codec';
import { isBlank, type CorpusDocument, type Passage } from '../document';
import { identityOf } from '../identity';
import { isObject, jsonRecords, listAt, parseJson, recordSink, type JsonObject } from '../json';
import {
  RowReader,
  formerOriginIn,
  originIn,
  rowOf,
  spellingFor,
  unusual,
  withoutSpaces,
  type TokenRow,
} from '../token-rows';

export const LABEL_LIST = 'labels.json';

interface HfOrigin {
  names?: string[];
  spelling?: Spelling;
}

function keyOf(record: JsonObject): string {
  return ['ner_tags', 'tags', 'labels', 'pos_tags', 'upos'].find((key) => key in record) ?? 'ner_tags';
}

/** A record's lists run beside its tokens, so they go when those change. */
function withoutLists(record: JsonObject = {}): JsonObject {
  return Object.fromEntries(Object.entries(record).filter(([, value]) => !Array.isArray(value) || value.length === 0));
}

/** The labels that a list already has keep their numbers. */
export function mergeLabelLists(earlier: string, later: string, file: string): string {
  const [names, more] = [earlier, later].map((text) => parseJson(text, file, 0));
  if (!Array.isArray(names)) throw new InputError('this is not a list of labels, and is in the way of one', file);
  return (more as string[]).every((name) => names.includes(name))
    ? earlier
    : `${JSON.stringify([...new Set([...names, ...(more as string[])])])}\n`;
}

function namesOf(id2label: JsonObject): unknown[] {
  return Object.keys(id2label).map((_, id) => id2label[id]);
}

/** A list of names, or a model's config.json with its `id2label`. */
async function readLabelList(source: Source): Promise<string[] | undefined> {
  const file = source.sibling(LABEL_LIST);
  const value = file && parseJson(await wholeText(file), file.name, 0);
  const names = isObject(value) && isObject(value.id2label) ? namesOf(value.id2label) : value;
  if (!file || (Array.isArray(names) && names.every((name) => typeof name === 'string')))
    return names as string[] | undefined;
  throw new InputError('expected a list of label names', file.name);
}

/** A record with an id is a document, and the next records with that id are its further sentences. */
function byRecord(run: CorpusDocument): CorpusDocument[] {
  const documents: CorpusDocument[] = [];
  for (const passage of run.passages) {
    const { id, fields } = identityOf(passage.origin);
    const last = documents.at(-1);
    const passages: Passage[] = [passage];
    if (last && last.id === id) last.passages.push(passage);
    else documents.push(id === undefined ? { ...run, passages } : { ...run, id, fields, passages, isRun: false });
  }
  for (const { isRun, passages } of documents) if (!isRun) passages.at(-1)!.ending = '';
  return documents;
}

export const hf: Codec = {
  async *read(source, context) {
    const reader = new RowReader(source, context);
    let names: string[] | undefined;
    for await (const records of jsonRecords(source)) {
      const isNumbered = records.some(({ record, fail }) =>
        listAt(record, keyOf(record), fail).some((tag) => typeof tag === 'number'),
      );
      if (isNumbered) names ??= await readLabelList(source);
      const rows = records.flatMap(({ record, line, fail }): TokenRow[] => {
        const key = keyOf(record);
        const tokens = listAt(record, 'tokens', fail).map((token) =>
          typeof token === 'string' ? token : fail('"tokens" must be a list of strings'),
        );
        const tags = key in record ? listAt(record, key, fail) : tokens.map(() => UNLABELLED);
        if (!('tokens' in record) || tags.length !== tokens.length)
          fail(`expected "tokens", and one of "${key}" for each`);
        const cells = tags.map((tag) => {
          if (typeof tag === 'string') return tag || UNLABELLED;
          if (tag === null || tag === -100 || tag === -1) return UNLABELLED;
          return (
            (typeof tag === 'number' ? names?.[tag] : undefined) ??
            fail(
              `the tag ${JSON.stringify(tag)} has no name; list the names in order in ${LABEL_LIST}, beside this file`,
            )
          );
        });
        const others = Object.keys(record).some((each) => each !== 'tokens' && each !== 'ner_tags');
        if (tokens.length === 0)
          context.notes.add('Records skipped, since they have no tokens', `${source.name}:${line + 1}`);
        return tokens.length === 0
          ? []
          : [
              {
                tokens,
                cells,
                line,
                origin: others ? { format: 'hf', data: { ...record, tokens: [], [key]: [] } } : undefined,
              },
            ];
      });
      if (rows.length === 0) continue;
      const content = reader.read(rows);
      const data: HfOrigin = { names, spelling: unusual(reader.spelling) };
      yield* byRecord({ ...content, isRun: true, origin: (names ?? data.spelling) && { format: 'hf', data } });
    }
  },
  writer(context) {
    const sink = recordSink(context, false);
    const labels = new Set<string>();
    let [spelling, given] = [spellingFor('spans', context.scheme), [] as string[]];
    let isStarted = false;
    return {
      write(document) {
        const origin = originIn<HfOrigin>(document, 'hf');
        // One file has one spelling, whatever its sources had.
        if (!isStarted) spelling = spellingFor(document.task, context.scheme, origin?.spelling);
        isStarted ||= document.passages.some((passage) => !isBlank(passage));
        given = origin?.names ?? given;
        const records = document.passages
          .filter((passage) => !isBlank(passage))
          .map((passage) => {
            const { columns, cells } = rowOf(passage, document, spelling, context);
            for (const { label } of passage.marks) labels.add(label);
            const own = originIn<JsonObject>(passage, 'hf') ?? withoutLists(formerOriginIn<JsonObject>(passage, 'hf'));
            return { ...own, tokens: columns[0], [keyOf(own)]: cells };
          });
        sink.add(records);
      },
      end() {
        // Every tag of a type is listed whether or not it occurs, so the numbers depend on the label set alone.
        const types =
          spelling.task === 'segment'
            ? [WORD]
            : [...labels]
                .map(withoutSpaces)
                .filter((label) => spelling.task === 'tags' || label !== OUTSIDE)
                .sort();
        const tags = types.flatMap((label) => tagsOf(label, spelling));
        context.emitFile(
          LABEL_LIST,
          `${JSON.stringify([...new Set([...given, ...(spelling.task === 'spans' ? [OUTSIDE] : []), ...tags])])}\n`,
        );
      },
    };
  },
};
