// Fills dist/ with the bundles, the library's types, the project file's schema and the licence notices.
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { buildSync } from 'esbuild';
import ts from 'typescript';
import { toJSONSchema } from 'zod';
import { projectFileSchema } from '../server/src/workspace/project/project-file';
import { buildKernels } from './kernels';
import { noticesFor } from './notices';

/** The decoder's tables for Chinese, Japanese and Korean. It loads them when first needed, so no bundle holds them. */
const ENCODING_TABLES = 'multi-byte.encodings.json';

/** Returns the files that went in. */
function bundlePrograms(): string[] {
  const { metafile } = buildSync({
    entryPoints: {
      client: 'client/src/extension.ts',
      server: 'server/src/lsp/main.ts',
      worker: 'server/src/worker.ts',
      cli: 'server/src/cli/main.ts',
      library: 'server/src/library.ts',
      'tag-thread': 'server/src/tag-thread.ts',
      teammate: 'server/src/teammate.ts',
      'markdown-parser': 'server/src/corpus/running/markdown-parser.ts',
      'pattern-engine': 'node_modules/re2js/build/index.js',
    },
    outdir: 'dist',
    bundle: true,
    platform: 'node',
    target: 'node20',
    mainFields: ['module', 'main'],
    external: ['vscode', `./${ENCODING_TABLES}`, './markdown-parser.js', './pattern-engine.js'],
    alias: { re2js: './pattern-engine.js' },
    supported: { 'dynamic-import': false },
    // Some dependencies call createRequire(import.meta.url), which a CommonJS bundle lacks.
    define: { 'import.meta.url': '__filename' },
    minifyWhitespace: true,
    minifySyntax: true,
    sourcemap: 'linked',
    metafile: true,
  });
  return Object.keys(metafile.inputs);
}

/** Returns the files that went in. */
function bundlePages(): string[] {
  const { metafile } = buildSync({
    entryPoints: ['dashboard', 'lattice'].map((page) => `client/src/pages/browser/${page}.ts`),
    outdir: 'dist',
    bundle: true,
    target: 'es2023',
    minify: true,
    metafile: true,
  });
  return Object.keys(metafile.inputs);
}

/** The library's own file declares every public type, so its declarations need no others. */
function libraryTypes(): string {
  return ts.transpileDeclaration(readFileSync('server/src/library.ts', 'utf8'), {}).outputText;
}

function schema(): string {
  const base = toJSONSchema(projectFileSchema, { target: 'draft-7' });
  return JSON.stringify({ ...base, allowComments: true, allowTrailingCommas: true });
}

async function build(): Promise<void> {
  await buildKernels();
  const inputs = [...bundlePrograms(), ...bundlePages()];
  copyFileSync(`node_modules/@exodus/bytes/fallback/${ENCODING_TABLES}`, `dist/${ENCODING_TABLES}`);
  writeFileSync('dist/THIRD-PARTY-NOTICES.txt', noticesFor(inputs));
  writeFileSync('dist/library.d.ts', libraryTypes());
  writeFileSync('dist/marginalia.schema.json', schema());
}

void build();
