import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { FileContent } from '../../server/src/corpus/file-content';
import { applyEdits } from '../../server/src/corpus/format';
import { setLabel } from '../../server/src/corpus/labelling';
import { SCHEMES, asWritten, readTags, spellTags } from '../../server/src/corpus/schemes';
import { NEEDS_CORPORA, columns, hasCorpora, readCorpus } from '../support/files';

const read = (text, options = {}, formatName = 'conll') => new FileContent({ formatName, options, text });
const tagged = (tags) =>
  columns(
    tags
      .split(' ')
      .map((tag, k) => `w${k}/${tag}`)
      .join(' '),
  );
const spansOf = ({ spans }) =>
  spans
    .filter(({ label }) => label !== 'O')
    .map(({ start, end, label }) => `${label}${start}-${end}`)
    .join(' ');
const meaning = ({ sentences }) => sentences.map(({ columns, spans, problems }) => ({ columns, spans, problems }));

describe('telling the scheme', () => {
  it.each([
    ['B-X I-X O', 'spans IOB2'],
    ['I-X I-X B-X O I-Y', 'spans IOB1'],
    ['B-X I-X E-X S-Y', 'spans BIOES'],
    ['B-X L-X U-Y', 'spans BILOU'],
    ['B-X M-X E-X O', 'spans BMES'],
    ['B I B', 'segment IOB2'],
    ['B E S', 'segment BMES'],
    ['B I O', 'spans IOB2'],
    ['_ _ O', 'spans IOB2'],
    ['S E M -LRB- NN', 'tags IOB2'],
    ['?NOUN _', 'tags IOB2'],
    ['PER O', 'spans IO'],
    ['O NAME NAME O PLACE O O O', 'spans IO'],
    ['?person-actor ?O _', 'spans IO'],
    ['ORG ORG ORG ORG ORG ORG TITLE TITLE O O', 'spans IO'],
    ['X O O O', 'spans IO'],
    ['O V O', 'tags IOB2'],
    ['O V D N P O V A N ,', 'tags IOB2'],
    ['NOUN VERB O O', 'tags IOB2'],
    ['subj pred obj subj pred O', 'tags IOB2'],
    ['PER-B PER-I O', 'spans IOB2'],
    ['PER-I PER-B O LOC-I', 'spans IOB1'],
    ['E-MAIL-B E-MAIL-E X-S', 'spans BIOES'],
    ['N-S N-M V-I', 'tags IOB2'],
  ])('%s is %s', (tags, expected) => {
    const { task, scheme } = read(tagged(tags)).format.spelling;
    expect(`${task} ${scheme}`).toBe(expected);
  });

  it('reads back what it spells, in every scheme', () => {
    const pieces = fc.array(fc.tuple(fc.integer({ min: 1, max: 4 }), fc.constantFrom('A', 'B-c.d', 'O', undefined)));
    const property = fc.property(pieces, fc.constantFrom(...SCHEMES), fc.boolean(), (list, scheme, suffixed) => {
      let length = 0;
      const spans = list
        .map(([size, label]) => ({ start: length, end: (length += size), label }))
        .filter(({ label }) => label);
      const [spelling, problems] = [{ task: 'spans', scheme, bare: false, suffixed }, []];
      expect(spansOf({ spans: readTags(spellTags(spans, length, spelling), spelling, problems) })).toBe(
        spansOf({ spans: asWritten(spans, spelling) }),
      );
      expect(problems).toEqual([]);
    });
    fc.assert(property, { seed: 1 });
  });

  it.each([
    ['IOB2', 'O I-X I-X', 'X1-3'],
    ['IOB2', 'B-X I-Y', 'X0-1 Y1-2'],
    ['IOB2', '_ I-X', ''],
    ['BMES', 'B-X _', ''],
    ['BMES', 'B-X O', 'X0-1'],
    ['BIOES', 'B-LOC E-ORG', 'LOC0-1 ORG1-2'],
    ['IOB2', 'B-X B-X B-', 'X0-1 X1-2'],
  ])('in %s, reads the invalid %s as "%s" and warns', (scheme, tags, expected) => {
    const [sentence] = read(tagged(tags), { scheme }).sentences;
    expect(spansOf(sentence)).toBe(expected);
    expect(sentence.problems[0].severity).toBe('warning');
  });
});

describe('reading columns', () => {
  const clean = 'Bob B-PER\n# O\nran O\n\n#tag O\n_ O\n';
  it.each([
    ['a BOM and CRLF', `\ufeff${clean.replaceAll('\n', '\r\n')}`],
    ['tabs', clean.replaceAll(' ', '\t')],
    ['padding and trailing spaces', clean.replaceAll(' ', '   ').replaceAll('\n', ' \n')],
    ['trailing tabs', clean.replaceAll(' ', '\t').replaceAll('\n', '\t\n')],
    ['several blank lines and no final one', `\n\n${clean.replace('\n\n', '\n\n\t\n\n').trimEnd()}`],
    ['lower-case prefixes', clean.replace('B-', 'b-').replaceAll(' O', ' o')],
    ['comments', `# id = 1\n${clean.replace('\n\n', '\n\n# second\n')}`],
    ['a header', `Word Tag\n${clean}`],
    ['document marks', `-DOCSTART- -X- -X- O\n${clean}\n-DOCSTART-\n`],
  ])('gives the same sentences with %s', (_, text) => {
    expect(meaning(read(text))).toEqual(meaning(read(clean)));
    expect(read(text).sentences.map((sentence) => sentence.columns[0])).toEqual([
      ['Bob', '#', 'ran'],
      ['#tag', '_'],
    ]);
  });

  it('takes features from before the label only', () => {
    expect(read('a DT B-NP x\n', { labelColumn: 2 }).sentences[0].columns).toEqual([['a'], ['DT']]);
    expect(read('B-NP a DT\n', { labelColumn: 0 }).sentences[0].columns).toEqual([['a']]);
  });

  it('tells a missing label from a missing feature and from an extra cell', () => {
    const [unlabelled, short] = read('a DT B-NP\nb NN\n\nc DT B-NP\nd I-NP\ne NN O\n').sentences;
    expect([unlabelled.problems, unlabelled.reviewed]).toEqual([[], false]);
    expect(short.problems[0].message).toContain('a cell is missing');
    expect(read('a O\nb O\nNew York B-LOC\n').sentences[0].problems[0]).toMatchObject({ line: 2, severity: 'error' });
  });

  it.skipIf(!hasCorpora).each([
    ['conll2000/train.txt', 8936, 211727, 'spans IOB2'],
    ['wnut17/wnut17train.conll', 3394, 62730, 'spans IOB2'],
    ['wnut17/emerging.dev.conll', 1009, 15733, 'spans IOB2'],
    ['wikigold/wikigold.conll.txt', 1696, 39007, 'spans IOB1'],
    ['resume-ner-zh/train.char.bmes', 3821, 124099, 'spans BMES'],
    ['formats/crfpp/seg.train.data', 36, 965, 'segment IOB2'],
    ['ud-english-ewt/en_ewt-ud-train.conllu', 12544, 204577, 'tags IOB2'],
  ])(`reads %s${NEEDS_CORPORA}`, (path, sentenceCount, tokenCount, spelling) => {
    const { sentences, format } = read(readCorpus(path), {}, path.endsWith('.conllu') ? 'conllu' : 'conll');
    expect([sentences.length, sentences.reduce((sum, { columns }) => sum + columns[0].length, 0)]).toEqual([
      sentenceCount,
      tokenCount,
    ]);
    expect(`${format.spelling.task} ${format.spelling.scheme}`).toBe(spelling);
    expect(sentences.every((sentence) => sentence.reviewed)).toBe(true);
  });
});

describe('labelling columns', () => {
  it.each([
    ['IOB2', 'B-X I-X I-X', [1, 2], 'Y', '_ B-Y _'],
    ['IOB2', 'O O O', [1, 2], null, 'O _ O'],
    ['IOB2', 'B-Z O I-X', [1, 2], 'X', 'B-Z B-X B-X'],
    ['IOB2', '?B-X ?I-X ?O', [0, 1], 'Y', 'B-Y _ ?O'],
    ['IOB1', 'O I-X I-X', [0, 1], 'X', 'I-X B-X I-X'],
    ['IOB1', 'I-X B-X O', [0, 1], 'O', 'O I-X O'],
    ['BMES', '_ _ _ B-X _', [0, 3], 'X', 'B-X M-X E-X B-X _'],
    ['BILOU', 'U-X _ _', [1, 3], 'X', 'U-X B-X L-X'],
  ])('in %s, %s with %j as %s gives %s', (scheme, before, [start, end], label, after) => {
    const { lines, format, sentences } = read(tagged(before), { scheme });
    applyEdits(
      lines,
      format.write(lines, sentences[0], setLabel(sentences[0], { start, end }, label, 'spans'), { start, end }),
    );
    expect(lines.join('\n')).toBe(tagged(after));
  });
});

describe('an edited document', () => {
  it('always equals a fresh parse', () => {
    const piece = fc.constantFrom(
      '\n',
      '\n\n',
      ' ',
      '\t',
      'a',
      'b B-X\n',
      'I-X',
      ' O',
      '_',
      '# c\n',
      'word tag\n',
      '-DOCSTART-\n',
      '\r\n',
      'NN',
      '',
    );
    const text = fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join(''));
    const position = fc.record({ line: fc.nat(14), character: fc.nat(6) });
    const range = fc
      .tuple(position, position)
      .map((pair) => pair.sort((a, b) => a.line - b.line || a.character - b.character));
    const change = fc.record({
      text,
      range: fc.option(
        range.map(([start, end]) => ({ start, end })),
        { nil: undefined, freq: 12 },
      ),
    });
    const property = fc.property(
      fc.array(fc.array(change, { minLength: 1, maxLength: 3 }), { maxLength: 12 }),
      (batches) => {
        const document = read(columns('a/B-X b/I-X', 'c/O d', 'c/O d', 'e/B-Y f/O'));
        const known = new Set(document.sentences);
        batches.forEach((changes, version) => {
          const { removed, added } = document.apply(changes, version + 1);
          for (const sentence of removed) expect(known.delete(sentence)).toBe(true);
          for (const sentence of added) known.add(sentence);
          expect(document.sentences).toEqual(read(document.lines.join('\n')).sentences);
          expect([known.size, document.sentences.every((sentence) => known.has(sentence))]).toEqual([
            document.sentences.length,
            true,
          ]);
        });
      },
    );
    fc.assert(property, { seed: 3, numRuns: 1500 });
  });
});
