// The command line when the world goes wrong around it.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, copyFileSync, linkSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { train } from '../../server/src/library';
import { marginalia } from '../support/cli';
import { CLI, columns, scratch, visits } from '../support/files';

const isWindows = process.platform === 'win32';
const TRAIN = ['train', 'train.conll', '-o', 'm.crf'];
const EARLIER = 'MARGCRF\nan earlier model';

let disk;
beforeEach(() => void (disk = scratch({ 'train.conll': columns(...visits()), 'm.crf': EARLIER })));
afterEach(() => disk.remove());

const run = (args, input = undefined) => marginalia(args, { cwd: disk.folder, input });
const models = () => readdirSync(disk.folder).filter((name) => name.includes('.crf'));
const start = (args) => spawn(process.execPath, [CLI, ...args], { cwd: disk.folder });

/** Runs the command after some code of the test's own. */
function runAfter(code, args) {
  const options = { cwd: disk.folder, encoding: 'utf8' } as const;
  return spawnSync(process.execPath, ['--require', disk.write('first.cjs', code), CLI, ...args], options);
}

/** The process signals itself when the new model is written but not yet in place. */
function signalWhileSaving(signal) {
  return runAfter(`require('fs').fsyncSync = () => process.kill(process.pid, '${signal}');`, TRAIN);
}

/** A limit on the size of files cuts a write short, just as a full disk does. */
function runOnFullDisk(command) {
  const script = `ulimit -f 1; exec "$0" "$1" ${command}`;
  return spawnSync('sh', ['-c', script, process.execPath, CLI], { cwd: disk.folder, encoding: 'utf8' });
}

describe('a model that is being replaced', () => {
  it('stays whole if train is killed while saving, and the next run succeeds', () => {
    expect(signalWhileSaving('SIGKILL').status).not.toBe(0);
    expect(disk.read('m.crf')).toBe(EARLIER);
    expect([run(TRAIN).status, run(['inspect', 'm.crf']).status]).toEqual([0, 0]);
  });

  // On Windows these signals cannot be sent to a process, which is killed outright.
  it.skipIf(isWindows).each(['SIGINT', 'SIGTERM', 'SIGHUP'])('is saved to the end on %s, with no litter', (signal) => {
    signalWhileSaving(signal);
    expect([models(), run(['inspect', 'm.crf']).status]).toEqual([['m.crf'], 0]);
  });

  it('stays as it was on Ctrl-C during training', () => {
    // The progress bar is drawn when training starts.
    const { status, stderr } = runAfter(
      `process.stderr.isTTY = true;
       process.stderr.write = (text) => /Training/.test(text) && process.kill(process.pid, 'SIGINT');`,
      TRAIN,
    );
    expect(status).not.toBe(0);
    expect([stderr, models(), disk.read('m.crf')]).toEqual(['', ['m.crf'], EARLIER]);
  });

  it.skipIf(isWindows)('stays whole when the disk takes only part of the new one', () => {
    const { status, stderr } = runOnFullDisk(TRAIN.join(' '));
    expect([status, models(), disk.read('m.crf')]).toEqual([1, ['m.crf'], EARLIER]);
    expect(stderr).toMatch(/^m\.crf: the file is larger than this disk allows\n$/);
  });

  it('is left alone if it is read-only', () => {
    // Nothing is read-only to root, so root runs a copy of the command as nobody.
    const user = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};
    copyFileSync(CLI, disk.path('cli.cjs'));
    chmodSync(disk.folder, 0o777);
    chmodSync(disk.path('m.crf'), 0o444);
    const { status, stderr } = spawnSync(process.execPath, ['cli.cjs', ...TRAIN], { cwd: disk.folder, ...user });
    expect([status, String(stderr), disk.read('m.crf')]).toEqual([1, 'm.crf: this file is read-only\n', EARLIER]);
  });
});

describe('an output that cannot be written', () => {
  it.each([
    ['missing/m.crf', /^missing.m\.crf: no such file or folder\n$/],
    ['.', /^\.: this is a folder, not a file\n$/],
    ['-', /^a model cannot go to standard output/],
  ])('is refused before the input is read: %s', (output, message) => {
    const { status, stderr } = run(['train', '-', '-o', output], 'not even\na corpus at all\n');
    expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
  });

  it('is refused if it is the corpus under another name', () => {
    linkSync(disk.path('train.conll'), disk.path('link.conll'));
    expect(run(['train', 'train.conll', '-o', 'link.conll']).stderr).toMatch(/would overwrite/);
  });

  it.skipIf(isWindows)('is not replaced if it is a named pipe', () => {
    execFileSync('mkfifo', [disk.path('pipe')]);
    expect(run(['train', 'train.conll', '-o', 'pipe']).stderr).toBe('pipe: this is not an ordinary file\n');
    expect(statSync(disk.path('pipe')).isFIFO()).toBe(true);
  });

  it.skipIf(isWindows)('is a failure when the disk takes only part of what tag prints', () => {
    run(TRAIN);
    const { status, stderr } = runOnFullDisk('tag -m m.crf train.conll > tagged.conll');
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(/^<stdout>: the file is larger than this disk allows\n$/),
    ]);
  });
});

describe('a closed pipe', () => {
  it.each(['tag -m m.crf', 'tag -m m.crf --threads 2', 'convert --to jsonl'])('ends %s quietly', async (command) => {
    run(TRAIN);
    disk.write('long.conll', `${disk.read('train.conll')}\n`.repeat(500));
    const child = start([...command.split(' '), 'long.conll']);
    child.stdout.once('data', () => child.stdout.destroy());
    const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, 'exit')]);
    expect([status, stderr.join('')]).toEqual([0, '']);
  });

  it('for messages does not fail training', async () => {
    const child = start(TRAIN);
    child.stderr.destroy();
    expect(await once(child, 'exit')).toEqual([0, null]);
    expect(run(['inspect', 'm.crf']).status).toBe(0);
  });
});

it('takes paths with spaces and Chinese characters, its own among them', () => {
  const [corpus, model] = [
    disk.write('我的 语料/训练 1.conll', disk.read('train.conll')),
    '我的 语料/模型 #1 100%.crf',
  ];
  for (const name of ['cli.js', 'teammate.js', 'tag-thread.js'])
    disk.write(`程序 文件/${name}`, readFileSync(CLI.replace(/cli\.js$/, name)));
  const moved = (...args) =>
    execFileSync(process.execPath, ['程序 文件/cli.js', ...args], {
      cwd: disk.folder,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  moved('train', corpus, '-o', model, '--algorithm', 'lbfgs', '--threads', '2');
  expect(moved('tag', '-m', model, corpus, '--threads', '2')).toMatch(/^Ada B-PER B-PER\n/);
  expect(JSON.parse(moved('eval', '-m', model, corpus, '--json')).f1).toBe(100);
  expect(run(['inspect', '我的 语料/没有.crf']).stderr).toBe('我的 语料/没有.crf: no such file or folder\n');
});

describe('terminal escapes', () => {
  // Erase the screen, set the title, the same in one byte, and reverse the text.
  const ESCAPES = '\x1b[2J\x1b]0;x\x07\x9b2J\u202e';
  const AS_TEXT = String.raw`\u001b[2J\u001b]0;x\u0007\u009b2J\u202e`;
  // Windows allows no ASCII control character in a file's name.
  const file = `${isWindows ? '\x9b2J' : ESCAPES}.conll`;
  const text = columns(...visits(), ...visits(), 'Ada/B-LOC went/O to/O Oslo/B-LOC ./O').replaceAll(
    'Ada',
    `Ada${ESCAPES}`,
  );
  beforeEach(() => {
    disk.write(file, text);
    // Readers refuse such a label, but the library can put one in a model.
    train([{ tokens: ['went', 'to', 'Oslo'], tags: [`B-${ESCAPES}`, 'O', 'B-LOC'] }]).save(disk.path('m.crf'));
    disk.write('label.conll', `Ada B-${ESCAPES}\n`);
  });

  it.each([
    'tag -m m.crf FILE',
    'eval -m m.crf FILE',
    'inspect m.crf',
    'inspect m.crf --json',
    'audit FILE',
    'convert FILE --to jsonl',
    'train label.conll -o m.crf',
    'train FILE -o ESCAPES/m.crf',
    'train FILE -o m.crf --c2 ESCAPES',
    'tag -m m.crf FILE --ESCAPES',
  ])('stay text on a terminal: %s', (command) => {
    const args = command.split(' ').map((word) => word.replace('FILE', file).replace('ESCAPES', ESCAPES));
    const { stdout, stderr } = runAfter('process.stdout.isTTY = true;', args);
    expect(stdout + stderr).toContain(AS_TEXT);
    expect(stdout + stderr).not.toMatch(/(?![\t\n])\p{Cc}|\u202e/u);
  });

  it('reach a pipe exactly', () => {
    expect(run(['tag', '-m', 'm.crf', file]).stdout.replace(/ \S+$/gm, '')).toBe(text);
  });
});
