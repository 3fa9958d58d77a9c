import {
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  rmdirSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, resolve, toNamespacedPath } from 'node:path';
import { InputError } from '../corpus/input-error';
import { LABEL_LIST } from '../exchange/label-list';
import { reachable } from './confinement';
import { isSameFile } from './files';
import { refuseOriginal } from './originals';
import { prepareToReplace, refuseToReplace, rename } from './replacing';
import { STDIN, attempt, readText } from './text';

/** A scratch folder is named after its process, so that a later one can tell that it was abandoned. */
const SCRATCH = /^\.marginalia-(\d+)-\w{6}$/;

/** A scratch folder beside the outputs. Whatever is written in it moves out at the end, all or nothing. */
export class Target {
  readonly folder: string;
  private readonly scratch: string;
  /** The outermost folder that had to be made for the outputs. */
  private readonly created?: string;

  /** The outputs share a folder. `sources` may grow until the commit. */
  constructor(
    private readonly outputs: string[],
    private readonly isFolder: boolean,
    private readonly sources: Set<string>,
  ) {
    for (const output of outputs) this.check(reachable(output));
    this.folder = dirname(resolve(outputs[0]));
    // Windows refuses to make the root of a drive, although it is there.
    if (!existsSync(this.folder)) this.created = mkdirSync(this.folder, { recursive: true });
    removeAbandoned(this.folder);
    this.scratch = mkdtempSync(join(this.folder, `.marginalia-${process.pid}-`));
    process.once('exit', this.discard);
  }

  /** Where to write this output until the commit. Whatever was written there before is gone. */
  open(output: string): string {
    const path = join(this.scratch, basename(resolve(output)));
    rmSync(path, { recursive: true, force: true });
    if (this.isFolder) mkdirSync(path);
    return path;
  }

  writeBeside(name: string, text: string): void {
    writeFileSync(join(this.scratch, name), text);
  }

  /** `folder` is from `open`. The name may have slashes. */
  writeInside(folder: string, name: string, text: string): void {
    if (name.includes('/')) mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }

  /** The files that were written, with the outputs before those beside them. */
  commit(): string[] {
    const moves = readdirSync(this.scratch)
      .map((name) => ({ from: join(this.scratch, name), to: join(this.folder, name) }))
      .filter(({ from, to }) => basename(to) !== LABEL_LIST || !existsSync(to) || readText(to) !== readText(from));
    for (const { from, to } of moves) {
      this.check(to);
      if (this.isFolder) continue;
      prepareToReplace(from, to);
      if (moves.length > 1 && existsSync(to)) copyFileSync(to, `${from}.old`, constants.COPYFILE_FICLONE);
    }
    let moved = 0;
    try {
      for (const { from, to } of moves) {
        if (this.isFolder && existsSync(to)) rmdirSync(to);
        attempt(to, () => rename(from, to));
        moved++;
      }
    } catch (error) {
      // A new training part beside an old test part would share sentences with it.
      for (const { from, to } of moves.slice(0, moved)) {
        if (existsSync(`${from}.old`)) rename(`${from}.old`, to);
        else rename(to, from);
      }
      throw error;
    }
    const isOutput = (path: string): boolean => this.outputs.some((output) => resolve(output) === path);
    const written = moves.map(({ to }) => to);
    return [...written.filter(isOutput), ...written.filter((path) => !isOutput(path))];
  }

  readonly discard = (): void => {
    process.off('exit', this.discard);
    rmSync(this.scratch, { recursive: true, force: true, maxRetries: 3 });
    if (this.created === undefined) return;
    for (let folder = this.folder; readdirSync(folder).length === 0; folder = dirname(folder)) {
      rmdirSync(folder);
      if (toNamespacedPath(folder) === toNamespacedPath(this.created)) break;
    }
  };

  private check(path: string): void {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return;
    const refuse = (reason: string): never => {
      throw new InputError(reason, path);
    };
    const isSource = [...this.sources].some((source) => source !== STDIN && isSameFile(source, path));
    if (isSource) refuse('this is a source file, and is never written over');
    if (this.isFolder) {
      if (!stats.isDirectory()) refuse('this is a file, and brat needs a folder');
      if (readdirSync(path).length > 0) refuse('this folder is not empty');
      return;
    }
    refuseToReplace(path, 'other');
    refuseOriginal(path);
  }
}

/** A process that is killed cannot clear up after itself. */
function removeAbandoned(folder: string): void {
  for (const name of readdirSync(folder)) {
    const owner = SCRATCH.exec(name)?.[1];
    if (owner && !isRunning(Number(owner))) rmSync(join(folder, name), { recursive: true, force: true });
  }
}

function isRunning(pid: number): boolean {
  try {
    // Signal 0 only asks.
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}
