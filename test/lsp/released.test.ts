import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { marginalia, succeed } from '../support/cli';
import { ROOT, scratch } from '../support/files';
import { Client } from '../support/lsp-client';

const RELEASED = join(ROOT, 'test/released/0.1.0');
const stored = (name) => readFileSync(join(RELEASED, name), 'utf8');
const records = (text) => text.trim().split('\n').map(JSON.parse);

it.each([
  ['spans', 'harbour.tags'],
  ['words', 'city.tags'],
  ['tags', 'coffee.conll', '--marginals'],
  ['template', 'news.conll', '--marginals'],
  ['project/saved', 'news.conll', '--marginals'],
])('tags as before with the released model %s.crf', (model, ...args) => {
  expect(succeed(['tag', '-m', `${model}.crf`, ...args], { cwd: RELEASED })).toBe(stored(`${model}.expected`));
});

describe('a released project', () => {
  let client;
  beforeEach(async () => {
    client = new Client(scratch());
    cpSync(join(RELEASED, 'project'), client.disk.folder, { recursive: true });
    await client.initialize();
  });
  afterEach(() => client.stop());
  const request = (method, params = {}) => client.connection.sendRequest(method, { uri: client.uri(''), ...params });

  it('keeps its files, labels, keys and colours', async () => {
    const { files, labels } = await request('marginalia/overview');
    expect(files).toMatchObject([
      { uri: client.uri('archive.conll'), reviewed: 41 },
      { uri: client.uri('records.tags'), sentences: 3, reviewed: 3 },
    ]);
    expect(labels).toMatchObject([
      { name: 'PER', key: 'p', color: '#3b82f6' },
      { name: 'ORG', key: 'g', color: '#e8830c' },
      { name: 'LOC', key: 'l', color: '#16a34a' },
    ]);
  });

  it('exports an import with its ids, fields and relations', async () => {
    await request('marginalia/export', {
      uri: client.uri('records.tags'),
      to: 'doccano',
      target: client.uri('a.jsonl'),
    });
    expect(records(client.disk.read('a.jsonl'))).toEqual(records(stored('project/records.jsonl')));
  });

  it('still guards the source of that import', () => {
    const { stderr } = marginalia(['convert', 'records.tags', '--to', 'jsonl', '-o', 'records.jsonl'], {
      cwd: client.disk.folder,
    });
    expect(stderr).toContain('source of an import');
    expect(client.disk.read('records.jsonl')).toBe(stored('project/records.jsonl'));
  });

  it('does not report a confirmed label again', () => {
    // Every other mention says PER, so only the stored answer keeps the audit from reporting the one LOC.
    const others = [...'ABCD'].map((name) => `Buenos\tB-PER\nAires\tI-PER\nsaw\tO\n${name}\tO\n`);
    client.disk.write('more.conll', others.join('\n'));
    const reported = () =>
      JSON.parse(succeed(['audit', 'archive.conll', 'more.conll', '--json'], { cwd: client.disk.folder }))
        .filter(({ file, line }) => file === 'archive.conll' && line === 173)
        .map(({ text }) => text);
    expect(reported()).toEqual([]);
    client.disk.write('marginalia-confirmed.jsonl', '');
    expect(reported()).toEqual(['Buenos Aires']);
  });
});
