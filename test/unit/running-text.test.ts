import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { FileContent } from '../../server/src/corpus/file-content';
import { applyEdits } from '../../server/src/corpus/format';
import { Gap } from '../../server/src/corpus/gap';
import { accept, setGap, setLabel } from '../../server/src/corpus/labelling';
import { sentenceEnds } from '../../server/src/corpus/running/sentence-ends';
import { TOKENIZERS, tokenize } from '../../server/src/corpus/running/tokenizer';
import { Notes } from '../../server/src/exchange/codec';
import { passagesOf, textOf } from '../../server/src/exchange/document';
import { tags, tagsOf } from '../../server/src/exchange/formats/tags';

const read = (text) => new FileContent({ formatName: 'tags', options: {}, text });
const tokens = (text) =>
  tokenize(text, 'auto')
    .map(({ start, end }) => text.slice(start, end))
    .join(' ¦ ');
// prettier-ignore
const awkward = fc.constantFrom(
  '[', ']', '(', ')', '](X)', '✓', '✓ ', '\\', '\\n', '|', '+', '?', '%', '%%', '\r\n', '\n', '\r', ' ', '  ', '\t', '. ', '。',
  'Bob', 'a', '南京', '😀', '👩‍👩‍👧', '🇫🇷', 'e\u0301', '\u0301', 'น้ำ', '\ufeff', '\u2028', '\0', '\ud800', '𠀀', '1️⃣', "'s",
);
const anyText = fc.array(awkward, { maxLength: 14 }).map((pieces) => pieces.join(''));

async function textOfLines(lines) {
  let text = '';
  for await (const { passages } of tags.read(
    { name: 'a.tags', chunks: () => [lines.join('\n')] },
    { notes: new Notes() },
  ))
    text += textOf(passages);
  return text;
}

describe('tokens', () => {
  it.each([
    ["Bob's friend didn't go.", "Bob ¦ 's ¦ friend ¦ did ¦ n't ¦ go ¦ ."],
    ["Dr. O'Neil paid $1,200.50 in the U.S. today", "Dr. ¦ O'Neil ¦ paid ¦ $ ¦ 1,200.50 ¦ in ¦ the ¦ U.S. ¦ today"],
    ['London-based AT&T', 'London ¦ - ¦ based ¦ AT&T'],
    [
      'see https://a.example/x?y=1, #tag @me a@b.example',
      'see ¦ https://a.example/x?y=1 ¦ , ¦ #tag ¦ @me ¦ a@b.example',
    ],
    ['用iPhone15拍照👩‍👩‍👧🇫🇷', '用 ¦ iPhone15 ¦ 拍 ¦ 照 ¦ 👩‍👩‍👧 ¦ 🇫🇷'],
    ['コーヒー น้ำดี 서울에 नमस्ते', 'コ ¦ ー ¦ ヒ ¦ ー ¦ น้ำ ¦ ดี ¦ 서울에 ¦ नमस्ते'],
  ])('of %s', (text, expected) => expect(tokens(text)).toBe(expected));

  it('cover all but white space, in order, and never cut a grapheme', () => {
    const property = fc.property(anyText, fc.constantFrom(...TOKENIZERS), (text, tokenizer) => {
      const edges = new Set([text.length, ...[...new Intl.Segmenter().segment(text)].map(({ index }) => index)]);
      let done = 0;
      for (const { start, end } of tokenize(text, tokenizer)) {
        expect([start >= done, text.slice(done, start).trim(), edges.has(start), edges.has(end)]).toEqual([
          true,
          '',
          true,
          true,
        ]);
        done = end;
      }
      expect(text.slice(done).trim()).toBe('');
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  it('come in sentences', () => {
    const text = 'Dr. Lee met J. Smith. "Hi!" he said. OK?\nTitle\n\n你好。再见！';
    const sentences = sentenceEnds(text).map((end, index, ends) => text.slice(ends[index - 1] ?? 0, end));
    expect(sentences).toEqual([
      'Dr. Lee met J. Smith. ',
      '"Hi!" he said. ',
      'OK?\n',
      'Title\n',
      '\n',
      '你好。',
      '再见！',
    ]);
  });
});

describe('.tags', () => {
  const spansOf = (line) => {
    const [{ columns, spans }] = read(line).sentences;
    return spans.map(({ start, end, label }) => `${columns[0].slice(start, end).join(' ')}:${label}`);
  };

  it('knows only what is marked, and the rest of a checked line', () => {
    expect(spansOf('✓ [Bob](PER) drank.')).toEqual(['Bob:PER', 'drank .:O']);
    expect(spansOf('[Ada](PER) left [May](O) Street.')).toEqual(['Ada:PER', 'May:O']);
    expect(spansOf('✓ [Paris](LOC?) is calm | +')).toEqual([]);
    expect(spansOf('anti[Paris](LOC)ian')).toEqual(['Paris:LOC']);
    expect(spansOf('%% task: segment\n✓ 南京市|长江')).toEqual(['南 京 市:WORD', '长 江:WORD']);
    expect(read('%% task: segment\n南|长+江大').sentences[0].gaps).toEqual([
      Gap.Space,
      Gap.Boundary,
      Gap.Join,
      Gap.Unknown,
      Gap.Space,
    ]);
  });

  it.each(['[Bob drank', '[Bob](PER drank', 'Bob](PER)', '[a [b](X)](Y)', '[Bob]()', '[](X)', 'C:\\dir'])(
    'reports %s on its line alone',
    (line) => {
      const { sentences } = read(`✓ [A](X)\n${line}\n✓ [B](X)`);
      expect(sentences.map(({ problems, reviewed }) => problems[0]?.severity ?? reviewed)).toEqual([
        true,
        'error',
        true,
      ]);
    },
  );

  function checkLabel(marked, label, expected) {
    const { lines, format, sentences } = read(marked.replace(/[‹›]/g, ''));
    const places = format.locate(lines, sentences[0]);
    const extent = {
      start: places.findIndex(({ start }) => start === marked.indexOf('‹')),
      end: places.findIndex(({ end }) => end === marked.indexOf('›') - 1) + 1,
    };
    applyEdits(lines, format.write(lines, sentences[0], setLabel(sentences[0], extent, label, 'spans'), extent));
    expect(lines[0]).toBe(expected);
  }

  it('labels with the smallest edit', () => {
    checkLabel('Bob drank at ‹Starbucks›.', 'ORG', 'Bob drank at [Starbucks](ORG).');
    checkLabel('[New ‹York](LOC) Times› ran', 'ORG', 'New [York Times](ORG) ran');
    checkLabel('[ ‹Bob›](X) [ran](V?)', 'PER', '[ Bob](PER) [ran](V?)');
    checkLabel('✓ [‹Bob›](PER) ran', 'O', '✓ Bob ran');
    checkLabel('✓ [‹Bob›](PER) met [Ada](PER)', null, 'Bob met [Ada](PER)');
    checkLabel('[‹%›](X)% ran', null, '\\%% ran');
  });

  it('gives any text back exactly, whatever label commands come in between', async () => {
    const command = fc.record({
      kind: fc.nat(3),
      at: fc.nat(),
      start: fc.nat(),
      length: fc.nat(3),
      label: fc.constantFrom('X', 'a(b)?', 'O', null),
    });
    const property = fc.asyncProperty(
      anyText,
      fc.boolean(),
      fc.array(command, { maxLength: 8 }),
      async (text, isSegmentation, commands) => {
        const task = isSegmentation ? 'segment' : 'spans';
        const passages = passagesOf({ text, marks: [], reviewed: false }, task, 0);
        const lines = tagsOf([{ task, passages, isRun: true }]).split('\n');
        expect(await textOfLines(lines)).toBe(text);
        for (const { kind, at, label, ...place } of commands) {
          const { format, sentences } = read(lines.join('\n'));
          expect(sentences.flatMap((sentence) => sentence.problems)).toEqual([]);
          if (sentences.length === 0) return;
          const sentence = sentences[at % sentences.length];
          const { length } = sentence.columns[0];
          const extent = {
            start: place.start % length,
            end: Math.min(length, (place.start % length) + 1 + place.length),
          };
          const { task } = format.spelling;
          let next = setLabel(sentence, extent, label, task);
          if (kind === 0) next = accept(sentence, { start: 0, end: length }, [], task);
          if (kind === 1 && isSegmentation) next = setGap(sentence, extent.start, place.length);
          applyEdits(lines, format.write(lines, sentence, next, extent));
          expect(await textOfLines(lines)).toBe(text);
          const after = read(lines.join('\n')).sentences[at % sentences.length];
          const named = ({ spans }) => spans.filter((span) => span.label !== 'O');
          expect([named(after), after.gaps, after.reviewed]).toEqual([named(next), next.gaps, next.reviewed]);
        }
      },
    );
    await fc.assert(property, { seed: 2, numRuns: 1500 });
  });
});
