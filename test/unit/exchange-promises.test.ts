// What an export holds, what it says about the rest, and what it leaves alone.
import { linkSync, readFileSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import {
  SPAN_FORMATS,
  convertFile,
  convertText,
  disk,
  file,
  labelsOf,
  lines,
  readSentences,
  readingFor,
  records,
} from '../support/conversion';

const ALL = { includeUnreviewed: true };
const MIXED = '✓ [Bob](PER) left\n[Ada](PER) met Eva\n[Paris](LOC?) won\nnothing known\n';
const region = (id, start, end, label) => ({
  id,
  type: 'labels',
  from_name: 'l',
  to_name: 't',
  value: { start, end, labels: [label] },
});

describe('reviewed work', () => {
  it.each(SPAN_FORMATS.filter((format) => format !== 'tags'))('is all that %s holds by default', async (format) => {
    const { path, summary } = await convertText(MIXED, 'tags', format);
    expect(summary).toBe('Wrote 1 sentence, and left out 3 sentences as unreviewed.');
    expect(labelsOf(await readSentences(path, format, readingFor(format)), true)).toEqual(['Bob/PER', 'left/O']);
  });

  it.each(SPAN_FORMATS)('is all that reads back as known from %s', async (format) => {
    for (const source of [MIXED, `%% document:\n${MIXED}`]) {
      const { path } = await convertText(source, 'tags', format, ALL);
      const sentences = await readSentences(path, format, { ...readingFor(format), task: 'spans' });
      expect(sentences.flatMap(({ columns }) => columns[0])).toHaveLength(9);
      expect(['Bob/PER', 'left/O', 'Ada/PER']).toEqual(expect.arrayContaining(labelsOf(sentences, true)));
    }
  });

  it.each([...SPAN_FORMATS, 'segmented'])('is all the word boundaries that read back from %s', async (format) => {
    const { path } = await convertText('%% task: segment\n✓ 南京|大桥\n长江|?很长\n北京大学\n', 'tags', format, ALL);
    const words = labelsOf(await readSentences(path, format, { task: 'segment' }));
    expect(['南 京/WORD', '大 桥/WORD']).toEqual(expect.arrayContaining(words));
  });

  it('says what became of guesses and of labels in unfinished documents', async () => {
    expect((await convertText(MIXED, 'tags', 'doccano', ALL)).notes).toMatch(/Guesses left out.*: 1/);
    expect((await convertText(MIXED, 'tags', 'prodigy', ALL)).notes).toMatch(/Labels written as guesses.*: 1/);
    expect((await convertText('%% task: segment\n北京\n', 'tags', 'segmented', ALL)).notes).toMatch(/left out.*: 1/);
  });

  it.each([
    ['jsonl', lines({ text: 'a', spans: [] })],
    ['doccano', lines({ text: 'a', label: [] })],
    ['brat', ['a', '']],
    ['prodigy', lines({ text: 'a', answer: 'ignore' })],
    ['prodigy', lines({ text: 'a', answer: 'reject', spans: [{ start: 0, end: 1, label: 'X' }] })],
    ['label-studio', lines({ data: { text: 'a' }, annotations: [{ was_cancelled: true, result: [] }] })],
  ])('excludes a %s record that may be untouched, unless told otherwise', async (format, source) => {
    const { text, notes } = await convertText(source, format, 'conll');
    expect([text, notes]).toEqual(['', expect.stringContaining('(see --assume-reviewed): 1')]);
    expect((await convertText(source, format, 'conll', { reading: { assumeReviewed: true } })).text).toBe('a\tO\n\n');
  });

  it('includes a Prodigy answer in any letter case, and stops at one that it does not know', async () => {
    const read = (answer) =>
      convertText(lines({ text: 'a', answer, spans: [{ start: 0, end: 1, label: 'X' }] }), 'prodigy', 'conll');
    expect((await read(' Accept')).text).toBe('a\tB-X\n\n');
    await expect(read('yes')).rejects.toThrow('"answer" must be accept, reject or ignore, not "yes"');
  });

  it('never includes predictions or marked guesses', async () => {
    const reading = { assumeReviewed: true };
    const task = lines({ data: { text: 'Bob' }, predictions: [{ result: [region('a', 0, 3, 'X')] }] });
    expect((await convertText(task, 'label-studio', 'tags', { reading })).text).toContain('\n[Bob](X?)\n');
    const guess = lines({ text: 'Bob', spans: [{ start: 0, end: 3, label: 'X', guess: true }] });
    expect((await convertText(guess, 'jsonl', 'conll', { reading })).text).toBe('');
  });

  it('leaves a partly reviewed document with offsets to match', async () => {
    const { text } = await convertText(
      '%% document:\n😀 [Ada](PER) came.\n✓ 😀 [Bob](PER) left. \\\nWho?\n✓ [Eva](PER) too.\n',
      'tags',
      'jsonl',
    );
    const spans = [
      { start: 2, end: 5, label: 'PER' },
      { start: 13, end: 16, label: 'PER' },
    ];
    expect(records(text)).toEqual([{ text: '😀 Bob left. \nEva too.', spans }]);
  });
});

describe('after edits in the .tags file', () => {
  const text = 'Bob met New York';
  const entity = (id, start_offset, end_offset, label) => ({ id, start_offset, end_offset, label });
  const ends = [
    { start: 0, end: 3, label: 'PER' },
    { start: 8, end: 16, label: 'LOC' },
  ];
  const SOURCES = {
    brat: [text, 'T7\tPER 0 3\tBob\nT8\tLOC 8 16\tNew York\nR1\tMeets Arg1:T7 Arg2:T8\n'],
    doccano: lines({
      id: 'doc-1',
      text,
      entities: [entity(7, 0, 3, 'PER'), entity(8, 8, 16, 'LOC')],
      relations: [{ from_id: 7, to_id: 8, type: 'Meets' }],
    }),
    'label-studio': lines({
      id: 'doc-1',
      data: { text },
      annotations: [
        {
          result: [
            region('a', 0, 3, 'PER'),
            region('b', 8, 16, 'LOC'),
            { type: 'relation', from_id: 'a', to_id: 'b', labels: ['Meets'] },
          ],
        },
      ],
    }),
  };
  async function edit(source, format, before, after) {
    const carried = await convertText(source, format, 'tags');
    expect(carried.text).toContain(before);
    const result = await convertText(carried.text.replace(before, after), 'tags', format);
    const written = format === 'brat' ? readFileSync(join(result.path, 'in.ann'), 'utf8') : result.text;
    return { ...result, written, labels: labelsOf(await readSentences(result.path, format)) };
  }

  it.each(Object.keys(SOURCES))(
    '%s keeps a relation through a new label, and lists it when it must go',
    async (format) => {
      const relabelled = await edit(SOURCES[format], format, '](LOC)', '](ORG)');
      expect(relabelled.labels).toEqual(['Bob/PER', 'New York/ORG']);
      expect(relabelled.written).toContain('Meets');
      expect(relabelled.notes).not.toContain('Left out');
      for (const [before, after] of [
        ['[Bob](PER)', 'Bob'],
        ['[Bob]', '[Bobby]'],
      ]) {
        const { written, notes, labels } = await edit(SOURCES[format], format, before, after);
        expect(labels).toContain('New York/LOC');
        expect(written).not.toContain('Meets');
        expect(notes).toMatch(/^Left out.*: relations: 1\n {2}line 3: /m);
        if (format !== 'brat') expect(written).toContain('doc-1');
      }
    },
  );

  it('a Prodigy relation goes with its span', async () => {
    const tokens = [
      [0, 3],
      [4, 7],
      [8, 11],
      [12, 16],
    ].map(([start, end]) => ({ start, end }));
    const source = lines({
      text,
      tokens,
      answer: 'accept',
      spans: ends,
      relations: [{ head_span: ends[0], child_span: ends[1], label: 'Meets' }],
    });
    expect((await edit(source, 'prodigy', ' met ', ' [met](V) ')).written).toContain('Meets');
    expect((await edit(source, 'prodigy', '[Bob](PER)', 'Bob')).notes).toMatch(/^Left out.*: relations: 1/m);
  });

  it('a nested span never displaces the label that the user gave', async () => {
    const source = lines({ text, spans: [{ start: 4, end: 16, label: 'A' }, ends[1]] });
    expect((await convertText(source, 'jsonl', 'conll')).notes).toMatch(/Left out.*nested.*: 1\n.*LOC "New York"/);
    const { labels, notes } = await edit(source, 'jsonl', '[met New York](A)', 'met New [York](B)');
    expect([labels, notes]).toEqual([['York/B'], expect.stringMatching(/Left out.*nested.*: 1/)]);
  });

  it.each([
    [
      'jsonl',
      '{"id":12345678901234567890,"text":"Bob left","spans":[{"start":0,"end":3,"label":"X"}]}',
      '12345678901234567890',
    ],
    ['hf', lines({ id: 's-9', tokens: ['Bob', 'left'], pos: [1, 2], ner_tags: ['B-X', 'O'] }), 's-9'],
    ['csv', 'Sentence,Word,Tag\ns-9,Bob,B-X\n,left,O\n', 's-9'],
    ['conllu', `# sent_id = s-9\n1\tBob\tbob\tX${'\t_'.repeat(6)}\n`, 's-9'],
  ])('%s keeps its id through a change of text, and counts the rest', async (format, source, id) => {
    const { written, notes, labels } = await edit(source, format, '[Bob]', '[Bobby]');
    expect([written, notes, labels]).toEqual([
      expect.stringContaining(id),
      expect.stringMatching(/lost their.*: 1/),
      ['Bobby/X'],
    ]);
  });

  it('other columns and comments stay through a new label', async () => {
    expect((await edit('# id = 1\nBob NNP B-X\nleft VBD O\n', 'conll', '](X)', '](Y)')).written).toBe(
      '# id = 1\nBob NNP B-Y\nleft VBD O\n\n',
    );
    expect((await convertText('%% first\n✓ a\n%% last\n', 'tags', 'tags')).text).toBe('%% first\n✓ a\n%% last\n');
  });

  it('damaged metadata is an error on its line', async () => {
    await expect(convertText('a\n%% document: {"format":"conll","data":{}}\nb\n', 'tags', 'conll')).rejects.toThrow(
      ':2: this metadata is damaged',
    );
  });
});

describe('output', () => {
  const documents = Array.from({ length: 40 }, (_, k) => `%% document:\n✓ [a${k}](T${k % 7})\n✓ b${k}\n`).join('');
  const split = async (seed) => {
    const { files } = await convertText(documents, 'tags', 'jsonl', { split: [80, 10, 10], seed });
    return ['train', 'dev', 'test'].map((name) =>
      records(
        readFileSync(
          files.find((each) => each.endsWith(name)),
          'utf8',
        ),
      ).map(({ text }) => text),
    );
  };

  it('splits by document, the same way for the same seed', async () => {
    const parts = await split(1);
    parts.forEach((part, k) => expect(Math.abs(part.length - [32, 4, 4][k])).toBeLessThanOrEqual(3));
    expect(parts.flat().sort()).toEqual(Array.from({ length: 40 }, (_, k) => `a${k}\nb${k}`).sort());
    expect(await split(1)).toEqual(parts);
    expect(await split(2)).not.toEqual(parts);
  });

  it('keeps the numbers in a label list, and reads numbered tags through it', async () => {
    const list = disk.write('hf/labels.json', '["B-Z","O"]');
    await convertText('a B-A\n', 'conll', 'hf', { output: disk.path('hf/out') });
    expect(JSON.parse(readFileSync(list, 'utf8'))).toEqual(['B-Z', 'O', 'B-A', 'I-A']);
    const numbered = lines({ tokens: ['a', 'b', 'c'], ner_tags: [null, 2, -100] });
    expect(labelsOf(await readSentences(disk.write('hf/in', numbered), 'hf'), true)).toEqual(['b/A']);
    await expect(readSentences(file(numbered), 'hf')).rejects.toThrow('labels.json');
  });

  it('never replaces a source, by any name', async () => {
    const path = file(['Bob', 'T1\tX 0 3\tBob\n']);
    linkSync(path, `${path}.link`);
    for (const output of [path, `${path}.link`, path.replace(/ann$/, 'txt')])
      await expect(convertFile(path, 'brat', 'conll', { output })).rejects.toThrow('never written over');
    expect(labelsOf(await readSentences(path, 'brat'))).toEqual(['Bob/X']);
  });

  it.each([
    ['a late error', `${'a O\n\n'.repeat(30_000)}a b c d\n`, 'conll', 'expected 2 columns'],
    [
      'output that reads back differently',
      lines({ tokens: ['-DOCSTART-', 'a'], ner_tags: ['O', 'B-X'] }),
      'hf',
      'does not read back',
    ],
  ])('leaves the old file and no other after %s', async (name, source, format, message) => {
    const output = disk.write(`${name}/out`, 'old');
    await expect(convertText(source, format, 'conll', { output })).rejects.toThrow(message);
    expect([readdirSync(dirname(output)), readFileSync(output, 'utf8')]).toEqual([['out'], 'old']);
  });
});
