// JSON as other tools and models write it.
import { dirname, join } from 'node:path';
import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { detectFormat } from '../../server/src/exchange/detection';
import { spansOf, textOf } from '../../server/src/exchange/document';
import { fileSource } from '../../server/src/host/source';
import { convertFile, disk, lines, readDocuments, records } from '../support/conversion';

let count = 0;
const save = (content, name = 'in.json') =>
  disk.write(`kinds-${++count}/${name}`, typeof content === 'string' ? content : JSON.stringify(content));

/** Each document as a .tags file would show it, with ✓ if it is reviewed. */
async function shown(path, reading = {}) {
  const documents = await readDocuments(path, await detectFormat(fileSource(path)), reading);
  return documents.map((document) => {
    let text = textOf(document.passages);
    for (const { start, end, label, isGuess } of spansOf(document).reverse())
      text = `${text.slice(0, start)}[${text.slice(start, end)}](${isGuess ? '?' : ''}${label})${text.slice(end)}`;
    return (document.passages[0].reviewed ? '✓ ' : '') + text.trim();
  });
}

const check = async (content, expected, reading = {}) =>
  expect(await shown(save(content), reading)).toEqual([expected].flat());

async function converted(content, to, options = {}) {
  const path = save(content);
  return convertFile(path, await detectFormat(fileSource(path)), to, options);
}

const text = 'Ada left Oslo';
const ada = { start: 0, end: 3, label: 'PER' };
const ADA = '✓ [Ada](PER) left Oslo';
const GUESSED = '[Ada](?PER) left Oslo';

describe('spaCy', () => {
  const pair = [text, { entities: [[0, 3, 'PER']] }];

  test.each([
    ['ents', { text, ents: [ada], sents: [{ start: 0, end: 13 }], spans: {} }],
    ['ents beside tagged tokens', { text, ents: [ada], tokens: [{ start: 4, end: 8, tag: 'VBD' }] }],
    ['offsets as strings', { text, ents: [{ start: '0', end: '3', label: 'PER' }] }],
    ['a span group', { text, ents: [], spans: { sc: [ada] } }],
    ['pairs', [pair]],
    ['indented pairs', JSON.stringify([pair], null, 2)],
    ['a pair on a line', lines(pair)],
    ['pairs beside classes', { classes: ['PER'], annotations: [null, pair] }],
    ['indented pairs beside classes', JSON.stringify({ classes: ['PER'], annotations: [pair] }, null, 2)],
    ['objects under entities', { text, entities: [{ start: 0, end: 3, type: 'PER' }] }],
  ])('%s', (_, content) => check(content, ADA));

  test('pairs count code points', () => check([['😀 Ada', { entities: [[2, 5, 'PER']] }]], '✓ 😀 [Ada](PER)'));

  const paragraph = (key) => ({
    [key]: 'Ada (me).',
    sentences: [{ tokens: ['Ada', '(', 'me', ')', '.'].map((orth, k) => ({ orth, ner: k ? 'O' : 'U-PER' })) }],
  });

  test('raw gives the spaces', () => check([{ paragraphs: [paragraph('raw')] }], '✓ [Ada](PER) (me).'));

  test('the text and the id may be named', async () => {
    const content = [{ id: 0, key: 'k1', paragraphs: [paragraph('body')] }];
    const { text } = await converted(content, 'jsonl', { reading: { textFields: ['body'], idField: 'key' } });
    expect(records(text)).toMatchObject([{ id: 'k1', source_id: 0, text: 'Ada (me).' }]);
    await expect(converted(content, 'jsonl', { reading: { idField: 'nope' } })).rejects.toThrow('no "nope"');
  });
});

describe('Hugging Face', () => {
  const tokens = ['Ada', 'left', 'Oslo'];
  const tags = ['B-PER', 'O', 'O'];

  test('words and ner', () => check({ words: tokens, pos_tags: ['X', 'X', 'X'], ner: tags }, ADA));

  test("WikiANN's spans ride along", async () => {
    const row = { tokens, ner_tags: tags, spans: ['PER: Ada'] };
    await check(row, ADA);
    expect(records((await converted(row, 'hf')).text)).toEqual([row]);
  });

  test.each([
    ['labels.json', { 'B-PER': 1, O: 0 }],
    ['label2id.json', { 'B-PER': 1, O: 0, PAD: -100 }],
    ['id2label.json', { 0: 'O', 1: 'B-PER' }],
    ['config.json', { hidden_size: 8, label2id: { O: 0, 'B-PER': 1 } }],
    ['dataset_info.json', { features: { ner_tags: { feature: { names: ['O', 'B-PER'] } } } }],
  ])('numbers are named by %s', async (name, list) => {
    const path = save({ tokens, ner_tags: [1, 0, 0] });
    writeFileSync(join(dirname(path), name), JSON.stringify(list));
    expect(await shown(path)).toEqual([ADA]);
  });

  test('the text and the id may be named', async () => {
    const row = { key: 7, toks: ['Ada', '!'], ner_tags: ['B-PER', 'O'] };
    const named = async (content, textField) =>
      records((await converted(content, 'jsonl', { reading: { textFields: [textField], idField: 'key' } })).text);
    expect(await named(row, 'toks')).toMatchObject([{ id: 7, text: 'Ada !' }]);
    expect(await named({ ...row, tokens: row.toks, body: 'Ada!' }, 'body')).toMatchObject([{ text: 'Ada!' }]);
    await expect(named(row, 'nope')).rejects.toThrow('no "nope"');
  });

  test('an export named .json is JSON Lines, and imports again', async () => {
    const output = disk.path('named/train.json');
    const written = await converted(lines({ text, spans: [ada] }, { text, spans: [ada] }), 'hf', { output });
    expect(records(written.text)).toEqual([0, 1].map(() => ({ tokens, ner_tags: tags })));
    expect(await detectFormat(fileSource(output))).toBe('hf');
  });

  test('tags with scores are guesses', () =>
    check({ tokens, ner_tags: tags, scores: [0.9, 1, 1] }, '[Ada](?PER) [left Oslo](?O)'));
});

describe('Label Studio', () => {
  const value = { start: 0, end: 3, text: 'Ada', labels: ['PER'] };
  const region = (own = value, more = {}) => ({
    from_name: 'ner',
    to_name: 'doc',
    type: 'labels',
    value: own,
    ...more,
  });
  const task = (result, data = { text }) => ({ id: 1, data, annotations: [{ id: 1, result }] });
  const choice = { type: 'choices', value: { choices: ['Travel'] } };
  const roundTrip = async (content, reading = {}) =>
    JSON.parse((await converted(content, 'label-studio', { reading, includeUnreviewed: true })).text);

  test('JSON-MIN, with a second annotator and a task with no entities', async () => {
    const rows = [
      { id: 1, body: text, site: 'web', ner: [value], annotation_id: 1, annotator: 1 },
      { id: 1, body: text, site: 'web', ner: [{ ...value, labels: ['LOC'] }], annotation_id: 2, annotator: 2 },
      { id: 2, body: 'Nobody came', site: 'web', annotation_id: 3, annotator: 1 },
    ];
    await check(rows, [ADA, '✓ Nobody came']);
    const written = await roundTrip(rows);
    expect(written[0].annotations.map(({ completed_by }) => completed_by)).toEqual([1, 2]);
    await check(written, [ADA, '✓ Nobody came']);
  });

  test('the quotes say which field is the text', async () => {
    const tasks = [task([region()], { text: 'A summary', review: text })];
    await check(tasks, ADA);
    expect(await roundTrip(tasks)).toEqual(tasks);
  });

  test('spans in a second text, and regions with no label, are reported and kept', async () => {
    const inTitle = region({ start: 0, end: 3, text: 'Bob', labels: ['PER'] }, { to_name: 'title' });
    const empty = region({ start: 4, end: 8, text: 'left', labels: [] });
    const tasks = [task([region(), inTitle, empty], { title: 'Bob', text })];
    await check(tasks, ADA);
    expect((await converted(tasks, 'jsonl')).notes).toMatch(/spans in another field: 1[^]*regions with no label: 1/);
    expect(await roundTrip(tasks)).toEqual(tasks);
  });

  test("a taxonomy's last step is the label", () =>
    check([task([region({ ...value, labels: undefined, taxonomy: [['Being', 'PER']] }, { type: 'taxonomy' })])], ADA));

  test('the ground truth is read', () => {
    const annotations = [{ result: [] }, { ground_truth: true, result: [region()] }];
    return check([{ data: { text }, annotations }], ADA);
  });

  test('the text and the id may be named', async () => {
    const tasks = [{ id: 1, data: { a: 'Other', b: text, key: 'k1' } }];
    const reading = { textFields: ['b'], idField: 'key' };
    const written = await converted(tasks, 'jsonl', { reading, includeUnreviewed: true });
    expect(records(written.text)).toMatchObject([{ id: 'k1', text, a: 'Other' }]);
    await check(await roundTrip(tasks, reading), text);
    await expect(converted(tasks, 'jsonl')).rejects.toThrow('"a", "b", "key"');
  });

  test('a class reviews the spans only where the project has spans', async () => {
    await check([task([choice])], text, { assumeReviewed: true });
    await check([task([choice]), task([region(), choice])], [`✓ ${text}`, ADA]);
  });

  test('regions of another kind are named', async () => {
    const tasks = [task([region({ start: '/p[1]', end: '/p[1]', startOffset: 0, hypertextlabels: ['PER'] })])];
    await check(tasks, text, { assumeReviewed: true });
    expect((await converted(tasks, 'tags')).notes).toContain('"hypertextlabels"');
  });

  test('a score inside an annotation makes no guess', () => check([task([region(value, { score: 0.4 })])], ADA));
});

describe('labels under a key that was not read', () => {
  const first = {
    jsonl: { text, spans: [ada] },
    doccano: { text, label: [[0, 3, 'PER']] },
    prodigy: { text, spans: [ada], answer: 'accept' },
    hf: { tokens: ['Ada'], ner_tags: ['B-PER'] },
    'label-studio': { data: { text }, annotations: [{ result: [] }] },
  };

  test.each([
    ['jsonl', { text, mentions: [ada] }],
    ['jsonl', { text, spans: [ada], mentions: [{ start: 9, end: 13, label: 'LOC' }] }],
    ['jsonl', { text, mentions: ['B-PER', 'O', 'O'] }],
    ['jsonl', { text, mentions: { gold: [[0, 3, 'PER']] } }],
    ['jsonl', { text, mentions: [{ text: 'Ada', label: 'PER' }] }],
    [
      'jsonl',
      {
        text,
        mentions: [
          ['Ada', 'B-PER'],
          ['left', 'O'],
        ],
      },
    ],
    ['doccano', { text, label: [], mentions: [ada] }],
    ['prodigy', { text, answer: 'accept', mentions: [ada] }],
    ['hf', { tokens: ['Ada'], mentions: ['B-PER'] }],
    ['label-studio', { data: { text, mentions: [ada] } }],
  ])('%s: %j', async (from, record) => {
    const path = save(lines(first[from], record));
    const written = await convertFile(path, from, 'conll', { reading: { assumeReviewed: true } });
    expect(written).toMatchObject({ sentences: 1, leftOut: 1 });
    expect((await convertFile(path, from, 'conll')).notes).toMatch(/^[^-]*under "mentions" were not read: 1\n.*:2$/);
  });

  test('a known key is read in the middle of a file', () =>
    check(lines(first.jsonl, first.doccano, { text, spans: [], ents: [ada] }), [ADA, ADA, ADA]));

  test.each(['jsonl', 'doccano', 'prodigy'])('a record reviewed since stays so in %s', async (to) => {
    const { path } = await converted({ text, spans: [ada], reviewed: true, mentions: [[9, 13, 'LOC']] }, to);
    expect((await readDocuments(path, to))[0].passages[0].reviewed).toBe(true);
  });

  test.each([
    { _view_id: 'classification', label: 'TRAVEL', spans: [] },
    { label: 'TRAVEL' },
    { options: [{ id: 'TRAVEL' }], accept: ['TRAVEL'] },
  ])('a Prodigy classification is no review: %j', async (keys) => {
    const task = { text, answer: 'accept', ...keys };
    await check(task, text, { assumeReviewed: true });
    const written = await converted(task, 'prodigy', { includeUnreviewed: true });
    expect(records(written.text)).toEqual([task]);
    expect(written.notes).toContain('classify');
  });
});

describe("other models' output", () => {
  test.each(
    [
      { text, spans: [{ ...ada, score: 0.5 }] },
      { text, ents: [{ ...ada, confidence: 0.5 }] },
      { text, label: [[0, 3, 'PER', 0.5]] },
      { text, entities: [{ start_offset: 0, end_offset: 3, label: 'PER', score: 0.5 }] },
      { text, _input_hash: 1, spans: [{ ...ada, score: 0.5 }] },
      { text, found: [{ entity_group: 'PER', score: '0.5', word: 'Ada', start: 0, end: 3 }] },
      { text, ner: [{ entity_group: 'PER', score: 0.5, word: 'ada', start: null, end: null }] },
      [[text, [{ entity_group: 'PER', score: 0.5, word: 'Ada', start: 0, end: 3 }]]],
    ].map((content) => [content]),
  )('a score makes a guess: %j', async (content) => {
    await check(content, GUESSED, { assumeReviewed: true });
    await check(content, text, { minConfidence: 0.6 });
  });

  test('an accepted task keeps its labels', () =>
    check({ text, answer: 'accept', spans: [{ ...ada, score: 0.5 }] }, ADA));

  const pieces = [
    ['B-PER', 'Ad', 0, 2, 1],
    ['B-PER', '##a', 2, 3, 2],
    ['I-PER', 'King', 3, 8, 3],
    ['I-PER', 'Bob', 13, 16, 5],
    ['B-LOC', 'Os', 20, 22, 7],
    ['I-ORG', '##lo', 22, 24, 8],
  ].map(([entity, word, start, end, index]) => ({ entity, word, start, end, index, score: 0.9 }));

  test.each([[pieces], [pieces.map((piece) => ({ ...piece, start: null, end: null }))]])(
    'word pieces are joined',
    (entities) =>
      check({ text: 'Ada King met Bob in Oslo', entities }, '[Ada King](?PER) met [Bob](?PER) in [Oslo](?LOC)'),
  );

  test('a pipeline needs its text', () => expect(shown(save([pieces]))).rejects.toThrow('without its text'));

  test.each([
    { spans: [{ text: 'Ada', label: 'PER' }] },
    { entities: [{ entity: 'Ada', type: 'PER' }] },
    { entities: [['Ada', 'PER']] },
    { output: [{ text: 'Ada', label: 'PER', start: 2, end: 6 }] },
    { entities: { PER: ['Ada'], LOC: [] } },
    { PER: ['Ada'], LOC: [] },
    { response: 'Here:\n```json\n{"entities": [{"name": "ADA", "type": "PER"}]}\n```' },
  ])('quoted strings are guesses: %j', (keys) => check({ text, ...keys }, GUESSED, { assumeReviewed: true }));

  test.each([
    ['😀 Al, Alan and Al', { PER: ['Al'] }, '😀 [Al](?PER), Alan and [Al](?PER)'],
    ['New York and York', { LOC: ['York', 'New York'] }, '[New York](?LOC) and [York](?LOC)'],
    [
      'Paris in Paris',
      [
        ['Paris', 'PER'],
        ['Paris', 'LOC'],
      ],
      '[Paris](?PER) in [Paris](?LOC)',
    ],
    ['我在北京工作', { LOC: ['北京'] }, '我在[北京](?LOC)工作'],
    ['O’Neil  (Jr) won', { PER: ["O'Neil (Jr)"] }, '[O’Neil  (Jr)](?PER) won'],
  ])('strings are placed in %s', (text, entities, expected) => check({ text, entities }, expected));

  test('strings that are not found are listed, and leave the record unreviewed', async () => {
    const record = { text, entities: { PER: ['Ad', 'Bob'] } };
    await check(record, text, { assumeReviewed: true });
    const written = await converted(record, 'jsonl', { includeUnreviewed: true });
    expect(written.notes).toMatch(/not in their text.*: 2\n.*PER "Bob"\n.*PER "Ad"/);
    expect(records(written.text)[0].source_entities).toEqual(record.entities);
  });
});
