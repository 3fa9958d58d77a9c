import { randomBytes } from 'node:crypto';
import { mkdirSync, realpathSync, rmSync, statSync, writeFileSync, type BigIntStats } from 'node:fs';
import { dirname } from 'node:path';
import { InputError, inFile } from '../corpus/input-error';
import { linesOf } from '../exchange/codec';
import type { Features } from '../tagger/model/design';
import { decodeModel } from '../tagger/model/model-file';
import type { Tagger } from '../tagger/model/tagger';
import { readClusters, readVectors } from '../tagger/model/word-files';
import { kindOf, prepareToReplace, refuseToReplace, rename } from './replacing';
import { fileSource } from './source';
import { attempt, nameOf, readBytes } from './text';

/** The file is either replaced whole or left as it was. A model and any other file never replace each other. */
export function writeWhole(path: string, data: string | Uint8Array): void {
  refuseToReplace(path, kindOf(data));
  attempt(path, () => {
    const old = statsOf(path);
    // A link stays, and the file behind it is replaced.
    const real = old ? realpathSync(path) : path;
    const temporary = `${real}.${randomBytes(4).readUInt32LE()}`;
    try {
      writeFileSync(temporary, data, { mode: old && Number(old.mode) });
      prepareToReplace(temporary, real);
      rename(temporary, real);
    } finally {
      rmSync(temporary, { force: true });
    }
  });
}

/** Comparing the files, not their names, sees through links and letter case. */
export function isSameFile(path: string, other: string): boolean {
  const [first, second] = [path, other].map(statsOf);
  return first !== undefined && first.ino === second?.ino && first.dev === second.dev;
}

/** Fails if the file exists. */
export function writeNew(path: string, text: string): void {
  if (statsOf(path)) throw new InputError('this file is there already', path);
  attempt(path, () => mkdirSync(dirname(path), { recursive: true }));
  writeWhole(path, text);
}

export function loadModel(path: string): Tagger {
  return inFile(nameOf(path), () => decodeModel(readBytes(path)));
}

export function readWordFile(kind: 'vectors' | 'clusters', path: string): Promise<Features['vectors']> {
  return (kind === 'vectors' ? readVectors : readClusters)(linesOf(fileSource(path)), nameOf(path));
}

function statsOf(path: string): BigIntStats | undefined {
  return attempt(path, () => statSync(path, { throwIfNoEntry: false, bigint: true }));
}
