// The whole job on real documents: from a CSV with ids, labelled in part, to a split export whose offsets fit the source.
import { stringify } from 'csv-stringify/sync';
import { describe, expect, it } from 'vitest';
import { succeed } from '../support/cli';
import { NEEDS_CORPORA, hasCorpora, readCorpus } from '../support/files';
import { Client, at } from '../support/lsp-client';

const PARTS = ['train', 'dev', 'test'];

/** By id. Each is hard-wrapped, and starts with a character that takes two UTF-16 units. */
function realDocuments() {
  const blocks = readCorpus('ud-english-ewt/en_ewt-ud-dev.conllu').split('# newdoc id = ').slice(1, 301);
  const textOf = (block) => [...block.matchAll(/^# text = (.*)/gm)].map((match) => match[1]).join(' ');
  return new Map(
    blocks.map((block) => [block.split('\n')[0], `😀 ${textOf(block)}`.replace(/(.{50,72}) /g, '$1\r\n')]),
  );
}

/** Reviews two lines in three, with a model-made label on each capitalised word after a space. */
function labelled(work) {
  const isText = (line) => line.trim() !== '' && !line.startsWith('%%');
  const review = (line) => `✓ ${line.replace(/(?<= )[A-Z][a-z]+(?= )/g, '[$&](NAME)')}`;
  return work
    .split('\n')
    .map((line, index) => (isText(line) && index % 3 > 0 ? review(line) : line))
    .join('\n');
}

function check(disk, folder, sources, labelCount) {
  const read = (name) =>
    PARTS.map((part) => disk.read(`${folder}/${name}.${part}.jsonl`).trim().split('\n').map(JSON.parse));
  const inSource = (id, start, end) => [...sources.get(id)].slice(start, end).join('');
  const [records, rows] = [read('spans/ner'), read('hf/ner')];
  const found = records.flat().flatMap(({ id, spans }) => spans.map(({ start, end }) => inSource(id, start, end)));
  expect(found.filter((text) => /^[A-Z][a-z]+$/.test(text))).toHaveLength(labelCount);
  expect(found).toHaveLength(labelCount);
  for (const { id, tokens, token_offsets } of rows.flat())
    expect(token_offsets.map(([start, end]) => inSource(id, start, end))).toEqual(tokens);
  const ids = records.map((part) => part.map(({ id }) => id));
  expect(new Set(ids.flat()).size).toBe(ids.flat().length);
  expect(rows.map((part) => [...new Set(part.map(({ id }) => id))])).toEqual(ids);
  expect(records.flat().every(({ desk }) => desk === 'web')).toBe(true);
}

describe.skipIf(!hasCorpora)(`300 documents from a CSV${NEEDS_CORPORA}`, () => {
  it('keep every id and offset, in the editor and on the command line', async () => {
    const sources = realDocuments();
    const table = [['ref', 'body', 'desk'], ...[...sources].map((row) => [...row, 'web'])];
    const client = await Client.start({ 'texts.csv': stringify(table) });
    const { disk } = client;
    const ask = (method, params) => client.connection.sendRequest(`marginalia/${method}`, params);
    const run = (line) => succeed(line.split(' '), { cwd: disk.folder });
    try {
      const fields = { textFields: ['body'], idField: 'ref' };
      await ask('start', { uri: client.uri('texts.csv'), task: 'spans', labels: ['NAME'], ...fields });
      const file = client.open('texts.tags');
      expect(run('convert texts.csv --text-field body --id-field ref --to tags')).toBe(file.text);
      expect(await file.request('textDocument/documentSymbol')).toHaveLength(300);

      file.change({ range: { start: at(0), end: at(1_000_000) }, text: labelled(file.text) });
      disk.write('copy/work.tags', file.text);
      for (const [to, name] of [
        ['jsonl', 'spans'],
        ['hf', 'hf'],
      ]) {
        const target = client.uri(`editor/${name}/ner.jsonl`);
        await ask('export', { uri: client.uri(''), to, target, split: [80, 10, 10] });
        run(`convert copy/work.tags --to ${to} -o cli/${name}/ner.jsonl --split 80,10,10`);
      }
      const labelCount = file.text.split('](NAME)').length - 1;
      expect(labelCount).toBeGreaterThan(500);
      for (const folder of ['editor', 'cli']) check(disk, folder, sources, labelCount);
    } finally {
      await client.stop();
    }
  });
});
