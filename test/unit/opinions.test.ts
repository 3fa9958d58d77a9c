import { describe, expect, it } from 'vitest';
import { FileContent } from '../../server/src/corpus/file-content';
import { opinionLines } from '../../server/src/corpus/running/opinions';
import { convertText, file, readSentences } from '../support/conversion';

const contentOf = (text) => new FileContent({ formatName: 'tags', options: {}, text });
const opinionsOf = (sentences) => sentences.map(({ opinion }) => opinion);
const line = (text, source, ...spans) => opinionLines({ text, opinions: [{ source, spans }] })[0];
const ADA = { start: 0, end: 3, label: 'PER', score: 0.9 };
const asGuesses = { reading: { asGuesses: true } };

/** The editor and the command line must agree. */
async function read(text) {
  const opinions = opinionsOf(contentOf(text).sentences);
  expect(opinionsOf(await readSentences(file(text), 'tags'))).toEqual(opinions);
  return opinions;
}

describe("another model's opinion", () => {
  it('outlasts the review, and is empty where the source found nothing', async () => {
    const { text } = await convertText('Ada B-PER\nran O\n\nNo O\none O\n', 'conll', 'tags', asGuesses);
    const expected = [
      { source: 'in', spans: [{ start: 0, end: 1, label: 'PER' }] },
      { source: 'in', spans: [] },
    ];
    expect(contentOf(text).counts).toMatchObject({ reviewed: 0, labelled: 0 });
    expect(await read(text)).toEqual(expected);
    expect(await read(text.replace('[Ada](PER?) ran', '✓ Ada [ran](ORG)'))).toEqual(expected);
    expect((await convertText(text, 'tags', 'tags')).text).toBe(text);
  });

  it.each([
    ['an edited text', `Eve ran\n${line('Ada ran', 'llm', ADA)}\n`],
    ['a line that has strayed', `Ada ran\n%% note\n${line('Ada ran', 'llm', ADA)}\n`],
    ['broken JSON', `Ada ran\n${line('Ada ran', 'llm', ADA).slice(0, -3)}\n`],
    ['overlapping guesses', `Ada ran\n${line('Ada ran', 'llm', ADA, ADA)}\n`],
    ['a guess from Pre-annotate', '[Ada](PER?) ran\n%% guesses: {to check}\n'],
  ])('is absent with %s', async (_, text) => expect(await read(text)).toEqual([undefined]));

  it('never cuts a token', async () => {
    expect(await read(`✓ Adam ran\n${line('Adam ran', 'llm', ADA)}\n`)).toEqual([
      { source: 'llm', spans: [{ ...ADA, end: 1 }] },
    ]);
  });

  it('follows the deletion of a line that lies below a line of tokens', async () => {
    const content = contentOf((await convertText('Ada B-PER\nran O\n', 'conll', 'tags', asGuesses)).text);
    const at = content.lines.findIndex((each) => each.startsWith('%% guesses'));
    expect(content.lines[at - 1]).toMatch(/^%% tokens/);
    content.apply([{ range: { start: { line: at, character: 0 }, end: { line: at + 1, character: 0 } }, text: '' }], 1);
    expect(opinionsOf(content.sentences)).toEqual([undefined]);
  });

  it('gives an export the score of a guess, and never a label', async () => {
    const data = line('Ada ran', 'llm', ADA);
    const exported = async (text) =>
      JSON.parse((await convertText(text, 'tags', 'jsonl', { includeUnreviewed: true })).text).spans;
    expect(await exported(`[Ada](PER?) ran\n${data}\n`)).toMatchObject([{ label: 'PER', confidence: 0.9 }]);
    expect(await exported(`✓ Ada ran\n${data}\n`)).toEqual([]);
  });
});
