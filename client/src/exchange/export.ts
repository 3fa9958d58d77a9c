// "Export…": a file, a folder or, from the palette, the whole project.
import { posix } from 'node:path';
import { Uri, window, workspace, type Memento } from 'vscode';
import {
  extensionOf,
  EXPORT,
  OVERVIEW,
  pathsOf,
  type ConversionResult,
  type ExportParams,
} from '../../../server/src/protocol';
import { isCorpus } from '../connection/documents';
import type { Server } from '../connection/server';
import type { SideBar } from '../views/side-bar';
import { converse } from './conversation';
import { askChoices, type ExportChoices } from './export-choices';
import { exists, isFolder, saveDocuments } from './files';

const LAST_FORMAT = 'exportFormat';

export async function exportCorpus(
  server: Server,
  sideBar: SideBar,
  memory: Memento,
  given: unknown,
): Promise<ConversionResult | undefined> {
  const subject = given instanceof Uri ? given : await sideBar.requireSubject();
  if (!subject) return undefined;
  const overview = await server.request(OVERVIEW, { uri: subject.toString() });
  const source =
    subject !== given && overview?.projectFile ? Uri.joinPath(Uri.parse(overview.projectFile), '..') : subject;

  const title = `Export ${posix.basename(source.path)}`;
  const choices = await askChoices(title, memory.get(LAST_FORMAT, 'conll'));
  if (!choices) return undefined;
  const { to, split, includeUnreviewed } = choices;
  const usual = await usualTarget(source, choices);
  const asks = choices.choosesPlace || !usual;
  const target = asks ? await showSaveDialog(title, usual) : usual;
  if (!target) return undefined;
  await memory.update(LAST_FORMAT, to);
  refuseUnsaved(outputsOf(target, choices));

  // The server has the text of each open corpus, and reads the other files from disk.
  const inputs = new Set([source.toString(), ...(overview?.files.map(({ uri }) => Uri.parse(uri).toString()) ?? [])]);
  await saveDocuments((document) => !isCorpus(document) && inputs.has(document.uri.toString()));
  // The dialog has asked about the file that it names.
  const replace = asks && !split;
  const params = { uri: source.toString(), to, target: target.toString(), split, includeUnreviewed, replace };
  return converse<ExportParams>('export', title, params, (next, job) => server.requestWithProgress(EXPORT, next, job));
}

/** In a folder of its own, where a project's globs seldom reach. An untitled file outside a workspace has no such place. */
async function usualTarget(source: Uri, choices: ExportChoices): Promise<Uri | undefined> {
  const isUntitled = source.scheme === 'untitled';
  const isWhole = !isUntitled && (await isFolder(source));
  const folder = isUntitled ? workspace.workspaceFolders?.[0]?.uri : Uri.joinPath(source, isWhole ? '.' : '..');
  if (!folder) return undefined;
  const name = isWhole ? posix.basename(source.path) : posix.parse(source.path).name;
  for (let copy = 1; ; copy++) {
    const target = Uri.joinPath(folder, 'export', name + (copy > 1 ? `-${copy}` : '') + extensionOf(choices.to));
    // A folder is never replaced.
    if (choices.to !== 'brat' || !(await Promise.all(outputsOf(target, choices).map(exists))).includes(true))
      return target;
  }
}

/** A dialog cannot start in a folder that is not there yet. */
function showSaveDialog(title: string, usual: Uri | undefined): Thenable<Uri | undefined> {
  const { name, ext } = posix.parse(usual?.path ?? '');
  return window.showSaveDialog({ title, defaultUri: usual && Uri.joinPath(usual, '../..', `${name}-export${ext}`) });
}

function outputsOf(target: Uri, { to, split }: ExportChoices): Uri[] {
  return pathsOf(target.path, to, split).map((path) => target.with({ path }));
}

function refuseUnsaved(outputs: Uri[]): void {
  // Windows and macOS ignore case.
  const paths = new Set(outputs.map(({ path }) => path.toLowerCase()));
  const unsaved = workspace.textDocuments.find(({ isDirty, uri }) => isDirty && paths.has(uri.path.toLowerCase()));
  if (unsaved) throw new Error(`${posix.basename(unsaved.uri.path)} has unsaved changes, and is never written over.`);
}
