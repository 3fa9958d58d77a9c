// Tables as spreadsheets, pandas and Label Studio write them, and prose that comes with no format named.
import { afterAll, describe, expect, it } from 'vitest';
import { resolveFormat } from '../../server/src/exchange/detection';
import { fileSource } from '../../server/src/host/source';
import { succeed } from '../support/cli';
import { convertFile, readSentences, records } from '../support/conversion';
import { columns, scratch, visits } from '../support/files';

const disk = scratch({ 'visits.conll': columns(...visits()) });
afterAll(() => disk.remove());

const shown = ({ id, text, spans }) =>
  (id === undefined ? '' : `${id}: `) +
  spans.reduceRight(
    (rest, { start, end, label }) => `${rest.slice(0, start)}[${rest.slice(start, end)}](${label})${rest.slice(end)}`,
    text,
  );
const formatOf = (name, text, reading = {}) => resolveFormat(fileSource(disk.write(name, text)), undefined, reading);
async function convert(name, text, reading = {}) {
  return convertFile(disk.path(name), await formatOf(name, text, reading), 'jsonl', { reading });
}
const read = async (name, text, reading = {}) => records((await convert(name, text, reading)).text).map(shown);
const BOTH = ['[Ada](PER) left', '[Bob](PER) ran'];
const TABLE = 'sentence_id\tword\ttag\n1\tAda\tB-PER\n1\tleft\tO\n2\tBob\tB-PER\n2\tran\tO\n';

describe('a table of tokens', () => {
  it.each([
    ['a.tsv', TABLE],
    ['a.conll', TABLE],
    ['a.txt', `My corpus\n\n${TABLE.replaceAll('\t', ';')}`],
    ['a.tsv', 'token\tlabel\nAda\tB-PER\nleft\tO\n\t\n\nBob\tB-PER\nran\tO\n'],
    ['a.csv', 'id,token,ner\n1,Ada,B-PER\n1,left,O\n2,Bob,B-PER\n2,ran,O\n'],
    ['a.csv', 'sent,word,gold,comment\n1,Ada,B-PER,sure\n1,left,O,\n2,Bob,B-PER,\n2,ran,O,hm\n'],
    ['a.csv', 'sent,word,ner,tag\n1,Ada,B-PER,NNP\n1,left,O,VBD\n2,Bob,B-PER,NNP\n2,ran,O,VBD\n'],
    ['a.csv', 'sent,text,word,tag\n1,Ada left,Ada,B-PER\n1,Ada left,left,O\n2,Bob ran,Bob,B-PER\n2,Bob ran,ran,O\n'],
  ])('is read from %s: %j', async (name, text) => {
    expect(await read(name, text)).toEqual(BOTH);
  });

  it('is read from standard input', () => {
    expect(records(succeed(['convert', '-', '--to', 'jsonl'], { input: TABLE })).map(shown)).toEqual(BOTH);
  });

  it('numbers sentences anew in each document, whose id may stand on one row', async () => {
    const text = 'doc_id,sent,word,tag\na,1,Ada,B-PER\n,1,left,O\n,2,Yes,O\nb,2,Bob,B-PER\n,2,ran,O\n';
    expect(await read('d.csv', text)).toEqual(['a: [Ada](PER) left\nYes', 'b: [Bob](PER) ran']);
  });

  it('takes no comment for a label', async () => {
    const path = disk.write('c.csv', 'sent,word,annotator,note\n1,Ada,kim,odd\n');
    expect(await readSentences(path, 'csv')).toMatchObject([{ columns: [['Ada']], spans: [], reviewed: false }]);
  });

  it('names the columns that it cannot choose between, and takes an answer', async () => {
    const text = 'sent,Wort,kim,lee\n1,Ada,B-PER,B-ORG\n1,left,O,O\n';
    await expect(read('k.csv', text, { tokenColumn: 1 })).rejects.toThrow('may be in "kim" or "lee"');
    expect(await read('k.csv', text, { tokenColumn: 1, labelColumn: 2 })).toEqual([BOTH[0]]);
    await expect(read('k.csv', 'sent,word,tag,fixed\n1,Ada,O,B-PER\n')).rejects.toThrow('"fixed"');
  });
});

describe('quotation marks', () => {
  it.each([
    ['Ada\tB-PER\n""""\tO\n"1,000"\tB-NUM\n', '[Ada](PER) " [1,000](NUM)'],
    ['"Ada"\t"B-PER"\n"left"\t"O"\n', '[Ada](PER) left'],
    ['"\tO\nAda\tB-PER\n"\tO\n","\tO\n', '" [Ada](PER) " ","'],
    ['sent\tword\ttag\n1\t""""\tO\n1\tAda\tB-PER\n', '" [Ada](PER)'],
    ['sent\tword\ttag\n1\t"\tO\n1\tAda\tB-PER\n1\t"\tO\n', '" [Ada](PER) "'],
  ])('between tabs: %j', async (text, expected) => {
    expect(await read('q.tsv', text)).toEqual([expected]);
  });

  it('are tokens even where the first comes late', async () => {
    const rows = Array.from({ length: 3000 }, (_, k) => `${k}\t${'a'.repeat(90)}\tO\n`).join('');
    const text = `sent\tword\ttag\n${rows}x\t"\tO\nx\tAda\tB-PER\nx\t"\tO\n`;
    expect((await read('late.tsv', text)).at(-1)).toBe('" [Ada](PER) "');
  });

  it.each([
    'sent,word,tag\n1,Ada,B-PER\n1,",O\n1,Bob,B-PER\n1,",O\n1,ran,O\n',
    'sent,word,tag\n1,Ada,B-PER\n1,",O\n1,Bob,B-PER\n1,ran,O\n',
    'sent,word,tag\r\n1,Ada,B-PER\r\n1,"Oh,O\r\n1,Bob,B-PER\r\n1,",",O\r\n',
    'id,text\n1,Hi\n2,"Ada left\n3,Bob ran\n4,"Well, no"\n',
    'id,text\n1,Hi\n2,"Ada left\n3,Bob is 6"\n4,No\n',
    'id,text\n1,Hi\n2,"Ada left\n3,Bob ran\n',
  ])('that are stray swallow no rows: %j', async (text) => {
    await expect(read('s.csv', text)).rejects.toThrow(/:3: .*stray quote/);
  });
});

describe('a sentence with its labels in one row', () => {
  it.each([
    'text,labels\nAda left,B-PER O\nBob ran,B-PER O\n',
    'sentence;tags;comment\nAda left;B-PER,O;\nBob ran;B-PER,O;fine by me\n',
    `,tokens,ner_tags\n0,"['Ada', 'left']","['B-PER', 'O']"\n1,"['Bob', 'ran']","['B-PER', 'O']"\n`,
    `words,pos,ner\n['Ada' 'left'],['N' 'V'],['B-PER' 'O']\n"['Bob'\n 'ran']",['N' 'V'],['B-PER' 'O']\n`,
    'tokens\ttags\n["Ada", "left"]\t["B-PER", "O"]\n["B\\u006fb", "ran"]\t["B-PER", "O"]\n',
    'text,label\nAda left,"[[0, 3, ""PER""]]"\nBob ran,"[[0, 3, ""PER""]]"\n',
  ])('%j', async (text) => {
    expect(await read('r.csv', text)).toEqual(BOTH);
  });

  it('has a tag for each character of a text with no spaces', async () => {
    expect(await read('r.csv', 'text,tags\n在南京,O B-LOC I-LOC\n')).toEqual(['在[南京](LOC)']);
  });

  it('joins the rows of a document', async () => {
    const text = 'doc,text,tags\na,Ada left,B-PER O\na,Bob ran,B-PER O\nb,No,O\n';
    expect(await read('r.csv', text)).toEqual([`a: ${BOTH.join('\n')}`, 'b: No']);
  });

  it('names a row whose tags do not fit', async () => {
    await expect(read('r.csv', 'text,tags\nAda left us.,B-PER O O O\n')).rejects.toThrow(
      ':2: the "tags" cell has 4 tags for 3 tokens',
    );
  });

  it("reads Label Studio's spans, and its empty annotations as reviewed", async () => {
    const cell = '"[{""start"": 0, ""end"": 3, ""text"": ""Ada"", ""labels"": [""PER""]}]"';
    const text = `annotation_id,id,label,text\n3,1,${cell},Ada left\n4,2,,It rained\n,3,,Bob ran\n`;
    expect(await read('l.csv', text)).toEqual(['1: [Ada](PER) left', '2: It rained']);
  });

  it('names a column of labels that it did not read', async () => {
    expect((await convert('u.csv', 'text,tags,old\nAda left,B-PER O,B-ORG O\n')).notes).toMatch(/not read.*\n.*"old"/);
  });
});

describe('prose with no format named', () => {
  it.each([
    ['Bob Smith went to Paris.\n', 'prose'],
    ['I went to the USA.', 'prose'],
    ['Bob works at IBM\n', 'prose'],
    ['bob went home\nthen he came back again\n', 'prose'],
    ['他在南京市长江大桥上。\n', 'prose'],
    ['Bob NNP B-NP\nran VBD B-VP\n', 'conll'],
    ['dogs dog noun\nran run verb\n', 'conll'],
    ['Bob\nran\n.\n', 'conll'],
    ['text\tNN\nword\tNN\n', 'conll'],
    ['{"text": "Bob went to Paris."}\n', 'jsonl'],
  ])('%j is %s', async (text, format) => {
    expect(await formatOf('notes.dat', text)).toBe(format);
  });

  it('is tagged from standard input, as columns still are', () => {
    const model = disk.path('m.crf');
    succeed(['train', disk.path('visits.conll'), '-o', model]);
    const tag = (input, ...flags) => succeed(['tag', '-m', model, '-', ...flags], { input });
    expect(records(tag('Ada went to Oslo.\n'))[0].spans.map(({ label }) => label)).toEqual(['PER', 'LOC']);
    expect(tag('Ada\nwent\n', '--threads', '2')).toMatch(/^Ada\sB-PER\nwent\sO\n/);
  });
});
