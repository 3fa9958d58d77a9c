import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';
import imports from './scripts/import-rules.mjs';

// Imports point one way. Each server folder may import itself and what is listed for it.
const CORE = ['crf', 'features', 'corpus', 'exchange', 'tagger', 'evaluation'];
const PROJECT_API = 'workspace/index.ts';
const serverLayers = {
  crf: [],
  features: ['crf'],
  corpus: [],
  exchange: ['corpus', 'crf/random.ts'],
  tagger: ['crf', 'features', 'corpus'],
  evaluation: ['crf', 'features', 'corpus', 'tagger'],
  workspace: ['corpus', 'exchange', 'tagger', 'evaluation'],
  protocol: ['corpus', 'exchange', PROJECT_API],
  host: [...CORE, PROJECT_API],
  lsp: [...CORE, PROJECT_API, 'host', 'protocol'],
  cli: [...CORE, PROJECT_API, 'host'],
};
const inServer = (name) => `server/src/${name}`;
const layers = {
  'client/src': [inServer('protocol/index.ts')],
  ...Object.fromEntries(Object.entries(serverLayers).map(([name, allowed]) => [inServer(name), allowed.map(inServer)])),
};

export default defineConfig(
  { ignores: ['dist', '.vscode-test', 'test/output', '**/*.generated.ts'] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    files: ['client/**/*.ts', 'server/**/*.ts', 'scripts/**/*.ts'],
    ignores: ['server/src/*/kernels/**'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
    },
  },
  { rules: { '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_' }] } },
  {
    files: ['client/**/*.ts', 'server/**/*.ts'],
    plugins: { imports },
    rules: { 'imports/layers': ['error', layers], 'imports/no-circles': 'error' },
  },
  {
    files: [...CORE, 'workspace'].map((name) => `${inServer(name)}/**`),
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            {
              regex: '^(node:(fs|child_process|worker_threads|net|http)|vscode(?!-uri))',
              message: 'Only the adapters touch the outside.',
            },
          ],
        },
      ],
    },
  },
);
