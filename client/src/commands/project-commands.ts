// Commands on a whole file, folder or project. A menu passes its target; the palette means the active file.
import { Disposable, ProgressLocation, Uri, window, workspace } from 'vscode';
import {
  MERGE_TARGET,
  OVERVIEW,
  REMOVE_GUESSES,
  RENAME_LABEL,
  WRITE_GUESSES,
  WRITE_MODEL,
} from '../../../server/src/protocol';
import { requireCorpusEditor } from '../connection/documents';
import { runWithProgress } from '../connection/progress';
import type { Server } from '../connection/server';
import { swatch } from '../decorations/styles';
import type { LabelItem, SideBar } from '../views/side-bar';
import { escapeIcons, say } from '../views/text';
import { register } from './register';

export function registerProjectCommands(server: Server, sideBar: SideBar): Disposable {
  const activeFile = (): Uri | undefined => requireCorpusEditor()?.document.uri;
  const project = (): Uri | undefined => sideBar.subject ?? activeFile();
  const on = (
    command: string,
    fallback: () => Uri | undefined | Promise<Uri | undefined>,
    run: (server: Server, uri: Uri) => Promise<unknown>,
  ): Disposable =>
    register(command, async (target?: unknown) => {
      const uri = target instanceof Uri ? target : await fallback();
      if (uri) await run(server, uri);
    });

  return Disposable.from(
    on('marginalia.preannotateFile', activeFile, preannotate),
    on('marginalia.preannotateFolder', () => pickFolder(sideBar.subject), preannotate),
    on('marginalia.clearGuesses', activeFile, (_, uri) => server.execute(REMOVE_GUESSES, { uri: uri.toString() })),
    on('marginalia.saveModel', project, saveModel),
    register('marginalia.renameLabel', async (item?: Partial<LabelItem>) => {
      const uri = project();
      if (uri) await renameLabel(server, uri, item?.name);
    }),
  );
}

async function pickFolder(near: Uri | undefined): Promise<Uri | undefined> {
  const folders = await window.showOpenDialog({
    title: 'Pre-annotate the project’s files in a folder',
    defaultUri: near && folderOf(near),
    canSelectFiles: false,
    canSelectFolders: true,
  });
  return folders?.[0];
}

async function preannotate(server: Server, uri: Uri): Promise<void> {
  const typed = await window.showInputBox({
    title: 'Pre-annotate',
    prompt: 'Write the suggestions that are at least this likely as guesses. 0 writes them all.',
    value: '0.9',
    validateInput: (value) => (/^(0?\.\d+|0|1(\.0*)?)$/.test(value.trim()) ? undefined : 'Give a number from 0 to 1.'),
  });
  if (typed === undefined) return;
  const intent = { uri: uri.toString(), confidence: Number(typed) };
  if (!(await runWithProgress(server, 'Pre-annotating', WRITE_GUESSES, intent))) say('Pre-annotation cancelled.');
}

async function saveModel(server: Server, uri: Uri): Promise<void> {
  const folder = folderOf(uri);
  const target = await window.showSaveDialog({
    title: 'Save Model',
    defaultUri: folder && Uri.joinPath(folder, 'model.crf'),
    filters: { 'Marginalia model': ['crf'] },
  });
  if (target) await server.execute(WRITE_MODEL, { uri: uri.toString(), target: target.toString() });
}

async function renameLabel(server: Server, uri: Uri, given: string | undefined): Promise<void> {
  const overview = await server.request(OVERVIEW, { uri: uri.toString() });
  if (!overview?.labels.length) return say('This project has no labels yet.');
  const items = overview.labels.map(({ name, color, count }) => ({
    name,
    label: escapeIcons(name),
    description: count.toLocaleString(),
    iconPath: swatch(color),
  }));
  const from = given ?? (await window.showQuickPick(items, { placeHolder: 'The label to rename or merge' }))?.name;
  if (from === undefined) return;

  const typed = await window.showInputBox({
    title: `Rename or merge ${from}`,
    prompt: 'The new name, in every file of the project. The name of another label merges the two.',
    value: from,
    validateInput: (value) =>
      /^[^\s?]\S*$/.test(value.trim()) ? undefined : 'A label is one word that does not start with a question mark.',
  });
  const to = typed?.trim();
  if (to === undefined || to === from) return;
  const intent = { uri: uri.toString(), from, to };
  const target = await server.request(MERGE_TARGET, intent);
  if (target !== null && !(await confirmMerge(from, target))) return;
  await window.withProgress({ location: ProgressLocation.Notification, title: 'Renaming' }, () =>
    server.execute(RENAME_LABEL, intent),
  );
}

async function confirmMerge(from: string, to: string): Promise<boolean> {
  const detail = `${to} is a label already. Every ${from} in the project becomes ${to}, and only Undo can tell them apart again.`;
  return (await window.showWarningMessage(`Merge ${from} into ${to}?`, { modal: true, detail }, 'Merge')) !== undefined;
}

function folderOf(file: Uri): Uri | undefined {
  return file.scheme === 'untitled' ? workspace.workspaceFolders?.[0].uri : Uri.joinPath(file, '..');
}
