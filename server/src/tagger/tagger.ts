import { InputError } from '../corpus/input-error';
import type { Sentence, Span } from '../corpus/sentence';
import type { Batch } from '../crf/batch';
import { Crf, type Weights } from '../crf/crf';
import { bestPaths } from '../crf/lattice';
import { AttributeTable } from '../features/attribute-table';
import { Extractor } from '../features/extractor';
import { featuresOf, type Design } from './design';
import { LabelSet, type Purpose } from './label-set';
import { emptyTally, spanPenalty, type Tally } from './tally';
import { WordListMatcher } from './word-lists';

/** A whole model as plain data, which can be sent to another thread. */
export interface TaggerState extends Weights {
  design: Design;
  tally: Tally;
  c2: number;
  slots: Int32Array;
}

export const DEFAULT_C2 = 0.1;

/** Features and a CRF, which together turn sentences into labelled spans. */
export class Tagger {
  labels: LabelSet;
  crf: Crf;
  readonly extractor: Extractor;
  private readonly lists?: WordListMatcher;

  constructor(
    readonly design: Design,
    /** What the model was trained on. */
    public tally: Tally = emptyTally(),
    public c2: number = DEFAULT_C2,
    table: AttributeTable = new AttributeTable(),
  ) {
    const { rules, transitions } = featuresOf(design);
    this.lists = design.wordLists?.length ? new WordListMatcher(design.wordLists) : undefined;
    this.extractor = new Extractor([...rules, ...(this.lists?.rules(design.inputCount) ?? [])], table);
    this.labels = new LabelSet(design.spelling.task, this.labelNames());
    this.crf = new Crf(this.labels.stateCount, this.labels.allows, transitions);
  }

  /** A large model is copied in slices, with other work let in between them. */
  static async fromState(state: TaggerState): Promise<Tagger> {
    const table = AttributeTable.fromSlots(state.slots, state.rowStates.length / 2);
    const tagger = new Tagger(state.design, state.tally, state.c2, table);
    for (const copying = tagger.crf.copyWeights(state); !copying.next().done;) await new Promise(setImmediate);
    return tagger;
  }

  toState(): TaggerState {
    const { design, tally, c2, crf } = this;
    return {
      design,
      tally,
      c2,
      slots: this.extractor.table.slots.slice(),
      weights: crf.weights.slice(),
      rowStates: crf.rowStates.slice(),
      transitions: crf.transitions.slice(),
      transitionSquares: crf.transitionSquares.slice(),
    };
  }

  /** The best spans of each sentence, without `O`. With `keepLabels`, they agree with the labels that it has. */
  tag(sentences: readonly Sentence[], keepLabels: boolean = false): Span[][] {
    const batch = this.batch(sentences, keepLabels ? 'constrained' : 'free');
    const paths = bestPaths(this.crf, batch);
    const starts = batch.sentenceStarts;
    return sentences.map((_, index) => this.labels.spansOf(paths.subarray(starts[index], starts[index + 1])));
  }

  batch(sentences: readonly Sentence[], purpose: Purpose): Batch {
    const { inputCount } = this.design;
    const narrow = sentences.find((sentence) => sentence.columns.length < inputCount);
    if (narrow)
      throw new InputError(`the model needs ${inputCount} input columns, but the data has ${narrow.columns.length}`);
    const isTraining = purpose === 'training';
    const extracted = this.extractor.extract(
      sentences.map((sentence) => this.inputsOf(sentence)),
      isTraining,
    );
    if (isTraining) this.crf.growAttributes(this.extractor.table.size);
    const constraints = new Int32Array(extracted.tokenStarts.length - 1);
    sentences.forEach((sentence, index) =>
      this.labels.constrain(sentence, constraints, extracted.sentenceStarts[index], purpose),
    );
    return { ...extracted, constraints, penalties: this.labels.penalties(spanPenalty(this.tally)) };
  }

  /** The columns that the rules read: the sentence's own, then those derived from them. */
  inputsOf({ columns }: Sentence): string[][] {
    return this.lists ? [...columns.slice(0, this.design.inputCount), this.lists.column(columns[0])] : columns;
  }

  /** Gives the model exactly the labels of its tally and its word lists, and keeps the weights of those that stay. */
  syncLabels(): void {
    const names = this.labelNames();
    if (names.join('\n') === this.labels.labels.join('\n')) return;
    const labels = new LabelSet(this.labels.task, names);
    const crf = new Crf(labels.stateCount, labels.allows, this.crf.learnsTransitions);
    crf.adopt(this.crf, labels.statesIn(this.labels));
    [this.labels, this.crf] = [labels, crf];
  }

  /** Sets the weights that make word lists suggest before anything has been learned. */
  fixPriors(): void {
    for (const { attribute, state, weight } of this.lists?.priors(this.labels) ?? []) {
      const row = this.extractor.find(attribute, true);
      this.crf.growAttributes(this.extractor.table.size);
      this.crf.fixWeight(row, state, weight);
    }
  }

  private labelNames(): string[] {
    return [...new Set([...this.tally.labels.keys(), ...(this.lists?.labels ?? [])])].sort();
  }
}
