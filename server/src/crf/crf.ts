import { EMPTY, type Region } from './arena';
import { IMPOSSIBLE, type Batch } from './batch';
import { Machine, type Kernels } from './machine';

/** Whether `from` may be followed by `to`. START and STOP are both written as -1. */
export type TransitionRule = (from: number, to: number) => boolean;

/** Which transitions have weights. With `neighbours`, START and STOP have none. With `none`, only bans tie labels. */
export type Learns = 'all' | 'neighbours' | 'none';

/** Everything that training changes. */
export interface Weights {
  /** One row of `stride` floats for each attribute. */
  weights: Float32Array;
  /** For each attribute: AdaGrad's sum of squared gradients, then its occurrences in the training set. */
  rowStates: Float32Array;
  /** L + 2 rows: from each label, from START, and into STOP. */
  transitions: Float32Array;
  transitionSquares: Float32Array;
  sharpness: number;
}

/** What another instance of the kernels needs, to work on a loaded batch. */
export interface Loaded {
  places: Parameters<Kernels['setBatch']>;
  longest: number;
  latticeBytes: number;
}

/** The low bits of a weight, which a model file puts to other use. Outside a full training they are always zero. */
export const SPARE_BITS = 2047;

const LEAST_FIXED_SQUARES = 2e6;
const COPY_FLOATS = 1 << 16;

// The order of the matrices in kernels/buffers.ts.
export const enum Matrix {
  Transitions,
  Squares,
  Bans,
  Gradient,
}

/** The weights of a linear-chain CRF, and the batch of sentences that its kernels work on. */
export class Crf implements Weights {
  /** The length of a row: the label count, padded to the vector width. */
  readonly stride: number;
  readonly kernels: Kernels;
  /** How many rows of the transitions are learned: all, those between labels, or none. The rest stay at zero. */
  readonly learnedRows: number;
  attributeCount: number = 0;
  /** The factor on every score that makes the probabilities calibrated. It does not change the best path. */
  sharpness: number = 1;
  readonly matrices: Region;
  private weightRegion: Region = EMPTY;
  private rowStateRegion: Region = EMPTY;
  private batchRegion: Region = EMPTY;
  private latticeRegion: Region = EMPTY;
  private pathRegion: Region = EMPTY;

  constructor(
    readonly labelCount: number,
    readonly allows: TransitionRule = () => true,
    readonly learns: Learns = 'all',
    readonly machine: Machine = new Machine(),
  ) {
    this.kernels = machine.kernels;
    this.learnedRows = { all: labelCount + 2, neighbours: labelCount, none: 0 }[learns];
    this.stride = Math.ceil(labelCount / 4) * 4;
    this.matrices = this.machine.allocate(this.kernels.MATRIX_COUNT.value * (labelCount + 2) * this.stride * 4);
    const bans = this.matrix(Matrix.Bans).fill(IMPOSSIBLE);
    for (let v = 0; v < labelCount; v++) {
      for (let u = 0; u < labelCount; u++) if (allows(u, v)) bans[u * this.stride + v] = 0;
      if (allows(-1, v)) bans[labelCount * this.stride + v] = 0;
      if (allows(v, -1)) bans[(labelCount + 1) * this.stride + v] = 0;
    }
    this.growAttributes(0);
    this.kernels.prepareBans();
    this.kernels.prepareTransitions();
  }

  get weights(): Float32Array {
    return this.machine.floats(this.weightRegion.at, this.attributeCount * this.stride);
  }

  get rowStates(): Float32Array {
    return this.machine.floats(this.rowStateRegion.at, this.attributeCount * 2);
  }

  /** After writing to these, call `kernels.prepareTransitions`. */
  get transitions(): Float32Array {
    return this.matrix(Matrix.Transitions);
  }

  get transitionSquares(): Float32Array {
    return this.matrix(Matrix.Squares);
  }

  get transitionGradient(): Float32Array {
    return this.matrix(Matrix.Gradient);
  }

  /** Where the kernels leave a sentence's marginals. */
  get marginalsAt(): number {
    return this.latticeRegion.at;
  }

  /** Room for one label for each token of the batch. */
  get pathsAt(): number {
    return this.pathRegion.at;
  }

  /** Adds rows of zeros until there are `count`. */
  growAttributes(count: number): void {
    const { machine, stride, attributeCount } = this;
    if (count * 8 > this.rowStateRegion.bytes) {
      // Pages that are never touched cost nothing, and the room spares a live model from moving as it learns.
      const room = count + Math.min(count >> 1, 1 << 18);
      this.weightRegion = machine.reserve(this.weightRegion, room * stride * 4, attributeCount * stride * 4);
      this.rowStateRegion = machine.reserve(this.rowStateRegion, room * 8, attributeCount * 8);
    }
    this.attributeCount = count;
    this.kernels.setModel(this.labelCount, this.weightRegion.at, this.rowStateRegion.at, this.matrices.at);
  }

  /** Yields after each slice, so that the caller can let other work in. */
  *copyWeights(source: Weights): Generator<void> {
    this.growAttributes(source.rowStates.length / 2);
    for (let at = 0; at < source.weights.length; at += COPY_FLOATS) {
      yield this.weights.set(source.weights.subarray(at, at + COPY_FLOATS), at);
    }
    this.rowStates.set(source.rowStates);
    this.sharpness = source.sharpness;
    this.transitions.set(source.transitions);
    this.transitionSquares.set(source.transitionSquares);
    this.kernels.prepareTransitions();
  }

  /**
   * Takes over the weights of a model with other labels, and yields between slices. `labels[v]` is that model's number
   * for label v, or -1.
   */
  *adopt(other: Crf, labels: number[]): Generator<void> {
    this.growAttributes(other.attributeCount);
    this.rowStates.set(other.rowStates);
    this.sharpness = other.sharpness;
    const { stride } = this;
    const copyRow = (to: Float32Array, toRow: number, from: Float32Array, fromRow: number): void => {
      for (let v = 0; v < labels.length; v++) {
        if (labels[v] >= 0) to[toRow * stride + v] = from[fromRow * other.stride + labels[v]];
      }
    };
    const slice = Math.ceil((8 * COPY_FLOATS) / Math.max(1, stride));
    for (let first = 0; first < this.attributeCount; first += slice) {
      if (first > 0) yield;
      const [weights, otherWeights] = [this.weights, other.weights];
      for (let attribute = first; attribute < Math.min(first + slice, this.attributeCount); attribute++)
        copyRow(weights, attribute, otherWeights, attribute);
    }
    [...labels, other.labelCount, other.labelCount + 1].forEach((source, u) => {
      if (source < 0) return;
      copyRow(this.transitions, u, other.transitions, source);
      copyRow(this.transitionSquares, u, other.transitionSquares, source);
    });
    this.kernels.prepareTransitions();
  }

  /** Makes these the only references. The rows that they leave out go back to zero. */
  recountReferences(attributes: Int32Array): void {
    const { rowStates, attributeCount } = this;
    for (let attribute = 0; attribute < attributeCount; attribute++) rowStates[attribute * 2 + 1] = 0;
    this.countReferences(attributes, 1);
    for (let attribute = 0; attribute < attributeCount; attribute++) {
      if (rowStates[attribute * 2 + 1] === 0) this.resetRow(attribute);
    }
  }

  /** Makes one weight the whole of its row, for good. */
  fixWeight(attribute: number, label: number, weight: number): void {
    this.resetRow(attribute);
    this.fixRow(attribute);
    this.weights[attribute * this.stride + label] = weight;
  }

  /** With sums this large, no step moves the row and no count reaches zero. */
  fixRow(attribute: number): void {
    this.rowStates.fill(1e30, attribute * 2, attribute * 2 + 2);
  }

  /** A file holds the sum of a fixed row only as the largest that it can. */
  isFixed(attribute: number): boolean {
    return this.rowStates[attribute * 2] > LEAST_FIXED_SQUARES;
  }

  addToWeight(attribute: number, label: number, change: number): void {
    this.weights[attribute * this.stride + label] += change;
    this.roundRows(attribute, attribute + 1);
  }

  /** Makes every step into a label cost this much more. */
  handicap(label: number, cost: number): void {
    const { transitions, stride, labelCount } = this;
    for (let from = 0; from <= labelCount; from++) transitions[from * stride + label] -= cost;
    this.kernels.prepareTransitions();
  }

  /** Rounds every weight. From row `first` on, it drops the weights up to `small`, and rows with none over `smallRow`. */
  prune(first: number, small: number, smallRow: number): void {
    this.roundRows(0, first);
    this.kernels.pruneRows(first, this.attributeCount, small, smallRow, SPARE_BITS);
  }

  private roundRows(first: number, end: number): void {
    this.kernels.pruneRows(first, end, 0, 0, SPARE_BITS);
  }

  /** Counts attributes into the training set (+1) or out of it (-1). A row that nothing refers to is reset. */
  countReferences(attributes: Int32Array, change: 1 | -1): void {
    const { rowStates } = this;
    for (let j = 0; j < attributes.length; j++) {
      if ((rowStates[attributes[j] * 2 + 1] += change) <= 0) this.resetRow(attributes[j]);
    }
  }

  /** Copies a batch to where the kernels can read it, in place of the last one. */
  load(batch: Batch): Loaded {
    const { machine, stride } = this;
    const penalties = new Float32Array(batch.penalties.length * stride);
    batch.penalties.forEach((row, index) => penalties.set(row, index * stride));
    const { sentenceStarts, tokenStarts, attributes, values, constraints } = batch;
    const parts = [sentenceStarts, tokenStarts, attributes, values, constraints, penalties];
    this.batchRegion = machine.reserve(
      this.batchRegion,
      parts.reduce((bytes, part) => bytes + (part?.byteLength ?? 0), 0),
    );
    let next = this.batchRegion.at;
    const addresses = parts.map((part) => {
      if (!part) return 0;
      const at = next;
      (part instanceof Int32Array ? machine.ints(at, part.length) : machine.floats(at, part.length)).set(part);
      next += part.byteLength;
      return at;
    });
    const places = [...addresses, batch.hasSteps ? constraints.length : 0] as Loaded['places'];
    this.kernels.setBatch(...places);

    let longest = 0;
    for (let s = 1; s < sentenceStarts.length; s++)
      longest = Math.max(longest, sentenceStarts[s] - sentenceStarts[s - 1]);
    const latticeBytes =
      (this.kernels.LATTICE_COUNT.value + (batch.hasSteps ? 2 * this.labelCount : 0)) * longest * stride * 4;
    this.latticeRegion = machine.reserve(this.latticeRegion, latticeBytes);
    this.pathRegion = machine.reserve(this.pathRegion, constraints.byteLength);
    this.kernels.setLattice(this.latticeRegion.at, longest);
    return { places, longest, latticeBytes };
  }

  private resetRow(attribute: number): void {
    this.rowStates.fill(0, attribute * 2, attribute * 2 + 2);
    this.weights.fill(0, attribute * this.stride, (attribute + 1) * this.stride);
  }

  private matrix(index: Matrix): Float32Array {
    const length = (this.labelCount + 2) * this.stride;
    return this.machine.floats(this.matrices.at + index * length * 4, length);
  }
}
