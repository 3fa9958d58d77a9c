// In a workspace that is not trusted, the process keeps to the workspace's folders, wherever a link or a `..` points.
import { lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { InputError } from '../corpus/input-error';

let folders: string[] | undefined;

export function confineTo(paths: string[]): void {
  folders = paths.flatMap((path) => realPathOf(resolve(path)) ?? []);
}

export function isConfined(): boolean {
  return folders !== undefined;
}

export function isReachable(path: string): boolean {
  if (!folders) return true;
  const real = realPathOf(resolve(path));
  return real !== undefined && folders.some((folder) => isBelow(real, folder));
}

/** Returns the path, if it may be read or written. */
export function reachable(path: string): string {
  if (isReachable(path)) return path;
  throw new InputError('this is outside the workspace, which is not trusted; trust the workspace to use it', path);
}

/** A file that is not there yet lies where its folder really is. A link that leads nowhere has no real path. */
function realPathOf(path: string): string | undefined {
  try {
    if (dirname(path) === path || lstatSync(path, { throwIfNoEntry: false })) return realpathSync.native(path);
    const folder = realPathOf(dirname(path));
    return folder && join(folder, basename(path));
  } catch {
    return undefined;
  }
}

function isBelow(path: string, folder: string): boolean {
  const steps = relative(folder, path);
  return steps.split(sep)[0] !== '..' && !isAbsolute(steps);
}
