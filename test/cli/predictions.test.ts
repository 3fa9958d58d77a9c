// What `tag` writes is a guess, and never takes the place of a person's work.
import { beforeAll, describe, expect, it } from 'vitest';
import { marginalia, succeed } from '../support/cli';
import { convertText, disk, file, labelsOf, lines, readSentences, records } from '../support/conversion';
import { columns, visits } from '../support/files';

const model = disk.path('visits.crf');
beforeAll(() => void succeed(['train', file(columns(...visits())), '-o', model]));

const text = 'Ada went to Oslo today .';
const tag = (from, input, ...more) => succeed(['tag', '-m', model, '-', '--from', from, ...more], { input });
const guessesOf = (sentences) => labelsOf(sentences.map((each) => ({ ...each, spans: each.guesses })));

describe.each(['jsonl', 'label-studio', 'prodigy', 'doccano', 'spacy', 'hf', 'csv'])('in %s', (format) => {
  it('guesses read back as guesses, and a text with none as unreviewed', async () => {
    const tagged = await readSentences(file(tag('text', `${text}\nwent to today .\n`, '--to', format)), format);
    expect(guessesOf(tagged)).toEqual(['Ada/PER', 'Oslo/LOC']);
    expect(tagged.map(({ spans, reviewed }) => [spans, reviewed])).toEqual(Array(2).fill([[], false]));
  });

  it("a person's labels stay, and a second run changes nothing", async () => {
    const source = columns('Ada/B-ORG went/O to/O Oslo/O', 'Bob went to Lima today .');
    const { text: input } = await convertText(source, 'conll', format, { includeUnreviewed: true });
    const keeping = ['label-studio', 'prodigy', 'doccano'].includes(format) ? [] : ['--keep-labels'];
    const output = tag(format, input, ...keeping);
    const tagged = await readSentences(file(output), format);
    expect([labelsOf(tagged), guessesOf(tagged)]).toEqual([['Ada/ORG'], ['Bob/PER', 'Lima/LOC']]);
    expect(tagged.map(({ reviewed }) => reviewed)).toEqual([true, false]);
    expect(tag(format, output, ...keeping)).toBe(output);
  });
});

describe('jsonl', () => {
  it('gives each span a confidence, and says that a record with none is unreviewed', () => {
    const [full, empty] = records(tag('jsonl', lines({ text }, { id: 2, text: 'went to today .' })));
    expect(full.spans.map(({ confidence }) => confidence > 0.5 && confidence <= 1)).toEqual([true, true]);
    expect(empty).toEqual({ id: 2, text: 'went to today .', spans: [], reviewed: false });
  });

  it('never passes the labels of a test set off as the answer', () => {
    const [{ spans }] = records(tag('jsonl', lines({ text, spans: [{ start: 0, end: 3, label: 'ORG', by: 7 }] })));
    expect(spans[0]).toEqual({ start: 0, end: 3, label: 'PER', confidence: expect.any(Number) });
  });

  it.each(['score', 'confidence'])('reads a span with a %s as a guess, until it is accepted', async (key) => {
    const input = lines({ text, spans: [{ start: 0, end: 3, label: 'PER', [key]: 0 }] });
    const { text: work } = await convertText(input, 'jsonl', 'tags');
    expect((await convertText(work, 'tags', 'jsonl', { includeUnreviewed: true })).text).toBe(input);
    const accepted = await convertText(work.replace('[Ada](PER?)', '✓ [Ada](PER)'), 'tags', 'jsonl');
    expect(records(accepted.text)).toEqual([{ text, spans: [{ start: 0, end: 3, label: 'PER' }] }]);
  });

  it('holds the words of a segmentation as guesses', async () => {
    const segmenter = disk.path('words.crf');
    succeed(['train', file('南京市 长江 大桥\n长江 很 长\n'), '--from', 'segmented', '-o', segmenter]);
    const run = (...more) =>
      succeed(['tag', '-m', segmenter, '-', '--from', 'jsonl', ...more], { input: lines({ text: '长江大桥' }) });
    const word = (start) => ({ start, end: start + 2, label: 'WORD', confidence: expect.any(Number) });
    expect(records(run())[0].spans).toEqual([word(0), word(2)]);
    expect((await convertText(run(), 'jsonl', 'tags')).text).toContain('\n长江|?大桥');
    expect(records(run('--to', 'hf'))[0].ner_tags).toEqual(['?B', '?E', '?B', '?E']);
  });
});

it('adds a prediction to a Label Studio task, beside all that it holds', () => {
  const value = { start: 0, end: 3, text: 'Ada', labels: ['ORG'] };
  const result = [{ id: 'r', from_name: 'ner', to_name: 'body', type: 'labels', value }];
  const task = {
    id: 1,
    data: { body: text },
    annotations: [
      { id: 4, completed_by: 9, was_cancelled: true, result: [] },
      { id: 5, completed_by: 7, result },
    ],
    predictions: [{ model_version: 'other', result }],
  };
  const [tagged] = JSON.parse(tag('label-studio', JSON.stringify([task])));
  const [own, ...others] = tagged.predictions;
  expect({ ...tagged, predictions: others }).toEqual(task);
  expect(own.result).toMatchObject(
    ['PER', 'LOC'].map((label) => ({ from_name: 'ner', score: expect.any(Number), value: { labels: [label] } })),
  );
});

it.each(['accept', 'reject', 'ignore'])('never puts guesses under the answer "%s" in Prodigy', (answer) => {
  const task = { text, spans: [{ start: 0, end: 3, label: 'ORG' }], answer, _annotator_id: 'a' };
  const { stdout, stderr } = marginalia(['tag', '-m', model, '-', '--from', 'prodigy'], { input: lines(task) });
  expect(records(stdout)).toEqual([task]);
  expect(stderr).toContain('Kept the labels of 1 sentence');
  const [fresh] = records(tag('prodigy', lines(task), '--ignore-labels'));
  expect([fresh.answer, fresh._annotator_id, fresh.spans.length]).toEqual([undefined, undefined, 2]);
});
