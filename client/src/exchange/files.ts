import { posix } from 'node:path';
import { FileType, workspace, type TextDocument, type Uri } from 'vscode';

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
