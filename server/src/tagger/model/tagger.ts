import { InputError } from '../../corpus/input-error';
import { moveSpans, unlabelled } from '../../corpus/running/word-cuts';
import type { Sentence, SentenceText, Span } from '../../corpus/sentence';
import type { Objective } from '../../crf/adagrad';
import { stepStiffness } from '../../crf/anchor';
import { FREE, penaltyRow, type Batch } from '../../crf/batch';
import { Crf, type Weights } from '../../crf/crf';
import { bestPaths } from '../../crf/lattice';
import { AttributeTable } from '../../features/attribute-table';
import { Extractor, type Extracted } from '../../features/extractor';
import type { Features, ModelDesign } from './design';
import { matchFeaturesOf, sourcesOf, type FeatureSource } from './feature-sources';
import { StepRules, addGeneralFeatures } from './general-features';
import { LabelSet, type Purpose } from './label-set';
import { EVERY_TOKEN, type MatchFeatures } from './matches';
import { LabelMemory, type LabelMemoryData } from './memory';
import { inheritedStates, planBranches, separate } from './new-labels';
import { emptyTally, missMargin, spanPenalty, type Tally } from './tally';

/** The usual result, for a model with too little data to measure its own. */
export const USUAL_SHARPNESS = 0.6;

/** A whole model as plain data, which can be sent to another thread. */
export interface TaggerState extends Weights {
  design: ModelDesign;
  tally: Tally;
  c2: number;
  slots: Int32Array;
  memory: LabelMemoryData;
}

/** A sentence to decode with evidence from outside the model: a score to add for each token and state. */
export interface Leaning extends Sentence {
  leanings?: number[][];
  /** What the model's own scores count for beside them. Such a sentence is a batch by itself. */
  modelShare?: number;
}

export interface TopFeatures {
  label: string;
  features: { feature: string; weight: number }[];
}

export const DEFAULT_C2 = 0.1;
const OUTSIDE_WEIGHT = 5;

/** Features and a CRF, which together turn sentences into labelled spans. */
export class Tagger {
  labels: LabelSet;
  crf: Crf;
  memory: LabelMemory;
  extractor: Extractor;
  /** Worked out in training, since a model keeps only the hashes of its features. */
  topFeatures: TopFeatures[] = [];
  private readonly stepRules: StepRules;
  private sources: FeatureSource[] = [];
  private lists?: MatchFeatures;

  constructor(
    public design: ModelDesign,
    /** What the model was trained on. */
    public tally: Tally = emptyTally(),
    public c2: number = DEFAULT_C2,
    table: AttributeTable = new AttributeTable(),
    memory?: LabelMemoryData,
  ) {
    this.memory = memoryFor(design, memory);
    this.extractor = this.setUpFeatures(table);
    this.stepRules = new StepRules(this.sources.flatMap((source) => source.stepRules ?? []));
    const transitions = design.lacksStartAndStop ? 'neighbours' : 'all';
    const learns = this.sources.some((source) => source.lacksTransitions) ? 'none' : transitions;
    this.labels = new LabelSet(design.spelling.task, this.labelNames());
    this.crf = new Crf(this.labels.stateCount, this.labels.allows, learns);
    if (design.training.margin > 0) this.crf.sharpness = USUAL_SHARPNESS;
  }

  /** A large model is copied in slices, with other work let in between them. */
  static async fromState(state: TaggerState): Promise<Tagger> {
    const table = new AttributeTable();
    const tagger = new Tagger(state.design, state.tally, state.c2, table, state.memory);
    for (const copying of [table.copy(state.slots), tagger.crf.copyWeights(state)])
      while (!copying.next().done) await new Promise(setImmediate);
    return tagger;
  }

  /** Gives a model other word lists and patterns, or other cuts. It must then be trained, which brings in their labels. */
  setWords({ wordLists, patterns }: Features, cuts: ModelDesign['cuts']): void {
    this.design = { ...this.design, cuts, features: { ...this.design.features, wordLists, patterns } };
    this.extractor = this.setUpFeatures(this.extractor.table);
  }

  toState(): TaggerState {
    const { design, tally, c2, crf } = this;
    return {
      design,
      tally,
      c2,
      slots: this.extractor.table.slots.slice(),
      memory: this.memory.toData(),
      sharpness: crf.sharpness,
      weights: crf.weights.slice(),
      rowStates: crf.rowStates.slice(),
      transitions: crf.transitions.slice(),
      transitionSquares: crf.transitionSquares.slice(),
    };
  }

  /** The best spans of each sentence that agree with the labels that it has, without `O`. */
  tagConstrained(sentences: readonly Sentence[]): Span[][] {
    return bestSpans(this.crf, this.labels, this.batch(sentences, 'constrained'));
  }

  /** The best spans of each sentence, without `O`. Its labels play no part, not even by cutting its words. */
  tag(sentences: readonly Sentence[]): Span[][] {
    const bare = sentences.map((sentence) => sentence.pieces && unlabelled(sentence, this.design.cuts));
    const batch = this.batch(
      sentences.map((sentence, index) =>
        bare[index] ? { ...bare[index].sentence, written: sentence.written } : sentence,
      ),
      'free',
    );
    return bestSpans(this.crf, this.labels, batch).map((spans, index) =>
      bare[index] ? moveSpans(spans, bare[index].starts) : spans,
    );
  }

  batch(sentences: readonly Sentence[], purpose: Purpose, inputs?: string[][][]): Batch {
    const { inputCount } = this.design;
    const narrow = sentences.find((sentence) => sentence.columns.length < inputCount);
    if (narrow)
      throw new InputError(`the model needs ${inputCount} input columns, but the data has ${narrow.columns.length}`);
    const isTraining = purpose === 'training';
    const { stepRules, labels, extractor } = this;
    const byRules = extractor.extract(inputs ?? sentences.map((sentence) => this.inputsOf(sentence)), isTraining);
    const extracted = addGeneralFeatures(byRules, sentences, { stepRules, labels, table: extractor.table }, isTraining);
    if (isTraining) this.crf.growAttributes(this.extractor.table.size);
    return this.constrain(sentences, extracted, purpose);
  }

  constrain(sentences: readonly Leaning[], extracted: Extracted, purpose: Purpose): Batch {
    const constraints = new Int32Array(extracted.sentenceStarts[sentences.length]);
    sentences.forEach((sentence, index) =>
      this.labels.constrain(sentence, constraints, extracted.sentenceStarts[index], purpose),
    );
    const penalties = this.labels.penalties(spanPenalty(this.tally));
    sentences.forEach(({ leanings }, index) =>
      leanings?.forEach((row, k) => {
        const token = extracted.sentenceStarts[index] + k;
        if (constraints[token] !== FREE) return;
        constraints[token] = penaltyRow(penalties.length);
        penalties.push(row);
      }),
    );
    return { ...extracted, constraints, penalties, modelShare: sentences[0]?.modelShare };
  }

  /** The columns that the rules read: the sentence's own, then those derived from them. */
  inputsOf(sentence: SentenceText): string[][] {
    return this.withDerived(sentence, this.memory);
  }

  /** The inputs for training on sentences that the memory holds, as they would be if it did not. */
  heldOutInputs(sentences: readonly Sentence[]): string[][][] {
    return this.memory.without(sentences, () => sentences.map((sentence) => this.withDerived(sentence)));
  }

  /** Counts a sentence's labels into the memory, or out of it. */
  remember(sentence: Sentence, change: 1 | -1): void {
    this.memory.count(sentence, change);
    this.lists?.count(sentence, change, this.memory);
  }

  /** Without data, the memory is emptied. */
  setMemory(data?: LabelMemoryData): void {
    this.memory = memoryFor(this.design, data);
  }

  /** `sentencesAtHand` is how many of the model's sentences can still be trained on. */
  objective(sentencesAtHand: number): Objective {
    const { c2, tally, design } = this;
    return {
      c2,
      margin: design.training.margin,
      missMargin: missMargin(tally),
      sentenceCount: Math.max(1, tally.sentences),
      stiffness: stepStiffness(tally.sentences + (tally.inheritedSentences ?? 0) - sentencesAtHand, sentencesAtHand),
    };
  }

  /** Gives the model exactly the labels of this tally and its word lists, and keeps the weights of those that stay. */
  setTally(tally: Tally, examples: readonly Sentence[]): void {
    this.tally = tally;
    Array.from(this.relabel([], examples));
  }

  /**
   * The same in slices, with `more` labels. New ones start from what the `examples` show of them. The model serves as it
   * was, and must not learn, until the last slice.
   */
  *relabel(more: string[], examples: readonly Sentence[]): Generator<void> {
    const names = this.labelNames(more);
    if (names.join('\n') === this.labels.labels.join('\n')) return;
    const labels = new LabelSet(this.labels.task, names);
    const branches = planBranches(this, names, examples);
    const crf = new Crf(labels.stateCount, labels.allows, this.crf.learns);
    yield* crf.adopt(this.crf, inheritedStates(labels, this.labels, branches));
    [this.labels, this.crf] = [labels, crf];
    for (const branch of branches) separate(this, branch);
  }

  /** Sets the weights that make word lists and patterns suggest. */
  fixPriors(): void {
    if (!this.lists) return;
    for (const { attribute, state, weight } of this.lists.priors(this.labels))
      this.crf.fixWeight(this.rowOf(attribute), state, weight);
    if (this.labels.outside >= 0) this.crf.fixRow(this.rowOf(EVERY_TOKEN));
  }

  /** Word lists give a model labels before it has learned anything. This keeps them off the words that are not listed. */
  favourOutside(): void {
    const { outside } = this.labels;
    if (this.lists && outside >= 0) this.crf.fixWeight(this.rowOf(EVERY_TOKEN), outside, OUTSIDE_WEIGHT);
  }

  /** The attribute with this text, which is added if need be. */
  rowOf(text: string): number {
    const row = this.extractor.find(text, true);
    this.crf.growAttributes(this.extractor.table.size);
    return row;
  }

  private setUpFeatures(table: AttributeTable): Extractor {
    const { inputCount, areCharacters = false } = this.design;
    this.lists = matchFeaturesOf(this.design);
    this.sources = sourcesOf(this.design).concat(this.lists ?? []);
    const rules = [];
    let column = inputCount;
    for (const source of this.sources) {
      rules.push(...source.rules(column));
      column += source.columnCount ?? 0;
    }
    return new Extractor([...rules, ...this.memory.rules(column, areCharacters)], table);
  }

  private withDerived(text: SentenceText, memory?: LabelMemory): string[][] {
    const inputs = text.columns.slice(0, this.design.inputCount);
    for (const source of this.sources) if (source.columns) inputs.push(...source.columns(text, memory));
    return inputs.concat(this.memory.columns(text.columns[0]));
  }

  private labelNames(more: string[] = []): string[] {
    return [...new Set([...this.tally.labels.keys(), ...(this.lists?.labels ?? []), ...more])].sort();
  }
}

function memoryFor({ spelling, features }: ModelDesign, data?: LabelMemoryData): LabelMemory {
  return new LabelMemory(spelling.task, features.defaults ?? false, data);
}

/** The spans of each sentence's best path, without `O`. */
export function bestSpans(crf: Crf, labels: LabelSet, batch: Batch): Span[][] {
  const paths = bestPaths(crf, batch);
  const starts = batch.sentenceStarts;
  return Array.from(starts.subarray(1), (end, index) => labels.spansOf(paths.subarray(starts[index], end)));
}
