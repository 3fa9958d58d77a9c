import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../server/src/corpus/input-error';
import { Notes } from '../../server/src/exchange/codec';
import { CODECS } from '../../server/src/exchange/codecs';
import { spansOf, textOf } from '../../server/src/exchange/document';
import {
  OFFSET_FORMATS,
  SPAN_FORMATS,
  convertText,
  labelsOf,
  lines,
  readDocuments,
  readSentences,
  readingFor,
} from '../support/conversion';

/** FUZZ=20 makes twenty times the runs. */
const runs = (count) => ({ seed: 5, numRuns: count * Number(process.env.FUZZ ?? 1) });
const SIGNS = [
  ...' \t\n\r"\',;/\\[](){}|+?_#-:0129aBO✓😀南\ufeff\u3000\u0301',
  '\r\n',
  '%% ',
  '-DOCSTART-',
  'B-',
  'I-X',
];
const VALUES = [
  'null',
  'true',
  '-1',
  '1.5',
  '99',
  '1e99',
  '""',
  '"x"',
  '[]',
  '{}',
  '[null]',
  '[[]]',
  '12345678901234567890',
];
const SAMPLE =
  '%% document:\n✓ 😀 [Ada Li](PER) met [Bob](PER). \\\n✓ [南京](LOC)\n%% document:\n[Eva](PER) saw [Oslo](LOC?)\n';

const inMemory = (text, name = 'in.ann') => ({
  name,
  isRepeatable: () => true,
  chunks: async function* () {
    if (text !== '') yield text;
  },
  sibling: (other) => (other === 'in.txt' ? inMemory('😀 Ada Li met Bob.', other) : undefined),
  files: () => undefined,
});

/** Replaces a few characters, or a whole JSON value. */
function damage(text, { at, length, sign, value }) {
  const values = [...text.matchAll(/(?<=[:,[])("[^"]*"|\d+|true|false|\[[^[\]]*\]|\{[^{}]*\})(?=[,\]}])/g)];
  const found = value !== null && values[at % values.length];
  const [start, end] = found
    ? [found.index, found.index + found[0].length]
    : [at % (text.length + 1), (at % (text.length + 1)) + length];
  return text.slice(0, start) + (found ? value : sign) + text.slice(end);
}

const damages = fc.array(
  fc.record({
    at: fc.noBias(fc.nat(9999)),
    length: fc.nat(3),
    sign: fc.constantFrom('', ...SIGNS),
    value: fc.option(fc.constantFrom(...VALUES), { freq: 2 }),
  }),
  { minLength: 1, maxLength: 3 },
);

/** Whatever is read is sound, and can be written. Anything else is an input error. */
async function checkSound(text, format, to) {
  try {
    const documents = await readDocuments(inMemory(text), format, readingFor(format));
    const writer = CODECS[to].writer({ notes: new Notes(), emit: () => {}, emitFile: () => {} });
    for (const document of documents) {
      for (const { text, marks, tokens = [], reviewed } of document.passages) {
        for (const extents of [marks, tokens])
          expect(
            extents.every(
              ({ start, end }, k) => (extents[k - 1]?.end ?? 0) <= start && start < end && end <= text.length,
            ),
          ).toBe(true);
        expect(reviewed && marks.some((mark) => mark.isGuess)).toBe(false);
      }
      writer.write(document);
    }
    writer.end?.();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}

describe('damaged files', () => {
  it.each([...SPAN_FORMATS, 'text', 'segmented'])('%s, and its metadata in a .tags file', async (format) => {
    const written = await convertText(SAMPLE, 'tags', format, { includeUnreviewed: true });
    const sample =
      format === 'brat'
        ? `${readFileSync(`${written.path}/document-00001.ann`, 'utf8').split('\n', 2).join('\n')}\nR1\tMeets Arg1:T1 Arg2:T2\n`
        : written.text;
    const carried = await convertText(format === 'brat' ? ['😀 Ada Li met Bob.', sample] : sample, format, 'tags', {
      reading: readingFor(format),
    });
    await fc.assert(
      fc.asyncProperty(damages, fc.constantFrom(...SPAN_FORMATS), async (changes, to) => {
        await checkSound(changes.reduce(damage, sample), format, to);
        await checkSound(changes.reduce(damage, sample), format, format);
        await checkSound(changes.reduce(damage, carried.text), 'tags', format);
      }),
      runs(150),
    );
  });
});

describe('random labelled text', () => {
  const piece = fc.record({
    text: fc
      .array(fc.constantFrom(...SIGNS.filter((sign) => sign !== '-DOCSTART-'), 'Bob', '. ', '。', '𠮷'), {
        minLength: 1,
        maxLength: 4,
      })
      .map((parts) => parts.join('')),
    label: fc.option(fc.constantFrom('PER', 'a-b.c', '地名', 'x(1)?', '__proto__'), { freq: 2 }),
  });
  const document = fc.array(piece, { maxLength: 6 }).map((pieces) => {
    let text = '';
    const spans = pieces.flatMap(({ text: part, label }) => {
      const start = text.length;
      text += part;
      return label && part.trim() ? { start, end: text.length, label, isGuess: false } : [];
    });
    return { text, spans };
  });
  const squeeze = (text) => text.replace(/\s/g, '');

  it.each(SPAN_FORMATS)('survives %s', async (format) => {
    await fc.assert(
      fc.asyncProperty(fc.array(document, { minLength: 1, maxLength: 4 }), async (documents) => {
        // A brat fragment cannot hold a line break, so one at the edge of a span is lost, with a note.
        const hasEdgeBreak = ({ text, spans }) =>
          spans.some(({ start, end }) => /[\r\n]/.test(text[start] + text[end - 1]));
        fc.pre(format !== 'brat' || !documents.some(hasEdgeBreak));
        const source = lines(
          ...documents.map(({ text, spans }) => ({
            text,
            label: spans.map(({ start, end, label }) => [start, end, label]),
            reviewed: true,
          })),
        );
        const { path } = await convertText(source, 'doccano', format, { reading: { offsets: 'utf-16' } });
        if (format === 'tags' || OFFSET_FORMATS.includes(format)) {
          // Spans at random places may look like miscounted ones, unless their format quotes them.
          const offsets = { doccano: 'utf-16', jsonl: 'code-points', prodigy: 'code-points' }[format];
          const found = await readDocuments(path, format, { offsets });
          expect(found.map((each) => ({ text: textOf(each.passages), spans: spansOf(each) }))).toEqual(documents);
        } else {
          const sentences = await readSentences(path, format, { ...readingFor(format), task: 'spans' });
          expect(squeeze(sentences.flatMap(({ columns }) => columns[0]).join(''))).toBe(
            squeeze(documents.map(({ text }) => text).join('')),
          );
          expect(labelsOf(sentences).map(squeeze)).toEqual(
            documents.flatMap(({ text, spans }) =>
              spans.map(({ start, end, label }) => squeeze(`${text.slice(start, end)}/${label}`)),
            ),
          );
        }
      }),
      runs(30),
    );
  });
});
