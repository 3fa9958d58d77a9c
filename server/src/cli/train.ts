import { InputError, inFile } from '../corpus/input-error';
import type { Sentence } from '../corpus/sentence';
import { isSameFile, loadModel, readWordFile, refuseUnwritable, writeWhole } from '../host/files';
import { STDIN, readText } from '../host/text';
import { featuresOf, type Design } from '../tagger/design';
import { encodeModel } from '../tagger/model-file';
import { isLabelled } from '../tagger/tally';
import { threadOptions } from '../host/threads';
import { train, type TrainOptions } from '../tagger/training';
import { Input, type InputOptions } from './input';
import { printJson, say, withProgress } from './terminal';
import { caseTwins, parseTag } from '../corpus/schemes';

/** The options of every command that trains. */
export interface ModelArguments
  extends InputOptions, Pick<TrainOptions, 'algorithm' | 'c1' | 'c2' | 'minCount' | 'seed' | 'threads'> {
  template?: string;
  vectors?: string;
  clusters?: string;
  maxIterations?: number;
  startStop?: boolean;
  json?: boolean;
}

export interface TrainArguments extends ModelArguments {
  output: string;
  init?: string;
  dev?: string;
  patience?: number;
}

export function trainOptionsOf({
  algorithm,
  c1,
  c2,
  minCount,
  seed,
  threads,
  maxIterations,
}: ModelArguments): TrainOptions {
  if (c1 && algorithm === 'adagrad') throw new InputError('--c1 needs --algorithm lbfgs');
  return { algorithm, c1, c2, minCount, seed, iterations: maxIterations, ...threadOptions(threads) };
}

export async function prepareTraining(
  paths: string[],
  options: Omit<ModelArguments, 'c1' | 'c2'>,
  model?: Design,
): Promise<{ sentences: Sentence[]; design: Design; inputs: Input[] }> {
  const inputs = await Promise.all(paths.map((path) => Input.open(path, options, model)));
  const { sentences, design } = await readTrainingSet(inputs);
  if (options.template !== undefined) {
    if (design.template === '')
      throw new InputError('CRFsuite data brings its own features, so it takes no template', options.template);
    // The line break tells an empty template from none.
    design.template = readText(options.template, options.encoding) || '\n';
    inFile(options.template, () => featuresOf(design));
  }
  for (const kind of ['vectors', 'clusters'] as const)
    if (options[kind] !== undefined) design[kind] = await readWordFile(kind, options[kind]);
  if (options.startStop === false) design.lacksStartAndStop = true;
  return { sentences, design, inputs };
}

export async function runTrain(paths: string[], options: TrainArguments): Promise<void> {
  const { output, template, patience } = options;
  if (output === STDIN) throw new InputError('a model cannot go to standard output; name a file with -o');
  const read = [...paths, template, options.vectors, options.clusters, options.dev];
  if (read.some((path) => path !== undefined && isSameFile(path, output)))
    throw new InputError('the model would overwrite this input file', output);
  // Now, and not after an hour of training.
  refuseUnwritable(output);
  const given = trainOptionsOf(options);
  const init = options.init === undefined ? undefined : loadModel(options.init);
  const { sentences, design, inputs } = await prepareTraining(paths, options, init?.design);
  if (init && design.template !== undefined && design.template !== init.design.template) {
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
  const dev = (await devInput?.readWhole())?.sentences.filter(isLabelled);
  if (dev?.length === 0) throw new InputError('there are no gold labels to score against', devInput!.name, 0);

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
  writeWhole(output, file);

  for (const input of inputs) input.showWarnings();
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

/** The first file that has labels sets the design, and the others must fit it. */
export async function readTrainingSet(inputs: Input[]): Promise<{ sentences: Sentence[]; design: Design }> {
  const parts: Sentence[][] = [];
  let first: { name: string; design: Design } | undefined;
  for (const input of inputs) {
    const { format, sentences } = await input.readWhole();
    parts.push(sentences);
    if (!sentences.some(isLabelled)) continue;
    const { spelling, inputCount, labelColumn } = format;
    const source = {
      format: input.formatName,
      labelColumn,
      featureColumns: input.options.featureColumns,
      tokenizer: input.options.tokenizer,
    };
    first ??= { name: input.name, design: { spelling, inputCount, source, template: sentences[0].attributes && '' } };
    if (spelling.task !== first.design.spelling.task) {
      throw new InputError(
        `its labels are for the task "${spelling.task}", but those of ${first.name} are for "${first.design.spelling.task}"`,
        input.name,
      );
    }
    if (inputCount !== first.design.inputCount) {
      throw new InputError(
        `it has ${inputCount} columns before its label, but ${first.name} has ${first.design.inputCount}`,
        input.name,
      );
    }
  }
  if (first) return { sentences: parts.flat(), design: first.design };
  throw new InputError(
    `there are no labels to learn from when this is read as ${inputs[0].formatName}; name another format with --from`,
    inputs[0].name,
    0,
  );
}
