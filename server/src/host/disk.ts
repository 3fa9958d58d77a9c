import { statSync } from 'node:fs';
import { glob } from 'tinyglobby';
import { URI } from 'vscode-uri';
import type { Host } from '../workspace/host';
import { writeNew, writeWhole } from './files';
import { readBytes, readText } from './text';
import { createWorkers } from './workers';

export const files: Omit<Host, 'list' | 'refit' | 'analyse'> = {
  exists(uri) {
    try {
      return statSync(URI.parse(uri).fsPath).isFile();
    } catch {
      return false;
    }
  },
  readText: (uri, encoding) => readText(URI.parse(uri).fsPath, encoding),
  stamp(uri) {
    const stats = statSync(URI.parse(uri).fsPath, { throwIfNoEntry: false });
    return `${stats?.size} ${stats?.mtimeMs}`;
  },
  readBytes: (uri) => readBytes(URI.parse(uri).fsPath),
  create: (uri, text) => writeNew(URI.parse(uri).fsPath, text),
  write: (uri, data) => writeWhole(URI.parse(uri).fsPath, data),
};

export function createHost(cacheDirectory: string): Host {
  return {
    ...files,
    async list(folder, globs) {
      const paths = await glob(globs, { cwd: URI.parse(folder).fsPath, absolute: true, ignore: '**/node_modules/**' });
      return paths.map((path) => URI.file(path).toString());
    },
    ...createWorkers(cacheDirectory),
  };
}
