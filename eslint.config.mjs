import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

// Imports point one way. Each server folder may import itself and the folders listed for it.
const layers = {
  protocol: [],
  crf: [],
  features: ['crf'],
  corpus: ['protocol'],
  exchange: ['protocol', 'corpus', 'crf'],
  tagger: ['protocol', 'crf', 'features', 'corpus'],
  workspace: ['protocol', 'corpus', 'exchange', 'tagger'],
  host: ['protocol', 'crf', 'corpus', 'exchange', 'tagger', 'workspace'],
  lsp: ['protocol', 'corpus', 'exchange', 'tagger', 'workspace', 'host'],
  cli: ['protocol', 'corpus', 'exchange', 'tagger', 'workspace', 'host'],
};
const adapters = ['host', 'lsp', 'cli'];

function layerRule([name, allowed]) {
  const others = Object.keys(layers).filter((other) => other !== name && !allowed.includes(other));
  const patterns = [{ regex: `^\\.\\./(${others.join('|')})/`, message: `${name} may import only: ${allowed}.` }];
  if (!adapters.includes(name)) {
    patterns.push({
      regex: '^(node:(fs|child_process|worker_threads|net|http)|vscode(?!-uri))',
      allowTypeImports: name === 'protocol',
      message: 'Only the adapters touch the outside.',
    });
  }
  return { files: [`server/src/${name}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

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
  ...Object.entries(layers).map(layerRule),
  {
    files: ['client/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [{ regex: 'server/src/(?!protocol/)', message: 'The client imports only the protocol.' }] },
      ],
    },
  },
);
