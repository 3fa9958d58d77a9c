/** A block of an arena. It moves when it grows. */
export interface Region {
  at: number;
  bytes: number;
}

export const EMPTY: Region = { at: 0, bytes: 0 };

const PAGE_BYTES = 65536;
const MEMORY_LIMIT = 2 ** 32 - PAGE_BYTES;
const CACHE_LINE = 64;

/** Memory that threads can share. The garbage collector cannot see its size, so it is only for one training. */
export function sharedMemory(): WebAssembly.Memory {
  return new WebAssembly.Memory({ initial: 1, maximum: MEMORY_LIMIT / PAGE_BYTES, shared: true });
}

/** Deals out a WebAssembly memory, which is freed as a whole with the model that owns it. */
export class Arena {
  // The first page holds the kernels' own constants.
  private used: number = PAGE_BYTES;

  constructor(readonly memory: WebAssembly.Memory = new WebAssembly.Memory({ initial: 1 })) {}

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
