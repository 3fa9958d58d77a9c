// The files that no conversion may replace: a project's own, and those that an import was made from.
import { createHash } from 'node:crypto';
import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { URI } from 'vscode-uri';
import { InputError, inFile } from '../corpus/input-error';
import { CONFIRMED_FILE, PROJECT_FILE } from '../corpus/project-files';
import { isObject, parseJson, type JsonObject } from '../exchange/json';
import { parseProjectFile, roleMatcher } from '../workspace';
import { isReachable, reachable } from './confinement';
import { writeWhole } from './files';
import { readBytes, readText } from './text';

/** It maps the path of each imported file in or below its folder to a digest, which outlasts a change of name. */
export const SOURCES_FILE = '.marginalia-sources.json';

export function recordSources(folder: string, paths: Iterable<string>): void {
  const sources = readSources(folder);
  for (const path of paths) sources[nameIn(folder, path)] = digestOf(path);
  writeWhole(reachable(join(folder, SOURCES_FILE)), `${JSON.stringify(sources, undefined, 2)}\n`);
}

/** The name under which one of these lists of sources knows any of the files, by its path or its content. */
export function findSource(lists: string[], paths: string[]): string | undefined {
  const known = lists
    .map(dirname)
    .flatMap((folder) =>
      Object.entries(readSources(folder)).map(([name, digest]) => ({ name, digest, path: join(folder, name) })),
    );
  if (known.length === 0) return undefined;
  const given = new Set(paths);
  // Empty files are all alike.
  const digests = new Set<unknown>(paths.filter((path) => statSync(path).size > 0).map(digestOf));
  return known.find(({ path, digest }) => given.has(path) || digests.has(digest))?.name;
}

/** `path` is a file that exists. It is looked for under its real name too, which sees through links and letter case. */
export function refuseOriginal(path: string): void {
  let digest: string | undefined;
  for (const file of new Set([resolve(path), realpathSync.native(path)])) {
    for (const folder of foldersAbove(file).filter(isReachable)) {
      if (isInProject(file, folder)) throw new InputError('this belongs to a project, and is never written over', path);
      const isSource = Object.entries(readSources(folder)).some(
        ([name, known]) => name === nameIn(folder, file) || known === (digest ??= digestOf(file)),
      );
      if (isSource) throw new InputError('this is the source of an import, and is never written over', path);
    }
  }
}

function isInProject(path: string, folder: string): boolean {
  const projectPath = join(folder, PROJECT_FILE);
  if (!existsSync(projectPath)) return false;
  if ([PROJECT_FILE, CONFIRMED_FILE].includes(basename(path))) return true;
  const file = inFile(projectPath, () => parseProjectFile(readText(projectPath)));
  const lists = file.wordLists?.map((list) => (typeof list === 'string' ? list : list.path)) ?? [];
  const inputs = [file.template, file.vectors, file.clusters, file.model, ...lists];
  return (
    inputs.some((input) => input !== undefined && relative(resolve(folder, input), path) === '') ||
    roleMatcher(URI.file(projectPath).toString(), file)(URI.file(path).toString()) !== undefined
  );
}

function readSources(folder: string): JsonObject {
  const path = join(folder, SOURCES_FILE);
  const sources = existsSync(path) ? parseJson(readText(path), path, 0) : {};
  if (!isObject(sources)) throw new InputError('this list of imported files is damaged; delete it', path);
  return sources;
}

function foldersAbove(path: string): string[] {
  return dirname(path) === path ? [] : [dirname(path), ...foldersAbove(dirname(path))];
}

function nameIn(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, '/');
}

function digestOf(path: string): string {
  return createHash('sha1').update(readBytes(path)).digest('hex');
}
