// Finds the project that new working files belong to, and lists them in its project file.
import { posix } from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import { URI, Utils } from 'vscode-uri';
import { inFile } from '../../corpus/input-error';
import { PROJECT_FILE } from '../../corpus/project-files';
import type { Task } from '../../corpus/task';
import type { Host } from '../host';
import { globFor } from './listed-files';
import { JSON_STYLE, nameOfLabel, parseProjectFile, type ProjectFile } from './project-file';
import { roleMatcher } from './roles';

/** Past this many files, a project file names them by one glob. */
const MOST_LISTED_FILES = 20;

/** Adds files and labels to the project file, which is created if need be. Returns its URI. */
export function register(
  host: Host,
  { folder, file, fileText }: ProjectLocation,
  task: Task,
  labels: string[],
  uris: string[],
): string {
  const projectFile = Utils.joinPath(folder, PROJECT_FILE).toString();
  const roleOf = roleMatcher(projectFile, file ?? {});
  const unlisted = uris.filter((uri) => !roleOf(uri)).map((uri) => globFor(projectFile, uri));
  const globs = !file && unlisted.length > MOST_LISTED_FILES ? [`**/*${posix.extname(unlisted[0])}`] : unlisted;
  const declared = file?.labels ?? [];
  const fresh = [...new Set(labels)].filter((name) => !declared.some((label) => nameOfLabel(label) === name));
  const changes: ProjectFile = {
    task: file?.task ? undefined : task,
    labels: fresh.length > 0 ? [...declared, ...fresh] : undefined,
    unlabelled: globs.length > 0 ? [...[file?.unlabelled ?? []].flat(), ...globs] : undefined,
  };
  const updated = Object.entries(changes).reduce(
    (json, [key, value]) => (value ? applyEdits(json, modify(json, [key], value, JSON_STYLE)) : json),
    fileText ?? '{}\n',
  );
  if (updated !== fileText) host.write(projectFile, updated);
  return projectFile;
}

interface ProjectLocation {
  folder: URI;
  file?: ProjectFile;
  fileText?: string;
  /** The encoding of the files in the folder that the search began in. */
  encoding?: string;
}

/** A project has one task and one encoding, and working files are UTF-8. Work that does not fit gets a subfolder. */
export function findProjectFolder(host: Host, folder: URI, task: Task): ProjectLocation {
  const uri = Utils.joinPath(folder, PROJECT_FILE).toString();
  if (!host.exists(uri)) return { folder };
  const fileText = host.readText(uri);
  const file = inFile(PROJECT_FILE, () => parseProjectFile(fileText));
  const { encoding } = file;
  return (file.task ?? 'spans') === task && /^utf-?8$/i.test(encoding ?? 'utf-8')
    ? { folder, file, fileText }
    : { ...findProjectFolder(host, Utils.joinPath(folder, task), task), encoding };
}
