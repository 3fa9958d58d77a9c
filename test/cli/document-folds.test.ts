// Each document has a name and a label of its own, which only its other sentences could teach.
import { expect, it } from 'vitest';
import { succeed } from '../support/cli';
import { file } from '../support/conversion';
import { columns } from '../support/files';
import { Client } from '../support/lsp-client';

const documents = [...'abcdefgh'].map((letter) =>
  columns(...['came', 'left', 'ran', 'sat'].map((verb) => `${letter.repeat(4)}/B-${letter.toUpperCase()} ${verb}/O`)),
);
const marked = documents.map((text) => `-DOCSTART- O\n\n${text}\n`).join('');

it('tunes on whole documents, or on runs where none is marked', () => {
  const tune = (text) => JSON.parse(succeed(['tune', file(text), '--c1', '0', '--c2', '0.1', '--json']));
  expect(tune(marked)).toMatchObject({ dealt: 'documents', best: { f1: 0 } });
  const loose = tune(documents.join('\n'));
  expect([loose.dealt, loose.best.f1 > 30]).toEqual(['runs', true]);
});

it('gives the dashboard no credit for what the rest of a document teaches', async () => {
  const client = await Client.start();
  try {
    const { evaluation } = await client.connection.sendRequest('marginalia/report', {
      uri: client.open('a.conll', marked).uri,
    });
    expect(evaluation).toMatchObject({ dealt: 'documents', folds: 5, sentences: 32, f1: 0 });
  } finally {
    await client.stop();
  }
});
