// Import and Start Annotating add to the project that is there, and do it no harm.
import { existsSync, renameSync, rmSync } from 'node:fs';
import { afterEach, describe, expect, it } from 'vitest';
import { columns } from '../support/files';
import { Client, until } from '../support/lsp-client';

let client;
afterEach(() => client.stop());

const record = (name = 'Ada') =>
  `${JSON.stringify({ text: `${name} left.`, spans: [{ start: 0, end: 3, label: 'PER' }] })}\n`;
const PROJECT = { 'marginalia.json': '{"train": "**/*.tags"}', 'gold.tags': '✓ [Bob](PER) came.\n' };
const TREEBANK = `1\tAda\tAda\tPROPN${'\t_'.repeat(6)}\n`;
const GBK = Buffer.from([0xc4, 0xcf, 0xbe, 0xa9, 0x0a, 0x41, 0xb4, 0xf3, 0xc7, 0xc5, 0x0a]);

const ask = (method, name, params = {}) =>
  client.connection.sendRequest(`marginalia/${method}`, { uri: client.uri(name), ...params });
const importFile = (name, params = {}) => ask('import', name, { from: 'jsonl', ...params });
const start = (name, params = {}) => ask('start', name, { task: 'spans', labels: ['PER'], ...params });
const exists = (name) => existsSync(client.disk.path(name));
const settings = (name = 'marginalia.json') => JSON.parse(client.disk.read(name));
const members = async (name = '') =>
  (await ask('overview', name)).files.map(({ uri, role }) => `${uri.slice(client.uri('').length + 1)} ${role}`);

describe('the project above', () => {
  it('is joined from a subfolder', async () => {
    client = await Client.start({
      ...PROJECT,
      'marginalia.json': '{"train": ["gold.tags", "x/old.tags"]}',
      'x/old.tags': 'Eva ran.\n',
      'x/a.jsonl': record(),
      'x/y/b.txt': 'Mei sat.',
    });
    await importFile('x/a.jsonl');
    await start('x/y/b.txt');
    expect(await members('x/y')).toEqual(
      ['gold.tags', 'x/a.tags', 'x/old.tags', 'x/y/b.tags'].map((n) => `${n} train`),
    );
    expect(settings().task).toBeUndefined();
  });

  it.each([
    ['bank/a.conllu', TREEBANK],
    ['bank/a.conll', columns('Ada/PROPN left/VERB')],
  ])('keeps the task that %s gives it', async (name, text) => {
    const json = JSON.stringify({ train: name });
    client = await Client.start({
      'marginalia.json': json,
      [name]: text,
      'bank/b.jsonl': record(),
      'bank/c.txt': 'Hi',
    });
    await importFile('bank/b.jsonl');
    await start('bank/c.txt');
    expect(client.disk.read('marginalia.json')).toBe(json);
    expect(await members('bank/spans')).toEqual(['bank/spans/b.tags train', 'bank/spans/c.tags train']);
    await start('bank/c.txt', { task: 'tags', labels: [] });
    expect(await members()).toEqual([`${name} train`, 'bank/c.tags train']);
  });

  it('neither loses files to a project in a subfolder, nor takes in its files', async () => {
    client = await Client.start({
      'marginalia.json': '{"train": "x"}',
      'x/spans/a.conllu': TREEBANK,
      'x/b.jsonl': record(),
    });
    await importFile('x/b.jsonl');
    expect(await members('x/spans')).toEqual(['x/spans/a.conllu train']);
    expect(await members('x/spans-2')).toEqual(['x/spans-2/b.tags train']);
  });

  it('leaves the texts of a project below it alone', async () => {
    client = await Client.start({ 'a.txt': 'Hi', 'x/marginalia.json': '{}', 'x/b.txt': 'Hi' });
    expect((await start('')).summary).toContain('Skipped 1 file');
    expect(await members()).toEqual(['a.tags train']);
  });

  it('gains no label that its list of tags declares', async () => {
    client = await Client.start({ 'marginalia.json': '{"labels": ["O", "B-PER", "I-PER"]}', 'a.txt': 'Ada ran.' });
    await start('a.txt', { labels: ['PER', 'LOC'] });
    expect(settings().labels).toEqual(['O', 'B-PER', 'I-PER', 'LOC']);
  });

  it('takes in the working files of many texts, and nothing else', async () => {
    const texts = Object.fromEntries(Array.from({ length: 21 }, (_, k) => [`t${k}.txt`, `Ada ran ${k} miles.`]));
    client = await Client.start({ ...texts, 'empty.txt': '', 'test.conll': columns('Bob/PROPN') });
    const { summary } = await start('', { task: 'tags', labels: ['NOUN'], workDoneToken: 'start' });
    expect(summary).toBe(
      'Wrote 21 working files. Skipped 1 file as empty or part of a project. Skipped 1 file as hidden, or not .txt or .md.',
    );
    expect(client.progress.map(({ value }) => value.percentage)).toContain(100);
    client.disk.write('later.conll', columns('Eva/PROPN'));
    await client.touch('later.conll');
    expect(await members()).toHaveLength(21);
    const params = { to: 'conll', target: client.uri('export/all.conll'), includeUnreviewed: true };
    expect((await ask('export', '', params)).summary).toBe('Wrote 21 sentences.');
  });

  it('reads a listed .txt file as a corpus', async () => {
    client = await Client.start({
      'marginalia.json': '{"train": "train.txt"}',
      'train.txt': columns('Ada/B-PER'),
      'b.txt': 'Hi',
    });
    expect([await ask('language', 'train.txt'), await ask('language', 'b.txt')]).toEqual(['conll', null]);
    client.open('train.txt');
    expect(await members()).toEqual(['train.txt train']);
    expect((await start('')).files).toEqual([{ uri: client.uri('b.tags'), existed: false }]);
  });
});

describe('import', () => {
  it('asks before it adds the same data again, under any name', async () => {
    client = await Client.start({
      ...PROJECT,
      'x/a.jsonl': record(),
      'y/copy.jsonl': record(),
      'b.jsonl': record('Eva'),
    });
    await importFile('x/a.jsonl');
    rmSync(client.disk.path('x/a.tags'));
    client.disk.write('x/mine.tags', '✓ [Ada](ORG) went.\n');
    client.disk.write('x/a.jsonl', record() + record('Mei'));
    await client.touch('x/a.tags', 'x/mine.tags');
    for (const name of ['x/a.jsonl', 'y/copy.jsonl']) expect(await importFile(name)).toMatchObject({ needs: 'again' });
    await importFile('b.jsonl');
    expect(await members()).toEqual(['b.tags train', 'gold.tags train', 'x/mine.tags train']);
    expect((await importFile('y/copy.jsonl', { again: true })).files).toEqual([client.uri('y/copy.tags')]);
  });

  it('asks whether to learn from what looks like test data', async () => {
    const held = ['test', 'en_ewt-ud-dev', 'validation', 'eng.testb', 'nerTest2', 'test/a', 'dev_set/x/a'];
    const plain = ['latest', 'contest', 'devices', 'blood-test/a'];
    client = await Client.start({
      ...PROJECT,
      ...Object.fromEntries([...held, ...plain].map((n, k) => [`${n}.jsonl`, record(`A${10 + k}`)])),
    });
    for (const name of held) expect([name, (await importFile(`${name}.jsonl`)).needs]).toEqual([name, 'role']);
    expect(exists('test.tags')).toBe(false);
    await importFile('test.jsonl', { role: 'test' });
    await importFile('validation.jsonl', { role: 'train' });
    expect(await members()).toEqual(['gold.tags train', 'test.tags test', 'validation.tags train']);
    for (const name of plain) expect(await importFile(`${name}.jsonl`)).toHaveProperty('files');
  });

  it('sees a test folder with no project above it, and one inside a brat folder', async () => {
    client = await Client.start({
      'test/a.jsonl': record(),
      'docs/test/a.txt': 'Ada',
      'docs/test/a.ann': 'T1\tPER 0 3\tAda\n',
    });
    expect(await importFile('test/a.jsonl')).toMatchObject({ needs: 'role' });
    expect(await importFile('docs', { from: 'brat' })).toMatchObject({ needs: 'role' });
  });
});

describe('a project file with unsaved edits', () => {
  const saved = '{"train": ["gold.tags"]}';

  it('is changed in the editor, and not on disk', async () => {
    client = await Client.start({ ...PROJECT, 'marginalia.json': saved, 'a.jsonl': record(), 'b.txt': 'Hi' });
    const file = client.open('marginalia.json');
    file.setLine(0, '{"train": ["gold.tags"], "c2": 2}');
    await importFile('a.jsonl');
    await start('b.txt');
    renameSync(client.disk.path('gold.tags'), client.disk.path('z.tags'));
    await client.connection.sendNotification('workspace/didRenameFiles', {
      files: [{ oldUri: client.uri('gold.tags'), newUri: client.uri('z.tags') }],
    });
    await until(() => file.text.includes('z.tags'));
    expect(JSON.parse(file.text)).toEqual({
      train: ['z.tags'],
      c2: 2,
      labels: ['PER'],
      unlabelled: ['a.tags', 'b.tags'],
    });
    expect(client.disk.read('marginalia.json')).toBe(saved);
  });

  it('stops an import while it is broken', async () => {
    client = await Client.start({ ...PROJECT, 'a.jsonl': record() });
    client.open('marginalia.json').setLine(0, '{"train": ');
    await expect(importFile('a.jsonl')).rejects.toThrow('not valid JSON');
    expect(exists('a.tags')).toBe(false);
  });
});

describe('starting on text that is not UTF-8', () => {
  it.each([
    ['the disk', {}, 'a.tags', '南京\nA大桥\n'],
    ['an editor that misread it', { text: GBK.toString() }, 'a.tags', '南京\nA大桥\n'],
    ['a misread selection', { text: GBK.toString().split('\n')[1], isSelection: true }, 'a-selection.tags', 'A大桥'],
  ])('asks for the encoding of text from %s', async (_, params, name, expected) => {
    client = await Client.start({ 'a.txt': GBK });
    expect(await start('a.txt', params)).toMatchObject({ needs: 'encoding' });
    expect([name, 'marginalia.json'].filter(exists)).toEqual([]);
    await start('a.txt', { ...params, encoding: 'gb18030' });
    const letters = (text) => text.replace(/^%%.*|[\s\\]/gm, '');
    expect(letters(client.disk.read(name))).toBe(letters(expected));
  });

  it('refuses misread text that has been edited', async () => {
    client = await Client.start({ 'a.txt': GBK });
    await expect(start('a.txt', { text: `Mine ${GBK}`, encoding: 'gb18030' })).rejects.toThrow('wrong encoding');
  });

  it('reads the UTF-8 files of a mixed folder as they are', async () => {
    client = await Client.start({ 'a.txt': 'Zoë ran.\n', 'b.txt': Buffer.from('Zoë sat.\n', 'latin1') });
    expect((await start('')).question).toContain('b.txt');
    await start('', { encoding: 'windows-1252' });
    expect(['a.tags', 'b.tags'].map(client.disk.read)).toEqual([
      '%% document: a.txt\nZoë ran.\n\n',
      '%% document: b.txt\nZoë sat.\n\n',
    ]);
  });

  it('offers to replace a damaged working file, unless that holds labels', async () => {
    const [text, labelled] = [Buffer.from('Zoë ran.\n', 'latin1'), '[Zo\ufffd](PER) ran.\n'];
    client = await Client.start({ 'a.txt': text, 'a.tags': 'Zo\ufffd ran.\n', 'b.txt': text, 'b.tags': labelled });
    expect(await start('', { encoding: 'latin1' })).toMatchObject({ needs: 'replace' });
    const { notes } = await start('', { encoding: 'latin1', replace: true });
    expect(['a.tags', 'b.tags'].map(client.disk.read)).toEqual(['%% document: a.txt\nZoë ran.\n\n', labelled]);
    expect(notes).toEqual([expect.stringContaining('b.tags was kept')]);
  });
});
