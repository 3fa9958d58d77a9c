// A model that learned `PER` and `O` as plain tags is scored by entity wherever it is used, as `eval` scores it.
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { succeed } from '../support/cli';
import { disk, file } from '../support/conversion';
import { columns, visits } from '../support/files';
import { Client } from '../support/lsp-client';

const plainly = (...sentences) => columns(...sentences).replace(/\b[BI]-/g, '');
const json = (...args) => JSON.parse(succeed([...args, '--json']));
const corpus = plainly(...visits());

function plainModel() {
  const path = disk.path('plain.crf');
  succeed(['train', file(corpus), '-o', path, '--task', 'tags']);
  return path;
}

it('does not count O in devF1', () => {
  const dev = file(plainly('Mei/B-PER Lin/I-PER went/O to/O Oslo/B-PER today/O ./O'));
  const tuned = disk.path('tuned.crf');
  const { devF1 } = json('train', file(corpus), '--init', plainModel(), '--dev', dev, '-o', tuned);
  expect([devF1, json('eval', '-m', tuned, dev).f1]).toEqual([50, 50]);
});

it('does not count O on the dashboard', async () => {
  const client = await Client.start({
    'marginalia.json': JSON.stringify({ train: '*.conll', model: 'plain.crf' }),
    'plain.crf': readFileSync(plainModel()),
    'a.conll': corpus,
  });
  try {
    const { evaluation } = await client.connection.sendRequest('marginalia/report', {
      uri: client.open('a.conll').uri,
    });
    expect(evaluation.labels.map(({ label, gold }) => [label, gold])).toEqual([
      ['LOC', evaluation.sentences],
      ['PER', evaluation.sentences],
    ]);
  } finally {
    await client.stop();
  }
});
