import { statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Source } from '../exchange/codec';
import { reachable } from './confinement';
import { afterPeek, peek } from './pipes';
import { STDIN, nameOf, streamText } from './text';

/** `onOpen` hears of every file that is read, so that none of them is written over. */
export function fileSource(path: string, encoding?: string, onOpen?: (path: string) => void): Source {
  const kindOf = (other: string): 'file' | 'folder' | undefined => {
    try {
      const stats = statSync(other);
      return stats.isDirectory() ? 'folder' : stats.isFile() ? 'file' : undefined;
    } catch {
      return undefined;
    }
  };
  return {
    name: nameOf(path),
    isRepeatable: () => path !== STDIN && kindOf(path) === 'file',
    chunks(options) {
      onOpen?.(path);
      return afterPeek(path) ?? streamText(path, encoding, options);
    },
    peek: path === STDIN || !kindOf(path) ? () => peek(path, encoding) : undefined,
    sibling(name) {
      const other = join(dirname(path), name);
      return path !== STDIN && kindOf(other) === 'file' ? fileSource(other, encoding, onOpen) : undefined;
    },
    files: () =>
      path !== STDIN && kindOf(path) === 'folder'
        ? readdir(reachable(path), { recursive: true }).then((names) =>
            names.sort().map((name) => fileSource(join(path, name), encoding, onOpen)),
          )
        : undefined,
  };
}
