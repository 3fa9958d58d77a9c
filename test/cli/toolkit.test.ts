import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { marginalia, succeed } from '../support/cli';
import { NEEDS_CORPORA, columns, corpus, hasCorpora, readCorpus, scratch, visits } from '../support/files';

const disk = scratch({ 'train.conll': columns(...visits()), 'words.template': 'U0:%x[0,0]\nU1:%x[-1,0]\nB\n' });
const run = (command, input = undefined) => succeed(command.split(' '), { cwd: disk.folder, input });
const json = (command, input = undefined) => JSON.parse(run(`${command} --json`, input));
beforeAll(() => run('train train.conll -o m.crf --template words.template'));
afterAll(disk.remove);

describe('general features', () => {
  // A label repeats the one before it at "same", and flips at "flip". No weight for a label or a pair alone can say so.
  const parity = Array.from({ length: 32 }, (_, bits) => {
    let label = bits & 1;
    return [
      `${'ab'[label]}/${'XY'[label]}`,
      ...[1, 2, 3, 4].map((bit) => `${(bits >> bit) & 1 ? 'flip' : 'same'}/${'XY'[(label ^= (bits >> bit) & 1)]}`),
    ].join(' ');
  });

  it.each(['adagrad', 'lbfgs'])('B lines with macros make transitions depend on the input, with %s', (algorithm) => {
    disk.write('parity.conll', columns(...parity));
    const accuracy = (template) => {
      disk.write('t', template);
      run(`train parity.conll -o p.crf --template t --algorithm ${algorithm}`);
      return json('eval -m p.crf parity.conll').accuracy;
    };
    expect(accuracy('U:%x[0,0]\nB:%x[0,0]\n')).toBe(100);
    expect(accuracy('U:%x[0,0]\nB\n')).toBeLessThan(85);
  });

  it("reads CRFsuite's data, with real values", () => {
    const items = [-2, -1, 1, 2]
      .map((value) => `${value < 0 ? 'LOW' : 'HIGH'}\tsize:${value}\ttime=12\\:30\n`)
      .join('\n');
    run('train - --from crfsuite -o real.crf', items);
    expect(run('tag -m real.crf - --from crfsuite', '_\tsize:0.5\n\n_\tsize:-0.5\n')).toBe('HIGH\n\nLOW\n\n');
    expect(json('inspect real.crf').topFeatures[0].features[0].feature).toBe('size');
    expect(
      marginalia(['train', '-', '--from', 'crfsuite', '-o', disk.path('x')], { input: 'A\ttime=12:noon\n' }).stderr,
    ).toMatch(/^<stdin>:1: "noon" is not a value/);
  });
});

it('lists the best readings with probabilities that sum to 1', () => {
  const blocks = run('tag -m m.crf - --nbest 100', 'New\nYork\n').trim().split('\n\n');
  const probabilities = blocks.map((block) => Number(/^# \d+ (\S+)/.exec(block)[1]));
  expect(blocks[0]).toMatch(/^# 0 .*\nNew\tB-LOC\nYork\tI-LOC$/);
  expect([blocks.length, probabilities]).toEqual([11, probabilities.toSorted((a, b) => b - a)]);
  expect(probabilities.reduce((sum, each) => sum + each)).toBeCloseTo(1, 4);
});

it('tags with threads as it does without', () => {
  disk.write(
    'long.conll',
    columns(...Array.from({ length: 40_000 }, (_, k) => `Ada went to ${k % 7 ? 'Oslo' : `x${k}`} today`)),
  );
  expect(run('tag -m m.crf long.conll --threads 3') === run('tag -m m.crf long.conll')).toBe(true);
  disk.write('long.conll', `${disk.read('long.conll')}\na b c\n`);
  expect(marginalia(['tag', '-m', 'm.crf', 'long.conll', '--threads', '2'], { cwd: disk.folder }).stderr).toMatch(
    /^long.conll:240001: expected 2 columns/,
  );
});

describe('training', () => {
  it('makes a sparse model with an L1 penalty, and a smaller one with a minimum count', () => {
    const weights = (options) => (
      run(`train train.conll -o s.crf --template words.template ${options}`),
      json('inspect s.crf').weights
    );
    const dense = weights('--algorithm lbfgs');
    expect(weights('--algorithm lbfgs --min-count 5')).toBeLessThan(dense);
    expect(weights('--c1 0.1 --c2 0')).toBeLessThan(dense / 4);
    expect(json('eval -m s.crf train.conll').f1).toBe(100);
  });

  it('stops early on a development file', () => {
    const full = json('train train.conll -o s.crf --algorithm lbfgs');
    const early = json('train train.conll -o s.crf --algorithm lbfgs --dev train.conll --patience 2');
    expect([early.iterations < full.iterations, early.devF1, json('eval -m s.crf train.conll').f1]).toEqual([
      true,
      100,
      100,
    ]);
  });

  it('searches the penalties by cross-validation', () => {
    const { results, best } = json('tune train.conll --template words.template --c1 0,50 --c2 0.1 --folds 2');
    expect([results.length, best.c1, results[1].f1 < best.f1]).toEqual([2, 0, true]);
  });

  it('shows the label bias that an MEMM has and a CRF has not', () => {
    // After "r", each span has only one way to go on, so a locally normalised model cannot weigh the next letter.
    disk.write(
      'bias.conll',
      columns(...Array(30).fill('r/B-RIB i/I-RIB b/I-RIB'), ...Array(10).fill('r/B-ROB o/I-ROB b/I-ROB')),
    );
    disk.write('t', 'U:%x[0,0]\nB\n');
    const scores = Object.fromEntries(
      json('compare bias.conll bias.conll --template t').map(({ model, f1 }) => [model, f1]),
    );
    expect(scores).toMatchObject({ CRF: 100, MEMM: 75, HMM: 100 });
  });

  it('describes a model', () => {
    const text = run('inspect m.crf');
    expect(text).toMatch(/Labels: LOC \(20\), PER \(20\)[^]*B-\w+ -> E-[^]*Top features for LOC\n +[\d.]+ +U1:to/);
  });
});

describe.skipIf(!hasCorpora)(`L-BFGS on CoNLL-2000${NEEDS_CORPORA}`, () => {
  const options = () => ['--template', corpus('formats/crfpp/chunking.template'), '--algorithm', 'lbfgs'];

  it('reaches one optimum on any number of threads, and a warm start is already there', () => {
    disk.write('part.txt', readCorpus('conll2000/train.txt').split('\n\n').slice(0, 600).join('\n\n'));
    const fit = (...more) =>
      JSON.parse(
        succeed([
          'train',
          disk.path('part.txt'),
          '-o',
          disk.path('l.crf'),
          '--c2',
          '1',
          '--task',
          'tags',
          '--json',
          ...options(),
          ...more,
        ]),
      );
    const [one, two] = [fit('--threads', '1'), fit('--threads', '2')];
    expect(Math.abs(one.loss / two.loss - 1)).toBeLessThan(1e-4);
    expect(fit('--init', disk.path('l.crf'), '--max-iterations', '1').loss / two.loss).toBeLessThan(1.001);
  });
});
