// Compiles the kernels, then bundles the client, the server, its worker the command line and the webviews.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { buildSync } from 'esbuild';
import { toJSONSchema } from 'zod';
import { projectFileSchema } from '../server/src/workspace/project-file';

function compileKernels(): void {
  const binary = 'dist/kernels.wasm';
  const options = '-O3 --noAssert --enable simd --runtime stub --importMemory --disableWarning 112'.split(' ');
  const compiler = 'node_modules/assemblyscript/bin/asc.js';
  execFileSync(process.execPath, [compiler, 'server/src/crf/kernels/index.ts', '-o', binary, ...options], {
    stdio: 'inherit',
  });
  // Embedded as text, so that the core needs no file access and every bundle is one file.
  const source = `export const KERNELS_BASE64: string = '${readFileSync(binary).toString('base64')}';\n`;
  writeFileSync('server/src/crf/kernels.generated.ts', source);
  rmSync(binary);
}

function bundle(): void {
  buildSync({
    entryPoints: {
      client: 'client/src/extension.ts',
      server: 'server/src/lsp/main.ts',
      worker: 'server/src/worker.ts',
      cli: 'server/src/cli/main.ts',
    },
    outdir: 'dist',
    bundle: true,
    platform: 'node',
    target: 'node20',
    mainFields: ['module', 'main'],
    external: ['vscode'],
    // Some dependencies call createRequire(import.meta.url), which a CommonJS bundle lacks.
    define: { 'import.meta.url': '__filename' },
    minifyWhitespace: true,
    minifySyntax: true,
    sourcemap: 'linked',
  });
}

function bundlePages(): void {
  buildSync({
    entryPoints: ['dashboard', 'lattice'].map((page) => `client/src/pages/browser/${page}.ts`),
    outdir: 'dist',
    bundle: true,
    target: 'es2023',
    minify: true,
  });
}

mkdirSync('dist', { recursive: true });
compileKernels();
bundle();
bundlePages();
writeFileSync(
  'dist/marginalia.schema.json',
  JSON.stringify({
    ...toJSONSchema(projectFileSchema, { target: 'draft-7' }),
    allowComments: true,
    allowTrailingCommas: true,
  }),
);
