// Files change under the server, as they do in a working day.
import { execFileSync } from 'node:child_process';
import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { afterEach, describe, expect, it } from 'vitest';
import { columns, visits } from '../support/files';
import { Keyboard } from '../support/keyboard';
import { Client, at, cursor, lines, until } from '../support/lsp-client';

const PROJECT = { 'marginalia.json': '{"train": "**/*.tags"}' };
const trips = (person, place) =>
  ['Ada', 'Bob', 'Eva'].map((name) => `✓ [${name}](${person}) went to [Oslo](${place}) today.\n`).join('');
const NEW = 'Bob went to Oslo today.\n';
let client: Client;

const overview = (name = '') => client.connection.sendRequest('marginalia/overview', { uri: client.uri(name) });
const counts = async (name = '') => Object.fromEntries((await overview(name)).labels.map((l) => [l.name, l.count]));
const run = (command, name, intent = {}) =>
  client.execute({ command: `marginalia.${command}`, arguments: [{ uri: client.uri(name), ...intent }] });

afterEach(() => client.stop());

describe('git', () => {
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=', '-c', 'core.autocrlf=false', ...args], {
      cwd: client.disk.folder,
      stdio: 'pipe',
    });
  const commit = (files) => {
    for (const [name, text] of Object.entries(files)) client.disk.write(name, text);
    git('add', '*.tags');
    git('commit', '-m', 'Label');
  };
  /** An editor reloads a saved file, and reports the others. */
  const reload = (file, ...others) => {
    file.change({ range: lines(0, 1000), text: client.disk.read('a.tags') });
    return client.touch('a.tags', ...others);
  };

  async function startWithBranches() {
    client = await Client.start(PROJECT);
    git('init', '-b', 'main');
    commit({ 'a.tags': NEW, 'b.tags': NEW });
    git('switch', '-c', 'other');
    commit({ 'a.tags': trips('WHO', 'WHERE') + NEW, 'b.tags': trips('WHO', 'WHERE') });
    git('switch', 'main');
    commit({ 'a.tags': trips('PER', 'LOC') + NEW, 'b.tags': trips('PER', 'LOC'), 'only/c.tags': trips('PER', 'LOC') });
    return client.open('a.tags');
  }

  it('follows a switch of branch during training, and a revert, with no edit of its own', async () => {
    const file = await startWithBranches();
    expect(await file.suggested()).toEqual(['Bob:PER', 'Oslo:LOC']);
    const training = run('refit', 'a.tags');
    git('switch', 'other');
    await reload(file, 'b.tags', 'only');
    await training;
    expect(await file.suggested()).toEqual(['Bob:WHO', 'Oslo:WHERE']);
    expect(await counts()).toEqual({ WHO: 6, WHERE: 6 });
    expect(client.edits).toEqual([]);

    await file.label(cursor(3), 'ODD');
    await reload(file);
    expect(await counts()).toEqual({ WHO: 6, WHERE: 6 });
    expect(file.text).toBe(client.disk.read('a.tags'));
  });

  it('leaves a file with a merge conflict alone and unlearned until it is resolved', async () => {
    const file = await startWithBranches();
    expect(() => git('merge', 'other')).toThrow();
    await reload(file, 'b.tags');
    await until(() => file.status?.summary === 'Merge conflict');
    expect(await file.suggested()).toEqual([]);
    expect(await counts()).toEqual({ PER: 3, LOC: 3 });
    expect(await until(() => file.diagnostics[0])).toMatchObject({ severity: 1, range: { start: at(0) } });

    const keys = new Keyboard(file, 0);
    await keys.paint();
    await keys.press('enter', '1');
    expect(await file.label(cursor(9), 'PER')).toBe(false);
    expect(await run('applyRename', 'a.tags', { from: 'PER', to: 'X' })).toBe(false);
    expect(await run('writeGuesses', 'a.tags', { confidence: 0 })).toBe(false);
    expect([...keys.messages, ...client.messages]).toEqual(Array(5).fill(expect.stringContaining('merge conflict')));
    const exported = { uri: client.uri(''), to: 'jsonl', target: client.uri('out.jsonl') };
    await expect(client.connection.sendRequest('marginalia/export', exported)).rejects.toThrow('merge conflict');
    expect(file.text).toBe(client.disk.read('a.tags'));

    git('checkout', '--ours', 'a.tags');
    await reload(file);
    await until(() => file.status.detail.startsWith('b.tags: Line 1 is a merge conflict marker'));
    expect(await file.suggested()).toEqual(['Bob:PER', 'Oslo:LOC']);
  });
});

describe('a file that moves', () => {
  const listed = '{\n"train": ["a.tags", "old/*.tags"],\n"test": "held (1).tags"\n}';
  const files = { 'a.tags': NEW, 'old/b.tags': trips('PER', 'LOC'), 'held (1).tags': trips('X', 'Y') };

  it('stays in the project, in its role, when the editor renames it or its folder', async () => {
    client = await Client.start({ 'marginalia.json': listed, ...files });
    const file = client.open('a.tags');
    await file.suggestions();
    const moves = Object.entries({ old: '新 folder', 'held (1).tags': '新 folder/held [2].tags' });
    for (const [from, to] of moves) renameSync(client.disk.path(from), client.disk.path(to));
    await client.touch(...moves.flat());
    await client.connection.sendNotification('workspace/didRenameFiles', {
      files: moves.map(([from, to]) => ({ oldUri: client.uri(from), newUri: client.uri(to) })),
    });
    await until(async () => (await overview()).files.length === 3);
    expect(JSON.parse(client.disk.read('marginalia.json'))).toEqual({
      train: ['a.tags', '新 folder/*.tags'],
      test: '新 folder/held \\[2\\].tags',
    });
    expect(await file.suggested()).toEqual(['Bob:PER', 'Oslo:LOC']);
    expect(await counts()).toEqual({ PER: 3, LOC: 3 });
    await until(() => !client.diagnostics.get(client.uri('marginalia.json'))?.length);
  });

  it('is missed, and said to be outside the project, when something else renames it', async () => {
    client = await Client.start({ 'marginalia.json': listed, ...files, 'a.tags': trips('PER', 'LOC') });
    await client.open('old/b.tags').suggestions();
    renameSync(client.disk.path('a.tags'), client.disk.path('z.tags'));
    await client.touch('a.tags', 'z.tags');
    const [warning] = await until(() => client.diagnostics.get(client.uri('marginalia.json')));
    expect(warning).toMatchObject({ range: { start: at(1) }, message: expect.stringContaining('a.tags is not there') });
    const exported = { uri: client.uri(''), to: 'jsonl', target: client.uri('out.jsonl') };
    const { notes } = await client.connection.sendRequest('marginalia/export', exported);
    expect(notes.join()).toMatch(/but not there.*a\.tags/);
    const moved = client.open('z.tags');
    await until(() => moved.status?.summary === '3 sentences, outside the project');
  });

  it.each(['old/b.tags', 'old'])(
    'leaves the project while open when %s is deleted, until it is saved',
    async (gone) => {
      client = await Client.start({ ...PROJECT, 'a.tags': `✓ It rained.\n${NEW}`, 'old/b.tags': trips('PER', 'LOC') });
      const [file, doomed] = [client.open('a.tags'), client.open('old/b.tags')];
      const exported = async (name) => {
        const params = { uri: client.uri(name), to: 'jsonl', target: client.uri('out.jsonl') };
        return (await client.connection.sendRequest('marginalia/export', params)).summary;
      };
      expect(await file.suggested()).toEqual(['Bob:PER', 'Oslo:LOC']);
      doomed.setLine(3, '✓ [Mei](PER) left.');
      rmSync(client.disk.path(gone), { recursive: true });
      await client.touch(gone);
      expect(await file.suggested()).toEqual([]);
      expect(await exported('')).toMatch(/^Wrote 1 sentence/);
      await until(() => doomed.status?.summary === 'Deleted file');
      client.disk.write('marginalia.json', '{"train": "**/*.tags", "c2": 0.5}');
      await client.touch('marginalia.json');
      expect(await counts()).toEqual({});

      client.disk.write('old/b.tags', doomed.text);
      await client.connection.sendNotification('textDocument/didSave', { textDocument: { uri: doomed.uri } });
      expect(await counts()).toEqual({ PER: 4, LOC: 3 });
      expect(await exported('')).toMatch(/^Wrote 5 sentences/);
    },
  );
});

describe('a project file as people type it', () => {
  const files = { 'data/a.tags': NEW, 'data/notes.md': '# Notes\n', 'gold/b.tags': NEW, 'gold/c.txt': 'Ada B-PER\n' };

  it.each([
    [{ train: 'data', test: './gold/' }, ['data/a.tags train', 'gold/b.tags test']],
    [{ train: 'data\\*.tags', test: '.\\gold\\b.tags' }, ['data/a.tags train', 'gold/b.tags test']],
    [{ train: '**/*.{tags,txt}', test: 'gold' }, ['data/a.tags train', 'gold/b.tags test', 'gold/c.txt test']],
    [{ train: ['.', 'gold/*.txt', '!gold'] }, ['data/a.tags train']],
  ])('gives each file its role under %j', async (globs, roles) => {
    client = await Client.start({ 'marginalia.json': JSON.stringify(globs), ...files });
    await client.open('data/a.tags').suggestions();
    const found = (await overview()).files.map(({ uri, role }) => `${uri.split('/').slice(-2).join('/')} ${role}`);
    expect(found).toEqual(roles);
    expect(client.diagnostics.get(client.uri('marginalia.json'))).toBeUndefined();
  });

  it.each([
    [['O', 'B-PER', 'I-PER', 'B-LOC'], 'LOC'],
    [['PER', 'E-MAIL'], 'E-MAIL'],
  ])('offers the labels of %j', async (labels, second) => {
    client = await Client.start({ 'marginalia.json': JSON.stringify({ train: 'a.tags', labels }), 'a.tags': NEW });
    const file = client.open('a.tags');
    await new Keyboard(file, 0).press('2');
    await file.label(cursor(0, `[Bob](${second}) went to O`.length), second);
    expect(file.text).toBe(`[Bob](${second}) went to [Oslo](${second}) today.\n`);
    expect(await counts()).toEqual({ PER: 0, [second]: 2 });
  });

  it.each([
    ['B-LOC', 'LOC'],
    ['E-PER', 'PER'],
    ['E-MAIL', 'E-MAIL'],
    ['U_BOAT', 'U_BOAT'],
    ['B-cell', 'B-cell'],
  ])('takes the typed label %s as %s', async (typed, meant) => {
    const labels = ['PER', 'B-cell'];
    client = await Client.start({ 'marginalia.json': JSON.stringify({ train: 'a.tags', labels }), 'a.tags': NEW });
    const file = client.open('a.tags');
    await file.label(cursor(0), typed);
    expect(file.text).toBe(`[Bob](${meant}) went to Oslo today.\n`);
    await file.label(cursor(0, 1), 'OLD');
    expect(file.text).toBe('[Bob](OLD) went to Oslo today.\n');
    await run('applyRename', 'a.tags', { from: 'OLD', to: typed });
    expect(file.text).toBe(`[Bob](${meant}) went to Oslo today.\n`);
  });

  it.each([
    ['WHO', ['O', 'B-WHO', 'I-WHO', 'B-LOC', 'I-LOC']],
    ['LOC', ['O', 'B-LOC', 'I-LOC']],
  ])('follows a rename of PER to %s in a list of tags', async (to, expected) => {
    const json = JSON.stringify({ train: 'a.tags', labels: ['O', 'B-PER', 'I-PER', 'B-LOC', 'I-LOC'] });
    client = await Client.start({ 'marginalia.json': json, 'a.tags': '[Ada](PER) left.\n' });
    await client.open('a.tags').suggestions();
    await run('applyRename', 'a.tags', { from: 'PER', to });
    expect(JSON.parse(client.files.get(client.uri('marginalia.json')).text).labels).toEqual(expected);
  });

  it.each([
    [{ name: 'PER', key: 1 }, 'labels.0.key: Invalid input: expected string'],
    ['PER\0', 'labels.0: a label cannot hold a control character'],
  ])('says what is wrong with the label %j', async (label, message) => {
    client = await Client.start({ 'marginalia.json': JSON.stringify({ labels: [label] }), 'a.tags': NEW });
    const file = client.open('a.tags');
    expect(await until(() => file.status?.detail)).toContain(message);
  });
});

it('keeps the keys of the other labels when one goes', async () => {
  client = await Client.start({ 'a.tags': '[Ada](A) [Bob](B) [Eva](C) Omar' });
  const file = client.open('a.tags');
  const keys = new Keyboard(file);
  await keys.paint();
  await keys.press('right', 'clear', '2', 'right', 'right', '3');
  expect(file.text).toBe('[Ada](A) Bob [Eva](C) [Omar](C)');
  expect(keys.messages).toEqual(['No label has the key 2.']);
});

it('edits a closed file as it is on disk now, though no change was reported', async () => {
  client = await Client.start({ ...PROJECT, 'a.tags': NEW, 'b.tags': '[Ada](PER) left.\n' });
  await client.open('a.tags').suggestions();
  client.disk.write('b.tags', 'A new line.\nThen [Ada](PER) left.\n');
  await run('applyRename', 'a.tags', { from: 'PER', to: 'WHO' });
  expect(client.files.get(client.uri('b.tags')).text).toBe('A new line.\nThen [Ada](WHO) left.\n');
});

it('says so when the editor will not change a read-only file', async () => {
  client = await Client.start({ 'a.tags': NEW });
  client.applyEdit = () => ({ applied: false });
  expect(await client.open('a.tags').label(cursor(0), 'PER')).toBe(false);
  expect(client.messages).toEqual([expect.stringContaining('read-only')]);
});

it('still takes labels under a project file that was broken from the start, but exports nothing from it', async () => {
  client = await Client.start({ 'marginalia.json': '{"train": [', 'a.tags': NEW, 'b.tags': trips('PER', 'LOC') });
  const file = client.open('a.tags');
  await file.label(cursor(0), 'PER');
  expect(file.text).toBe('[Bob](PER) went to Oslo today.\n');
  await until(() => file.status?.summary === 'Check marginalia.json');
  const exported = { uri: client.uri(''), to: 'jsonl', target: client.uri('out.jsonl') };
  await expect(client.connection.sendRequest('marginalia/export', exported)).rejects.toThrow('marginalia.json:1');
  expect(await run('applyRename', 'a.tags', { from: 'PER', to: 'WHO' })).toBe(false);
  expect(client.messages.at(-1)).toContain('marginalia.json:1');
  client.disk.write('marginalia.json', PROJECT['marginalia.json']);
  await client.touch('marginalia.json');
  expect(await file.suggested()).toEqual(['Oslo:LOC']);
});

it('serves two windows on one project, which share its files and its cache', async () => {
  const large = columns(...Array(45).fill(visits()).flat());
  const project = { 'marginalia.json': '{"train": "*.conll"}', 'large.conll': large };
  client = await Client.start({ ...project, 'a.conll': columns('Acme grew .'), 'b.conll': columns('Acme grew .') });
  const other = new Client(client.disk);
  await other.initialize();
  const [here, there] = [client.open('a.conll'), other.open('b.conll')];
  await Promise.all([here.suggestions(), there.suggestions()]);
  await here.label(cursor(0), 'ORG');
  expect(await there.suggested()).not.toContain('Acme:ORG');
  client.disk.write('a.conll', here.text);
  await Promise.all([client.touch('a.conll'), other.touch('a.conll')]);
  expect(await there.suggested()).toContain('Acme:ORG');
  expect(there.text).toBe(columns('Acme grew .'));
  await other.stop({ keepFiles: true });
});

it('keeps apart several folders, whatever their names, and a file that was never saved', async () => {
  const [first, second] = ['语料 一/第 1 章 #%.tags', "it's (two)/b.tags"];
  client = await Client.start({ [first]: trips('PER', 'LOC') + NEW, [second]: trips('WHO', 'WHERE') + NEW });
  for (const folder of ['语料 一', "it's (two)"]) client.disk.write(`${folder}/marginalia.json`, '{"train": "*.tags"}');
  const untitled = client.open('untitled:Untitled-1', trips('A', 'B') + NEW, 'marginalia-tags');
  expect(await client.open(first).suggested()).toEqual(['Bob:PER', 'Oslo:LOC']);
  expect(await client.open(second).suggested()).toEqual(['Bob:WHO', 'Oslo:WHERE']);
  expect((await overview('语料 一')).files).toMatchObject([{ uri: client.uri(first), reviewed: 3 }]);
  await untitled.suggestions();
  await untitled.accept(cursor(3), 'sentence');
  expect(untitled.line(3)).toBe('✓ [Bob](A) went to [Oslo](B) today.');
  mkdirSync(client.disk.path('模型 a'));
  expect(await run('writeModel', first, { target: client.uri('模型 a/模型.crf') })).toBe(true);
});

it('suggests from the first files of a large project, and ends with a model of them all', async () => {
  const part = (label) => trips(label, 'LOC').repeat(200);
  const parts = Array.from({ length: 24 }, (_, k) => [`part${k + 10}.tags`, part(k < 23 ? 'PER' : 'LAST')]);
  client = await Client.start({ ...PROJECT, ...Object.fromEntries(parts), 'a.tags': NEW });
  const file = client.open('a.tags');
  expect(await file.suggested()).toEqual(['Bob:PER', 'Oslo:LOC']);
  await until(() => file.status.detail === 'The model has learned 3 labels from 14,400 sentences.');
});
