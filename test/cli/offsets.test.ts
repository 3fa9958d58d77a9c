// Offsets that do not fit their text are noticed for the whole file.
import { expect, it } from 'vitest';
import { marginalia } from '../support/cli';
import { disk, file, lines, records } from '../support/conversion';

const record = (text, ...spans) => ({ text, spans: spans.map(([start, end, label = 'X']) => ({ start, end, label })) });

function convert(input, ...options) {
  const { status, stdout, stderr } = marginalia([
    'convert',
    file(input),
    '--from',
    'jsonl',
    '--to',
    'jsonl',
    ...options,
  ]);
  const words = ({ text, spans }) => spans.map(({ start, end }) => [...text].slice(start, end).join(''));
  return { status, stderr, words: status === 0 ? records(stdout).flatMap(words) : undefined };
}

it.each([
  ['inclusive ends', [record('Ada left Oslo', [0, 2], [9, 12]), record('北京很大', [0, 1])], ['Ada', 'Oslo', '北京']],
  ['utf-16', [record('😀 北京很大', [3, 5]), record('😀😀 Ada left', [5, 8])], ['北京', 'Ada']],
  ['CRLF as one', [record('Ada left.\r\n\r\nBob came.', [0, 3], [11, 14])], ['Ada', 'Bob']],
  ['utf-16, CRLF as one, inclusive ends', [record('😀 Ada\r\n\r\nsaw Bob there', [3, 5], [12, 14])], ['Ada', 'Bob']],
])('reads a file that fits only with %s, says so, and writes it right', (counting, input, words) => {
  expect(convert(lines(...input))).toMatchObject({ words, stderr: expect.stringContaining(counting) });
});

it('refuses offsets that no counting fits', () => {
  const input = lines(record('Then Ada left Oslo for good', [6, 10], [16, 20]));
  expect(convert(input)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('2 of 2 spans start inside a word'),
  });
});

it('refuses what may be an ending or an inclusive end, until it is told', () => {
  const input = lines(record('Merkels Rede', [0, 6]));
  expect(convert(input)).toMatchObject({ status: 1, stderr: expect.stringContaining('--offsets') });
  expect(convert(input, '--offsets', 'code-points').words).toEqual(['Merkel']);
});

it('believes a file whose other spans fit, and lists the cut words', () => {
  const input = lines(
    record('Merkels Rede in Bonn und Ulm', [0, 6], [16, 20], [25, 28]),
    record('김철수는 갔다', [0, 3]),
  );
  expect(convert(input)).toMatchObject({
    words: ['Merkel', 'Bonn', 'Ulm', '김철수'],
    stderr: expect.stringMatching(/inside a word.*: 1\n.*"Merkel"/),
  });
});

it('keeps the counting of a brat file through an edit, fragments included', () => {
  disk.write('brat/d.txt', 'Ada left.\r\nBob King came to Oslo.\r\n');
  disk.write('brat/d.ann', 'T1\tPER 10 13;14 18\tBob King\nT2\tACT 19 23\tcame\n');
  const work = marginalia(['convert', disk.path('brat'), '--to', 'tags']).stdout;
  expect(work).toContain('[Bob King](PER) [came](ACT)');
  const edited = disk.write('work.tags', work.replace('to Oslo.', 'to [Oslo](LOC).'));
  expect(marginalia(['convert', edited, '--to', 'brat', '-o', disk.path('out')]).status).toBe(0);
  expect(disk.read('out/d.ann')).toBe('T1\tPER 10 13;14 18\tBob King\nT2\tACT 19 23\tcame\nT3\tLOC 27 31\tOslo\n');
});
