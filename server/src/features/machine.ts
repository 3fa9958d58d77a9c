import { Arena } from '../crf/arena';
import { KERNELS_BASE64 } from './kernels.generated';

/** The functions of `kernels/index.ts`. Addresses are byte offsets. */
interface Kernels {
  find(table: number, low: number, high: number, add: boolean): number;
  findAll(table: number, pieces: number, count: number, add: boolean): void;
  placeAll(table: number): void;
  extract(
    table: number,
    rules: number,
    ruleCount: number,
    places: number,
    count: number,
    add: boolean,
    keys: number,
    attributes: number,
    tokenEnds: number,
    first: number,
  ): number;
}

let compiled: WebAssembly.Module | undefined;

/** One instance of the kernels that extract features, with a memory of its own. */
export class Machine extends Arena {
  readonly kernels: Kernels;
  private view: Int32Array = new Int32Array(0);

  constructor() {
    super();
    compiled ??= new WebAssembly.Module(Buffer.from(KERNELS_BASE64, 'base64'));
    this.kernels = new WebAssembly.Instance(compiled, { env: { memory: this.memory } }).exports as unknown as Kernels;
  }

  /** The whole memory, valid until the next allocation. Growing the memory empties the old view. */
  get heap(): Int32Array {
    if (this.view.length === 0) this.view = new Int32Array(this.memory.buffer);
    return this.view;
  }
}
