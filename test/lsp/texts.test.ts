// Start Annotating and Import on texts as they arrive.
import { afterEach, expect, it } from 'vitest';
import { Client } from '../support/lsp-client';

let client;
afterEach(() => client.stop());

const ask = (method, name, params = {}) =>
  client.connection.sendRequest(`marginalia/${method}`, { uri: client.uri(name), ...params });
const start = (name, params = {}) => ask('start', name, { task: 'spans', labels: ['PER'], ...params });
const names = ({ fields }) => fields.map(({ name }) => name);
const TABLE = 'year;body;Doc ID\n1999;Ada left for Oslo.;007\n1999;Bob came.;008\n';

it('asks for the fields, the likeliest first, and writes the same file either way', async () => {
  client = await Client.start({ 'a/t.csv': TABLE, 'b/t.csv': TABLE });
  const first = await start('a/t.csv', { askFields: true });
  expect(first).toMatchObject({ needs: 'textFields' });
  expect(first.fields[0]).toMatchObject({ name: 'body', preview: ['Ada left for Oslo.', 'Bob came.'] });
  const params = { askFields: true, textFields: ['body'] };
  expect(names(await ask('import', 'b/t.csv', { ...params, from: 'rows' }))).toEqual(['Doc ID', 'year', '']);
  await start('a/t.csv', { ...params, idField: 'Doc ID' });
  await ask('import', 'b/t.csv', { ...params, from: 'rows', idField: 'Doc ID' });
  expect(client.disk.read('a/t.tags')).toContain('%% document: 007\n%% data: {"fields":{"year":"1999"}}\nAda left');
  expect(client.disk.read('b/t.tags')).toBe(client.disk.read('a/t.tags'));
});

it('lists the fields, and names no option, where it was not to ask', async () => {
  client = await Client.start({ 't.csv': TABLE });
  await expect(start('t.csv')).rejects.toThrow(/"year", "body", "Doc ID"$/);
});

it('keeps the spans of records, and does not learn from a test set unasked', async () => {
  client = await Client.start({
    'test.jsonl': '{"body": "Ada left.", "spans": [{"start": 0, "end": 3, "label": "PER"}]}',
  });
  expect(await start('test.jsonl', { textFields: ['body'] })).toMatchObject({ needs: 'role' });
  await start('test.jsonl', { textFields: ['body'], role: 'test' });
  expect(client.disk.read('test.tags')).toContain('✓ [Ada](PER) left.');
});

it('gives texts with one stem their own files, and counts no code as awaiting review', async () => {
  client = await Client.start({ 'a.txt': 'Ada left.', 'a.md': '```\nx = 1\n```\n\nBob came.\n', '.b.txt': 'No.' });
  const { files, summary } = await start('');
  expect(files.map(({ uri }) => uri)).toEqual(['a.md.tags', 'a.tags'].map((name) => client.uri(name)));
  expect(summary).toContain('Skipped 1 file as hidden');
  const params = { to: 'jsonl', target: client.uri('out.jsonl'), includeUnreviewed: true };
  expect((await ask('export', '', params)).summary).toBe('Wrote 2 sentences.');
  expect((await ask('queue', '', { count: 10 })).remaining).toBe(2);
});

it('imports a folder of Markdown as one file of documents', async () => {
  client = await Client.start({ 'in/a.md': 'Ada left.', 'in/x/b.txt': 'Bob came.' });
  expect(await ask('detectFormat', 'in')).toBe('prose');
  await ask('import', 'in', { from: 'prose' });
  expect(client.disk.read('in.tags')).toBe('%% document: a.md\nAda left.\n%% document: x/b.txt\nBob came.\n');
});

it('exports the tokens of Markdown without its code', async () => {
  client = await Client.start({ 'a.md': 'Ada ran `make all` today.\n' });
  await start('a.md');
  await ask('export', 'a.tags', { to: 'hf', target: client.uri('out/a.jsonl'), includeUnreviewed: true });
  expect(JSON.parse(client.disk.read('out/a.jsonl')).tokens).toEqual(['Ada', 'ran', 'today', '.']);
});
