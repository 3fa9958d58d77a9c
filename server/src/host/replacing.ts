// What every writer does to put a new file in the place of an old one: the guard, and the move.
import { accessSync, closeSync, constants, fsyncSync, openSync, readSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import stubborn from 'stubborn-fs';
import { InputError } from '../corpus/input-error';
import { MAGIC_LENGTH, startsAsModel } from '../tagger/model/model-file';
import { attempt } from './text';

export type FileKind = 'model' | 'other';

const OWNER_MAY_WRITE = 0o200;
const RENAME_PATIENCE_MS = 2000;

export function kindOf(data: string | Uint8Array): FileKind {
  return typeof data !== 'string' && startsAsModel(data) ? 'model' : 'other';
}

/** Throws unless a file of this kind may be written here. A rename would replace even a read-only file or a device. */
export function refuseToReplace(path: string, kind: FileKind): void {
  const stats = attempt(path, () => statSync(path, { throwIfNoEntry: false }));
  if (stats?.isDirectory()) throw new InputError('this is a folder, not a file', path);
  if (stats && !stats.isFile()) throw new InputError('this is not an ordinary file', path);
  if (stats && !(stats.mode & OWNER_MAY_WRITE)) throw new InputError('this file is read-only', path);
  attempt(path, () => accessSync(stats ? path : dirname(path), constants.W_OK));
  // An empty file, such as mktemp makes, has nothing to lose.
  if (!stats?.size || kindOf(attempt(path, () => startOf(path))) === kind) return;
  throw new InputError(
    kind === 'model'
      ? 'this is not a model, and a model only replaces a model; choose another name'
      : 'this is a model, and only a model replaces a model; choose another name',
    path,
  );
}

/** Flushes a new file, and gives it the owner and permissions of the one that it is to replace. */
export function prepareToReplace(fresh: string, old: string): void {
  withOpenFile(fresh, 'r+', fsyncSync);
  const stats = statSync(old, { throwIfNoEntry: false });
  if (!stats) return;
  stubborn.attempt.chownSync(fresh, stats.uid, stats.gid);
  stubborn.attempt.chmodSync(fresh, stats.mode);
}

/** Windows refuses a rename while a virus scanner or an indexer has either file open. */
export function rename(from: string, to: string): void {
  stubborn.retry.renameSync({ timeout: RENAME_PATIENCE_MS })(from, to);
}

function startOf(path: string): Uint8Array {
  const start = Buffer.alloc(MAGIC_LENGTH);
  withOpenFile(path, 'r', (descriptor) => readSync(descriptor, start));
  return start;
}

function withOpenFile(path: string, flags: string, work: (descriptor: number) => void): void {
  const descriptor = openSync(path, flags);
  try {
    work(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
