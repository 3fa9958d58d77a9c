import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { columnsFor } from '../../server/src/cli/model-columns';
import { FileContent } from '../../server/src/corpus/file-content';
import { applyEdits } from '../../server/src/corpus/format';
import { without } from '../../server/src/corpus/sentence';

const read = (text, options = {}, formatName = 'conll') => new FileContent({ formatName, options, text });
const table = (...rows) => rows.map((row) => (row[0] === '#' ? row : row.replaceAll(' ', '\t'))).join('\n');
const word = (id, form, upos, misc = '_') => `${id} ${form} _ ${upos} _ _ 0 dep _ ${misc}`;
const shown = ({ sentences }) =>
  sentences
    .map(({ columns: [tokens], spans, problems }) => {
      const named = spans.filter(({ label }) => label !== 'O');
      const labels = named.map(({ start, end, label }) => `${tokens.slice(start, end).join(' ')}=${label}`);
      return [tokens.join(' '), ...labels, ...problems.map(({ message }) => message)].join('; ');
    })
    .join(' / ');

function labelled(content, start, end, label) {
  const [sentence] = content.sentences;
  const lines = [...content.lines];
  const spans = [...without(sentence.spans, { start, end: Infinity }), { start, end, label }];
  applyEdits(lines, content.format.write(lines, sentence, { spans, guesses: [], reviewed: false }, { start, end }));
  return lines.join('\n');
}

describe('a first column that counts', () => {
  it.each([
    ['from 0', ['0 Ada B-PER', '1 left O'], 'Ada left; Ada=PER'],
    [
      'through the file',
      ['1 Ada B-PER', '2 left O', '', '3 Bo B-PER', '4 ran O'],
      'Ada left; Ada=PER / Bo ran; Bo=PER',
    ],
    ['with no labels', ['1 Ada', '2 left'], 'Ada left'],
    ['with plain tags', ['1 Ada PROPN', '2 left VERB'], 'Ada left; Ada=PROPN; left=VERB'],
    ['under a header', ['id word tag', '1 Ada B-PER', '2 left O'], 'Ada left; Ada=PER'],
    [
      'before nested spans',
      ['#\tsource\t[2009]', '1 FC B-ORG O', '2 Ulm I-ORG B-LOC', '3 in O O', '4 Bonn B-LOC O'],
      'FC Ulm in Bonn; FC Ulm=ORG; Bonn=LOC',
    ],
    ['before an annotator', ['# text = Ada left', '1 Ada B-PER - ann', '2 left O - -'], 'Ada left; Ada=PER'],
    ['before chunks and entities', ['1 Ada B-NP B-PER', '2 left B-VP O'], 'Ada left; Ada=PER'],
    [
      'in CoNLL-U Plus',
      ['# global.columns = ID LEMMA FORM NE MISC', '1-2 _ zum _ _', '1 zu zu O _', '2 der dem B-X _'],
      'zu dem; dem=X',
    ],
    ['in CoNLL-U', [word('1-2', 'im', '_'), word(1, 'in', 'ADP'), word(2, 'dem', 'DET')], 'in dem; in=ADP; dem=DET'],
  ])('is not the token: %s', (_, rows, expected) => expect(shown(read(table(...rows)))).toBe(expected));

  it.each([
    [['1 B-N', '2 I-N', '3 O'], '1 2 3; 1 2=N'],
    [['1 CD B-N', '2 CD I-N', '3 CD O'], '1 2 3; 1 2=N'],
    [['7 a B-N', '42 b O', '9 c O'], '7 42 9; 7=N'],
    [['1 a O', '2 b O', 'go c B-X'], '1 2 go; go=X'],
  ])('leaves number tokens alone: %j', (rows, expected) => expect(shown(read(table(...rows)))).toBe(expected));

  it('gives way to the column that is named', () => {
    expect(shown(read(table('1 Ada B-PER', '2 left O'), { tokenColumn: 0 }))).toBe('1 2; 1=PER');
    expect(shown(read(table('d x Ada B-PER', 'd y left O'), { tokenColumn: 2 }))).toBe('Ada left; Ada=PER');
  });

  it('is edited in the label column', () => {
    expect(labelled(read(table('1 Ada', '2 left')), 0, 1, 'PER')).toBe(table('1 Ada B-PER', '2 left'));
    expect(labelled(read(table('1 a O O', '2 b O O')), 1, 2, 'X')).toBe(table('1 a O O', '2 b B-X O'));
  });

  it('reads after any edits as it does afresh', () => {
    const line = fc.constantFrom(
      ...['', '', '# global.columns = ID FORM NE', '#\ta\tb', '# id\tx=y', 'Ada\tO', '1\tAda', '2\tleft\tO'],
      ...['1\tAda\tB-PER', '3\tUlm\tB-LOC\tO', '1-2\tim\t_', '-DOCSTART-'],
      ...[word(1, 'a', 'X', 'NE=B-X'), word(2, 'b', 'X', 'name=O')].map((row) => table(row)),
    );
    const edits = fc.array(fc.tuple(fc.nat(), fc.array(line, { minLength: 1, maxLength: 3 })));
    const options = fc.constantFrom({}, { task: 'spans' }, { inputCount: 1 });
    const property = fc.property(fc.array(line, { minLength: 1 }), edits, options, (lines, edits, options) => {
      const content = read(lines.join('\n'), options);
      for (const [index, [place, added]] of edits.entries()) {
        const at = place % content.lines.length;
        const range = { start: { line: at, character: 0 }, end: { line: at, character: content.lines[at].length } };
        content.apply([{ range, text: added.join('\n') }], index + 1);
        const fresh = read(content.lines.join('\n'), options);
        expect([content.format.signature, content.sentences]).toEqual([fresh.format.signature, fresh.sentences]);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 400 });
  });
});

describe('entities in MISC', () => {
  it.each(['NER=', 'name=', 'NE=', 'Tag=', ''])('are read and written under "%s"', (key) => {
    const rows = (tag) => table(word(1, 'Ada', 'X', `${key}B-PER`), word(2, 'Ulm', 'X', `${key}${tag}|SpaceAfter=No`));
    for (const options of [{ task: 'spans' }, { labelColumn: 9 }]) {
      const content = read(rows('O'), options, 'conllu');
      expect(shown(content)).toBe('Ada Ulm; Ada=PER');
      expect(labelled(content, 1, 2, 'LOC')).toBe(rows('B-LOC'));
    }
  });

  it('leave a word with no entry unlabelled, unless the user says otherwise', () => {
    const text = table(word(1, 'Ada', 'X', 'NER=B-PER'), word(2, 'left', 'X'));
    expect(read(text, { task: 'spans' }, 'conllu').sentences[0].reviewed).toBe(false);
    expect(read(text, { task: 'spans', assumeReviewed: true }, 'conllu').sentences[0].reviewed).toBe(true);
  });
});

it.each([
  ['# id 1\tdomain=x\nAda _ B-PER\nleft _ O', 'Ada left; Ada=PER'],
  ['# id\t17\nAda\tB-PER\nleft\tO', 'Ada left; Ada=PER'],
  ['# 1\tB-N\nleft\tO', '# 1 left; # 1=N'],
  ['Ulm\tB-LOC\u00a0\nleft\tO', 'Ulm left; Ulm=LOC'],
  [
    'a O\nb O\nc B-X\nd O\nAcme B-Firm Name',
    'a b c d Acme; c=X; the label "B-Firm Name" holds a space; write it as B-Firm_Name',
  ],
])('reads %j', (text, expected) => expect(shown(read(text))).toBe(expected));

it('gives a model that learned from row numbers its numbers still', () => {
  const tokens = (source) => {
    const options = columnsFor('conll', {}, { inputCount: 2, source: { format: 'conll', labelColumn: 2, ...source } });
    return read(table('1 Ada N', '2 left V'), options).sentences[0].columns[0];
  };
  expect(tokens({})).toEqual(['1', '2']);
  expect(tokens({ inputCount: 2 })).toEqual(['Ada', 'left']);
});
