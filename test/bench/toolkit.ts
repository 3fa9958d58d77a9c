// The engine beside CRFsuite: L-BFGS, training with the default features, tagging, start-up and scale.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { succeed } from '../support/cli';
import { corpus, readCorpus } from '../support/files';
import { TEMPLATE, TEST, TRAIN } from './chunking';
import { disk, peer, percentile, report, timeCli } from './tools';
import { join } from 'node:path';

const CHUNKING = ['--template', TEMPLATE];
const AS_CRFSUITE = ['--algorithm', 'lbfgs', '--c2', '1', '--task', 'tags', '--no-start-stop'];
const TUTORIAL = ['--set', 'c1=0.1', '--set', 'c2=0.1', '--set', 'max_iterations=100'];
const times = (ratio) => `${ratio.toFixed(1)}×`;
const model = disk.path('toolkit.crf');

export function lbfgs() {
  const fit = (...more) => {
    const { megabytes } = timeCli(['train', TRAIN, '-o', model, ...CHUNKING, ...AS_CRFSUITE, '--json', ...more], 1);
    return { ...JSON.parse(disk.read('stdout')), megabytes };
  };
  const [two, one] = [fit('--threads', '2'), fit('--threads', '1', '--max-iterations', '60')];
  const theirs = peer('crfsuite_peer.py', [
    TRAIN,
    TEST,
    ...CHUNKING,
    '--dense',
    '--set',
    'c2=1',
    '--set',
    'max_iterations=20',
  ]);
  const pace = ({ seconds, iterations }) => seconds / iterations;
  report(
    `L-BFGS, dense CoNLL-2000: the objective after ${two.iterations} iterations`,
    two.loss.toFixed(1),
    '11,369.2 ± 5.7',
  );
  const theirPace = theirs.train_s / theirs.iterations;
  report(
    `an iteration on two threads, ${pace(two).toFixed(2)} s, against CRFsuite's ${theirPace.toFixed(2)} s`,
    times(theirPace / pace(two)),
    '6×',
  );
  report(`memory, against CRFsuite's ${theirs.peak_mb} MB`, `${two.megabytes} MB`, 'half');
  report('two threads against one', times(pace(one) / pace(two)), '1.6×');
}

/** Both train the dense model to convergence on 100 sentences in CRFsuite's format, with real values. */
export function peerMarginals() {
  const sentences = readCorpus('conll2000/train.txt')
    .split('\n\n')
    .slice(0, 100)
    .map((block) =>
      block
        .split('\n')
        .map((row) => row.split(' '))
        .map(([word, pos, label]) => [label, { [`w=${word}`]: 1, [`p=${pos}`]: 1, length: word.length / 8 }]),
    );
  const line = ([label, attributes]) =>
    [label, ...Object.entries(attributes).map(([name, value]) => `${name.replace(/[\\:]/g, '\\$&')}:${value}`)].join(
      '\t',
    );
  const data = disk.write('items.txt', sentences.map((items) => `${items.map(line).join('\n')}\n`).join('\n'));
  succeed(['train', data, '--from', 'crfsuite', '-o', model, ...AS_CRFSUITE]);
  const ours = succeed(['tag', '-m', model, data, '--from', 'crfsuite', '--marginals'])
    .split('\n')
    .filter(Boolean)
    .map((cell) => cell.split('/'));
  const theirs = peer(join(__dirname, 'marginals.py'), [
    disk.write('items.json', JSON.stringify(sentences)),
    disk.path('peer.model'),
  ]);
  const gap = Math.max(...ours.map(([label, marginal], token) => Math.abs(marginal - theirs[token][label])));
  report(`the largest difference from CRFsuite's marginals, over ${ours.length} tokens`, gap.toFixed(5), '0.001');
}

export function training() {
  const corpora = [
    ['ud-english-ewt/en_ewt-ud-train.conllu', 'ud-english-ewt/en_ewt-ud-test.conllu'],
    ['resume-ner-zh/train.char.bmes', 'resume-ner-zh/test.char.bmes'],
    ['wnut17/wnut17train.conll', 'wnut17/emerging.test.annotated'],
  ];
  for (const [train, test] of corpora) {
    const { seconds } = timeCli(['train', corpus(train), '-o', model], 3);
    const { train_s } = peer('crfsuite_peer.py', [corpus(train), corpus(test), ...TUTORIAL]);
    report(
      `\`train\` on ${train.split('/')[0]}, ${seconds.toFixed(2)} s, against CRFsuite's ${train_s} s`,
      times(train_s / seconds),
      '8×',
    );
  }
}

const TOKENS_TAGGED = 1_000_000;

/** Both tools tag one file: copies of a test set that neither was trained on. */
export function tagging() {
  const tokensIn = (text) => text.split('\n').filter(Boolean).length;
  const copiesOf = (text) => text.repeat(Math.ceil(TOKENS_TAGGED / tokensIn(text)));
  const rate = (name, text, theirs, ...more) => {
    const { seconds, megabytes } = timeCli(['tag', '-m', model, disk.write('many.txt', text), ...more], 3);
    const ours = tokensIn(text) / seconds;
    report(
      `\`tag\`, ${name}: ${Math.round(ours / 1000)},000 tokens/s in ${megabytes} MB`,
      theirs ? times(ours / theirs) : '',
      theirs ? '4×' : '',
    );
  };
  const crfsuite = (train, text, ...more) => {
    const quick = ['--algorithm', 'l2sgd', '--set', 'max_iterations=3'];
    return peer('crfsuite_peer.py', [train, disk.write('many.txt', text), ...more, ...quick]);
  };
  // What is worked out for a word is cached, so copies are quicker to tag than new text is.
  const once = 'one copy alone, start-up included';

  const chunks = readCorpus('conll2000/test.txt');
  succeed(['train', TRAIN, '-o', model, ...CHUNKING, '--c2', '1']);
  const ready = crfsuite(TRAIN, copiesOf(chunks), ...CHUNKING).tag_tokens_per_s;
  rate(`chunking template, against CRFsuite's ${ready} with its features ready`, copiesOf(chunks), ready);
  rate('four times that input', copiesOf(chunks).repeat(4));
  rate('the same on two threads', copiesOf(chunks).repeat(4), undefined, '--threads', '2');
  rate(once, chunks);

  const ewt = corpus('ud-english-ewt/en_ewt-ud-train.conllu');
  succeed(['train', ewt, '-o', model]);
  const words = readCorpus('ud-english-ewt/en_ewt-ud-test.conllu')
    .split('\n')
    .filter((line) => /^(\d+\t|$)/.test(line))
    .map((line) => line.split('\t'))
    .map(([, form, , tag]) => (form ? `${form}\t${tag}` : ''))
    .join('\n');
  const extracting = crfsuite(ewt, copiesOf(words)).tag_with_features_tokens_per_s;
  rate(`default features on EWT, against CRFsuite's ${extracting} with extraction`, copiesOf(words), extracting);
  rate(once, words);

  const bare = percentile(
    Array.from({ length: 11 }, () => {
      const started = performance.now();
      spawnSync(process.execPath, ['-e', '0']);
      return performance.now() - started;
    }),
    0.5,
  );
  const { seconds } = timeCli(['tag', '-m', model, disk.write('one.txt', 'Bob\ndrank\ncoffee\n.\n')], 11);
  report('`tag` on one sentence, beyond bare Node', `${(1000 * seconds - bare).toFixed(0)} ms`, '100 ms');
  report("the EWT model's file", `${(statSync(model).size / 1e6).toFixed(1)} MB`, '15 MB');
}

/** Copies of CoNLL-2000 in which a third of the words differ, so that the vocabulary grows as real text's does. */
export function scale() {
  const rows = readCorpus('conll2000/train.txt')
    .split('\n')
    .map((line) => line.split(' '));
  const hash = (word) => [...word].reduce((sum, character) => (sum * 31 + character.charCodeAt(0)) % 65521, 0);
  const copy = (index, label) =>
    rows
      .map(([word, pos, chunk]) => (word ? `${word}${hash(word) % 3 ? '' : index} ${label(word, pos, chunk)}` : ''))
      .join('\n');
  const fit = (name, text, goal) => {
    const { seconds, megabytes } = timeCli(
      ['train', disk.write('large.txt', text), '-o', model, '--max-iterations', '3'],
      1,
    );
    report(`three passes over ${name}`, `${seconds.toFixed(1)} s, ${megabytes} MB`, goal);
  };
  for (const copies of [2, 10]) {
    fit(
      `${(copies * 0.2117).toFixed(1)} M tokens`,
      Array.from({ length: copies }, (_, index) => copy(index, (_word, _pos, chunk) => chunk)).join('\n'),
      copies === 10 ? 'linear, 2 GB' : '',
    );
  }
  fit(
    '211,727 tokens with 256 labels',
    copy(0, (word, pos) => `L${hash(pos + word.slice(-2)) % 256}`),
    '2 GB',
  );
}
