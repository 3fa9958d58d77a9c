import { posix } from 'node:path';
import { FileType, window, workspace, type TextDocument, type Uri } from 'vscode';

/** Outside macOS a dialog offers either files or folders, so the kind is asked first. */
export async function pickSource(
  title: string,
  folderHint: string,
  filters?: Record<string, string[]>,
): Promise<Uri | undefined> {
  const kinds = [
    { label: '$(file) A file…', options: { filters } },
    {
      label: '$(folder) A folder…',
      description: folderHint,
      options: { canSelectFiles: false, canSelectFolders: true },
    },
  ];
  const kind = await window.showQuickPick(kinds, { title, placeHolder: 'A file or a folder?' });
  return kind && (await window.showOpenDialog({ title, ...kind.options }))?.[0];
}

export async function isFolder(uri: Uri): Promise<boolean> {
  return ((await workspace.fs.stat(uri)).type & FileType.Directory) !== 0;
}

export function exists(uri: Uri): Thenable<boolean> {
  return workspace.fs.stat(uri).then(
    () => true,
    () => false,
  );
}

/** Saves those that the server is about to read from disk. */
export async function saveDocuments(isNeeded: (document: TextDocument) => boolean): Promise<void> {
  for (const document of workspace.textDocuments) {
    if (document.isDirty && isNeeded(document) && !(await document.save()))
      throw new Error(`Nothing was written, since ${posix.basename(document.uri.path)} could not be saved.`);
  }
}
