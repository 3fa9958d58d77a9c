// The commands that train several models to answer a question: `tune` and `compare`.
import { InputError } from '../corpus/input-error';
import { isFullyLabelled, isLabelled, type Sentence, type Span } from '../corpus/sentence';
import { hmm, maximumEntropy, memm, type Decoder } from '../evaluation/baselines';
import { f1Of } from '../evaluation/entities';
import { splitFolds } from '../evaluation/folds';
import type { Dealt } from '../evaluation/report';
import { Scorer } from '../evaluation/scoring';
import type { ModelDesign } from '../tagger/model/design';
import { train } from '../tagger/train/training';
import { Input } from './input';
import { print, printJson, say, withProgress } from './terminal';
import {
  documentKeysOf,
  labelsIn,
  prepareTraining,
  readGold,
  trainOptionsOf,
  type ModelArguments,
} from './training-data';

export interface TuneArguments extends Omit<ModelArguments, 'c1' | 'c2'> {
  c1: number[];
  c2: number[];
  folds: number;
}

const DEALT: Record<Dealt, string> = {
  documents: 'whole documents',
  runs: 'runs of sentences, since the files mark no documents',
  'runs within documents': 'runs of sentences, since too few documents are labelled',
};

/** Cross-validates every pair of c1 and c2. */
export async function runTune(paths: string[], options: TuneArguments): Promise<void> {
  const { sentences, design, inputs } = await prepareTraining(paths, options);
  const { folds, dealt } = splitFolds(sentences.filter(isLabelled), await documentKeysOf(inputs), options.folds);
  if (folds.length === 0)
    throw new InputError('cross-validation needs at least two different labelled sentences', inputs[0].name);
  // The settings are only comparable under one optimiser.
  const algorithm = options.algorithm ?? (options.c1.some((c1) => c1 > 0) ? 'lbfgs' : 'adagrad');
  const settings = options.c1.flatMap((c1) => options.c2.map((c2) => ({ c1, c2 })));
  const results = await withProgress('Cross-validating', (report) =>
    settings.map((setting, index) => {
      const scores = folds.map(({ training, heldOut }, fold) => {
        const onProgress = (done: number): void => report((index + (fold + done) / folds.length) / settings.length);
        return f1Of(
          train(training, design, { ...trainOptionsOf({ ...options, ...setting, algorithm }), onProgress }).tagger,
          heldOut,
        );
      });
      const f1 = scores.reduce((sum, score) => sum + score) / scores.length;
      return {
        ...setting,
        f1,
        deviation: Math.sqrt(scores.reduce((sum, score) => sum + (score - f1) ** 2, 0) / (scores.length - 1)),
        folds: scores,
      };
    }),
  );
  const best = results.reduce((most, result) => (result.f1 > most.f1 ? result : most));
  for (const input of inputs) input.showWarnings();
  if (options.json) return printJson({ algorithm, dealt, results, best });
  await print(
    table([
      ['c1', 'c2', 'F1', 'deviation'],
      ...results.map(({ c1, c2, f1, deviation }) => [String(c1), String(c2), f1.toFixed(2), deviation.toFixed(2)]),
    ]),
  );
  say(`The folds hold ${DEALT[dealt]}.`);
  say(`Best over ${folds.length} folds: --algorithm ${algorithm} --c1 ${best.c1} --c2 ${best.c2}`);
}

export async function runCompare(trainPath: string, testPath: string, options: ModelArguments): Promise<void> {
  const { sentences: all, design, inputs } = await prepareTraining([trainPath], options);
  const sentences = all.filter(isFullyLabelled);
  if (sentences.length === 0)
    throw new InputError('the other models need fully labelled sentences, and there are none', inputs[0].name);
  const test = await readGold(await Input.open(testPath, options, design), labelsIn(sentences, design));
  const results = await withProgress('Comparing', (report) => {
    const { tagger } = train(sentences, design, trainOptionsOf(options));
    const models: [string, () => Decoder][] = [
      ['CRF', () => (list) => tagger.tag(list)],
      ['MEMM', () => memm(tagger, sentences)],
      ['HMM', () => hmm(tagger.labels, sentences)],
      ['Maximum entropy', () => maximumEntropy(tagger, sentences)],
    ];
    return models.map(([model, build], index) => {
      report((index + 1) / models.length);
      const { accuracy, precision, recall, f1 } = score(test, build()(test), design).report();
      return { model, accuracy, precision, recall, f1 };
    });
  });
  if (options.json) return printJson(results);
  const rows = results.map(({ model, ...figures }) => [
    model,
    ...Object.values(figures).map((figure) => figure.toFixed(2)),
  ]);
  await print(table([['Model', 'Accuracy', 'Precision', 'Recall', 'F1'], ...rows]));
}

function score(sentences: Sentence[], guessed: Span[][], { spelling }: ModelDesign): Scorer {
  const scorer = new Scorer(spelling.task);
  sentences.forEach((sentence, index) => scorer.addSentence(sentence, guessed[index], spelling));
  return scorer;
}

function table(rows: string[][]): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  return rows
    .map(
      (row) =>
        `${row.map((cell, column) => (column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]))).join('  ')}\n`,
    )
    .join('');
}
