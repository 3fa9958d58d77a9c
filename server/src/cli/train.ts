import { resolve } from 'node:path';
import { InputError, inFile } from '../corpus/input-error';
import type { Sentence } from '../corpus/sentence';
import { loadModel, readWordFile, writeWhole } from '../host/files';
import { readText } from '../host/text';
import { featuresOf, type Design } from '../tagger/design';
import { encodeModel } from '../tagger/model-file';
import { isLabelled } from '../tagger/tally';
import { train } from '../tagger/training';
import { Input, type InputOptions } from './input';
import { printJson, say, withProgress } from './terminal';
import { caseTwins } from '../corpus/schemes';

export interface TrainArguments extends InputOptions {
  output: string;
  template?: string;
  vectors?: string;
  clusters?: string;
  c2?: number;
  maxIterations?: number;
  seed?: number;
  init?: string;
  json?: boolean;
}

export async function runTrain(paths: string[], options: TrainArguments): Promise<void> {
  const { output, c2, seed } = options;
  if (
    [...paths, options.template, options.vectors, options.clusters].some(
      (path) => path !== undefined && resolve(path) === resolve(output),
    )
  ) {
    throw new InputError('the model would overwrite this input file', output);
  }
  const init = options.init === undefined ? undefined : loadModel(options.init);
  const template = options.template === undefined ? undefined : readText(options.template, options.encoding);
  if (init && template !== undefined && template !== init.design.template) {
    throw new InputError('this model was trained with other features; leave out --template to use those', options.init);
  }
  const inputs = await Promise.all(paths.map((path) => Input.open(path, options, init?.design)));
  const { sentences, design } = await readTrainingSet(inputs);
  design.template = template;
  for (const kind of ['vectors', 'clusters'] as const)
    design[kind] = options[kind] === undefined ? undefined : await readWordFile(kind, options[kind]);
  if (options.template !== undefined) inFile(options.template, () => featuresOf(design));

  const { tagger, iterations, loss } = await withProgress('Training', (onProgress) =>
    inFile(inputs[0].name, () =>
      train(sentences, design, { c2, seed, init, iterations: options.maxIterations, onProgress }),
    ),
  );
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
  say(
    `Trained on ${tally.sentences} sentences (${tally.tokens} tokens, ${labels.labels.length} labels) and wrote ${output}.`,
  );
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
    first ??= { name: input.name, design: { spelling, inputCount, source } };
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
