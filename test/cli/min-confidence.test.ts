import { beforeAll, expect, it } from 'vitest';
import { marginalia, succeed } from '../support/cli';
import { disk, file, records } from '../support/conversion';
import { columns, visits } from '../support/files';

const model = disk.path('visits.crf');
beforeAll(() => void succeed(['train', file(columns(...visits())), '-o', model]));

it('drops and counts the same guesses in tag, on columns too, and in convert', () => {
  const text = 'Zed went to Oslo today .';
  const tag = (from, input, ...more) => marginalia(['tag', '-m', model, '-', '--from', from, ...more], { input });
  const all = tag('text', text, '--to', 'jsonl').stdout;
  const [low, high] = records(all)[0].spans.toSorted((a, b) => a.confidence - b.confidence);
  const least = ['--min-confidence', String((low.confidence + high.confidence) / 2)];
  const convert = ['convert', '-', '--from', 'jsonl', '--to', 'jsonl', '--include-unreviewed', ...least];
  for (const result of [tag('text', text, '--to', 'jsonl', ...least), marginalia(convert, { input: all })]) {
    expect(records(result.stdout)[0].spans).toEqual([high]);
    expect(result.stderr).toMatch(/score is below [\d.]+: 1\n/);
  }
  expect(tag('conll', columns(text), ...least).stdout.match(/B-\w+/g)).toEqual([`B-${high.label}`]);
});

it('keeps the scores of an import, and knows that the source read the records in which it found nothing', () => {
  const input = '{"text":"No."}\n{"text":"Ada ran","spans":[{"start":0,"end":3,"label":"PER","score":0.9}]}\n';
  const { stdout, stderr } = marginalia(['convert', disk.write('llm.jsonl', input), '--to', 'tags']);
  expect(stdout.match(/"sources":.*/g)).toEqual([
    '"sources":[{"name":"llm.jsonl","spans":[]}]}',
    '"sources":[{"name":"llm.jsonl","spans":[[0,3,"PER",0.9]]}]}',
  ]);
  expect(stderr).not.toContain('untouched');
});
