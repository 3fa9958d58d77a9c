// Texts as they arrive: prose, Markdown, tables and JSON records.
import { afterAll, describe, expect, it } from 'vitest';
import { Notes, textSource } from '../../server/src/exchange/codec';
import { textOf } from '../../server/src/exchange/document';
import { tags } from '../../server/src/exchange/formats/tags';
import { marginalia, succeed } from '../support/cli';
import { columns, scratch, visits } from '../support/files';

const WRAPPED =
  'He was taken by his two friends to the wards of the Charing\nCross Hospital, where he stayed for the rest of the winter\nand of the spring. Then he left.\n';
const MARKDOWN = '---\ntitle: Ada\n---\n# Trip\n\nAda went to [Oslo](http://a.b/Bob) by `Eva`.\n\n```\nBob went\n```\n';
const disk = scratch({
  'in/a.txt': WRAPPED,
  'in/sub/b.md': MARKDOWN,
  'in/empty.txt': ' \n',
  'in/.hidden.txt': 'No.',
  'in/c.png': 'No.',
  'visits.conll': columns(...visits()),
});
afterAll(() => disk.remove());

const parsed = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const run = (name, text, ...options) => {
  if (text !== undefined) disk.write(name, text);
  return marginalia(['convert', disk.path(name), '--to', 'jsonl', '--include-unreviewed', ...options]);
};
/** What a working file made from it holds. */
const documents = async (name, text, ...options) => {
  const source = textSource('a.tags', run(name, text, ...options, '--to', 'tags').stdout);
  const found = [];
  for await (const { id, fields, passages } of tags.read(source, { notes: new Notes() }))
    found.push({ id, text: textOf(passages), ...fields });
  return found;
};
const read = async (...args) => (await documents(...args)).map(({ id, text }) => [id, text]);

describe('prose', () => {
  it('is one document a file, and what is skipped is counted', async () => {
    const { stderr } = run('in');
    expect(await documents('in')).toMatchObject([
      { id: 'a.txt', text: WRAPPED },
      { id: 'sub/b.md', text: MARKDOWN },
    ]);
    for (const note of ['as empty: 1', 'as hidden: 1', 'not .txt or .md: 1']) expect(stderr).toContain(note);
  });

  it('is split by sentence, unless it is read as text', () => {
    expect(run('in/a.txt').stderr).toContain('Wrote 2 sentences');
    expect(run('in/a.txt', undefined, '--from', 'text').stderr).toContain('Wrote 4 sentences');
  });

  it('keeps the marks of Markdown through a working file, with no tokens', async () => {
    succeed(['convert', disk.path('in/sub/b.md'), '--to', 'tags', '-o', disk.path('b.tags')]);
    expect(await read('b.tags')).toEqual([['b.md', MARKDOWN]]);
    succeed(['convert', disk.path('b.tags'), '--to', 'conll', '--include-unreviewed', '-o', disk.path('b.conll')]);
    expect(disk.read('b.conll').match(/^[^-\s]\S*/gm)).toEqual(['Trip', 'Ada', 'went', 'to', 'Oslo', 'by', '.']);
  });

  it('is tagged outside its code, with offsets from the start of the file', () => {
    succeed(['train', disk.path('visits.conll'), '-o', disk.path('m.crf')]);
    const [{ spans }] = parsed(succeed(['tag', '-m', disk.path('m.crf'), disk.path('in/sub/b.md')]));
    const starts = spans.map(({ start }) => start);
    expect(starts).toEqual(expect.arrayContaining([MARKDOWN.indexOf('Ada went'), MARKDOWN.indexOf('Oslo')]));
    expect(spans.map(({ start, end }) => MARKDOWN.slice(start, end)).join()).not.toMatch(/Bob|Eva|title/);
  });
});

it('answers every record that `tag` is sent, and counts the rows that it skips', () => {
  succeed(['train', disk.path('visits.conll'), '-o', disk.path('e.crf')]);
  disk.write('e.jsonl', '{"text": ""}\n{"text": "Ada left."}\n');
  disk.write('e.csv', 'id,text\n1,\n2,Ada left.\n');
  const tag = (name) => marginalia(['tag', '-m', disk.path('e.crf'), disk.path(name)]);
  expect([parsed(tag('e.jsonl').stdout).length, tag('e.jsonl').stderr]).toEqual([2, '']);
  expect(tag('e.csv').stderr).toContain('no text: 1');
});

describe('a table of texts', () => {
  it.each([
    ['a.csv', 'id,text\n007,"Ada, ""A""\nleft."\n12345678901234567890,Bob came to us.'],
    [
      'a.csv',
      '\ufeffMy notes;\r\n\r\nID;Text\r\n007;"Ada, ""A""\nleft."\r\n;\r\n12345678901234567890;Bob came to us.\r\n',
    ],
    ['a.tsv', 'id\ttext\n007\t"Ada, ""A""\nleft."\n12345678901234567890\tBob came to us.\n'],
  ])('is read from %s: %j', async (name, text) => {
    expect(await read(name, text)).toEqual([
      ['007', 'Ada, "A"\nleft.'],
      ['12345678901234567890', 'Bob came to us.'],
    ]);
  });

  it('keeps the quotation marks of a TSV that quotes nothing', async () => {
    expect(await read('q.tsv', 'id\ttext\n1\t"No," she said to him.\n')).toEqual([['1', '"No," she said to him.']]);
  });

  it('takes no title and no row for its header', async () => {
    expect(await read('t.csv', 'Text\nid,text\n1,Hi\n')).toEqual([['1', 'Hi']]);
    expect(run('t.csv', 'body\nHi; there\nBye\n').stderr).toContain('fields "body";');
  });

  it('is told from a table of tokens', async () => {
    expect(await read('s.csv', 'sentence_id,text\n1,Ada went to Oslo.\n', '--id-field', 'sentence_id')).toEqual([
      ['1', 'Ada went to Oslo.'],
    ]);
    expect(await documents('s.csv')).toMatchObject([{ sentence_id: '1' }]);
  });

  it('joins the named fields, keeps the others, and counts faults', async () => {
    const table = 'key,title,body,year\na,Hi,Ada left.,1999\nb,,,2000\na,,Bob came.,\n,,Eva ran.,\n';
    const args = ['b.csv', table, '--text-field', 'title,body', '--id-field', 'key'];
    const { stderr } = run(...args);
    expect(await documents(...args)).toMatchObject([
      { id: 'a', text: 'Hi\n\nAda left.', year: '1999' },
      { id: 'a' },
      { text: 'Eva ran.' },
    ]);
    for (const note of ['no text: 1', 'repeat an id, kept with it: 1', 'without one: 1'])
      expect(stderr).toContain(note);
  });

  it.each([
    ['c.csv', 'key,body\n1,Hi\n'],
    ['c.csv', 'key,body\n1,text\n2,More\n'],
    ['c.jsonl', '{"key": 1, "body": "Hi"}\n'],
  ])('names the option and the fields of %s', (name, text) => {
    expect(run(name, text).stderr).toMatch(/"key", "body".*--text-field/);
    expect(run(name, text, '--text-field', 'body', '--id-field', 'no').stderr).toContain('--id-field');
  });
});

it('keeps the spans and the long id of a record whose fields have other names', () => {
  const record =
    '[{"key": 12345678901234567890, "body": "Ada left.", "spans": [{"start": 0, "end": 3, "label": "PER"}]}]';
  const { stdout } = run('d.json', record, '--text-field', 'body', '--id-field', 'key');
  expect(stdout).toContain('"id":12345678901234567890');
  expect(parsed(stdout)).toMatchObject([{ text: 'Ada left.', spans: [{ start: 0, end: 3, label: 'PER' }] }]);
});
