import { afterEach, expect, it } from 'vitest';
import { Client } from '../support/lsp-client';

let client;
afterEach(() => client.stop());

async function importFile(name, content, from) {
  client = await Client.start({ [name]: content });
  const uri = client.uri(name);
  return client.connection.sendRequest('marginalia/import', { uri, from });
}

it('keeps the ids of records with a tag on every token', async () => {
  const record = { id: 'r7', tokens: ['Ada', 'left'], tags: ['PROPN', 'VERB'] };
  await importFile('a.jsonl', `${JSON.stringify(record)}\n`, 'hf');
  expect(client.disk.read('a.tags')).toContain('%% document: r7');
});

it('turns WebAnno into .tags', async () => {
  const text =
    '#FORMAT=WebAnno TSV 3.3\n#T_SP=webanno.custom.Person|\n\n#Text=Ada left\n1-1\t0-3\tAda\t*\n1-2\t4-8\tleft\t_\n';
  await importFile('a.tsv', text, 'webanno');
  expect(client.disk.read('a.tags')).toContain('✓ [Ada](Person) left');
});

it('says that a file is UTF-16', async () => {
  const answer = await importFile('a.conll', Buffer.from('\ufeffAda\tB-PER\n', 'utf16le'), 'conll');
  expect(answer.question).toContain('a.conll is UTF-16LE text');
});
