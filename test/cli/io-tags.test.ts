// Entities with no prefix (`PER`), and with the prefix at the end (`PER-B`).
import { describe, expect, it } from 'vitest';
import { load, train } from '../../server/src/library';
import { marginalia, succeed } from '../support/cli';
import { convertFile, convertText, disk, file, labelsOf, readSentences } from '../support/conversion';
import { columns, visits } from '../support/files';
import { Client, at } from '../support/lsp-client';

const SPELLINGS = {
  IO: (text) => text.replace(/\b[BI]-/g, ''),
  suffixes: (text) => text.replace(/\b([BI])-([A-Z]+)/g, '$2-$1'),
};
const json = (...args) => JSON.parse(succeed([...args, '--json']));

describe.each(Object.entries(SPELLINGS))('%s', (name, spell) => {
  const corpus = spell(columns(...visits()));
  const tokens = ['Mei', 'Lin', 'went', 'to', 'Oslo'];
  const tags = spell('B-PER I-PER O O B-LOC').split(' ');

  it.each([
    ['conll', 'Mei B-PER\nLin I-PER\nleft O\n\n', {}],
    ['csv', 'Sentence #,Word,Tag\n1,Mei,B-PER\n1,Lin,I-PER\n1,left,O\n', {}],
    ['hf', '{"tokens":["Mei","Lin","left"],"ner_tags":["B-PER","I-PER","O"]}\n', {}],
    ['word-tag', 'Mei/B-PER Lin/I-PER left/O\n', {}],
    ['word-tag', 'Mei/B-PER Lin/I-PER left/O\n', { task: 'spans' }],
    [
      'conllu',
      `${['Mei\t_\t_\tB-PER', 'Lin\t_\t_\tI-PER', 'left\t_\t_\tO'].map((row, k) => `${k + 1}\t${row}\t_\t_\t_\t_\t_\n`).join('')}\n`,
      { labelColumn: 4 },
    ],
  ])('is read from %s, and comes back by way of .tags', async (format, text, reading) => {
    expect(labelsOf(await readSentences(file(spell(text)), format, reading))).toEqual(['Mei Lin/PER']);
    const { path } = await convertText(spell(text), format, 'tags', { reading });
    expect((await convertFile(path, 'tags', format)).text).toBe(spell(text));
  });

  it.each([
    ['spans', []],
    ['plain tags', ['--task', 'tags']],
  ])('is tagged as it was written, and scored by entity, when learned as %s', (_, options) => {
    const model = disk.path(`${name}.crf`);
    succeed(['train', file(corpus), '-o', model, ...options]);
    expect(load(model).tag(tokens)).toEqual(tags);
    const test = file(spell(columns('Mei/B-PER Lin/I-PER went/O to/O Oslo/B-PER today/O ./O')));
    const report = json('eval', '-m', model, test);
    expect([Object.keys(report.labels), report.gold, report.f1]).toEqual([['LOC', 'PER'], 2, 50]);
    expect(json('eval', file(succeed(['tag', '-m', model, test]))).f1).toBe(50);
  });

  it('gives spans in the library', () => {
    const model = train([{ tokens, tags }]);
    expect([model.labels, model.tag(tokens)]).toEqual([['LOC', 'PER'], tags]);
    expect(model.spans(tokens)[0]).toMatchObject({ start: 0, end: 2, label: 'PER' });
  });

  it('is suggested and written in the editor', async () => {
    const client = await Client.start();
    try {
      const open = client.open('a.conll', `${corpus}\n${columns('Ada went to New York Oslo')}`);
      const line = open.lineOf('Oslo');
      await open.label({ start: at(line - 2), end: at(line - 1, 4) }, 'LOC');
      expect([open.line(line - 2), open.line(line - 1)]).toEqual([spell('New B-LOC'), spell('York I-LOC')]);
      expect(await open.suggested()).toContain('Ada:PER');

      const completions = await open.request('textDocument/completion', { position: at(line, 6) });
      expect(completions.length).toBeGreaterThan(2);
      await open.label({ start: at(line), end: at(line, 4) }, 'LOC');
      expect(open.line(line)).toBe(name === 'IO' ? 'Oslo _' : 'Oslo LOC-B');
      expect(client.messages.join().includes('"New York" and "Oslo" apart')).toBe(name === 'IO');
    } finally {
      await client.stop();
    }
  });
});

it.each(['conll', 'csv', 'hf', 'word-tag'])('refuses to join two spans by writing %s in IO', (to) => {
  const convert = (input) => marginalia(['convert', '-', '--to', to, '--scheme', 'IO'], { input });
  expect(convert(columns('Ada/B-PER Oslo/B-LOC')).stdout).toMatch(/[^-]PER[^]*[^-]LOC/);
  expect(convert(columns('Ada/B-PER Bob/B-PER'))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('"Ada" and "Bob" apart'),
  });
});
