// Files that have broken other tools, and the limits.
import { describe, expect, it } from 'vitest';
import { spansOf, textOf } from '../../server/src/exchange/document';
import {
  OFFSET_FORMATS,
  SPAN_FORMATS,
  convertFile,
  convertText,
  file,
  labelsOf,
  lines,
  readDocuments,
  readSentences,
  readingFor,
  records,
} from '../support/conversion';

const span = (start, end, label = 'X') => ({ start, end, label });
const tokensOf = (sentences) => sentences.map(({ columns }) => columns[0]);
const read = (content, format = 'conll', reading = {}) => readSentences(file(content), format, reading);

describe('offsets', () => {
  it.each([
    ['an emoji and a rare Han character', '😀𠮷 met Bob', [span(7, 10)], ['Bob/X']],
    ['CRLF', 'Hi\r\n\r\nAda met\r\nBob\r\n', [span(6, 9), span(15, 18)], ['Ada/X', 'Bob/X']],
    ['a span that ends inside a word', 'Parisian food', [span(0, 5)], ['Paris/X']],
    ['two spans in a hyphenated word', 'Paris-Lyon line', [span(0, 5), span(6, 10)], ['Paris/X', 'Lyon/X']],
    ['a space at the edge of a span', 'to Paris now', [span(2, 9)], ['Paris/X']],
    ['a span over a sentence break', 'See Yahoo! Japan now', [span(4, 16)], ['Yahoo ! Japan/X']],
    ['U+FEFF at the start', '\ufeffhi Bob', [span(4, 7)], ['Bob/X']],
  ])('%s', async (_, text, spans, labels) => {
    for (const format of SPAN_FORMATS) {
      const { path } = await convertText(lines({ text, spans }), 'jsonl', format);
      expect(labelsOf(await readSentences(path, format, readingFor(format))), format).toEqual(labels);
      if (format !== 'tags' && !OFFSET_FORMATS.includes(format)) continue;
      expect(records((await convertFile(path, format, 'jsonl')).text), format).toEqual([{ text, spans }]);
    }
  });

  it('says when tokens cannot keep the space at the edge of a span', async () => {
    const { notes } = await convertText(lines({ text: 'to Paris', spans: [span(2, 8)] }), 'jsonl', 'conll');
    expect(notes).toContain('lost the white space at their edge: 1');
    const broken = lines({ text: 'a\nb', spans: [span(0, 2)] });
    expect((await convertText(broken, 'jsonl', 'brat')).notes).toContain('lost a line break at their edge: 1');
  });

  it('writes each unit, and says when it reads the unusual one', async () => {
    const source = lines({ text: '😀 met Bob.', spans: [span(6, 9)] });
    expect(records((await convertText(source, 'jsonl', 'doccano')).text)[0].label).toEqual([[7, 10, 'X']]);
    const points = await convertText(source, 'jsonl', 'doccano', { toOffsets: 'code-points' });
    const back = await convertFile(points.path, 'doccano', 'jsonl');
    expect(back.text).toBe(source);
    expect(back.notes).toContain('fit only as code-points');
  });

  it('reads jsonl in a unit that was named, and writes it in its own', async () => {
    const source = lines({ text: '😀 Bob', spans: [span(3, 6)] });
    const { path } = await convertText(source, 'jsonl', 'tags', { reading: { offsets: 'utf-16' } });
    expect((await convertFile(path, 'tags', 'jsonl')).text).toBe(lines({ text: '😀 Bob', spans: [span(2, 5)] }));
  });

  it('refuses offsets that miss their quote, their text or a whole character', async () => {
    await expect(read(['a\nBob came', 'T1\tX 3 6\tBob\n'], 'brat')).rejects.toThrow('were its line ends changed?');
    await expect(read(lines({ text: 'a', spans: [span(0, 2)] }), 'jsonl')).rejects.toThrow(/:1: .*outside its text/);
    await expect(read(lines({ text: '😀', label: [[0, 1, 'X']] }), 'doccano', { offsets: 'utf-16' })).rejects.toThrow(
      'cuts a character',
    );
  });

  it.each(['1 4', '0 3'])('brat finds the span at %s after a byte-order mark', async (edges) => {
    const [document] = await readDocuments(file(['\ufeffBob left', `T1\tX ${edges}\tBob\n`]), 'brat');
    const [{ start, end }] = spansOf(document);
    expect(textOf(document.passages).slice(start, end)).toBe('Bob');
  });
});

describe('tokens', () => {
  const odd = [
    '#',
    '#tag',
    '_',
    '\u3000',
    '\u00a0',
    '\ufeff',
    'a\ufeffb',
    'a\u00a0b',
    'New York',
    '',
    'NA',
    'null',
    '__proto__',
    '=1+1',
    "'=x",
    '"',
    '1/2',
  ];

  it.each(['conll', 'conllu', 'tags', 'csv', 'hf', 'word-tag'])('odd ones survive %s, first or not', async (format) => {
    for (const first of ['\ufeff', '#', '']) {
      const rows = [first, ...odd].map((token) => [token, 'x', token]);
      const source = lines(...rows.map((tokens) => ({ tokens, ner_tags: ['O', 'B-X', 'O'] })));
      const { path } = await convertText(source, 'hf', format);
      const expected =
        format === 'word-tag' ? rows.map((row) => row.map((token) => token.replace(' ', '\u00a0'))) : rows;
      expect(tokensOf(await readSentences(path, format, readingFor(format)))).toEqual(expected);
    }
  });

  it('tells # as a token from a comment, and keeps the comment', async () => {
    const source = '# id = 1\n# O\n#tag B-X\n\n#tag B-X\n_ O\n\n';
    expect(tokensOf(await read(source))).toEqual([
      ['#', '#tag'],
      ['#tag', '_'],
    ]);
    expect((await convertFile((await convertText(source, 'conll', 'tags')).path, 'tags', 'conll')).text).toBe(source);
  });

  it('keeps text that the tokens of a Prodigy task miss', async () => {
    expect(tokensOf(await read(lines({ text: 'a b', tokens: [{ start: 0, end: 1 }] }), 'prodigy'))).toEqual([
      ['a', 'b'],
    ]);
  });

  it('ends a sentence of plain text at a lone CR', async () => {
    expect(tokensOf(await read('a b\rc', 'text'))).toEqual([['a', 'b'], ['c']]);
  });

  it('keeps a first row that looks like a header', async () => {
    const { path } = await convertText(lines({ tokens: ['word', 'up'], tags: ['POS', 'RP'] }), 'hf', 'conll');
    expect(labelsOf(await readSentences(path, 'conll'))).toEqual(['word/POS', 'up/RP']);
  });

  it('keeps a formula from running in a spreadsheet', async () => {
    expect((await convertText('=SUM(A1) B-X\n', 'conll', 'csv')).text).toContain(",'=SUM(A1),");
  });
});

describe('layout', () => {
  it.each([
    ['-DOCSTART- with fillers', '-DOCSTART- -X- -X- O\n\na B-X\n\n-DOCSTART-\n\nb O\n'],
    ['-DOCSTART- with no blank line', '-DOCSTART- O\na B-X\n-DOCSTART- O\nb O\n'],
    ['-DOCSTART- that closes', 'a B-X\n\n-DOCSTART- O\n\nb O\n\n-DOCSTART- O\n'],
    ['a tab on the separator line', 'a\tB-X\n\t\nb\tO\n'],
    ['several blank lines', '\n\na B-X\n\n\n\nb O\n\n\n'],
    ['no final newline', 'a B-X\n\nb O'],
    ['a byte-order mark and CRLF', '\ufeffa B-X\r\n\r\nb O\r\n'],
    ['the label first', 'B-X a\n\nO b\n', { labelColumn: 0 }],
  ])('%s', async (_, source, reading = {}) => {
    const expected = [
      { tokens: ['a'], ner_tags: ['B-X'] },
      { tokens: ['b'], ner_tags: ['O'] },
    ];
    expect(records((await convertText(source, 'conll', 'hf', { reading })).text)).toEqual(expected);
    const carried = await convertText(source, 'conll', 'tags', { reading });
    expect((await convertFile(carried.path, 'tags', 'conll')).text).toBe(
      (await convertText(source, 'conll', 'conll', { reading })).text,
    );
  });

  it.each([...SPAN_FORMATS, 'text', 'segmented'])('an empty %s file holds nothing', async (format) => {
    expect((await convertText(format === 'brat' ? ['', ''] : '', format, 'conll')).text).toBe('');
  });

  it.each([
    'Sentence #,Word,Tag\n1,NA,B-X\n,null,O\n2,__proto__,B-Y\n',
    '\ufeffSENTENCE_ID;TOKEN;LABEL\r\n1;NA;B-X\r\n1;null;O\r\n;;\r\n2;__proto__;B-Y',
    'Sentence, Word, Tag\nS 1, NA, B-X\nS\u00a01, "null", O\nS 2, __proto__, B-Y\n',
    'My corpus,,\n\n"tag","word","sentence"\nB-X,NA,1\nO,null,1\nB-Y,__proto__,2\n',
  ])('CSV %j', async (source) => {
    const sentences = await read(source, 'csv');
    expect(tokensOf(sentences)).toEqual([['NA', 'null'], ['__proto__']]);
    expect(labelsOf(sentences)).toEqual(['NA/X', '__proto__/Y']);
  });

  it('CSV errors name their line, past cells with line breaks and far into a file', async () => {
    const rows = Array.from({ length: 9000 }, (_, k) => `${k},"a\nb",O\n`).join('');
    await expect(read(`Sentence,Word,Tag\n${rows}1,a,O,more\n`, 'csv')).rejects.toThrow(':18002: expected 3 cells');
    await expect(read('Sentence,Word,Tag\n,a,O\n,b,O\n', 'csv')).rejects.toThrow(':2: the "Sentence" cell is empty');
  });

  it("reads People's Daily groups as spans, and counts them otherwise", async () => {
    const source = '19980101-01-001-001/m  [中央/n  电台/n]nt  说/v\n';
    expect(labelsOf(await read(source, 'word-tag', { task: 'spans' }))).toEqual(['中央 电台/nt']);
    expect((await convertText(source, 'word-tag', 'conll')).notes).toMatch(/Left out.*groups.*: 1/);
  });

  it.each([
    ['gbk', Buffer.from([0xb1, 0xb1, 0xbe, 0xa9, ...Buffer.from(' B-X\n')]), '北京/X'],
    ['latin1', Buffer.from('Zürich B-X\n', 'latin1'), 'Zürich/X'],
    ['utf-16le', Buffer.from('\ufeff北京 B-X\n', 'utf16le'), '北京/X'],
    ['utf-16be', Buffer.from('\ufeff北京 B-X\n', 'utf16le').swap16(), '北京/X'],
  ])('%s needs --encoding', async (encoding, bytes, label) => {
    expect(labelsOf(await read(bytes, 'conll', { encoding }))).toEqual([label]);
    await expect(read(bytes)).rejects.toMatchObject({ line: 0, remedy: 'encoding' });
  });
});

describe('tags', () => {
  const rows = (tags) =>
    tags
      .split(' ')
      .map((tag, k) => (tag === '|' ? '\n' : `${'abcdefg'[k]} ${tag}\n`))
      .join('');

  it.each([
    ['I-X I-X O B-Y B-Y', ['a b/X', 'd/Y', 'e/Y']],
    ['I-X B-X I-X', ['a/X', 'b c/X']],
    ['B-LOC E-ORG', ['a/LOC', 'b/ORG']],
    ['O B-X | I-X O', ['b/X', 'd/X']],
    ['B-creative-work I-creative-work B-PER.NAM', ['a b/creative-work', 'c/PER.NAM']],
    ['B I O B', ['a b/SPAN', 'd/SPAN']],
    ['S E M -LRB- NN', ['a/S', 'b/E', 'c/M', 'd/-LRB-', 'e/NN']],
  ])('%s', async (tags, labels) => {
    for (const format of ['conll', 'tags', 'jsonl', 'hf', 'csv', 'word-tag']) {
      const { path } = await convertText(rows(tags), 'conll', format);
      expect(labelsOf(await readSentences(path, format)), format).toEqual(labels);
    }
  });

  it('every scheme converts to every other', async () => {
    const spelled = {
      IOB1: 'I-X I-X I-X B-X O I-Y',
      IOB2: 'B-X I-X I-X B-X O B-Y',
      BIOES: 'B-X I-X E-X S-X O S-Y',
      BILOU: 'B-X I-X L-X U-X O U-Y',
      BMES: 'B-X M-X E-X S-X O S-Y',
    };
    for (const from of Object.keys(spelled))
      for (const scheme of Object.keys(spelled))
        expect((await convertText(rows(spelled[from]), 'conll', 'conll', { scheme })).text).toBe(
          `${rows(spelled[scheme])}\n`,
        );
  });

  it('warns of a broken sequence, and of labels that differ only in case', async () => {
    expect((await convertText(rows('B-LOC E-ORG'), 'conll', 'jsonl')).notes).toMatch(/:2: E-ORG/);
    expect((await convertText(rows('B-Per B-PER'), 'conll', 'jsonl')).notes).toContain('Per and PER');
  });
});

describe('limits', () => {
  const many = (count, make) => Array.from({ length: count }, (_, k) => make(k));
  const words = many(20_001, () => 'a');
  const text = words.join(' ');

  it.each([
    ['conll', words.join(' O\n')],
    ['conllu', many(20_001, (k) => `${k + 1}\ta\t_\tX${'\t_'.repeat(6)}\n`).join('')],
    ['csv', `Sentence,Word,Tag\n${'1,a,O\n'.repeat(20_001)}`],
    ['word-tag', 'a/X '.repeat(20_001)],
    ['hf', lines({ tokens: words })],
    ['spacy', lines({ paragraphs: [{ sentences: [{ tokens: words.map((orth) => ({ orth })) }] }] })],
    ['brat', [text, '']],
    ['label-studio', lines({ data: { text } })],
    ...['tags', 'text', 'segmented'].map((format) => [format, text]),
    ...['jsonl', 'doccano', 'prodigy'].map((format) => [format, lines({ text })]),
  ])('%s refuses a sentence past the limit', async (format, source) => {
    await expect(read(source, format)).rejects.toThrow(/:\d: .*past the limit of 20000/);
  });

  it('refuses long lines, long labels and too many labels', async () => {
    await expect(read('a'.repeat(100_001), 'text')).rejects.toThrow('limit of 100000 characters');
    await expect(read(Buffer.alloc(33e6, 'a'))).rejects.toThrow(':1: this line is past the limit of 32 MB');
    await expect(read(`a B-${'X'.repeat(201)}`)).rejects.toThrow('limit of 200 characters');
    await expect(read(many(5001, (k) => `a T${k}\n\n`).join(''))).rejects.toThrow('limit of 5000 labels');
    await expect(
      read(lines(...many(5001, (k) => ({ text: 'a', spans: [span(0, 1, `T${k}`)] }))), 'jsonl'),
    ).rejects.toThrow(':5001: ');
  });
});
