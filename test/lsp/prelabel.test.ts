import { afterAll, beforeAll, expect, it } from 'vitest';
import { opinionLines } from '../../server/src/corpus/running/opinions';
import { Client, cursor } from '../support/lsp-client';

const TEXT = 'Ada left. Bob came.';
const guess = (start, score) => ({ start, end: start + 3, label: 'PER', score });
const data = opinionLines({ text: TEXT, opinions: [{ source: '[a](b)', spans: [guess(0, 0.875), guess(10, 0.25)] }] });
const WORK = '%% document: 1\nAda left. \\\nBob came.\n';
const FILES = {
  'marginalia.json': JSON.stringify({ train: ['work*.tags'], test: ['held.tags'] }),
  'work.tags': WORK,
  'work-2.tags': '%% document: 2\nIt rained.\n',
  'held.tags': WORK,
  'out/llm.tags': `%% document: 1\n[Ada](PER?) left. [Bob](PER?) came.\n${data}\n`,
  'out/gold.jsonl': '{"id":5,"text":"Eve sat.","spans":[{"start":0,"end":3,"label":"PER"}]}\n{"id":6,"text":"No."}\n',
};

let client;
let file;
const prelabel = (params = {}) =>
  file.request('marginalia/prelabel', { uri: file.uri, predictions: client.uri('out/llm.tags'), ...params });
const execute = (name, intent) =>
  client.execute({ command: `marginalia.${name}`, arguments: [{ uri: client.uri('work.tags'), ...intent }] });

beforeAll(async () => {
  client = await Client.start(FILES);
  file = client.open('work.tags');
});
afterAll(() => client.stop());

it('adds guesses to the project in one edit, but not to its test files', async () => {
  const result = await prelabel({ scope: 'project', minConfidence: 0.5 });
  expect(result.summary).toBe('Matched 1 document. Added 1 guess.');
  expect(result.files).toEqual([client.uri('work.tags')]);
  expect(result.notes).toContain('Guesses left out, since their score is below 0.5: 1');
  expect(result.notes).toContain('Documents with no prediction: 1');
  expect(client.edits).toHaveLength(1);
  expect((await prelabel()).summary).toBe('Matched 1 document. Added 1 guess.');
  expect(file.line(3)).toBe('[Bob](PER?) came.');
});

it("shows a guess's score and source as text, with no model", async () => {
  expect(await file.hover(1, 2)).toContain(String.raw`From \[a\]\(b): **PER** for “Ada”, with a score of 0.875.`);
});

it('carries the guesses through a join and a split', async () => {
  const before = file.text;
  await file.run('marginalia.applyJoin', cursor(1));
  expect(file.line(2)).toContain('[[0,3,"PER",0.875],[10,13,"PER",0.25]]');
  await file.run('marginalia.applySplit', cursor(1, file.line(1).indexOf('Bob')));
  expect(file.text).toBe(before);
});

it('renames a label in the opinions too', async () => {
  await execute('applyRename', { from: 'PER', to: 'NAME' });
  expect(file.text).not.toContain('PER');
  expect(await file.hover(1, 2)).toContain('**NAME** for “Ada”, with a score');
});

it('clears every trace of them', async () => {
  await execute('removeGuesses', {});
  expect(file.text).toBe(WORK);
});

it('imports labels as guesses, with no question about empty records', async () => {
  const result = await file.request('marginalia/import', {
    uri: client.uri('out/gold.jsonl'),
    from: 'jsonl',
    asGuesses: true,
  });
  const text = client.disk.read(decodeURIComponent(result.files[0]).slice(client.uri('').length).replace(/^\//, ''));
  expect(text).toMatch(/\n\[Eve]\(PER\?\) sat.\n%% guesses[^]*\nNo.\n%% guesses.*"spans":\[]/);
});
