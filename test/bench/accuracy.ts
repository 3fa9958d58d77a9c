// Accuracy and calibration of the default model on the test sets, and how far quick updates fall short of a refit.
import { readFileSync } from 'node:fs';
import { Reliability } from '../../server/src/evaluation/reliability';
import { Scorer } from '../../server/src/evaluation/scoring';
import { suggest, tagWithMarginals } from '../../server/src/tagger/decode/reading';
import { designFor } from '../../server/src/tagger/model/design';
import { decodeModel } from '../../server/src/tagger/model/model-file';
import { QuickUpdater } from '../../server/src/tagger/train/quick-update';
import { train } from '../../server/src/tagger/train/training';
import { doubtsAmong } from '../../server/src/workspace/learning/adviser';
import { succeed } from '../support/cli';
import { corpus } from '../support/files';
import { readGold } from './fixes';
import { disk, report } from './tools';

const TASKS = [
  {
    name: 'EWT UPOS',
    train: 'ud-english-ewt/en_ewt-ud-train.conllu',
    test: 'ud-english-ewt/en_ewt-ud-test.conllu',
    goal: 95.6,
  },
  { name: 'Resume', train: 'resume-ner-zh/train.char.bmes', test: 'resume-ner-zh/test.char.bmes', goal: 94.4 },
  { name: 'WNUT', train: 'wnut17/wnut17train.conll', test: 'wnut17/emerging.test.annotated', goal: 23 },
  { name: 'CoNLL-2000', train: 'conll2000/train.txt', test: 'conll2000/test.txt', goal: '' },
  {
    name: 'GSDSimp words',
    train: 'ud-chinese-gsdsimp/zh_gsdsimp-ud-dev.conllu',
    test: 'ud-chinese-gsdsimp/zh_gsdsimp-ud-test.conllu',
    goal: 87,
    task: 'segment',
  },
];
const DEFAULT_THRESHOLD = 0.7;

export function accuracy() {
  for (const { name, train: trainPath, test, goal, task } of TASKS) {
    const model = disk.path('model.crf');
    succeed(['train', corpus(trainPath), '-o', model, ...(task ? ['--task', task] : [])]);
    report(
      `${name}: F1 with no options`,
      JSON.parse(succeed(['eval', '-m', model, corpus(test), '--json'])).f1.toFixed(2),
      goal,
    );
    if (!task) confidence(name, decodeModel(readFileSync(model)), readGold(test).sentences);
  }
  for (const { name, train: trainPath, test } of TASKS.slice(0, 3))
    drift(name, readGold(trainPath), readGold(test).sentences);
}

function confidence(name, tagger, sentences) {
  const [tokens, spans] = [new Reliability(), new Reliability()];
  const doubts = { tokens: 0, errors: 0, caught: 0, marked: 0 };
  const statesOf = (list, length) =>
    list.reduce(
      (states, span) =>
        states.toSpliced(
          span.start,
          span.end - span.start,
          ...(tagger.labels.statesOf(span) ?? Array(span.end - span.start)),
        ),
      Array(length).fill(tagger.labels.outside),
    );
  for (const sentence of sentences) {
    const bare = { ...sentence, spans: [], reviewed: false };
    const { spans: path, marginals } = tagWithMarginals(tagger, bare);
    const [gold, guessed] = [sentence.spans, path].map((list) => statesOf(list, marginals.length));
    const proposals = suggest(tagger, bare);
    const marked = doubtsAmong(proposals, DEFAULT_THRESHOLD);
    marginals.forEach((probability, k) => {
      const [isCorrect, isMarked] = [gold[k] === guessed[k], marked.some(({ start, end }) => start <= k && k < end)];
      tokens.add(probability, isCorrect);
      doubts.tokens++;
      doubts.errors += Number(!isCorrect);
      doubts.caught += Number(!isCorrect && isMarked);
      doubts.marked += Number(isMarked);
    });
    for (const { start, end, label, confidence: probability } of proposals.filter(
      (span) => !tagger.labels.isOutside(span.label),
    )) {
      spans.add(
        probability,
        sentence.spans.some((span) => span.start === start && span.end === end && span.label === label),
      );
    }
  }
  report(
    `${name}: calibration error for tokens; for spans`,
    [tokens, spans].map((list) => list.calibrationError.toFixed(3)).join('; '),
    name === 'WNUT' ? '' : '0.02; 0.04',
  );
  const share = (part, whole) => `${((100 * part) / whole).toFixed(1)}%`;
  report(
    `${name}: wrong tokens that doubts catch; tokens that they mark`,
    `${share(doubts.caught, doubts.errors)}; ${share(doubts.marked, doubts.tokens)}`,
  );
}

/** Trains on 1,000 sentences and adds 500 by quick updates, beside training on all 1,500 from scratch. */
function drift(name, { sentences, format }, test) {
  const { tagger: whole } = train(sentences.slice(0, 1500), designFor(format));
  const updater = new QuickUpdater(train(sentences.slice(0, 1000), whole.design).tagger);
  for (let index = 1000; index < 1500; index++) updater.learn(sentences[index], sentences.slice(0, index));
  const f1 = (tagger) => {
    const scorer = new Scorer(format.spelling.task);
    tagger.tag(test).forEach((spans, index) => scorer.addSpans(test[index].spans, spans));
    return scorer.report().f1;
  };
  report(
    `${name}: F1 after 500 quick updates, less F1 from scratch`,
    (f1(updater.tagger) - f1(whole)).toFixed(2),
    '−0.5',
  );
}
