import { Arena } from './arena';
import { KERNELS_BASE64, SHARED_KERNELS_BASE64 } from './kernels.generated';

/** The functions of `kernels/index.ts`. Addresses are byte offsets. */
export interface Kernels {
  MATRIX_COUNT: { value: number };
  LATTICE_COUNT: { value: number };
  setModel(labels: number, weights: number, rowStates: number, matrices: number): void;
  setBatch(
    sentenceStarts: number,
    tokenStarts: number,
    attributes: number,
    values: number,
    constraints: number,
    penalties: number,
    firstStep: number,
  ): void;
  setLattice(at: number, longestSentence: number): void;
  prepareBans(): void;
  prepareTransitions(): void;
  scoreSentence(sentence: number): void;
  viterbi(constrained: boolean, path: number): number;
  forwardBackward(constrained: boolean): number;
  stepProbability(position: number, from: number, to: number): number;
  setSharpness(value: number): void;
  demandMargins(margin: number, missMargin: number): void;
  differentiate(): number;
  addStateGradient(target: number): void;
  collectTransitionGradient(): void;
  stepStates(rate: number, c2: number, stiffness: number, spare: number): void;
  subtractRecords(list: number, count: number, records: number): void;
  revertRecords(list: number, count: number, records: number, spare: number): void;
  pruneRows(first: number, end: number, small: number, smallRow: number, spare: number): void;
  stepTransitions(rate: number, c2: number, stiffness: number, rows: number): void;
  regret(position: number, from: number, to: number): number;
  otherResult: { value: number };
  addMultiple(target: number, keep: number, factor: number, source: number, bytes: number): void;
  multiplyEach(target: number, first: number, second: number, bytes: number): void;
  dotWithTwo(vector: number, first: number, second: number, bytes: number): number;
  descend(x: number, from: number, direction: number, step: number, stopsAtZero: boolean, bytes: number): void;
  finishGradient(gradient: number, steepest: number, x: number, c1: number, c2: number, bytes: number): number;
  keepDownhill(direction: number, steepest: number, bytes: number): void;
  clear(target: number, bytes: number): void;
}

const compiled: WebAssembly.Module[] = [];

/** One instance of the CRF's kernels, with the memory that they work on. */
export class Machine extends Arena {
  readonly kernels: Kernels;

  constructor(given?: WebAssembly.Memory) {
    super(given);
    const { memory } = this;
    const kind = Number(memory.buffer instanceof SharedArrayBuffer);
    compiled[kind] ??= new WebAssembly.Module(Buffer.from([KERNELS_BASE64, SHARED_KERNELS_BASE64][kind], 'base64'));
    this.kernels = new WebAssembly.Instance(compiled[kind], { env: { memory } }).exports as unknown as Kernels;
  }
}
