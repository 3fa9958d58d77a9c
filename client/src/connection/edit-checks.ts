// Checks on the edits that the server asks for, since VS Code lets some of them go wrong without a word.
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { Uri, window, workspace } from 'vscode';
import { breakLinks, type ClosedFiles } from '../../../server/src/protocol';
import { describeFile } from '../views/places';
import { roundTrip } from './round-trip';

/**
 * The server reads some files from disk. The editor may hold other text for one: unsaved changes in a tab of another
 * language, or the same bytes in another encoding. Edits would then land in the wrong places, so this says why not.
 */
export async function findChangedFile({ digests = {} }: ClosedFiles): Promise<string | undefined> {
  const open = new Set(workspace.textDocuments.map(({ uri }) => uri.toString()));
  for (const [key, digest] of Object.entries(digests)) {
    const uri = Uri.parse(key);
    // Opening a file is slow, and there is no doubt what the editor will make of plain UTF-8.
    const isPlain = !open.has(key) && workspace.getConfiguration('files', uri).get('encoding') === 'utf8';
    if (isPlain && digestOf(new TextDecoder().decode(await readFile(uri.fsPath))) === digest) continue;
    const document = await workspace.openTextDocument(uri);
    if (digestOf(document.getText()) === digest) continue;
    const name = describeFile(key);
    return document.isDirty
      ? `${name} has unsaved changes. Save it first.`
      : `The editor reads ${name} differently from the project. Check that "files.encoding" is the project's encoding.`;
  }
  return undefined;
}

function digestOf(text: string): string {
  return createHash('sha1').update(text.replace(/\r\n?/g, '\n')).digest('hex');
}

/** Runs `apply`, which edits these documents. One that is read-only takes the edit, but never offers to save it. */
export async function warnOfReadOnly(uris: string[], apply: () => Promise<boolean>): Promise<boolean> {
  const clean = new Set(uris);
  const listener = workspace.onDidChangeTextDocument(({ document }) => {
    if (document.isDirty) clean.delete(document.uri.toString());
  });
  try {
    if (!(await apply())) return false;
    if (clean.size > 0) await roundTrip();
  } finally {
    listener.dispose();
  }
  const [uri] = clean;
  if (uri) {
    const name = describeFile(uri);
    const advice = 'Undo it, make the file writable, and try again.';
    void window.showErrorMessage(breakLinks(`${name} is read-only, so the change to it cannot be saved. ${advice}`));
  }
  return true;
}
