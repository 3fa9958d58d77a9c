// WebAssembly memories. Each reserves 10 GB of address space, of which Electron has 1 TB for all its threads. So only
// the first few models have memories of their own, which go back to the system with them, and the rest share one.

export const PAGE_BYTES = 65536;
export const MEMORY_LIMIT = 2 ** 32 - PAGE_BYTES;
/** Node's option for memories that reserve only what they can hold. It is used where address space is short. */
export const NO_GUARD_REGIONS = '--disable-wasm-trap-handler';

/** A common heap past this size takes no more models, so that it can be freed with those that it has. */
const FULL_BYTES = 64 << 20;

/** A memory, dealt out in blocks. */
export class Heap {
  // The first page holds the kernels' own constants.
  used: number = PAGE_BYTES;
  /** The addresses of the blocks that were given back, by size. */
  readonly spare: Map<number, number[]> = new Map();

  constructor(readonly memory: WebAssembly.Memory = new WebAssembly.Memory({ initial: 1 })) {}

  /** Returns the address of a block of zeros. */
  take(bytes: number): number {
    const reused = this.spare.get(bytes)?.pop();
    if (reused !== undefined) {
      new Uint8Array(this.memory.buffer, reused, bytes).fill(0);
      return reused;
    }
    const at = this.used;
    this.growTo(at + bytes);
    this.used += bytes;
    return at;
  }

  private growTo(end: number): void {
    const size = this.memory.buffer.byteLength;
    if (end <= size) return;
    const wanted = Math.max(end, Math.min(end * 1.25, MEMORY_LIMIT));
    const shortage = (cause: string): RangeError =>
      new RangeError(
        `the model needs ${(end / 2 ** 30).toFixed(1)} GB of memory, and ${cause}; use fewer labels, features or sentences`,
      );
    if (end > MEMORY_LIMIT) throw shortage('the limit is 4 GB');
    try {
      this.memory.grow(Math.ceil((wanted - size) / PAGE_BYTES));
    } catch {
      throw shortage('the system gives it less');
    }
  }
}

/** Memory that threads can share. The garbage collector cannot see its size, so it is only for one training. */
export function sharedMemory(): WebAssembly.Memory {
  return new WebAssembly.Memory({ initial: 1, maximum: MEMORY_LIMIT / PAGE_BYTES, shared: true });
}

let common: Heap | undefined;
let privateHeapsLeft = process.execArgv.includes(NO_GUARD_REGIONS) ? 0 : 12;
const privateHeaps = new FinalizationRegistry(() => privateHeapsLeft++);

/** The heap for a new part of a model. */
export function findHeap(): Heap {
  // It comes first, since the system may allow only one.
  common ??= new Heap();
  if (common.used > FULL_BYTES) common = unlessRefused(() => new Heap()) ?? common;
  if (privateHeapsLeft === 0) return common;
  const heap = unlessRefused(() => new Heap());
  // A refusal costs a full garbage collection, so it is not invited again.
  privateHeapsLeft = heap ? privateHeapsLeft - 1 : 0;
  if (heap) privateHeaps.register(heap.memory, undefined);
  return heap ?? common;
}

/** Undefined if the system has no address space left for a memory. */
export function unlessRefused<T>(create: () => T): T | undefined {
  try {
    return create();
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
