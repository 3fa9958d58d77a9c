import { existsSync, readdirSync, renameSync, symlinkSync, rmSync } from 'node:fs';
import { afterEach, describe, expect, it } from 'vitest';
import { CancellationTokenSource } from 'vscode-languageserver/node';
import { columns, scratch } from '../support/files';
import { Client, at, cursor, until } from '../support/lsp-client';

let client;
afterEach(() => client.stop());

const jsonl = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
const ask = (method, name, params = {}, ...rest) =>
  client.connection.sendRequest(`marginalia/${method}`, { uri: client.uri(name), ...params }, ...rest);
const exportTo = (name, target, to, params = {}) => ask('export', name, { to, target: client.uri(target), ...params });
const project = (settings = {}) => ({
  'marginalia.json': JSON.stringify({ train: ['*.tags', '*.conll'], ...settings }),
});

async function importFile(name, params = {}) {
  return ask('import', name, { from: await ask('detectFormat', name), ...params });
}

/** The range of the first occurrence of this text. */
function rangeOf(file, text) {
  const start = file.text.indexOf(text, file.text.lastIndexOf('}\n') + 1);
  expect(start).toBeGreaterThanOrEqual(0);
  return { start: file.document.positionAt(start), end: file.document.positionAt(start + text.length) };
}

/** Exports all of an open file, without saving it. */
async function exported(name, to = 'jsonl') {
  await exportTo(name, 'out/all.jsonl', to, { includeUnreviewed: true });
  return client.disk
    .read('out/all.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

const warning = (file, text) => until(() => file.diagnostics.find(({ message }) => message.includes(text)));

describe('import', () => {
  const labelled = { text: 'Ada left.', spans: [{ start: 0, end: 3, label: 'PER' }] };

  it('adds a working file to the project, and never writes over one', async () => {
    client = await Client.start({ 'a.jsonl': jsonl(labelled), 'a.tags': 'Mine.\n' });
    expect(await importFile('a.jsonl')).toEqual({
      files: [client.uri('a-2.tags')],
      summary: 'Wrote 1 sentence.',
      notes: [],
    });
    expect(client.disk.read('a-2.tags')).toContain('✓ [Ada](PER) left.');
    expect(['a.jsonl', 'a.tags'].map(client.disk.read)).toEqual([jsonl(labelled), 'Mine.\n']);
    expect((await ask('overview', '')).files).toMatchObject([{ uri: client.uri('a-2.tags'), reviewed: 1 }]);
  });

  it.each([
    [
      'gb18030',
      '南京',
      Buffer.from([...Buffer.from('{"text":"'), 0xc4, 0xcf, 0xbe, 0xa9, ...Buffer.from('","label":[[0,2,"X"]]}')]),
    ],
    ['utf-16le', 'Zoë', Buffer.from('\ufeff{"text":"Zoë","label":[[0,3,"X"]]}', 'utf16le')],
  ])('asks for the encoding %s before it writes', async (encoding, text, bytes) => {
    client = await Client.start({ 'a.jsonl': bytes });
    expect(await ask('detectFormat', 'a.jsonl')).toBe('doccano');
    expect(await importFile('a.jsonl')).toMatchObject({ needs: 'encoding' });
    expect(existsSync(client.disk.path('a.tags'))).toBe(false);
    await importFile('a.jsonl', { encoding });
    expect(client.disk.read('a.tags')).toContain(`[${text}](X)`);
  });

  it.each([true, false])('asks about untouched records, and takes %s for an answer', async (assumeReviewed) => {
    client = await Client.start({ 'a.jsonl': jsonl(labelled, { text: 'It rained.', spans: [] }) });
    expect(await importFile('a.jsonl')).toMatchObject({ needs: 'assumeReviewed' });
    const { notes } = await importFile('a.jsonl', { assumeReviewed });
    expect(client.disk.read('a.tags').includes('✓ It rained.')).toBe(assumeReviewed);
    expect(notes.join('\n')).toEqual(
      assumeReviewed ? '' : expect.stringMatching(/^Records that may be untouched[^-]*: 1/),
    );
  });

  it.each([
    ['text', 'Ada left Lima in May.\nIt rained.\n\nNobody came to see her go, and/or nobody cared.\n'],
    ['text', 'Ada left.\nBob came.\n'],
    ['text', '他在南京市长江大桥上。\n今天下雨了。\n'],
    ['segmented', '他 在 南京市 长江 大桥 上 。\n今天 下雨 了 。\n'],
    ['word-tag', '他/r 在/p [南京/ns 大桥/n]ns 。/w\n'],
    ['word-tag', '1\t\t [嗯] /e ，/w 好/a 。/w\n2\t\t 是/v 的/u\n'],
    ['conll', columns('Ada/B-person left/O', 'Bob/B-person')],
    ['conll', 'Ada\tNNP\nleft\tVBD\n'],
    ['conll', '南\n京\n\n大\n'],
    ['conllu', `# text = Ada\n1\tAda\tAda\tPROPN${'\t_'.repeat(6)}\n`],
  ])('takes a .txt file for %s: %j', async (format, text) => {
    client = await Client.start({ 'a.txt': text });
    expect(await ask('detectFormat', 'a.txt')).toBe(format);
  });

  it('leaves no folder behind when it has to ask', async () => {
    const words = { text: '南京', task: 'segment', spans: [{ start: 0, end: 2, label: 'WORD' }] };
    client = await Client.start({ ...project(), 'a.jsonl': jsonl(words, { ...words, spans: [] }, words) });
    expect(await importFile('a.jsonl')).toMatchObject({ question: expect.stringContaining('1 record has') });
    expect(readdirSync(client.disk.folder).filter((name) => name !== '.cache')).toEqual(['a.jsonl', 'marginalia.json']);
  });

  it('refuses an empty file, and a file of the project', async () => {
    client = await Client.start({
      ...project({ test: 'test.conll' }),
      'a.jsonl': '',
      'test.conll': columns('Ada/B-PER'),
    });
    await expect(importFile('a.jsonl')).rejects.toThrow('nothing in this file');
    await expect(importFile('test.conll')).rejects.toThrow('in the project already');
  });

  it('leaves nothing behind when it is cancelled', async () => {
    client = await Client.start({ 'a.jsonl': jsonl(labelled).repeat(50_000) });
    const source = new CancellationTokenSource();
    const request = ask('import', 'a.jsonl', { from: 'jsonl' }, source.token);
    source.cancel();
    await expect(request).rejects.toThrow('Cancelled');
    expect(readdirSync(client.disk.folder).filter((name) => name !== '.cache')).toEqual(['a.jsonl']);
  });

  it('folds imported data, and flags relations once their text changes', async () => {
    const ann = 'T1\tPER 0 3\tAda\nT2\tLOC 9 13\tLima\nR1\tLeft Arg1:T1 Arg2:T2\n';
    client = await Client.start({ 'docs/a.txt': 'Ada left Lima.', 'docs/a.ann': ann });
    expect((await importFile('docs')).notes.join('\n')).toMatch(/relations: 1\n.*R1/);
    const file = client.open('docs.tags');
    expect(await file.request('textDocument/foldingRange')).toEqual([{ startLine: 0, endLine: 1, kind: 'imports' }]);
    await exportTo('docs.tags', 'same', 'brat');
    expect(client.disk.read('same/a.ann')).toBe(ann);

    file.change({ range: rangeOf(file, 'left'), text: 'lefts' });
    expect((await warning(file, 'imported relations')).range.start).toEqual(at(2));
    const { notes } = await exportTo('docs.tags', 'changed', 'brat');
    expect(notes).toContainEqual(expect.stringMatching(/^Left out.*relations: 1/));
    expect(client.disk.read('changed/a.ann')).not.toContain('R1');
  });
});

describe('labelling an imported text', () => {
  it.each([
    ['an emoji before a span', '👩‍👩‍👧 😀 Ada left.', 'Ada'],
    ['a rare Han character before a span', '𠮷田去了南京。', '南京'],
    ['CRLF', 'It rained.\r\n\r\nThen Ada left.\r\n', 'Ada'],
    ['U+3000', '\u3000\u3000他在\u3000南京', '南京'],
    ['# and _', '# _ #tag Ada left', 'Ada'],
  ])('exports the right offsets after %s', async (_, text, word) => {
    client = await Client.start({ 'a.jsonl': jsonl({ text, spans: [] }) });
    await importFile('a.jsonl', { assumeReviewed: false });
    const file = client.open('a.tags');
    await file.label(rangeOf(file, word), 'X');
    const start = [...text.slice(0, text.indexOf(word))].length;
    expect(await exported('a.tags')).toMatchObject([
      { text, spans: [{ start, end: start + word.length, label: 'X' }] },
    ]);
  });

  it.each([
    ['ends inside a word', 'Parisian Ada', [[0, 5]]],
    [
      'shares a hyphenated word',
      'Paris-Lima Ada',
      [
        [0, 5],
        [6, 10],
      ],
    ],
    ['has a space at its edge', 'In Paris with Ada', [[2, 9]]],
  ])('keeps a span that %s', async (_, text, extents) => {
    const spans = extents.map(([start, end]) => ({ start, end, label: 'LOC' }));
    client = await Client.start({ 'a.jsonl': jsonl({ text, spans }) });
    await importFile('a.jsonl');
    const file = client.open('a.tags');
    await file.label(rangeOf(file, 'Ada'), 'PER');
    const added = { start: text.length - 3, end: text.length, label: 'PER' };
    expect(await exported('a.tags')).toMatchObject([{ text, spans: [...spans, added] }]);
  });
});

describe('labelling columns', () => {
  it('keeps #, _ and U+3000 as tokens, and -DOCSTART- and comments as neither', async () => {
    const rows = ['-DOCSTART-\tO', '', '# id = 1', 'a\tO', '', '#\tO', '#tag\tB-X', '_\t_', '\u3000\tO', 'Ada\t_', ''];
    client = await Client.start({ 'a.conll': rows.join('\r\n') });
    const file = client.open('a.conll');
    await file.label(cursor(7), 'X');
    await file.label(cursor(9), 'PER');
    expect((await exported('a.conll', 'hf')).map(({ tokens, ner_tags }) => [tokens, ner_tags])).toEqual([
      [['a'], ['O']],
      [
        ['#', '#tag', '_', '\u3000', 'Ada'],
        ['O', 'B-X', 'B-X', 'O', 'B-PER'],
      ],
    ]);
  });

  it('takes the label from the first column, in the editor, an export and an import', async () => {
    const text = 'B-PER Ada\nO left\nO Lima\n';
    client = await Client.start({ ...project({ labelColumn: 1 }), 'a.conll': text, 'b.bio': text });
    const file = client.open('a.conll');
    await file.label(cursor(2, 3), 'LOC');
    expect(await exported('a.conll', 'hf')).toEqual([
      { tokens: ['Ada', 'left', 'Lima'], ner_tags: ['B-PER', 'O', 'B-LOC'] },
    ]);
    await importFile('b.bio');
    expect(client.disk.read('b.tags')).toContain('✓ [Ada](PER) left Lima');
  });

  it('warns of labels that differ only in case', async () => {
    client = await Client.start({ 'a.conll': columns('Ada/B-PER', 'Bob/B-PER', 'Eva/B-Per') });
    expect((await warning(client.open('a.conll'), 'Per and PER differ only in case')).range.start.line).toBe(4);
  });
});

describe('export', () => {
  const people = Array.from({ length: 10 }, (_, k) => `✓ [Ada](PER) left ${k} times.\n`).join('');

  it('holds reviewed training work, and says what it left out', async () => {
    client = await Client.start({
      ...project({ test: 't.tags' }),
      'a.tags': people,
      'b.tags': '[Bob](PER?) left.\n',
      't.tags': '✓ [Eva](PER) left.\n',
    });
    const { summary, notes } = await exportTo('', 'out.jsonl', 'jsonl');
    expect(summary).toBe('Wrote 10 sentences, and left out 1 sentence as unreviewed.');
    expect(notes).toEqual([expect.stringContaining('Test files left out'), expect.stringContaining('t.tags')]);
    expect(client.disk.read('out.jsonl')).not.toMatch(/Bob|Eva/);
    expect((await exportTo('t.tags', 'test.jsonl', 'jsonl')).summary).toBe('Wrote 1 sentence.');
  });

  it('says that a listed file is gone, although its tab is open', async () => {
    client = await Client.start({ ...project({ train: ['a.tags', 'b.tags'] }), 'a.tags': people, 'b.tags': people });
    await client.open('b.tags').suggestions();
    rmSync(client.disk.path('b.tags'));
    client.touch('b.tags');
    const { summary, notes } = await exportTo('', 'out.jsonl', 'jsonl');
    expect([summary, ...notes]).toEqual(['Wrote 10 sentences.', 'Listed in the project, but not there: 1', '  b.tags']);
  });

  it('splits into train, dev and test', async () => {
    client = await Client.start({ ...project(), 'a.tags': people });
    await exportTo('', 'out/x.conll', 'conll', { split: [60, 20, 20] });
    const count = (part) => client.disk.read(`out/x.${part}.conll`).match(/Ada/g).length;
    expect(['train', 'dev', 'test'].map(count)).toEqual([4, 4, 2]);
  });

  it('numbers the labels of a test set as those of the training set, in any folder', async () => {
    client = await Client.start({
      ...project({ test: 't.tags' }),
      'a.tags': people,
      't.tags': '✓ [Rome](LOC) fell.\n',
    });
    await exportTo('', 'one/train.jsonl', 'hf');
    await exportTo('t.tags', 'two/test.jsonl', 'hf');
    for (const folder of ['one', 'two'])
      expect(JSON.parse(client.disk.read(`${folder}/labels.json`))).toEqual(['O', 'B-LOC', 'I-LOC', 'B-PER', 'I-PER']);
  });

  it('asks before it replaces the parts of a split, and says when an earlier part is left over', async () => {
    client = await Client.start({
      ...project(),
      'a.tags': people,
      'out/x.test.conll': 'old',
      'out/x.dev.conll': 'old',
    });
    const split = (params) => exportTo('', 'out/x.conll', 'conll', { split: [80, 20], ...params });
    expect(await split({})).toEqual({ needs: 'replace', question: 'x.test.conll is there already.' });
    expect(readdirSync(client.disk.path('out'))).toEqual(['x.dev.conll', 'x.test.conll']);
    expect(client.disk.read('out/x.test.conll')).toBe('old');
    expect(await split({ replace: true })).toMatchObject({
      summary: 'Wrote 10 sentences (train 8, test 2).',
      notes: [expect.stringContaining('earlier split'), expect.stringContaining('x.dev.conll')],
    });
  });

  it('knows the source of an import after either file is renamed, and replaces its own exports', async () => {
    const source = jsonl({ text: 'Ada', spans: [{ start: 0, end: 3, label: 'PER' }] });
    client = await Client.start({ ...project(), '旧 a.jsonl': source });
    await importFile('旧 a.jsonl');
    renameSync(client.disk.path('旧 a.tags'), client.disk.path('新 b.tags'));
    await client.touch('旧 a.tags', '新 b.tags');
    await expect(exportTo('新 b.tags', '旧 a.jsonl', 'hf')).rejects.toThrow('source of an import');
    renameSync(client.disk.path('旧 a.jsonl'), client.disk.path('c.jsonl'));
    await expect(exportTo('新 b.tags', 'c.jsonl', 'hf')).rejects.toThrow('source of an import');
    expect(client.disk.read('c.jsonl')).toBe(source);
    for (const to of ['hf', 'doccano']) await exportTo('新 b.tags', '新 b.jsonl', to);
    expect(JSON.parse(client.disk.read('新 b.jsonl')).label).toEqual([[0, 3, 'PER']]);
  });

  it("spares a project's settings, its files under another name, and unsaved work", async () => {
    const files = {
      ...project({ test: 'held/*.conll', wordLists: ['names.txt'] }),
      'a.tags': people,
      'a.txt': 'Ada left.',
      'names.txt': 'Ada\n',
      'held/t.conll': columns('Bob/B-PER'),
      'loose/b.conll': columns('Bob/B-PER'),
    };
    client = await Client.start(files);
    symlinkSync(client.disk.path('held'), client.disk.path('link'), 'junction');
    client.open('loose/b.conll').setLine(0, 'Bob B-ORG');
    for (const target of ['marginalia.json', 'a.txt', 'names.txt', 'link/t.conll', 'loose/b.conll'])
      await expect(exportTo('', target, 'conll', { replace: true })).rejects.toThrow('never written over');
    expect(Object.keys(files).map(client.disk.read)).toEqual(Object.values(files));
  });

  it('makes nothing outside a workspace that is not trusted', async () => {
    client = new Client(scratch({ 'in/a.tags': '✓ Ada left.\n' }));
    await client.initialize({ untrustedFolders: [client.uri('in')] });
    await expect(exportTo('in/a.tags', 'out/a.jsonl', 'jsonl')).rejects.toThrow(
      /a\.jsonl: this is outside the workspace/,
    );
    expect(existsSync(client.disk.path('out'))).toBe(false);
  });

  it('keeps an earlier export when there is nothing to write, or a conflict in the editor', async () => {
    client = await Client.start({ 'a.tags': 'Ada left.\n', 'out.jsonl': 'old' });
    await expect(exportTo('a.tags', 'out.jsonl', 'jsonl')).rejects.toThrow('no sentence is reviewed');
    client.open('a.tags', '✓ a\n<<<<<<< HEAD\n✓ b\n=======\n✓ c\n>>>>>>> topic\n');
    await expect(exportTo('a.tags', 'out.jsonl', 'jsonl')).rejects.toThrow(/a\.tags:2: .*merge conflict/);
    expect(client.disk.read('out.jsonl')).toBe('old');
  });

  it('never writes over a source or a file of the project, and never adds one', async () => {
    const files = {
      'marginalia.json': JSON.stringify({ task: 'spans', train: '*.tags', test: 'x.test.conll' }),
      'a.jsonl': jsonl({ text: 'Ada', spans: [{ start: 0, end: 3, label: 'PER' }] }),
      'x.test.conll': columns('Bob/B-PER'),
    };
    client = await Client.start(files);
    await importFile('a.jsonl');
    await expect(exportTo('', 'a.jsonl', 'hf')).rejects.toThrow('never written over');
    await expect(exportTo('a.tags', 'a.tags', 'tags')).rejects.toThrow('never written over');
    await expect(exportTo('', 'x.conll', 'conll', { split: [1, 1] })).rejects.toThrow('never written over');
    await expect(exportTo('', 'copy.tags', 'tags')).rejects.toThrow('would become a file of the project');
    expect(Object.keys(files).map(client.disk.read)).toEqual(Object.values(files));
  });

  it('refuses a project with a file that it cannot read, and names the setting', async () => {
    client = await Client.start({ ...project(), 'a.tags': people, 'b.conll': Buffer.from('Zoë B-PER\n', 'latin1') });
    await expect(exportTo('', 'out.jsonl', 'jsonl')).rejects.toThrow(/b\.conll:1.*"encoding" in marginalia\.json/);
  });
});
