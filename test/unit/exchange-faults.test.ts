// Merge conflicts, writes that fail, and names or text that another program would act on.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { isConflictMarker } from '../../server/src/corpus/conflicts';
import { FORMATS } from '../../server/src/corpus/formats';
import { pathsOf } from '../../server/src/exchange/parts';
import { marginalia } from '../support/cli';
import { convertText, disk, file, labelsOf, lines, readSentences, records } from '../support/conversion';
import { CLI } from '../support/files';
import { until } from '../support/lsp-client';

const isWindows = process.platform === 'win32';
const listed = (folder) => readdirSync(disk.path(folder)).sort();

describe('a merge conflict', () => {
  const conflict = '\n<<<<<<< HEAD\r\na O\n=======\na B-X\n>>>>>>> topic\n';

  it.each(FORMATS)('is refused in %s', async (format) => {
    const path = file(format === 'brat' ? ['a', conflict] : conflict);
    await expect(readSentences(path, format)).rejects.toThrow(`${path}:2: this is a merge conflict marker`);
  });

  it('is found far down a file, by train', () => {
    const path = file(`${'a B-X\n\n'.repeat(50_000)}>>>>>>> 1a2b3c4 (Fix PER)\n`);
    expect(marginalia(['train', path, '-o', `${path}.crf`]).stderr).toContain(`${path}:100001: this is a merge`);
  });

  it.each(['<<<<<<< Updated upstream', '<<<<<<< HEAD:a.tags', '>>>>>>> origin/main', '<<<<<<<< ours'])(
    'has the marker %s',
    (line) => expect(isConflictMarker(line)).toBe(true),
  );

  it('is not seen in tokens that look like its markers', async () => {
    const path = file('<<<<<<< O\n======= O\n>>>>>>> B-arrow\n');
    expect(labelsOf(await readSentences(path, 'conll'), true)).toEqual(['<<<<<<</O', '=======/O', '>>>>>>>/arrow']);
  });

  it('can be the subject of a text', async () => {
    const { text } = await convertText(lines({ text: conflict, spans: [] }), 'jsonl', 'tags');
    expect(records((await convertText(text, 'tags', 'jsonl', { includeUnreviewed: true })).text)[0].text).toBe(
      conflict,
    );
  });

  it('does not appear when a reviewed line of such a text loses its check', async () => {
    const { text } = await convertText(lines({ text: '>>>>>>> Ann wrote', reviewed: true }), 'jsonl', 'tags');
    expect(text).toContain('\n✓ \\u{3e}>>>>>> Ann wrote\n');
  });
});

describe('a write that fails', () => {
  const corpus = 'a B-X\n\n'.repeat(5000);

  it.skipIf(isWindows)('for want of room leaves the old file and no other', () => {
    const output = disk.write('full/out.jsonl', 'old');
    const command = [process.execPath, CLI, 'convert', file(corpus), '--to', 'jsonl', '-o', output];
    const { stderr } = spawnSync('sh', ['-c', 'ulimit -f 16; exec "$@"', 'sh', ...command], { encoding: 'utf8' });
    expect(stderr).toBe(`${output}: the file is larger than this disk allows\n`);
    expect([listed('full'), disk.read('full/out.jsonl')]).toEqual([['out.jsonl'], 'old']);
  });

  it.skipIf(isWindows || process.getuid!() === 0)('in a read-only folder says so (not as root)', async () => {
    mkdirSync(disk.path('locked'), 0o555);
    const output = disk.path('locked/out');
    await expect(convertText(corpus, 'conll', 'hf', { output })).rejects.toThrow(`${output}: permission denied`);
  });

  it('spares a read-only file, and a file that is replaced keeps its permissions', async () => {
    const output = disk.write('modes/out', 'old');
    chmodSync(output, 0o400);
    await expect(convertText('a O\n', 'conll', 'jsonl', { output })).rejects.toThrow('this file is read-only');
    chmodSync(output, 0o600);
    const { mode } = statSync(output);
    await convertText('a O\n', 'conll', 'jsonl', { output });
    expect(statSync(output).mode).toBe(mode);
  });

  it('by a cancel takes away the folders that it made', async () => {
    mkdirSync(disk.path('made'));
    const options = { output: disk.path('made/a/b/out'), signal: AbortSignal.abort() };
    await expect(convertText(corpus, 'conll', 'hf', options)).rejects.toThrow('abort');
    expect(listed('made')).toEqual([]);
  });

  it.each(isWindows ? ['SIGKILL'] : ['SIGKILL', 'SIGINT'])('by %s leaves the old file', async (signal) => {
    const output = disk.write(`${signal}/out`, 'old');
    const child = spawn(process.execPath, [CLI, 'convert', '-', '--from', 'conll', '--to', 'jsonl', '-o', output]);
    await until(() => listed(signal).length === 2);
    // This export must not take the other's scratch folder for an abandoned one.
    await convertText('a O\n', 'conll', 'jsonl', { output: disk.path(`${signal}/next`) });
    expect(listed(signal)).toHaveLength(3);
    child.kill(signal as NodeJS.Signals);
    await once(child, 'exit');
    if (signal === 'SIGKILL') await convertText('a O\n', 'conll', 'jsonl', { output: disk.path(`${signal}/next`) });
    expect([listed(signal), disk.read(`${signal}/out`)]).toEqual([['next', 'out'], 'old']);
  });
});

it("never replaces a project's file, even as a part of a split", async () => {
  disk.write('project/marginalia.json', '{"test": "data/*.test.conll"}');
  disk.write('project/data/x.test.conll', 'old');
  const options = { output: disk.path('project/data/x.conll'), split: [1, 1] };
  await expect(convertText('a O\n', 'conll', 'conll', options)).rejects.toThrow(
    'x.test.conll: this belongs to a project',
  );
  expect(listed('project/data')).toEqual(['x.test.conll']);
});

it.each([
  ['C:\\语料 v1.0\\out', 'conll', 'C:\\语料 v1.0\\out.train'],
  ['C:\\a.b\\人 名.conll', 'conll', 'C:\\a.b\\人 名.train.conll'],
  ['a/.hidden', 'conll', 'a/.hidden.train'],
  ['a/v1.0/', 'brat', 'a/v1.0.train'],
] as const)('names the first part of %s', (path, format, first) =>
  expect(pathsOf(path, format, [1, 1])[0]).toBe(first),
);

it.each(['=1+1', ' =1+1', '@SUM(A1)', '-1+A1', '＝1+1', "'=1"])('keeps %j as text in CSV', async (cell) => {
  const { text, path } = await convertText(lines({ tokens: [cell], tags: ['=A1'] }), 'hf', 'csv');
  expect(text.split('\n')[1]).toBe(`Sentence: 1,'${cell},'=A1`);
  expect(labelsOf(await readSentences(path, 'csv'))).toEqual([`${cell}/=A1`]);
});

it('limits the labels of CRFsuite data', () => {
  const path = file(Array.from({ length: 5001 }, (_, k) => `w${k}\tf\n\n`).join(''));
  expect(marginalia(['train', path, '--from', 'crfsuite', '-o', `${path}.crf`]).stderr).toContain(
    'limit of 5000 labels',
  );
});
