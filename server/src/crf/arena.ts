import { Heap, findHeap } from './heap';

/** A block of an arena. It moves when it grows. */
export interface Region {
  at: number;
  bytes: number;
}

export const EMPTY: Region = { at: 0, bytes: 0 };

const CACHE_LINE = 64;
/** A block up to this size is rounded to a power of two, so that another model is likely to have a use for it. */
const LARGEST_ROUNDED = 1 << 20;

/** It holds no memory, so one whose arenas have all gone is freed without waiting for this. */
const abandoned = new FinalizationRegistry<{ blocks: Region[]; spare: Heap['spare'] }>(({ blocks, spare }) => {
  for (const { at, bytes } of blocks) {
    if (!spare.has(bytes)) spare.set(bytes, []);
    spare.get(bytes)!.push(at);
  }
});

/** The blocks of a heap that one part of a model holds. They are given back together, when it is collected. */
export class Arena {
  readonly memory: WebAssembly.Memory;
  private readonly home: Heap;
  private readonly blocks: Region[] = [];

  constructor(given?: WebAssembly.Memory) {
    this.home = given ? new Heap(given) : findHeap();
    this.memory = this.home.memory;
    abandoned.register(this, { blocks: this.blocks, spare: this.home.spare });
  }

  /** New memory is zero. An arena keeps the blocks that it outgrows; since regions double, the waste is bounded. */
  allocate(bytes: number): Region {
    const rounded = bytes > LARGEST_ROUNDED ? bytes : 2 ** Math.ceil(Math.log2(Math.max(1, bytes)));
    const size = Math.ceil(rounded / CACHE_LINE) * CACHE_LINE;
    const at = this.home.take(size);
    this.blocks.push({ at, bytes: size });
    return { at, bytes };
  }

  /** Returns a region of at least `bytes` that starts with the first `keep` bytes of the given one. */
  reserve(region: Region, bytes: number, keep: number = 0): Region {
    if (bytes <= region.bytes) return region;
    const larger = this.allocate(Math.max(bytes, region.bytes * 2));
    new Uint8Array(this.memory.buffer).copyWithin(larger.at, region.at, region.at + keep);
    return larger;
  }

  /** A view, which is valid until the next allocation by any arena, since they may share a heap. */
  floats(at: number, length: number): Float32Array {
    return new Float32Array(this.memory.buffer, at, length);
  }

  ints(at: number, length: number): Int32Array {
    return new Int32Array(this.memory.buffer, at, length);
  }
}
