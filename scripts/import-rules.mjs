// ESLint rules for the layout. They go by the file that an import leads to, so they hold at any depth, for types too.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import ts from 'typescript';

const ROOT = resolve(import.meta.dirname, '..');

function nameOf(path) {
  return relative(ROOT, path).replaceAll(sep, '/');
}

function targetOf(file, specifier) {
  const path = resolve(dirname(file), specifier);
  return specifier.startsWith('.') ? [`${path}.ts`, join(path, 'index.ts')].find(existsSync) : undefined;
}

/** A rule that asks `findFault` about each import and re-export of another source file. */
function importRule(findFault) {
  return {
    meta: { schema: false },
    create(context) {
      const check = ({ source }) => {
        const target = typeof source?.value === 'string' && targetOf(context.filename, source.value);
        const message = target && findFault(context.filename, target, context.options[0]);
        if (message) context.report({ node: source, message });
      };
      const kinds = ['ImportDeclaration', 'ImportExpression', 'ExportNamedDeclaration', 'ExportAllDeclaration'];
      return Object.fromEntries(kinds.map((kind) => [kind, check]));
    },
  };
}

/** `layers` gives each folder the folders and files outside it that it may import. */
function findWrongLayer(file, target, layers) {
  const isIn = (path, place) => `${nameOf(path)}/`.startsWith(`${place}/`);
  const folder = Object.keys(layers).find((each) => isIn(file, each));
  if (!folder || [folder, ...layers[folder]].some((place) => isIn(target, place))) return undefined;
  return `${folder} may import only: ${layers[folder].join(', ') || 'itself'}.`;
}

const parsed = new Map();

function importsOf(file) {
  const text = readFileSync(file, 'utf8');
  if (parsed.get(file)?.text !== text) {
    const targets = ts.preProcessFile(text).importedFiles.flatMap(({ fileName }) => targetOf(file, fileName) ?? []);
    parsed.set(file, { text, targets });
  }
  return parsed.get(file).targets;
}

function findCircle(file, target) {
  const routes = new Map([[target, [file, target]]]);
  for (const [last, route] of routes) {
    if (last === file) return `This import closes a circle: ${route.map(nameOf).join(' → ')}.`;
    for (const next of importsOf(last)) if (!routes.has(next)) routes.set(next, [...route, next]);
  }
  return undefined;
}

export default { rules: { layers: importRule(findWrongLayer), 'no-circles': importRule(findCircle) } };
