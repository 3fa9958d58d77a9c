// The examples in the manual, type-checked and run against the built package.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { ROOT, scratch } from '../support/files';

const examples = [...readFileSync(join(ROOT, 'docs/library.md'), 'utf8').matchAll(/^```ts\n([^]*?)^```/gm)].map(
  (match) => match[1],
);
const disk = scratch(Object.fromEntries(examples.map((source, index) => [`example${index}.mts`, source])));
afterAll(disk.remove);

it('compiles and runs every example in docs/library.md', () => {
  mkdirSync(disk.path('node_modules'));
  symlinkSync(ROOT, disk.path('node_modules/marginalia'), 'junction');
  const node = (...args) => execFileSync(process.execPath, args, { cwd: disk.folder, encoding: 'utf8' });
  const options = [
    '--strict',
    '--module',
    'nodenext',
    '--skipLibCheck',
    '--types',
    'node',
    '--typeRoots',
    join(ROOT, 'node_modules/@types'),
  ];
  node(join(ROOT, 'node_modules/typescript/bin/tsc'), ...options, ...examples.map((_, index) => `example${index}.mts`));
  expect(examples.map((_, index) => node(`example${index}.mjs`))).toEqual(['', '']);
});
