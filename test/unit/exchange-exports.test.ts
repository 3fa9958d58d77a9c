// Documents keep their ids and offsets in an export, and an export of several sources has one shape.
import { readFileSync, readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { Notes } from '../../server/src/exchange/codec';
import { spansOf, textOf } from '../../server/src/exchange/document';
import { convert } from '../../server/src/host/conversion';
import { convertFile, convertText, disk, file, lines, readDocuments, readingFor, records } from '../support/conversion';

const span = (start, end, label = 'X') => ({ start, end, label });
const contentOf = (name) => readFileSync(disk.path(name), 'utf8');
const upTo = (count) => Array.from({ length: count }, (_, k) => k);

async function exportAll(sources, to, name, options = {}) {
  const inputs = sources.map(([from, content]) => ({ path: file(content), from }));
  await convert({ inputs, to, output: disk.path(name), reading: { notes: new Notes() }, ...options });
}

describe('ids and fields', () => {
  const source = lines(
    { id: 7, text: 'Ada left. Bob came.', spans: [span(0, 3)], topic: 'x, y' },
    { id: 8, text: 'Eve ran.', spans: [span(0, 3)], topic: 'z' },
  );

  it.each(['doccano', 'prodigy', 'label-studio', 'hf', 'spacy', 'csv', 'conllu'])('reach %s', async (to) => {
    const { path } = await convertFile((await convertText(source, 'jsonl', 'tags')).path, 'tags', to);
    expect((await readDocuments(path, to, readingFor(to))).map(({ id, fields }) => [id, fields.topic])).toEqual([
      ['7', 'x, y'],
      ['8', 'z'],
    ]);
    if (to !== 'csv' && to !== 'conllu') expect(records((await convertFile(path, to, 'jsonl')).text)[0].id).toBe(7);
  });

  it('gives doccano the same keys in every record, and no null among numbers', async () => {
    const content = lines(
      { text: 'No.', spans: [], reviewed: true },
      { text: 'Ada', spans: [span(0, 3)], ward: 'B', bed: 4 },
    );
    await exportAll([['jsonl', content]], 'doccano', 'columns.jsonl', { includeUnreviewed: true });
    expect(records(contentOf('columns.jsonl'))).toEqual([
      { text: 'No.', label: [], reviewed: true, ward: null, bed: '' },
      { text: 'Ada', label: [[0, 3, 'X']], reviewed: null, ward: 'B', bed: 4 },
    ]);
  });

  it('never lets a field pass for labels', async () => {
    const { text } = await convertText(lines({ text: 'Ada', spans: [span(0, 3)], label: 'good' }), 'jsonl', 'doccano');
    expect(records(text)).toEqual([{ source_label: 'good', text: 'Ada', label: [[0, 3, 'X']], reviewed: null }]);
  });

  it('names brat files by id, in subfolders and never outside the output', async () => {
    const ids = ['z/b', 'a/b', '../up', 'a/B', 'nul'];
    const source = lines(...ids.map((id, k) => ({ id, text: `Ada ${k}`, spans: [span(0, 3)] })));
    const { path } = await convertFile((await convertText(source, 'jsonl', 'brat')).path, 'brat', 'brat');
    expect((await readDocuments(path, 'brat')).map(({ id }) => id)).toEqual(['__/up', 'a/B-4', 'a/b', 'nul_', 'z/b']);
  });

  it('keeps the id of a CoNLL-U document whose first sentence is left out', async () => {
    const row = (word, tag) => `1\t${word}\t_\t${tag}\t_\t_\t_\t_\t_\t_\n\n`;
    const { text } = await convertText(`# newdoc id = d\n${row('a', '_')}${row('b', 'NOUN')}`, 'conllu', 'conllu');
    expect(text).toBe(`# newdoc id = d\n${row('b', 'NOUN')}`);
  });
});

describe('a partly reviewed document', () => {
  const work = '%% document: a\nWho 😀 knows.\n✓ [Ada](X) left.\nNot yet.\n✓ So did [Bob](X).\nNor this.\n';
  const original = 'Who 😀 knows.\nAda left.\nNot yet.\nSo did Bob.\nNor this.';

  it.each(['jsonl', 'doccano', 'prodigy', 'label-studio', 'brat', 'hf', 'spacy'])(
    'has the offsets of its source in %s, and none of its unreviewed words',
    async (to) => {
      const [document] = await readDocuments((await convertText(work, 'tags', to)).path, to);
      const units = to === 'doccano' ? original.split('') : [...original];
      expect(spansOf(document).map(({ start, end }) => units.slice(start, end).join(''))).toEqual(['Ada', 'Bob']);
      expect([document.id, textOf(document.passages).trim().replace(/\s+/g, ' ')]).toEqual([
        'a',
        'Ada left. So did Bob.',
      ]);
    },
  );

  it('numbers its hf rows as its sentences are', async () => {
    const rows = records((await convertText(work, 'tags', 'hf')).text);
    expect(rows.map((row) => [row.id, row.sentence_index, row.token_offsets[0]])).toEqual([
      ['a', 1, [13, 16]],
      ['a', 3, [32, 34]],
    ]);
  });
});

describe('a split', () => {
  async function partsOf(content, from) {
    const { path } = await convertText(content, from, 'jsonl', { split: [80, 20] });
    return ['train', 'test'].map((part) => records(readFileSync(`${path}.${part}`, 'utf8')));
  }

  it.each([
    ['jsonl', (k) => lines({ text: `Ada ${k}`, spans: [span(0, 3)] })],
    ['conll', (k) => `Ada B-X\n${k} O\n\n`],
  ])('keeps copies together in %s', async (from, recordOf) => {
    const parts = await partsOf([...upTo(200), ...upTo(40).map((k) => k * 5)].map(recordOf).join(''), from);
    const [train, test] = parts.map((part) => part.map(({ text }) => text));
    expect([train.length + test.length, test.filter((text) => train.includes(text))]).toEqual([240, []]);
  });

  it('moves no document as the corpus grows, is reordered and is labelled further', async () => {
    const work = (mark) => (k) => `%% document: ${k}\n✓ [Ada](X) ${k}.\n${mark}More.\n`;
    const idsIn = async (content) => (await partsOf(content, 'tags'))[1].map(({ id }) => Number(id));
    const before = await idsIn(upTo(50).map(work('')).join(''));
    const after = await idsIn(upTo(90).reverse().map(work('✓ ')).join(''));
    expect(after.filter((id) => id < 50).reverse()).toEqual(before);
  });

  it('says why a part would be empty', async () => {
    await expect(partsOf(lines({ text: 'Ada', spans: [span(0, 3)] }), 'jsonl')).rejects.toThrow(
      'would be empty: of 1 document',
    );
  });
});

describe('several sources', () => {
  it('give column rows of one width', async () => {
    // prettier-ignore
    await exportAll([['conll', 'Ada B-X\nleft O\n'], ['conll', 'Bob NNP B-NP B-X\nran VBD B-VP O\n']], 'conll', 'wide');
    expect(contentOf('wide')).toBe('Ada\t_\t_\tB-X\nleft\t_\t_\tO\n\nBob\tNNP\tB-NP\tB-X\nran\tVBD\tB-VP\tO\n\n');
  });

  it('give a CSV file all their columns', async () => {
    // prettier-ignore
    await exportAll([['csv', 'sent,word,tag\n1,Ada,B-X\n'], ['csv', 'Sentence,Token,POS,Label,note\n2,Bob,NNP,B-X,hi\n']], 'csv', 'all');
    expect(contentOf('all')).toBe('sent,word,POS,tag,note\n1,Ada,,B-X,\n2,Bob,NNP,B-X,hi\n');
  });

  it('give hf rows the same keys and types', async () => {
    const row = { tokens: ['a'], ner_tags: ['B-X'] };
    const sources = [{ id: 1, ...row }, { id: 'b', tokens: ['a'], tags: ['B-X'], from: 'web' }, row];
    // prettier-ignore
    await exportAll(sources.map((each) => ['hf', lines(each)]), 'hf', 'rows/all.jsonl');
    expect(records(contentOf('rows/all.jsonl'))).toEqual([
      { id: '1', ...row, from: '' },
      { id: 'b', ...row, from: 'web' },
      { id: '', ...row, from: '' },
    ]);
    expect(contentOf('rows/.huggingface.yaml')).toContain('"path":["all.jsonl"]');
  });
});

it('drops a renamed label from the list once no export in the folder uses it', async () => {
  const listAfter = async (name, content) => {
    await exportAll([['conll', content]], 'hf', `list/${name}.jsonl`);
    return JSON.parse(contentOf('list/labels.json')).join(' ');
  };
  expect(await listAfter('train', 'a B-A\nb B-B\nc B-C\n')).toBe('O B-A I-A B-B I-B B-C I-C');
  expect(await listAfter('test', 'b B-B\n')).toBe('O B-A I-A B-B I-B B-C I-C');
  expect(await listAfter('train', 'a B-Z\nc B-C\n')).toBe('O B-Z I-Z B-B I-B B-C I-C');
  expect(await listAfter('test', 'c B-C\n')).toBe('O B-Z I-Z B-C I-C');
});

describe('Label Studio', () => {
  it("gives a newly labelled task the names that the file's later tasks use", async () => {
    const region = { from_name: 'ner', to_name: 'body', type: 'labels', value: { start: 0, end: 3, labels: ['X'] } };
    const tasks = [{ data: { review: 'Ada' } }, { data: { review: 'Bob' }, annotations: [{ result: [region] }] }];
    const work = (await convertText(JSON.stringify(tasks), 'label-studio', 'tags')).text.replace(/^Ada/m, '✓ [Ada](X)');
    const { text, path } = await convertText(`${work}%% document: c\n✓ [Eve](X)\n`, 'tags', 'label-studio');
    expect(JSON.parse(text).map(({ data, annotations }) => [data.review, annotations[0].result[0].from_name])).toEqual(
      ['Ada', 'Bob', 'Eve'].map((name) => [name, 'ner']),
    );
    expect(readFileSync(`${path}.labeling-config.xml`, 'utf8')).toContain('<Text name="body" value="$review"/>');
  });

  it('writes a configuration with its labels escaped', async () => {
    await exportAll([['jsonl', lines({ text: 'Ada', spans: [span(0, 3, 'R&D<')] })]], 'label-studio', 'ls/a.json');
    expect(readdirSync(disk.path('ls'))).toEqual(['a.json', 'a.labeling-config.xml']);
    expect(contentOf('ls/a.labeling-config.xml')).toContain('<Label value="R&amp;D&lt;"/>');
  });
});

it('reads a doccano file in one unit, and keeps it through an edit', async () => {
  // The first record fits either unit.
  const source = lines({ text: '😀北京上海', label: [[2, 4, 'X']] }, { text: '😀 Ada left', label: [[2, 5, 'X']] });
  const { text } = await convertText(source, 'doccano', 'tags');
  expect(text).toContain('😀北[京上](X)海');
  const edited = await convertText(text.replace('left', 'went'), 'tags', 'doccano');
  expect(edited.text).toBe(source.replace('left', 'went'));
});
