import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { sync as writeAtomically } from 'write-file-atomic';
import { inFile } from '../corpus/input-error';
import { decodeModel } from '../tagger/model-file';
import type { Tagger } from '../tagger/tagger';
import { describeFileError, nameOf, readBytes } from './text';
import type { Design } from '../tagger/design';
import { readClusters, readVectors } from '../tagger/word-files';
import { linesOf } from '../exchange/codec';
import { fileSource } from './source';

/** The file is either replaced whole or left as it was. */
export function writeWhole(path: string, data: string | Uint8Array): void {
  try {
    writeAtomically(path, typeof data === 'string' ? data : Buffer.from(data.buffer, data.byteOffset, data.length));
  } catch (error) {
    throw describeFileError(error, path);
  }
}

/** Fails if the file exists. */
export function writeNew(path: string, text: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag: 'wx' });
  } catch (error) {
    throw describeFileError(error, path);
  }
}

export function loadModel(path: string): Tagger {
  return inFile(nameOf(path), () => decodeModel(readBytes(path)));
}

export function readWordFile(kind: 'vectors' | 'clusters', path: string): Promise<Design['vectors']> {
  return (kind === 'vectors' ? readVectors : readClusters)(linesOf(fileSource(path)), nameOf(path));
}
