// Compiles the AssemblyScript kernels into TypeScript modules. Embedded as text, they need no file access, and every
// bundle is one file.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';

const OPTIONS = '-O3 --noAssert --enable simd --runtime stub --importMemory --disableWarning 112'.split(' ');
// A module must declare whether its memory is shared, so the CRF's source is compiled twice.
const SHARED = '--enable threads --sharedMemory --maximumMemory 65535'.split(' ');

export async function buildKernels(): Promise<void> {
  // The compiler is itself WebAssembly, and optimising it costs more time than it saves.
  setFlagsFromString('--liftoff-only');
  await buildModule('features', { KERNELS_BASE64: [] });
  await buildModule('crf', { KERNELS_BASE64: [], SHARED_KERNELS_BASE64: SHARED });
}

/** Compiling is most of the build's time, so a module is kept until something that it was made from changes. */
async function buildModule(folder: string, variants: Record<string, string[]>): Promise<void> {
  const kernels = `server/src/${folder}/kernels`;
  const target = `${kernels}.generated.ts`;
  const inputs = [
    'scripts/kernels.ts',
    'node_modules/assemblyscript/package.json',
    ...readdirSync(kernels).map((name) => `${kernels}/${name}`),
  ];
  const digest = inputs.reduce((hash, path) => hash.update(readFileSync(path)), createHash('sha1')).digest('hex');
  let text = `// Made from ${digest}\n`;
  if (existsSync(target) && readFileSync(target, 'utf8').startsWith(text)) return;
  for (const [name, options] of Object.entries(variants))
    text += `export const ${name}: string = '${await compile(`${kernels}/index.ts`, options)}';\n`;
  writeFileSync(target, text);
}

/** Returns the binary as base64. */
async function compile(source: string, more: string[]): Promise<string> {
  const { main } = await import('assemblyscript/asc');
  let base64 = '';
  const { error } = await main([source, '--outFile', 'kernels.wasm', ...OPTIONS, ...more], {
    stderr: process.stderr,
    writeFile: (_name, binary) => void (base64 = Buffer.from(binary).toString('base64')),
  });
  if (error) throw error;
  return base64;
}
