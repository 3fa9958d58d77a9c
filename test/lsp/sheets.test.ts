// A spreadsheet cannot be labelled in place, and is imported instead.
import { afterEach, expect, it } from 'vitest';
import { Client } from '../support/lsp-client';

let client;
afterEach(() => client.stop());

const TABLE = 'sentence_id\tword\ttag\n1\tAda\tB-PER\n1\tleft\tO\n2\tBob\tB-PER\n';
const QUOTED = 'Ada\tB-PER\n""""\tO\n\nBob\tB-PER\n';

it.each([TABLE, QUOTED])('is not learned from, and its columns are not the project’s: %j', async (text) => {
  const files = {
    'marginalia.json': '{"train": ["*.conll"]}',
    'a.conll': text,
    'b.conll': 'Oslo\tB-LOC\nis\tO\n\nOslo\t_\n',
  };
  client = await Client.start(files);
  const [table, other] = [client.open('a.conll'), client.open('b.conll')];
  expect(JSON.stringify(await other.suggestions())).toContain('LOC');
  await expect.poll(() => JSON.stringify(client.diagnostics.get(table.uri))).toContain('needs importing');
  expect(JSON.stringify(await other.suggestions())).not.toContain('PER');
});

it('labels a column file in place although its first line names the columns', async () => {
  client = await Client.start();
  const file = client.open('a.conll', 'word\tpos\ttag\nOslo\tN\tB-LOC\nis\tV\tO\n\nOslo\tN\t_\n');
  expect(await file.suggested()).toEqual(['Oslo:LOC']);
});

it.each([TABLE, QUOTED])('is imported: %j', async (text) => {
  client = await Client.start({ 'a.txt': text });
  const ask = (method, params = {}) =>
    client.connection.sendRequest(`marginalia/${method}`, { uri: client.uri('a.txt'), ...params });
  await ask('import', { from: await ask('detectFormat') });
  expect(client.disk.read('a.tags')).toMatch(/\[Ada\]\(PER\).*\[Bob\]\(PER\)/s);
});
