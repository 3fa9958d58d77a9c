// Compiles the kernels, then bundles the client, the server, its worker the command line and the webviews.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { buildSync } from 'esbuild';
import { toJSONSchema } from 'zod';
import { projectFileSchema } from '../server/src/workspace/project-file';
import ts from 'typescript';

/** Returns the binary as base64. */
function compileKernels(...more: string[]): string {
  const binary = 'dist/kernels.wasm';
  const options = '-O3 --noAssert --enable simd --runtime stub --importMemory --disableWarning 112'.split(' ');
  const compiler = 'node_modules/assemblyscript/bin/asc.js';
  execFileSync(process.execPath, [compiler, 'server/src/crf/kernels/index.ts', '-o', binary, ...options, ...more], {
    stdio: 'inherit',
  });
  const base64 = readFileSync(binary).toString('base64');
  rmSync(binary);
  return base64;
}

function bundle(): void {
  buildSync({
    entryPoints: {
      client: 'client/src/extension.ts',
      server: 'server/src/lsp/main.ts',
      worker: 'server/src/worker.ts',
      cli: 'server/src/cli/main.ts',
      library: 'server/src/library.ts',
      'tag-thread': 'server/src/tag-thread.ts',
      teammate: 'server/src/teammate.ts',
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
// Embedded as text, so that the core needs no file access and every bundle is one file. A module must declare whether
// its memory is shared, so the one source is compiled twice.
const shared = compileKernels('--enable', 'threads', '--sharedMemory', '--maximumMemory', '65535');
writeFileSync(
  'server/src/crf/kernels.generated.ts',
  `export const KERNELS_BASE64: string = '${compileKernels()}';\nexport const SHARED_KERNELS_BASE64: string = '${shared}';\n`,
);
bundle();
// The library's own file declares every public type, so its declarations need no others.
writeFileSync(
  'dist/library.d.ts',
  ts.transpileDeclaration(readFileSync('server/src/library.ts', 'utf8'), { compilerOptions: { stripInternal: true } })
    .outputText,
);
bundlePages();
writeFileSync(
  'dist/marginalia.schema.json',
  JSON.stringify({
    ...toJSONSchema(projectFileSchema, { target: 'draft-7' }),
    allowComments: true,
    allowTrailingCommas: true,
  }),
);
