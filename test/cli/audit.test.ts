import { afterAll, expect, it } from 'vitest';
import { marginalia, succeed } from '../support/cli';
import { columns, scratch, visits } from '../support/files';

const disk = scratch({ 'gold.conll': columns(...visits(), ...visits()) });
afterAll(disk.remove);

const audit = (args, input = undefined) => succeed(['audit', ...args], { cwd: disk.folder, input });

it('names the file and line of each mistake, the likeliest first', () => {
  disk.write('new.conll', columns('Ada/B-LOC went/O to/O Lima/B-LOC !/O', 'Bob/B-PER went/O to/O Oslo/O today/O !/O'));
  const mistakes = JSON.parse(audit(['gold.conll', 'new.conll', '--json']));
  expect(mistakes[0].score).toBeGreaterThanOrEqual(mistakes[1].score);
  expect(mistakes.sort((a, b) => a.line - b.line)).toEqual([
    { file: 'new.conll', line: 1, text: 'Ada', label: 'LOC', suggested: 'PER', score: expect.any(Number) },
    { file: 'new.conll', line: 10, text: 'Oslo', label: 'O', suggested: 'LOC', score: expect.any(Number) },
  ]);
});

it('finds a mistake in a corpus that is large enough for two folds', () => {
  const numbered = Array.from({ length: 750 }, (_, k) => visits().map((visit) => `${visit} ${k}/O`));
  disk.write('large.conll', columns('Ada/B-LOC went/O to/O Lima/B-LOC today/O ./O', ...numbered.flat()));
  expect(JSON.parse(audit(['large.conll', '--json']))).toMatchObject([{ line: 1, label: 'LOC', suggested: 'PER' }]);
});

it('reads standard input, and shows other edges', () => {
  const input = columns('Bob/B-PER went/I-PER to/O Oslo/B-LOC today/O !/O');
  expect(audit(['gold.conll', '-'], input)).toMatch(/^<stdin>:1: "Bob went" PER -> "Bob" PER \([\d.]+\)\n$/);
});

it('finds a wrong word boundary', () => {
  const lines = ['我们', '他们', '学生', '老师'].flatMap((who) =>
    ['北京', '上海', '音乐', '电影'].map((what) => `${who} 喜欢 ${what}`),
  );
  const [first] = JSON.parse(audit(['-', '--from', 'segmented', '--json'], ['大家 喜 欢 北京', ...lines].join('\n')));
  expect(first).toMatchObject({ line: 1, text: '喜 | 欢', suggestedText: '喜欢' });
});

it('refuses a file that is too small to check, but not one of a few long sentences', () => {
  const { status, stdout, stderr } = marginalia(['audit', '-', '--json'], { input: columns(...visits().slice(0, 9)) });
  expect([status, stdout, stderr]).toEqual([1, '', expect.stringContaining('Too little is labelled')]);
  const input = columns(visits().join(' '), visits().reverse().join(' '));
  expect(audit(['-', '--json'], input)).toBe('[]\n');
});

it('finds nothing in a clean file, and fails in one line without labels', () => {
  expect(audit(['gold.conll', '--json'])).toBe('[]\n');
  const { status, stderr } = marginalia(['audit', '-'], { input: columns('no labels') });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^<stdin>:1: there are no labels.*\n$/)]);
});
