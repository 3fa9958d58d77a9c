// The editor's Import reads the JSON of other tools and models.
import { afterEach, expect, it } from 'vitest';
import { Client } from '../support/lsp-client';

let client;
afterEach(() => client.stop());

const text = 'Ada left Oslo';
const region = { start: 0, end: 3, text: 'Ada', labels: ['PER'] };

it.each([
  [[[text, { entities: [[0, 3, 'PER']] }]], '[Ada](PER) left'],
  [[{ id: 1, review: text, site: 'web', label: [region], annotation_id: 1 }], '[Ada](PER) left'],
  [{ words: text.split(' '), ner: ['B-PER', 'O', 'O'] }, '[Ada](PER) left'],
  [{ text, entities: { PER: ['Ada'] } }, '[Ada](PER?) left'],
  [{ text, ner: [{ entity_group: 'PER', score: 0.9, word: 'Ada', start: 0, end: 3 }] }, '[Ada](PER?) left'],
])('imports %j', async (content, expected) => {
  client = await Client.start({ 'a.json': JSON.stringify(content) });
  const ask = (method, params = {}) =>
    client.connection.sendRequest(`marginalia/${method}`, { uri: client.uri('a.json'), ...params });
  await ask('import', { from: await ask('detectFormat') });
  expect(client.disk.read('a.tags')).toContain(expected);
});
