// The globs of marginalia.json that name one file or folder. They go wrong when it moves.
import { posix } from 'node:path';
import { applyEdits, findNodeAtLocation, modify, parseTree, type JSONPath } from 'jsonc-parser';
import picomatch from 'picomatch';
import { URI, Utils } from 'vscode-uri';
import { splitLines } from '../../corpus/format';
import { parseProjectFile, type ProjectFile } from './project-file';
import { withSlashes } from './roles';

export interface ListedFile {
  name: string;
  key: string;
  /** Its line in the project file. */
  line: number;
}

/** The files that are listed by their own names. */
export function listedFiles(rootKey: string, text: string): ListedFile[] {
  const tree = parseTree(text);
  let [offset, line] = [0, 0];
  const globs = globsOf(parseProjectFile(text)).map(({ glob, place }) => ({
    glob,
    at: findNodeAtLocation(tree!, place)!.offset,
  }));
  return globs
    .sort((a, b) => a.at - b.at)
    .flatMap(({ glob, at }) => {
      line += splitLines(text.slice(offset, at)).length - 1;
      offset = at;
      const named = fileNamedBy(rootKey, glob);
      return named ? { ...named, line } : [];
    });
}

/** The one file or folder that a glob names, if it has no wildcard. */
export function fileNamedBy(rootKey: string, glob: string): Omit<ListedFile, 'line'> | undefined {
  const { isGlob, negated, base: name } = picomatch.scan(withSlashes(glob), { unescape: true });
  if (isGlob || negated) return undefined;
  return { name, key: Utils.resolvePath(Utils.dirname(URI.parse(rootKey)), name).toString() };
}

/** The project file's text once a file or folder has moved. What leaves the project's folder is not followed. */
export function followMove(rootKey: string, text: string, oldUri: string, newUri: string): string {
  const to = globFor(rootKey, newUri);
  if (to.startsWith('../')) return text;
  // People leave brackets in a name unescaped.
  const spellings = [globFor(rootKey, oldUri), pathFrom(rootKey, oldUri)];
  return globsOf(parseProjectFile(text)).reduce((json, { glob, place }) => {
    const [, sign, path] = /^(!?)(?:\.\/)?(.*)$/s.exec(withSlashes(glob))!;
    const from = spellings.find((each) => `${path}/`.startsWith(`${each}/`));
    return from ? applyEdits(json, modify(json, place, sign + to + path.slice(from.length), {})) : json;
  }, text);
}

/** The glob that matches just this file. */
export function globFor(rootKey: string, uri: string): string {
  return pathFrom(rootKey, uri).replace(/[\\*?[\]{}()!+@]/g, '\\$&');
}

function pathFrom(rootKey: string, uri: string): string {
  return posix.relative(Utils.dirname(URI.parse(rootKey)).path, URI.parse(uri).path);
}

function globsOf(file: ProjectFile): { glob: string; place: JSONPath }[] {
  return (['train', 'unlabelled', 'test'] as const).flatMap((role) => {
    const globs = file[role] ?? [];
    return typeof globs === 'string'
      ? { glob: globs, place: [role] }
      : globs.map((glob, index) => ({ glob, place: [role, index] }));
  });
}
