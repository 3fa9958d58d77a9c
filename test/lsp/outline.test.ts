import { afterAll, beforeAll, expect, it } from 'vitest';
import { Client, cursor } from '../support/lsp-client';

let client;
beforeAll(async () => void (client = await Client.start()));
afterAll(() => client.stop());

async function outlineOf(file) {
  const symbols = await file.request('textDocument/documentSymbol');
  return symbols.map(({ name, detail, range }) => `${name}: ${detail}, lines ${range.start.line}-${range.end.line}`);
}

const word = (tag) => `1\tAda\t_\t${tag}\t_\t_\t_\t_\t_\t_\n\n`;

it.each([
  [
    'a.tags',
    'Loose.\n%% document: a-1\n✓ [Ada](PER) ran.\nBob sat.\n%% document:\nEva won.\n',
    ['a-1: 1 of 2 reviewed, lines 1-3', 'Document 2: 0 of 1 reviewed, lines 4-5'],
  ],
  ['a.conll', '-DOCSTART- O\n\nAda B-PER\n\nBob _\n', ['Document 1: 1 of 2 reviewed, lines 0-4']],
  [
    'a.conllu',
    `# newdoc id = x\n${word('PROPN')}# newdoc id = y\n${word('_')}`,
    ['x: 1 of 1 reviewed, lines 0-1', 'y: 0 of 1 reviewed, lines 3-4'],
  ],
  ['loose.tags', 'Ada ran.\n', []],
])('lists the documents of %s with their progress', async (name, text, expected) => {
  expect(await outlineOf(client.open(name, text))).toEqual(expected);
});

it('follows a review', async () => {
  const file = client.open('b.tags', '%% document: b\nNothing here.\n');
  await file.accept(cursor(1), 'sentence');
  expect(await outlineOf(file)).toEqual(['b: 1 of 1 reviewed, lines 0-1']);
});
