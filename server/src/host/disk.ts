import { statSync, type Stats } from 'node:fs';
import { resolve } from 'node:path';
import picomatch from 'picomatch';
import { glob } from 'tinyglobby';
import { URI } from 'vscode-uri';
import { InputError } from '../corpus/input-error';
import type { Host } from '../workspace';
import { isConfined, reachable } from './confinement';
import { writeNew, writeWhole } from './files';
import { labelOrders } from './label-orders';
import { SOURCES_FILE, findSource, recordSources } from './originals';
import { readBytes, readText } from './text';
import { createWorkers } from './workers';

export const files: Omit<Host, 'list' | 'sources' | 'labelOrders' | 'refit' | 'analyse'> = {
  exists: (uri) => statsOf(uri)?.isFile() ?? false,
  isFolder: (uri) => statsOf(uri)?.isDirectory() ?? false,
  readText: (uri, encoding) => readText(readablePath(uri), encoding),
  readBytes: (uri) => readBytes(readablePath(uri)),
  stamp(uri) {
    const stats = statSync(readablePath(uri), { throwIfNoEntry: false });
    return `${stats?.size} ${stats?.mtimeMs}`;
  },
  create: (uri, text) => writeNew(reachable(pathOf(uri)), text),
  write: (uri, data) => writeWhole(reachable(pathOf(uri)), data),
};

/** `warn` tells the user of a fault that has been made good. */
export function createHost(cacheDirectory: string, warn: (message: string) => void): Host {
  return {
    ...files,
    list,
    sources: {
      record: (folder, uris) => recordSources(pathOf(folder), uris.map(pathOf)),
      find: async (folder, uris) =>
        findSource((await list(folder, [`**/${SOURCES_FILE}`])).map(pathOf), uris.map(pathOf)),
    },
    labelOrders: labelOrders(cacheDirectory),
    ...createWorkers(cacheDirectory, warn),
  };
}

async function list(folder: string, globs: string[]): Promise<string[]> {
  const cwd = reachable(pathOf(folder));
  for (const each of globs) reachable(resolve(cwd, picomatch.scan(each, { unescape: true }).base));
  const options = { cwd, absolute: true, ignore: '**/node_modules/**', followSymbolicLinks: !isConfined() };
  return (await glob(globs, options)).map((path) => URI.file(path).toString());
}

function pathOf(uri: string): string {
  return URI.parse(uri).fsPath;
}

/** A pipe or a device would be read for ever. */
function readablePath(uri: string): string {
  const [path, stats] = [reachable(pathOf(uri)), statsOf(uri)];
  if (stats && !stats.isFile() && !stats.isDirectory()) throw new InputError('this is not an ordinary file', path);
  return path;
}

function statsOf(uri: string): Stats | undefined {
  try {
    return statSync(reachable(pathOf(uri)), { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
