import { readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { afterEach, expect, it } from 'vitest';
import { columns, visits } from '../support/files';
import { Client, lines, until } from '../support/lsp-client';

let client;
afterEach(() => client.stop());

const LARGE = columns(...Array(50).fill(visits()).flat(), 'Ada went to Oslo today .');
const end = (file) => lines(file.lineOf('Ada'), file.lineOf('.'));
const cacheFiles = () =>
  readdirSync(client.disk.path('.cache'), { recursive: true })
    .filter((name) => name.endsWith('.cache'))
    .map((name) => client.disk.path(`.cache/${name}`));

async function reopen(text) {
  await client.stop({ keepFiles: true });
  client = new Client(client.disk);
  await client.initialize();
  const file = client.open('a.conll', text);
  return file.suggested(end(file));
}

it('reuses a cached model, and rebuilds one that is stale or damaged', async () => {
  client = await Client.start({ '.cache/.keep': '' });
  await client.open('a.conll', LARGE).suggestions(lines(0, 0));
  const [cache] = await until(() => cacheFiles().length > 0 && cacheFiles());
  const written = () => statSync(cache).ino;
  const first = written();
  expect(await reopen(LARGE)).toEqual(['Ada:PER', 'Oslo:LOC']);
  await reopen(LARGE);
  expect(written()).toBe(first);
  expect(await reopen(LARGE.replaceAll('-LOC', '-CITY'))).toEqual(['Ada:PER', 'Oslo:CITY']);
  await until(() => written() !== first);
  writeFileSync(cache, 'x'.repeat(500));
  expect(await reopen(LARGE)).toEqual(['Ada:PER', 'Oslo:LOC']);
  await until(() => statSync(cache).size > 500);
});

it('ends where it began once a label is undone', async () => {
  client = await Client.start();
  const file = client.open('a.conll', columns(...visits(), 'Zed went to Paris', 'Ada met Zed .'));
  const look = async () => (await file.suggestions(end(file))).suggestions;
  const before = await look();
  const line = file.lineOf('went') - 1;
  file.setLine(line, 'Zed B-LOC');
  expect(await file.suggested(end(file))).toContain('Zed:LOC');
  file.setLine(line, 'Zed _');
  await until(async () => JSON.stringify(await look()) === JSON.stringify(before));
});

it("uses a project's word clusters", async () => {
  client = await Client.start({
    'marginalia.json': '{"train": "*.conll", "clusters": "paths"}',
    paths: '0101\tOslo\t5\n0101\tBergen\t5\n',
  });
  const file = client.open('a.conll', columns('Oslo/B-LOC', 'Ada/B-PER', 'Bergen'));
  await file.suggestions();
  expect(await file.hover(file.lineOf('Bergen'))).toMatch(/suggests \*\*LOC[^]*cluster/);
});

const save = (file) =>
  client.execute({ command: 'marginalia.writeModel', arguments: [{ uri: file.uri, target: client.uri('m.crf') }] });

it('saves no word of a text that has gone, however small it was', async () => {
  client = await Client.start({ 'marginalia.json': '{"train": "*.conll"}', 'a.conll': LARGE });
  const file = client.open('b.conll', columns('Quixote met Quixote'));
  const isSaved = async () => {
    await file.suggestions();
    await save(file);
    return readFileSync(client.disk.path('m.crf'), 'latin1').includes('quixote');
  };
  expect(await isSaved()).toBe(true);
  file.setLine(0, 'Ada _');
  file.setLine(2, 'Bob _');
  expect(await isSaved()).toBe(false);
});

it('uses its own word lists in a project that starts from a model', async () => {
  client = await Client.start({ 'other/drugs.txt': 'aspirin\tDRUG\n' });
  const first = client.open('a.conll', LARGE);
  await first.suggestions();
  await save(first);
  client.disk.write(
    'other/marginalia.json',
    '{"model": "../m.crf", "unlabelled": "*.conll", "wordLists": ["drugs.txt"]}',
  );
  const file = client.open('other/b.conll', columns('Ada went to Oslo today aspirin .'));
  expect(await file.suggested()).toEqual(['Ada:PER', 'Oslo:LOC', 'aspirin:DRUG']);
});
