// Compiles the AssemblyScript kernels into TypeScript modules. Embedded as text, they need no file access, and every
// bundle is one file.
import { writeFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';

const OPTIONS = '-O3 --noAssert --enable simd --runtime stub --importMemory --disableWarning 112'.split(' ');

export async function buildKernels(): Promise<void> {
  // The compiler is itself WebAssembly, and optimising it costs more time than it saves.
  setFlagsFromString('--liftoff-only');
  writeModule('features', { KERNELS_BASE64: await compile('features') });
  // A module must declare whether its memory is shared, so the one source is compiled twice.
  writeModule('crf', {
    KERNELS_BASE64: await compile('crf'),
    SHARED_KERNELS_BASE64: await compile('crf', '--enable', 'threads', '--sharedMemory', '--maximumMemory', '65535'),
  });
}

function writeModule(folder: string, constants: Record<string, string>): void {
  const lines = Object.entries(constants).map(([name, text]) => `export const ${name}: string = '${text}';\n`);
  writeFileSync(`server/src/${folder}/kernels.generated.ts`, lines.join(''));
}

/** Returns the binary as base64. */
async function compile(folder: string, ...more: string[]): Promise<string> {
  const { main } = await import('assemblyscript/asc');
  let base64 = '';
  const { error } = await main(
    [`server/src/${folder}/kernels/index.ts`, '--outFile', 'kernels.wasm', ...OPTIONS, ...more],
    {
      stderr: process.stderr,
      writeFile: (_name, binary) => void (base64 = Buffer.from(binary).toString('base64')),
    },
  );
  if (error) throw error;
  return base64;
}
