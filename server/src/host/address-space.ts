// Under `ulimit -v`, as on many clusters, the usual 10 GB for each WebAssembly memory leaves none for a second thread.
import { existsSync, readFileSync } from 'node:fs';
import { MEMORY_LIMIT, NO_GUARD_REGIONS, PAGE_BYTES } from '../crf/heap';

const LIMITS = '/proc/self/limits';
/** It holds every memory that the server's threads can have at once. */
const AMPLE_BYTES = 900 * 2 ** 30;
/** Short of that, one memory may reserve this share. */
const SHARE = 1 / 8;

/** Runs the program. Where address space is short, it runs in a new process that reserves less. */
export async function withAddressSpace(run: () => unknown): Promise<void> {
  const limit = addressSpace();
  const { execArgv } = process;
  if (
    limit >= AMPLE_BYTES ||
    execArgv.includes(NO_GUARD_REGIONS) ||
    !process.allowedNodeEnvironmentFlags.has(NO_GUARD_REGIONS)
  ) {
    await run();
    return;
  }
  const pages = Math.floor(Math.min(limit * SHARE, MEMORY_LIMIT) / PAGE_BYTES);
  const flags = [...execArgv, NO_GUARD_REGIONS, `--wasm-max-mem-pages=${pages}`];
  const { foregroundChild } = await import('foreground-child');
  foregroundChild(process.execPath, [...flags, ...process.argv.slice(1)]);
}

/** In bytes. Only Linux enforces a limit. */
function addressSpace(): number {
  const limits = existsSync(LIMITS) ? readFileSync(LIMITS, 'latin1') : '';
  return Number(/^Max address space +(\d+)/m.exec(limits)?.[1] ?? Infinity);
}
