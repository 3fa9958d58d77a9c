import { afterEach, expect, test } from 'vitest';
import { opinionLines } from '../../server/src/corpus/running/opinions';
import { Client, lines } from '../support/lsp-client';

let client;
afterEach(() => client.stop());

/** A line, and below it an opinion that gives these strings these labels. */
function said(line, guesses) {
  const text = line.replace(/^✓ |\[|\]\(\w+\??\)/g, '');
  const spans = Object.entries(guesses).map(([words, label]) => {
    const start = text.indexOf(words);
    return { start, end: start + words.length, label };
  });
  return [line, ...opinionLines({ text, opinions: [{ source: 'llm', spans }] }), ''].join('\n');
}

const NAMES = ['Ann', 'Bob', 'Cy', 'Dee', 'Eve', 'Flo', 'Gus', 'Hal'];
/** The source is right about people, and takes Monday for a place. */
const REVIEWED = NAMES.map((name) =>
  said(`✓ [${name}](PER) left [Rome](LOC) on Monday.`, { [name]: 'PER', Rome: 'LOC', Monday: 'LOC' }),
).join('');
const NEXT = said('We met [Quill](PER?) on [Monday](LOC?).', { Quill: 'PER', Monday: 'LOC' });
const FIRST = lines(0, 0);

async function open(text) {
  client = await Client.start({ 'marginalia.json': '{"train": "a.tags"}', 'a.tags': text });
  return client.open('a.tags');
}

async function look(file) {
  const { version, view, suggestions } = await file.suggestions(FIRST, { view: true });
  const marks = view.marks.map(({ kind, label, ranges }) => `${kind} ${file.document.getText(ranges[0])}:${label}`);
  return { marks, shown: { version, range: view.range, suggestions } };
}

async function checkAccepted(file, marks, line) {
  const screen = await look(file);
  expect(screen.marks).toEqual(marks);
  await file.accept(FIRST, 'sentence', { shown: screen.shown });
  expect(file.line(0)).toBe(line);
}

test('before anything is learned, the guesses are the answer', async () => {
  await checkAccepted(
    await open(NEXT),
    ['guess Quill:PER', 'guess Monday:LOC'],
    '✓ We met [Quill](PER) on [Monday](LOC).',
  );
});

test('a mistake that the source keeps making is struck out, and is not accepted', async () => {
  const file = await open(NEXT + REVIEWED);
  await checkAccepted(file, ['guess Quill:PER', 'overruled Monday:LOC'], '✓ We met [Quill](PER) on Monday.');
});

test('what was on screen is accepted, though the model has overruled it since', async () => {
  const file = await open(NEXT);
  const { shown } = await look(file);
  file.setLine(2, REVIEWED);
  expect((await look(file)).marks).toContain('overruled Monday:LOC');
  await file.accept(FIRST, 'sentence', { shown });
  expect(file.line(0)).toBe('✓ We met [Quill](PER) on [Monday](LOC).');
});

test('a guess that stands is not dropped by a screen that lacks it', async () => {
  const file = await open(NEXT + REVIEWED);
  const { shown } = await look(file);
  await file.accept(FIRST, 'sentence', { shown: { ...shown, suggestions: [] } });
  expect(file.text).toBe(NEXT + REVIEWED);
});

test('a label that the model lacks is taken on trust, and a guess with no source always stands', async () => {
  const file = await open(said('We saw [Jaws](FILM?) on [Monday](PER?).', { Jaws: 'FILM' }) + REVIEWED);
  await checkAccepted(file, ['guess Jaws:FILM', 'guess Monday:PER'], '✓ We saw [Jaws](FILM) on [Monday](PER).');
});

test("the source's name for a label is learned", async () => {
  const reviewed = NAMES.map((name) => said(`✓ [${name}](PER) left.`, { [name]: 'person' })).join('');
  const file = await open(said('We met [Quill](person?).', { Quill: 'person' }) + reviewed);
  await checkAccepted(file, ['overruled Quill:person', 'suggestion Quill:PER'], '✓ We met [Quill](PER).');
});

test('a label on part of a guess answers all of it', async () => {
  const file = await open(said('We met Dear [Quill](PER) there.', { 'Dear Quill': 'PER' }) + REVIEWED);
  expect(await file.suggested(FIRST)).toEqual([]);
});

test('text with no guesses gets the answers of a project that never had any', async () => {
  const text = `Ivy left Oslo on Friday.\n${REVIEWED}`;
  const { suggestions } = await (await open(text)).suggestions(FIRST);
  await client.stop();
  expect(suggestions).not.toEqual([]);
  expect((await (await open(text.replace(/^%%.*\n/gm, ''))).suggestions(FIRST)).suggestions).toEqual(suggestions);
});

test('a young model is not made certain by a source that nobody has checked', async () => {
  const file = await open(`${NEXT}✓ [Ann](PER) left [Rome](LOC) today.\n✓ [Bob](PER) saw [Oslo](LOC).\n`);
  const { suggestions } = await file.suggestions(FIRST);
  const guessed = suggestions.filter(({ label }) => label !== 'O');
  expect(guessed.map(({ label }) => label)).toEqual(['PER', 'LOC']);
  for (const { confidence } of guessed) expect(confidence).toBeLessThan(0.99);
});
