import { InputError, inFile } from '../corpus/input-error';
import { caseTwins, parseTag } from '../corpus/schemes';
import { entitySpelling, f1Of } from '../evaluation/entities';
import { isSameFile, loadModel, writeWhole } from '../host/files';
import { refuseToReplace } from '../host/replacing';
import { STDIN } from '../host/text';
import { encodeModel } from '../tagger/model/model-file';
import { Tagger } from '../tagger/model/tagger';
import { train } from '../tagger/train/training';
import { Input } from './input';
import { onInterrupt, printJson, say, withProgress } from './terminal';
import { labelsIn, prepareTraining, readGold, trainOptionsOf, type ModelArguments } from './training-data';

export interface TrainArguments extends ModelArguments {
  output: string;
  init?: string;
  dev?: string;
  patience?: number;
}

export async function runTrain(paths: string[], options: TrainArguments): Promise<void> {
  const { output, template, patience } = options;
  if (output === STDIN) throw new InputError('a model cannot go to standard output; name a file with -o');
  const read = [...paths, template, options.vectors, options.clusters, options.dev];
  if (read.some((path) => path !== undefined && isSameFile(path, output)))
    throw new InputError('the model would overwrite this input file', output);
  // Now, and not after an hour of training.
  refuseToReplace(output, 'model');
  const given = trainOptionsOf(options);
  const init = options.init === undefined ? undefined : loadModel(options.init);
  const { sentences, design, inputs } = await prepareTraining(paths, options, init?.design);
  if (init && !design.features.defaults && design.features.template !== init.design.features.template) {
    throw new InputError('this model was trained with other features; leave out --template to use those', options.init);
  }
  const isSpanTag = (label: string): boolean => !!parseTag(label)?.type;
  if (
    init?.labels.task === 'tags' &&
    !init.labels.labels.some(isSpanTag) &&
    sentences.some(({ spans }) => spans.some(({ label }) => isSpanTag(label)))
  ) {
    throw new InputError('this model is for plain tags, but the training data has spans', options.init);
  }
  const devInput = options.dev === undefined ? undefined : await Input.open(options.dev, options, design);
  const gold = devInput && (await readGold(devInput, [...labelsIn(sentences, design), ...(init?.labels.labels ?? [])]));

  const entities = gold && init && !options.task ? entitySpelling(init.design.spelling, init.tally, gold) : undefined;
  const dev = gold && ((tagger: Tagger): number => f1Of(tagger, gold, entities));
  const started = performance.now();
  const { tagger, iterations, loss, devF1 } = await withProgress('Training', (onProgress) =>
    inFile(inputs[0].name, () =>
      train(sentences, design, { ...given, init, dev, patience, onProgress, namesFeatures: true }),
    ),
  );
  const seconds = (performance.now() - started) / 1000;
  if (tagger.labels.labels.length === 0)
    throw new InputError('every label is O, so there is nothing to learn', inputs[0].name, 0);
  const file = encodeModel(tagger);
  // Being killed while saving would leave the temporary file behind.
  onInterrupt(() => process.exit(1));
  writeWhole(output, file);

  for (const input of [...inputs, devInput]) input?.showWarnings();
  for (const column of template === undefined ? (tagger.design.ignoredColumns ?? []) : []) {
    say(`Column ${column + 1} repeats the label, so it is not used as a feature.`);
  }
  const { tally, labels, crf } = tagger;
  for (const twins of caseTwins(labels.labels)) say(`warning: the labels ${twins.join(' and ')} differ only in case`);
  const { task, scheme } = design.spelling;
  say(`Wrote ${output}. Sentences: ${tally.sentences}, tokens: ${tally.tokens}, labels: ${labels.labels.length}.`);
  if (!options.json) return;
  await printJson({
    model: output,
    bytes: file.length,
    task,
    scheme: task === 'tags' ? null : scheme,
    labels: labels.labels,
    sentences: tally.sentences,
    tokens: tally.tokens,
    attributes: crf.attributeCount,
    iterations,
    loss,
    seconds,
    devF1,
  });
}
