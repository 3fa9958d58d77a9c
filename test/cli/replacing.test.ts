// What may take the place of an existing file, and how it gets there.
import { spawnSync } from 'node:child_process';
import { lstatSync, readFileSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { URI } from 'vscode-uri';
import { files } from '../../server/src/host/disk';
import { marginalia } from '../support/cli';
import { CLI, ROOT, columns, scratch, visits } from '../support/files';

const [first, second] = [columns(...visits().slice(0, 10)), columns(...visits().slice(10))];
let disk;
beforeEach(() => void (disk = scratch({ 'a.conll': first, 'b.conll': second })));
afterEach(() => disk.remove());

const run = (command) => marginalia(command.split(' '), { cwd: disk.folder });
const refusal = (text) => ({ status: 1, stderr: expect.stringContaining(text) });

describe('a model', () => {
  it('does not replace a corpus, whoever writes it', async () => {
    expect(run('train -o a.conll b.conll')).toMatchObject(refusal('a.conll: this is not a model'));
    const { train } = await import(join(ROOT, 'dist/library.js'));
    const model = train([{ tokens: ['Ada'], tags: ['B-PER'] }]);
    expect(() => model.save(disk.path('a.conll'))).toThrow('this is not a model');
    expect(() => files.write(URI.file(disk.path('a.conll')).toString(), model.toBytes())).toThrow('not a model');
    expect(disk.read('a.conll')).toBe(first);
  });

  it('replaces a model, even a damaged one, and an empty file', () => {
    disk.write('m', '');
    expect(run('train a.conll -o m').status).toBe(0);
    disk.write('m', readFileSync(disk.path('m')).subarray(0, 50));
    expect(run('train b.conll -o m').status).toBe(0);
    expect(run('inspect m').status).toBe(0);
  });

  it.skipIf(process.platform === 'win32')('is written through a link', () => {
    symlinkSync(disk.write('real', ''), disk.path('link'));
    run('train a.conll -o link');
    expect([lstatSync(disk.path('link')).isSymbolicLink(), run('inspect real').status]).toEqual([true, 0]);
  });

  it('is not replaced by a conversion, or by a part of one', () => {
    run('train a.conll -o m.test');
    expect(run('convert a.conll --to jsonl -o m.test')).toMatchObject(refusal('this is a model'));
    expect(run('convert a.conll --to jsonl -o m --split 1,1')).toMatchObject(refusal('this is a model'));
    expect(run('inspect m.test').status).toBe(0);
  });
});

describe('a conversion', () => {
  it.each(['jsonl', 'conll'])('to %s spares the first file of -o *.conll', (to) => {
    expect(run(`convert --to ${to} -o a.conll b.conll`)).toMatchObject(refusal('name the inputs before -o'));
    expect(disk.read('a.conll')).toBe(first);
  });

  it.each(['b.conll --to conll -o all.conll', '--to jsonl -o all.jsonl b.conll'])('can be run again: %s', (args) => {
    expect([run(`convert ${args}`).status, run(`convert ${args}`).status]).toEqual([0, 0]);
  });
});

describe('a rename that is refused', () => {
  const runWhileBusy = (command, BUSY_FILE, BUSY_CODE, BUSY_TIMES) =>
    spawnSync(process.execPath, ['-r', join(ROOT, 'test/support/busy-renames.cjs'), CLI, ...command.split(' ')], {
      cwd: disk.folder,
      encoding: 'utf8',
      env: { ...process.env, BUSY_FILE, BUSY_CODE, BUSY_TIMES },
    });

  it.each([
    ['train a.conll -o out', 'EPERM'],
    ['convert a.conll --to jsonl -o out', 'EBUSY'],
    ['convert a.conll --to brat -o out', 'EACCES'],
  ])('for a moment is tried again: %s', (command, code) => {
    expect(runWhileBusy(command, 'out', code, '5').status).toBe(0);
    expect(readdirSync(disk.folder).sort()).toEqual(['a.conll', 'b.conll', 'out']);
  });

  it('for good, on the last part of a split, puts back the others', () => {
    for (const part of ['test', 'train']) disk.write(`parts/x.${part}`, 'old');
    expect(
      runWhileBusy('convert a.conll --to jsonl -o parts/x --split 1,1,1', 'x.train', 'EBUSY', 'Infinity'),
    ).toMatchObject(refusal('x.train: another program is using this file'));
    expect(readdirSync(disk.path('parts')).map((name) => `${name} ${disk.read(`parts/${name}`)}`)).toEqual([
      'x.test old',
      'x.train old',
    ]);
  });
});
