import ts from 'typescript';
import { expect, it } from 'vitest';
import { resolve } from 'node:path';

it('refuses to compile offsets of one unit as another', () => {
  const name = resolve('server/src/corpus/probe.ts');
  const source = `import { overlaps, type SourceExtent, type Span, type TextExtent } from './sentence';
    declare const [span, text, given]: [Span, TextExtent, SourceExtent];
    overlaps(span, span);
    overlaps(span, text);
    export const unconverted: TextExtent = given;`;
  const options = {
    strict: true,
    noEmit: true,
    types: [],
    lib: ['lib.es2023.d.ts'],
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.Preserve,
  };
  const host = ts.createCompilerHost(options);
  const { readFile } = host;
  host.readFile = (path) => (resolve(path) === name ? source : readFile(path));
  const program = ts.createProgram([name], options, host);
  const file = program.getSourceFile(name);
  const failures = program
    .getSemanticDiagnostics(file)
    .map(({ start }) => file.getLineAndCharacterOfPosition(start).line);
  expect(failures).toEqual([3, 4]);
}, 30_000);
