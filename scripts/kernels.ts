// Compiles the AssemblyScript kernels into a TypeScript module. Embedded as text, they need no file access, and every
// bundle is one file.
import { writeFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';

const SOURCE = 'server/src/crf/kernels/index.ts';
const OPTIONS = '-O3 --noAssert --enable simd --runtime stub --importMemory --disableWarning 112'.split(' ');

/** A module must declare whether its memory is shared, so the one source is compiled twice. */
export async function buildKernels(): Promise<void> {
  // The compiler is itself WebAssembly, and optimising it costs more time than it saves.
  setFlagsFromString('--liftoff-only');
  const alone = await compile();
  const shared = await compile('--enable', 'threads', '--sharedMemory', '--maximumMemory', '65535');
  writeFileSync(
    'server/src/crf/kernels.generated.ts',
    `export const KERNELS_BASE64: string = '${alone}';\nexport const SHARED_KERNELS_BASE64: string = '${shared}';\n`,
  );
}

/** Returns the binary as base64. */
async function compile(...more: string[]): Promise<string> {
  const { main } = await import('assemblyscript/asc');
  let base64 = '';
  const { error } = await main([SOURCE, '--outFile', 'kernels.wasm', ...OPTIONS, ...more], {
    stderr: process.stderr,
    writeFile: (_name, binary) => void (base64 = Buffer.from(binary).toString('base64')),
  });
  if (error) throw error;
  return base64;
}
