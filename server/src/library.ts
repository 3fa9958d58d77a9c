// `import ... from 'marginalia'`. docs/library.md has examples.
import { InputError } from './corpus/input-error';
import { readTags, spellTags, type Spelling, type TagProblem } from './corpus/schemes';
import {
  MOST_TOKENS_IN_A_SENTENCE,
  coveredTokens,
  isLabelled,
  withOutside,
  type Attribute,
  type Sentence,
  type Span as InnerSpan,
} from './corpus/sentence';
import { TagCensus } from './corpus/tag-census';
import { Lattice } from './crf/lattice';
import { loadModel, writeWhole } from './host/files';
import { threadOptions } from './host/threads';
import { labelMarginals, constrainedReadings, scoreLabels } from './tagger/decode/reading';
import { designFor } from './tagger/model/design';
import { decodeModel, encodeModel } from './tagger/model/model-file';
import type { Tagger } from './tagger/model/tagger';
import { QuickUpdater } from './tagger/train/quick-update';
import { train as trainTagger } from './tagger/train/training';

/** A word, or a word followed by its feature columns. */
export type Token = string | readonly string[];

/** One tag for each token, such as `B-PER` or `NOUN`. A null tag is unknown. */
export type Tags = readonly (string | null | undefined)[];

export interface Example {
  tokens: readonly Token[];
  tags: Tags;
}

/** The names of the features that hold at a position, or names with real values. */
export type FeatureFunction = (
  words: readonly string[],
  position: number,
) => readonly string[] | Readonly<Record<string, number>>;

/** A saved model does not hold functions, so the same ones must be given when it is loaded. */
export interface FeatureFunctions {
  /** Each gets a weight for every label: f(label, sentence, position). */
  features?: FeatureFunction;
  /** Each gets a weight for every pair of labels: f(previous label, label, sentence, position). */
  transitionFeatures?: FeatureFunction;
}

export interface TrainOptions extends FeatureFunctions {
  /** The text of a feature template. Without one or any feature function, the default features are used. */
  template?: string;
  /** Told from the tags by default. */
  task?: 'spans' | 'tags' | 'segment';
  /** `lbfgs` if `c1` is set, and otherwise `adagrad`. */
  algorithm?: 'adagrad' | 'lbfgs';
  c1?: number;
  c2?: number;
  maxIterations?: number;
  minCount?: number;
  /** For L-BFGS. By default, every core. */
  threads?: number;
  seed?: number;
}

export interface DecodeOptions {
  /** Tags that the answer must have. A span must be given whole. */
  constraints?: Tags;
}

/** Tokens from `start` up to, but not including, `end`. */
export interface Span {
  start: number;
  end: number;
  label: string;
  confidence: number;
}

export interface Model {
  /** The span types, or the plain tags. */
  readonly labels: readonly string[];
  /** The best tags, in the training data's scheme. */
  tag(tokens: readonly Token[], options?: DecodeOptions): string[];
  spans(tokens: readonly Token[], options?: DecodeOptions): Span[];
  /** For each token, the probability of each label. A span's label has no prefix. */
  marginals(tokens: readonly Token[], options?: DecodeOptions): Record<string, number>[];
  nbest(tokens: readonly Token[], count: number, options?: DecodeOptions): { tags: string[]; probability: number }[];
  /** Learns one more example in a few milliseconds. It may have new words and new labels. */
  update(example: Example): void;
  /** Writes the file whole or not at all. */
  save(path: string): void;
  toBytes(): Uint8Array;
}

export function train(examples: readonly Example[], options: TrainOptions = {}): Model {
  const { template, features, transitionFeatures, maxIterations, threads } = options;
  const census = new TagCensus();
  for (const { tags } of examples)
    tags.forEach((tag, k) => census.count(tag ?? '_', k > 0 ? (tags[k - 1] ?? '_') : undefined, 1));
  const spelling = census.spelling(options);
  const sentences = examples
    .filter(({ tokens }) => tokens.length > 0)
    .map(({ tokens, tags }) => toSentence(tokens, tags, spelling, options));
  if (!census.hasLabels()) throw new InputError('there are no labels to learn from');
  const functions =
    features || transitionFeatures
      ? [features ? 'features' : [], transitionFeatures ? 'transitionFeatures' : []].flat()
      : undefined;
  const fromData = template === '' || (template === undefined && functions) ? true : undefined;
  const shape = { spelling, inputCount: sentences[0].columns.length };
  const design = designFor(shape, { template: template || undefined, fromData, functions });
  const { tagger } = trainTagger(sentences, design, {
    ...options,
    ...threadOptions(threads),
    iterations: maxIterations,
    namesFeatures: true,
  });
  return modelOf(tagger, options, sentences.filter(isLabelled));
}

/** Takes the path of a .crf file, or its bytes. */
export function load(source: string | Uint8Array, functions: FeatureFunctions = {}): Model {
  const tagger = typeof source === 'string' ? loadModel(source) : decodeModel(source);
  const missing = tagger.design.features.functions?.find((name) => !functions[name as keyof FeatureFunctions]);
  if (missing) throw new InputError(`this model was trained with \`${missing}\`, so load needs the same function`);
  return modelOf(tagger, functions, []);
}

function modelOf(tagger: Tagger, functions: FeatureFunctions, learned: Sentence[]): Model {
  const { spelling } = tagger.design;
  const updater = new QuickUpdater(tagger);
  const spell = (spans: InnerSpan[], length: number): string[] =>
    spellTags(withOutside(spans, { start: 0, end: length }), length, spelling) as string[];
  /** Runs `work` on the constrained sentence, unless there is no token. */
  const decode = <T>(
    tokens: readonly Token[],
    { constraints }: DecodeOptions = {},
    work: (sentence: Sentence) => T[],
  ): T[] => {
    const sentence = toSentence(tokens, constraints, spelling, functions);
    const unknown = sentence.spans.find((span) => !tagger.labels.statesOf(span));
    if (unknown) throw new InputError(`the model has no label "${unknown.label}"`);
    return tokens.length === 0 ? [] : work(sentence);
  };
  return {
    get labels() {
      return tagger.labels.labels;
    },
    tag: (tokens, options) =>
      decode(tokens, options, (sentence) => spell(tagger.tagConstrained([sentence])[0], tokens.length)),
    spans: (tokens, options) =>
      decode(tokens, options, (sentence) => scoreLabels(tagger, sentence, tagger.tagConstrained([sentence])[0])),
    marginals: (tokens, options) =>
      decode(tokens, options, (sentence) => {
        const lattice = new Lattice(tagger.crf, tagger.batch([sentence], 'constrained'));
        return tokens.map((_, k) => Object.fromEntries(labelMarginals(lattice, tagger.labels, k)));
      }),
    nbest: (tokens, count, options) =>
      decode(tokens, options, (sentence) =>
        constrainedReadings(tagger, sentence, count).map(({ spans, probability }) => ({
          tags: spell(spans, tokens.length),
          probability,
        })),
      ),
    update({ tokens, tags }) {
      const sentence = toSentence(tokens, tags, spelling, functions);
      if (!isLabelled(sentence)) return;
      updater.learn(sentence, learned);
      learned.push(sentence);
    },
    save: (path) => writeWhole(path, encodeModel(tagger)),
    toBytes: () => encodeModel(tagger),
  };
}

function toSentence(
  tokens: readonly Token[],
  tags: Tags | undefined,
  spelling: Spelling,
  { features, transitionFeatures }: FeatureFunctions,
): Sentence {
  const rows = tokens.map((token) => (typeof token === 'string' ? [token] : token));
  if (rows.length > MOST_TOKENS_IN_A_SENTENCE)
    throw new InputError(`a sentence of ${rows.length} tokens is past the limit of ${MOST_TOKENS_IN_A_SENTENCE}`);
  if (rows.some((row) => row.length !== rows[0].length || row.length === 0))
    throw new InputError('every token needs the same number of columns');
  if (tags && tags.length !== rows.length)
    throw new InputError(`there are ${rows.length} tokens but ${tags.length} tags`);
  const columns = (rows[0] ?? ['']).map((_, column) => rows.map((row) => row[column]));
  const problems: TagProblem[] = [];
  const spans = readTags(tags?.map((tag) => tag ?? undefined) ?? [], spelling, problems);
  const broken = problems.find((problem) => problem.unknown);
  if (broken) throw new InputError(`token ${broken.token}: ${broken.message.replace(/[;,] (it|so) .*/, '')}`);
  const apply = (given: FeatureFunction | undefined): Attribute[][] | undefined =>
    given &&
    rows.map((_, position) => {
      const found = given(columns[0], position);
      const attributes = Array.isArray(found)
        ? found.map((name: string): Attribute => [name, 1])
        : Object.entries(found as Record<string, number>);
      const bad = attributes.find(([, value]) => !Number.isFinite(value));
      if (bad) throw new InputError(`the feature "${bad[0]}" has the value ${bad[1]}`);
      return attributes;
    });
  return {
    columns,
    spans,
    guesses: [],
    reviewed: coveredTokens(spans) === rows.length,
    attributes: apply(features),
    stepAttributes: apply(transitionFeatures),
  };
}
