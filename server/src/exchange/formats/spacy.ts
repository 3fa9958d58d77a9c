// spaCy's JSON training format, which `spacy convert FILE.json DIR` turns into a .spacy file. Spans are BILOU tags in
// `ner`, and `-` means "not known". `tag` adds `guess` to the tokens that it tags, a key that spaCy passes over.
import { UNIVERSAL_TAGS } from '../../corpus/columns/conllu';
import { InputError } from '../../corpus/input-error';
import { UNLABELLED, cellOf, guessIn } from '../../corpus/tag-census';
import { withBlanks } from '../blanks';
import type { Codec, WriteContext } from '../codec';
import { isBlank, marksOf, unitsOf, type CorpusDocument, type Passage } from '../document';
import { identityOf, keysFor } from '../identity';
import { jsonRecords, objectsAt, recordSink, type JsonObject } from '../json';
import { unreadKey, unreadLabels } from '../span-shapes';
import { FieldReader } from '../text-fields';
import { Aligner, RowReader, originIn, rowOf, spellingFor, type TokenRow } from '../token-rows';
import { textKey, withNamedId } from './hf-rows';

const MISSING = '-';

export const spacy: Codec = {
  holdsLabels: ({ task }) => task !== 'segment',
  readsAsReviewed: ({ task }) => task === 'segment',
  async *read(source, context) {
    const reader = new RowReader(source, context);
    const { textFields, idField } = context;
    const names = new FieldReader(source, { ...context, textFields: textFields ?? [] });
    for await (const records of jsonRecords(source)) {
      const paragraphs = records.flatMap(({ record: given, fail, line }) => {
        const record = withNamedId(given, idField);
        if (!('paragraphs' in record)) fail('expected "paragraphs", as in the JSON training format of spaCy');
        return objectsAt(record, 'paragraphs', fail).map((paragraph) => {
          const sentences = objectsAt(paragraph, 'sentences', fail).map((sentence) =>
            objectsAt(sentence, 'tokens', fail),
          );
          if (sentences.flat().some(({ orth }) => typeof orth !== 'string')) fail('a token needs its "orth"');
          const fields = { ...given, ...paragraph };
          names.see(Object.keys(fields));
          const raw = fields[textKey({ record: fields, fail }, textFields ?? ['raw']) ?? 'raw'];
          const isTagged = sentences.some((tokens) => tokens.some((token) => 'ner' in token));
          const unread = !isTagged && unreadKey(paragraph, ['sentences'], []);
          if (unread) context.notes.add(unreadLabels(unread), `${source.name}:${line + 1}`);
          return { record, paragraph, raw, line, sentences: sentences.filter((tokens) => tokens.length > 0) };
        });
      });
      names.requireFields();
      const hasSpans =
        context.task !== 'tags' &&
        paragraphs.some(({ sentences }) => sentences.some((tokens) => tokens.some((token) => 'ner' in token)));
      const rows = paragraphs.flatMap(({ sentences, raw, line }) =>
        spacedAs(
          raw,
          sentences.map((tokens) => rowOfTokens(tokens, hasSpans, line)),
        ),
      );
      const { task, passages } = reader.read(rows);
      let next = 0;
      for (const { record, paragraph, sentences } of paragraphs) {
        const own = passages.slice(next, (next += sentences.length)).map((passage) => ({ ...passage, ending: '' }));
        const origin = {
          format: 'spacy',
          data: { ...record, paragraphs: undefined, cats: paragraph.cats ?? record.cats },
        };
        yield { ...identityOf(origin), task, passages: own, isRun: false, origin };
      }
    }
  },
  writer(context) {
    const sink = recordSink(context, true);
    let count = 0;
    return {
      write: (document) =>
        sink.add(
          unitsOf(document).map((unit) => {
            const { id = count++, cats, ...fields } = keysFor('spacy', unit);
            const paragraph = paragraphOf(withBlanks(unit, 'code-points', context.notes), context);
            // spaCy takes a paragraph's `cats` for its categories, which another format's field need not be.
            return unit.origin?.format === 'spacy'
              ? { id, ...fields, paragraphs: [{ ...paragraph, cats }] }
              : { id, ...fields, cats, paragraphs: [paragraph] };
          }),
        ),
      end: sink.end,
    };
  },
};

/** The paragraph's own text says where its spaces are, if the tokens spell it. */
function spacedAs(raw: unknown, rows: TokenRow[]): TokenRow[] {
  if (typeof raw !== 'string') return rows;
  const aligner = new Aligner(raw);
  const spaces = rows.map(({ tokens }) => aligner.spacesAfter(tokens));
  return spaces.includes(undefined) ? rows : rows.map((row, k) => ({ ...row, spaces: spaces[k] }));
}

/** White space that spaCy holds as a token is not one here. */
function rowOfTokens(all: JsonObject[], hasSpans: boolean, line: number): TokenRow {
  const row: Required<Omit<TokenRow, 'features' | 'origin'>> = { tokens: [], cells: [], spaces: [], line };
  const words: JsonObject[] = [];
  for (const token of all) {
    const [orth, space] = [token.orth as string, token.space === false || token.space === '' ? '' : ' '];
    if (orth.trim() === '' && row.tokens.length > 0) {
      row.spaces[row.spaces.length - 1] += orth + space;
      continue;
    }
    const tag = hasSpans ? token.ner : (token.tag ?? token.pos);
    row.tokens.push(orth);
    row.spaces.push(space);
    const isMissing = typeof tag !== 'string' || tag === '' || (hasSpans && tag === MISSING);
    row.cells.push(isMissing ? UNLABELLED : token.guess === true ? cellOf(undefined, tag) : tag);
    words.push(token);
  }
  const hasMore = words.some((token) =>
    Object.keys(token).some((key) => !['id', 'orth', 'space', 'guess', hasSpans ? 'ner' : 'tag'].includes(key)),
  );
  return { ...row, origin: hasMore ? { format: 'spacy', data: words } : undefined };
}

function paragraphOf(document: CorpusDocument, context: WriteContext): JsonObject {
  if (context.scheme && context.scheme !== 'BILOU')
    throw new InputError('spaCy always uses BILOU', undefined, undefined, 'scheme');
  const sentences: { tokens: JsonObject[] }[] = [];
  let [raw, id] = ['', 0];
  let last: JsonObject | undefined;
  // One space belongs to the token before it. Any other white space is a token, which keeps the text exact.
  const addSpace = (tokens: JsonObject[], space: string, ner: string | undefined): void => {
    const rest = last && !last.space && space[0] === ' ' ? ((last.space = true), space.slice(1)) : space;
    if (rest !== '') tokens.push((last = { id: id++, orth: rest, space: false, ...blankLike(last), ner }));
  };
  for (const passage of document.passages) {
    const { text, ending } = passage;
    raw += text + ending;
    const { cells, bounds } = tokensOf(passage, document, context);
    const own = originIn<JsonObject[]>(passage, 'spacy');
    const tokens =
      isBlank(passage) && sentences.length > 0
        ? sentences.at(-1)!.tokens
        : sentences[sentences.push({ tokens: [] }) - 1].tokens;
    const outside = document.task !== 'spans' ? undefined : passage.reviewed || isBlank(passage) ? 'O' : MISSING;
    bounds.forEach(({ start, end }, k) => {
      const guess = guessIn(cells[k]);
      const isWritten = cells[k] !== UNLABELLED && (!guess || document.isPredicted);
      const cell = isWritten ? (guess ?? cells[k]) : undefined;
      if (guess && !isWritten)
        context.notes.add('Guessed tokens left unlabelled, since this format cannot mark guesses');
      addSpace(
        tokens,
        text.slice(bounds[k - 1]?.end ?? 0, start),
        /^[IL]-/.test(cell ?? '') && outside ? `I${cell!.slice(1)}` : outside,
      );
      const given = own?.length === bounds.length ? own[k] : undefined;
      const token: JsonObject = given ? { ...given } : {};
      if (document.task === 'spans') token.ner = cell ?? MISSING;
      if (document.task === 'tags') {
        token.tag = cell ?? '';
        token.pos ??= UNIVERSAL_TAGS.includes(cell!) && !guess ? cell : '';
      }
      token.guess = guess && isWritten ? true : undefined;
      token.id = id++;
      token.orth = text.slice(start, end);
      token.space = false;
      tokens.push((last = token));
    });
    addSpace(tokens, text.slice(bounds.at(-1)?.end ?? 0) + ending, outside);
  }
  return { raw, sentences };
}

/** spaCy needs every token of a text to have the same keys. */
function blankLike(token: JsonObject | undefined): JsonObject {
  return token && 'tag' in token ? { tag: '_SP', pos: 'SPACE' } : {};
}

/** The tokens of a segmentation are its words. */
function tokensOf(
  passage: Passage,
  document: CorpusDocument,
  context: WriteContext,
): Omit<ReturnType<typeof rowOf>, 'columns'> {
  if (document.task !== 'segment') return rowOf(passage, document, spellingFor(document.task, 'BILOU'), context);
  const bounds = marksOf(passage, document);
  return { bounds, cells: bounds.map(() => UNLABELLED) };
}
