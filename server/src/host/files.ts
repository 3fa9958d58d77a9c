import { accessSync, constants, mkdirSync, statSync, writeFileSync, type BigIntStats } from 'node:fs';
import { dirname } from 'node:path';
import { sync as writeAtomically } from 'write-file-atomic';
import { InputError, inFile } from '../corpus/input-error';
import { linesOf } from '../exchange/codec';
import type { Design } from '../tagger/design';
import { decodeModel } from '../tagger/model-file';
import type { Tagger } from '../tagger/tagger';
import { readClusters, readVectors } from '../tagger/word-files';
import { fileSource } from './source';
import { attempt, nameOf, readBytes } from './text';

/** The file is either replaced whole or left as it was. */
export function writeWhole(path: string, data: string | Uint8Array): void {
  refuseUnwritable(path);
  // The library's own write does not notice when a full disk takes only part of the data.
  attempt(path, () => writeAtomically(path, '', { tmpfileCreated: (temporary) => writeFileSync(temporary, data) }));
}

/** Renaming would replace even a read-only file or a device, so those are refused first. */
export function refuseUnwritable(path: string): void {
  const stats = statsOf(path);
  if (stats && !stats.isFile())
    throw new InputError(stats.isDirectory() ? 'this is a folder, not a file' : 'this is not an ordinary file', path);
  attempt(path, () => accessSync(stats ? path : dirname(path), constants.W_OK));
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

export function readWordFile(kind: 'vectors' | 'clusters', path: string): Promise<Design['vectors']> {
  return (kind === 'vectors' ? readVectors : readClusters)(linesOf(fileSource(path)), nameOf(path));
}

function statsOf(path: string): BigIntStats | undefined {
  return attempt(path, () => statSync(path, { throwIfNoEntry: false, bigint: true }));
}
