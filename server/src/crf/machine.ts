// One instance of the kernels with a memory of its own, which is freed with the model that owns it.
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
  stepStates(rate: number, c2: number): void;
  stepTransitions(rate: number, c2: number, rows: number): void;
  regret(position: number, from: number, to: number): number;
  otherResult: { value: number };
  addMultiple(target: number, keep: number, factor: number, source: number, bytes: number): void;
  dotWithTwo(vector: number, first: number, second: number, bytes: number): number;
  descend(x: number, from: number, direction: number, step: number, stopsAtZero: boolean, bytes: number): void;
  finishGradient(gradient: number, steepest: number, x: number, c1: number, c2: number, bytes: number): number;
  keepDownhill(direction: number, steepest: number, bytes: number): void;
  clear(target: number, bytes: number): void;
}

/** A block of the machine's memory. It moves when it grows. */
export interface Region {
  at: number;
  bytes: number;
}

const PAGE_BYTES = 65536;
const MEMORY_LIMIT = 2 ** 32 - PAGE_BYTES;
const CACHE_LINE = 64;

const compiled: WebAssembly.Module[] = [];

/** Memory that threads can share. The garbage collector cannot see its size, so it is only for one training. */
export function sharedMemory(): WebAssembly.Memory {
  return new WebAssembly.Memory({ initial: 1, maximum: MEMORY_LIMIT / PAGE_BYTES, shared: true });
}

export class Machine {
  readonly kernels: Kernels;
  // The first page holds the kernels' own constants.
  private used: number = PAGE_BYTES;

  constructor(readonly memory: WebAssembly.Memory = new WebAssembly.Memory({ initial: 1 })) {
    const kind = Number(memory.buffer instanceof SharedArrayBuffer);
    compiled[kind] ??= new WebAssembly.Module(Buffer.from([KERNELS_BASE64, SHARED_KERNELS_BASE64][kind], 'base64'));
    this.kernels = new WebAssembly.Instance(compiled[kind], { env: { memory } }).exports as unknown as Kernels;
  }

  /** New memory is zero. Blocks are never reused; since regions grow by doubling, the waste is bounded. */
  allocate(bytes: number): Region {
    const at = this.used;
    const end = at + Math.max(1, Math.ceil(bytes / CACHE_LINE)) * CACHE_LINE;
    if (end > MEMORY_LIMIT) {
      throw new RangeError(
        `the model needs ${(end / 2 ** 30).toFixed(1)} GB of memory, and the limit is 4 GB; use fewer labels, features or sentences`,
      );
    }
    const size = this.memory.buffer.byteLength;
    if (end > size) this.memory.grow(Math.ceil((Math.min(end * 1.25, MEMORY_LIMIT) - size) / PAGE_BYTES));
    this.used = end;
    return { at, bytes };
  }

  /** Returns a region of at least `bytes` that starts with the first `keep` bytes of the given one. */
  reserve(region: Region, bytes: number, keep: number = 0): Region {
    if (bytes <= region.bytes) return region;
    const larger = this.allocate(Math.max(bytes, region.bytes * 2));
    new Uint8Array(this.memory.buffer).copyWithin(larger.at, region.at, region.at + keep);
    return larger;
  }

  /** A view, which is valid until the next allocation. */
  floats(at: number, length: number): Float32Array {
    return new Float32Array(this.memory.buffer, at, length);
  }

  ints(at: number, length: number): Int32Array {
    return new Int32Array(this.memory.buffer, at, length);
  }
}

export const EMPTY: Region = { at: 0, bytes: 0 };
