import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  rmdirSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, parse, resolve } from 'node:path';
import { InputError } from '../corpus/input-error';
import { LABEL_LIST, mergeLabelLists } from '../exchange/hf';
import { STDIN, describeFileError, readText } from './text';

/** A scratch folder beside the output. Whatever is written in it moves out at the end. */
export class Target {
  private readonly scratch: string;

  constructor(
    private readonly output: string,
    private readonly isFolder: boolean,
    private readonly sources: Set<string>,
  ) {
    this.refuseToReplace(output);
    mkdirSync(dirname(resolve(output)), { recursive: true });
    this.scratch = mkdtempSync(join(dirname(resolve(output)), '.marginalia-'));
  }

  pathFor(part: string | undefined): string {
    const { name, ext } = this.isFolder ? { name: basename(resolve(this.output)), ext: '' } : parse(this.output);
    const path = join(this.scratch, part ? `${name}.${part}${ext}` : name + ext);
    if (this.isFolder) mkdirSync(path);
    return path;
  }

  writeBeside(path: string, name: string, text: string): void {
    const file = join(this.isFolder ? path : this.scratch, name);
    // The parts of a split share one label list, as does a later export to the same folder.
    const earlier = this.isFolder ? undefined : [file, this.placeOf(name)].find((each) => existsSync(each));
    attempt(this.output, () => writeFileSync(file, earlier ? mergeLabelLists(readText(earlier), text, earlier) : text));
  }

  commit(): string[] {
    const names = readdirSync(this.scratch).filter(
      (name) =>
        name !== LABEL_LIST ||
        !existsSync(this.placeOf(name)) ||
        readText(this.placeOf(name)) !== readText(join(this.scratch, name)),
    );
    for (const name of names) this.refuseToReplace(this.placeOf(name));
    for (const name of names) {
      const [from, to] = [join(this.scratch, name), this.placeOf(name)];
      if (this.isFolder && existsSync(to)) rmdirSync(to);
      if (!this.isFolder) syncToDisk(from);
      renameSync(from, to);
    }
    return names.map((name) => this.placeOf(name));
  }

  discard(): void {
    rmSync(this.scratch, { recursive: true, force: true });
  }

  private placeOf(name: string): string {
    return join(dirname(resolve(this.output)), name);
  }

  private refuseToReplace(path: string): void {
    const stats = statSync(path, { throwIfNoEntry: false, bigint: true });
    if (!stats) return;
    // Comparing the files, not their names, sees through links and letter case.
    const isSource = [...this.sources]
      .filter((source) => source !== STDIN)
      .map((source) => statSync(source, { throwIfNoEntry: false, bigint: true }))
      .some((source) => source?.ino === stats.ino && source.dev === stats.dev);
    if (isSource) throw new InputError('this is a source file, and is never written over', path);
    if (!stats.isFile() && !stats.isDirectory())
      throw new InputError('this is not an ordinary file; to print, leave out -o', path);
    if (stats.isDirectory() !== this.isFolder)
      throw new InputError(
        this.isFolder ? 'this is a file, and brat needs a folder' : 'this is a folder, not a file',
        path,
      );
    if (this.isFolder && readdirSync(path).length > 0) throw new InputError('this folder is not empty', path);
  }
}

function syncToDisk(path: string): void {
  const descriptor = openSync(path, 'r+');
  fsyncSync(descriptor);
  closeSync(descriptor);
}

export function attempt<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw describeFileError(error, path);
  }
}
