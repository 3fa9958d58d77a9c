// Which files the globs of a project file take in.
import { posix } from 'node:path';
import picomatch from 'picomatch';
import { URI, Utils } from 'vscode-uri';
import { FORMAT_INFO, WORKING_FORMATS } from '../../corpus/formats';
import { CONFIRMED_FILE, PROJECT_FILE } from '../../corpus/project-files';
import type { ProjectFile } from './project-file';

const CORPUS_FILES = `**/*{${WORKING_FORMATS.flatMap((format) => FORMAT_INFO[format].extensions).join(',')}}`;

/** Tells from a file's URI whether the project trains on it, tests on it, or does not list it. */
export function roleMatcher(
  rootKey: string,
  { train = [], unlabelled = [], test = [] }: ProjectFile,
): (key: string) => 'train' | 'test' | undefined {
  const isTraining = matcher([train, unlabelled].flat(), CORPUS_FILES);
  const isTest = matcher([test].flat(), CORPUS_FILES);
  // Nothing in a test folder is learned from, whatever its name ends in.
  const isHeldOut = matcher([test].flat(), '**');
  const folder = Utils.dirname(URI.parse(rootKey)).path;
  return (key) => {
    const path = posix.relative(folder, URI.parse(key).path);
    if ([PROJECT_FILE, CONFIRMED_FILE].includes(posix.basename(path))) return undefined;
    if (isTraining(path)) return isHeldOut(path) ? 'test' : 'train';
    return isTest(path) ? 'test' : undefined;
  };
}

/** Patterns that find every file with a role. */
export function searchPatterns({ train = [], unlabelled = [], test = [] }: ProjectFile): string[] {
  return included([train, unlabelled, test].flat(), CORPUS_FILES);
}

/** A backslash before anything but a sign that needs escaping shows a path as Windows writes it. */
export function withSlashes(glob: string): string {
  return /\\(?![\\?[\]{}()!+@])/.test(glob) ? glob.replaceAll('\\', '/') : glob;
}

function matcher(globs: string[], inFolders: string): (path: string) => boolean {
  const ignore = globs.filter((glob) => glob.startsWith('!')).flatMap((glob) => patternsOf(glob.slice(1), '**'));
  // A project may list thousands of files by name, so names are looked up, not tried in turn.
  const [names, wild] = [new Set<string>(), [] as string[]];
  for (const glob of globs) {
    const { isGlob, negated, base } = picomatch.scan(withSlashes(glob), { unescape: true });
    if (isGlob || negated || /^\.\.?(\/|$)|^$/.test(base)) wild.push(glob);
    else names.add(posix.join(base, '.'));
  }
  const [isWild, isIgnored, isInFolder] = [included(wild, inFolders), ignore, inFolders].map((each) => picomatch(each));
  const isNamed = (path: string): boolean =>
    names.has(path) ||
    [...path.matchAll(/\//g)].some(({ index }) => names.has(path.slice(0, index)) && isInFolder(path.slice(index + 1)));
  return (path) => (isNamed(path) || isWild(path)) && !isIgnored(path);
}

function included(globs: string[], inFolders: string): string[] {
  return globs.filter((glob) => !glob.startsWith('!')).flatMap((glob) => patternsOf(glob, inFolders));
}

/** A glob may mean its backslashes either way, and a plain name may be that of a folder. */
function patternsOf(glob: string, inFolders: string): string[] {
  const path = withSlashes(glob);
  const isName = !picomatch.scan(path).isGlob;
  return [...new Set([glob, path]), ...(isName ? [posix.join(path, inFolders)] : [])];
}
