import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { marginalia, succeed } from '../support/cli';
import { NEEDS_CORPORA, columns, corpus, hasCorpora, readCorpus, scratch, visits } from '../support/files';

const disk = scratch({ 'train.conll': columns(...visits()) });
const run = (command, input = undefined) => succeed(command.split(' '), { cwd: disk.folder, input });
const bytes = (name) => readFileSync(disk.path(name));
beforeAll(() => run('train train.conll -o m.crf'));
afterAll(disk.remove);

describe('train', () => {
  it('gives the same model for the same seed', () => {
    for (const [name, seed] of [
      ['a', 7],
      ['b', 7],
      ['c', 8],
    ])
      run(`train train.conll -o ${name}.crf --seed ${seed}`);
    expect(bytes('a.crf').equals(bytes('b.crf'))).toBe(true);
    expect(bytes('a.crf').equals(bytes('c.crf'))).toBe(false);
  });

  it('does not tag everything when only entities are labelled', () => {
    run('train - -o partial.crf', columns(...visits()).replaceAll(' O\n', ' _\n'));
    expect(run('tag -m partial.crf -', 'Bob\nwent\nto\nLima\n.\n')).toBe(
      'Bob\tB-PER\nwent\tO\nto\tO\nLima\tB-LOC\n.\tO\n',
    );
  });

  it('uses feature columns, but not one that repeats the label', () => {
    const rows = Array.from({ length: 60 }, (_, k) => (k % 2 ? `w${k}/odd/A/A` : `w${k}/even/B/B`));
    run('train - -o features.crf', columns(...rows));
    expect(run('tag -m features.crf -', 'new odd B\n\nnew even A\n')).toBe('new odd B A\n\nnew even A B\n');
  });

  it('keeps what an earlier model knew with --init', () => {
    run('train - -o more.crf --init m.crf', columns('Acme/B-ORG hired/O Ada/B-PER'));
    expect(run('tag -m more.crf -', columns('Acme hired Bob', 'went to Oslo today'))).toMatch(
      /Acme _ B-ORG[^]*Oslo _ B-LOC/,
    );
  });
});

describe('tag', () => {
  const input = columns('Ada/B-ORG went to New York today');

  it('adds a last column and ignores labels unless told to keep them', () => {
    expect(run('tag -m m.crf -', input)).toBe(
      'Ada B-ORG B-PER\nwent _ O\nto _ O\nNew _ B-LOC\nYork _ I-LOC\ntoday _ O\n',
    );
    expect(run('tag -m m.crf - --keep-labels --mark-guesses', input)).toMatch(/^Ada B-ORG B-ORG\nwent _ \?O\n/);
    expect(run('tag -m m.crf - --marginals', input)).toMatch(/York _ I-LOC\/0\.9\d{5}\n/);
  });

  it("writes in the training data's scheme, and never an impossible sequence", () => {
    run('train - -o bmes.crf', columns('南/B-LOC 京/M-LOC 市/E-LOC 好/O', '京/S-LOC 好/O'));
    const tags = run('tag -m bmes.crf -', '市\n南\n京\n市\n京\n南\n')
      .trim()
      .split('\n')
      .map((row) => row.split('\t')[1][0])
      .join('');
    expect(tags).toMatch(/^(O|S|BM*E)+$/);
    expect(tags).toContain('BM');
  });

  it('fills in CoNLL-U', () => {
    const row = (upos, misc = '_') => `# text = Go\n1\tGo\tgo\t${upos}\t_\t_\t0\troot\t_\t${misc}\n\n`;
    run('train - --from conllu -o pos.crf', row('VERB'));
    expect(run('tag -m pos.crf - --from conllu', row('_'))).toBe(row('VERB'));
    expect(run('tag -m pos.crf - --from conllu --mark-guesses', row('_'))).toBe(row('_', 'Guess=VERB'));
  });

  it('gives every line of a long input back', () => {
    const long = columns(...Array(30_000).fill('Ada went to 南京 today'));
    expect(run('tag -m m.crf -', long).replace(/ \S+$/gm, '')).toBe(long);
  });
});

describe('eval', () => {
  it('scores each label, and leaves unlabelled tokens out', () => {
    const report = JSON.parse(run('eval - --json', 'a B-X B-X\nb I-X O\nc B-Y B-Y\nd _ B-Y\n'));
    expect(report).toMatchObject({
      tokens: 3,
      unlabelled: 1,
      f1: 50,
      labels: { X: { f1: 0 }, Y: { precision: 100, recall: 100 } },
    });
  });

  it.skipIf(!hasCorpora)(`reproduces conlleval${NEEDS_CORPORA}`, () => {
    expect(succeed(['eval', corpus('formats/conlleval/output.txt')])).toBe(
      readCorpus('formats/conlleval/result.txt').replaceAll('\r', ''),
    );
  });

  it.skipIf(!hasCorpora)(
    `reaches F1 93.6 on CoNLL-2000, with a model and from the output of tag${NEEDS_CORPORA}`,
    () => {
      const [model, test] = [disk.path('chunk.crf'), corpus('conll2000/test.txt')];
      succeed([
        'train',
        corpus('conll2000/train.txt'),
        '-o',
        model,
        '--template',
        corpus('formats/crfpp/chunking.template'),
        '--c2',
        '1',
      ]);
      const report = succeed(['eval', '-m', model, test, '--json']);
      expect(JSON.parse(report).f1).toBeGreaterThan(93.6);
      expect(JSON.parse(run('eval - --json', succeed(['tag', '-m', model, test]))).f1).toBe(JSON.parse(report).f1);
    },
  );
});

describe('bad input', () => {
  beforeAll(() => {
    disk.write('ragged.conll', 'a O\nb O\nc d e O\n');
    disk.write('pos.conll', 'Ada NOUN\nwent VERB\n');
    run('train pos.conll -o pos.crf');
    run('train - -o wide.crf', 'Ada NNP B-PER\nwent VBD O\nOslo NNP B-LOC\n');
    disk.write('bare.conll', 'a\nb\n');
    disk.write('latin.conll', Buffer.from('a O\ncaf\xe9 B-X\n', 'latin1'));
    disk.write('cut.crf', bytes('m.crf').subarray(0, 200));
    disk.write(
      'flipped.crf',
      bytes('m.crf').map((byte, at) => (at === 500 ? ~byte : byte)),
    );
    disk.write('bad.template', 'U:%x[0,0]\nU:%x[0,1]\n');
  });

  it.each([
    ['train missing.conll -o m.crf', /^missing.conll: no such file/],
    ['train ragged.conll -o m.crf', /^ragged.conll:3: expected 2 columns.* found 4/],
    ['train bare.conll -o m.crf', /^bare.conll:1: there are no labels/],
    ['train latin.conll -o m.crf', /^latin.conll:2: this is not valid UTF-8.*--encoding/],
    ['train train.conll -o m.crf --template bad.template', /^bad.template:2: column 1 is not an input/],
    ['train train.conll -o m.crf --c2 lots', /--c2/],
    ['train train.conll -o train.conll', /would overwrite/],
    ['tag -m cut.crf train.conll', /^cut.crf: the model is cut off/],
    ['tag -m flipped.crf train.conll', /^flipped.crf: the model is damaged/],
    ['tag -m train.conll train.conll', /not a Marginalia model/],
    ['eval -m pos.crf train.conll', /has none of this file's labels/],
    ['train train.conll -o m.crf --init pos.crf', /^pos.crf: this model is for plain tags/],
    ['tag -m wide.crf train.conll', /^train.conll:1: the model needs 2 columns before the label/],
    ['eval train.conll', /^train.conll:1: without a model/],
  ])('%s fails in one line and changes nothing', (command, message) => {
    const before = bytes('m.crf');
    const { status, stdout, stderr } = marginalia(command.split(' '), { cwd: disk.folder });
    expect([status, stdout, stderr.split('\n').length]).toEqual([1, '', 2]);
    expect(stderr).toMatch(message);
    expect(bytes('m.crf').equals(before)).toBe(true);
  });

  it('reads another encoding when it is named', () => {
    expect(JSON.parse(run('train latin.conll -o latin.crf --encoding latin1 --json')).labels).toEqual(['X']);
  });
});
