// From the arguments of a command that trains to its sentences, design and options.
import { InputError, inFile } from '../corpus/input-error';
import { learnCuts } from '../corpus/running/word-cuts';
import { isLabelled, type Sentence } from '../corpus/sentence';
import { documentKeys, type UnitKeys } from '../evaluation/folds';
import { readWordFile } from '../host/files';
import { readText } from '../host/text';
import { threadOptions } from '../host/threads';
import { designFor, type Features, type ModelDesign } from '../tagger/model/design';
import { sourcesOf } from '../tagger/model/feature-sources';
import { tallyOf } from '../tagger/model/tally';
import type { TrainOptions } from '../tagger/train/training';
import { Input, type InputOptions } from './input';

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
  model?: ModelDesign,
): Promise<{ sentences: Sentence[]; design: ModelDesign; inputs: Input[] }> {
  const inputs = await Input.openAll(paths, options, model);
  const { sentences, design: found } = await readTrainingSet(inputs);
  const features: Features = { fromData: found.features.fromData };
  if (options.template !== undefined) {
    if (features.fromData)
      throw new InputError('CRFsuite data brings its own features, so it takes no template', options.template);
    features.template = readText(options.template, options.encoding);
    inFile(options.template, () => sourcesOf(designFor(found, features)));
  }
  for (const kind of ['vectors', 'clusters'] as const)
    if (options[kind] !== undefined) features[kind] = await readWordFile(kind, options[kind]);
  const design = { ...found, ...designFor(found, features) };
  if (options.startStop === false) design.lacksStartAndStop = true;
  return { sentences, design, inputs };
}

export async function documentKeysOf(inputs: Input[]): Promise<UnitKeys> {
  return documentKeys((await Promise.all(inputs.map((input) => input.documents()))).flat());
}

/** The labels that a model would learn from these sentences. */
export function labelsIn(sentences: readonly Sentence[], { spelling }: ModelDesign): string[] {
  return [...tallyOf(sentences.filter(isLabelled), spelling.task).labels.keys()];
}

/** The labelled sentences of a file that a model is to be scored on. With none of its `labels`, any model scores 0. */
export async function readGold(input: Input, labels: readonly string[]): Promise<Sentence[]> {
  const sentences = (await input.readWhole()).sentences.filter(isLabelled);
  if (sentences.length === 0) throw new InputError('there are no gold labels to score against', input.name, 0);
  if (labels.length > 0 && !sentences.some(({ spans }) => spans.some(({ label }) => labels.includes(label)))) {
    const reason = `none of the training labels, such as ${labels[0]}, is here to score against`;
    throw new InputError(reason, input.name, 0);
  }
  return sentences;
}

/** The first file that has labels sets the design, and the others must fit it. */
export async function readTrainingSet(inputs: Input[]): Promise<{ sentences: Sentence[]; design: ModelDesign }> {
  const allSentences = async (): Promise<Sentence[]> =>
    (await Promise.all(inputs.map((input) => input.readWhole()))).flatMap((chunk) => chunk.sentences);
  let first: { name: string; design: ModelDesign } | undefined;
  for (const input of inputs) {
    const { format, sentences } = await input.readWhole();

    if (!sentences.some(isLabelled)) continue;
    const { spelling, inputCount, labelColumn } = format;
    const source = {
      format: input.formatName,
      tokenColumn: input.options.tokenColumn,
      labelColumn,
      inputCount,
      featureColumns: input.options.featureColumns,
      tokenizer: input.options.tokenizer,
    };
    first ??= {
      name: input.name,
      design: { ...designFor(format, { fromData: sentences[0].attributes && true }), source },
    };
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
  const cuts = first && learnCuts(await allSentences(), first.design.spelling.task, inputs[0].options.cuts);
  if (cuts) for (const input of inputs) await input.cutWords(cuts);
  if (first) return { sentences: await allSentences(), design: { ...first.design, cuts } };
  throw new InputError(
    `there are no labels to learn from when this is read as ${inputs[0].formatName}; name another format with --from`,
    inputs[0].name,
    0,
  );
}
