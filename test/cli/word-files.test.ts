import { afterAll, expect, it } from 'vitest';
import { marginalia, succeed } from '../support/cli';
import { columns, scratch } from '../support/files';

// Nothing in their spelling tells these two groups apart.
const groups = [0, 1].map((group) => Array.from({ length: 40 }, (_, k) => `w${((2 * k + group) * 7919) % 101}q`));
const each = (format) => groups.flatMap((words, group) => words.map((word, k) => format(word, group, k))).join('\n');
const disk = scratch({
  'train.conll': columns(
    ...groups.flatMap((words, group) => words.slice(10).map((word) => `${word}/${['FRUIT', 'TOOL'][group]}`)),
  ),
  'test.conll': columns(
    ...groups.flatMap((words, group) => words.slice(0, 10).map((word) => `${word}/${['FRUIT', 'TOOL'][group]}`)),
  ),
  'glove.txt': each((word, group, k) => `${word} ${group} ${1 - group} ${(k % 7) / 50}`),
  'clusters.txt': each((word, group, k) => `${group}011${k % 2}\t${word}\t9`),
});
disk.write('word2vec.txt', `\ufeff80 3\r\n${disk.read('glove.txt').replaceAll('\n', ' \r\n')}`);
const run = (command) => succeed(command.split(' '), { cwd: disk.folder });
afterAll(disk.remove);

it.each(['--vectors glove.txt', '--vectors word2vec.txt', '--clusters clusters.txt'])(
  'tags unseen words with %s, which the model then holds',
  (option) => {
    run(`train train.conll -o m.crf ${option}`);
    expect(JSON.parse(run('eval -m m.crf test.conll --json')).accuracy).toBe(100);
  },
);

it('cannot without them', () => {
  run('train train.conll -o m.crf');
  expect(JSON.parse(run('eval -m m.crf test.conll --json')).accuracy).toBeLessThan(90);
});

it('names the line of a broken vector', () => {
  disk.write('broken.txt', 'a 1 2 3\nb 1 2\n');
  expect(
    marginalia(['train', 'train.conll', '-o', 'm.crf', '--vectors', 'broken.txt'], { cwd: disk.folder }).stderr,
  ).toMatch(/^broken.txt:2: expected a word and 3 numbers/);
});

it('warns when scoring sentences that were trained on', () => {
  run('train train.conll -o m.crf');
  expect(marginalia(['eval', '-m', 'm.crf', 'train.conll'], { cwd: disk.folder }).stderr).toContain(
    '60 sentences were also in the training data',
  );
});
