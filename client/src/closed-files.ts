import { createHash } from 'node:crypto';
import { Uri, workspace } from 'vscode';
import type { ClosedFiles } from '../../server/src/protocol/messages';

/**
 * The server reads some files from disk. The editor may hold other text for one: unsaved changes in a tab of another
 * language, or the same bytes in another encoding. Edits would then land in the wrong places, so this says why not.
 */
export async function findChangedFile({ digests = {} }: ClosedFiles): Promise<string | undefined> {
  const reasons = Object.entries(digests).map(async ([uri, digest]) => {
    const document = await workspace.openTextDocument(Uri.parse(uri));
    const text = document.getText().replaceAll('\r\n', '\n');
    if (createHash('sha1').update(text).digest('hex') === digest) return undefined;
    const name = workspace.asRelativePath(document.uri);
    return document.isDirty
      ? `${name} has unsaved changes. Save it first.`
      : `The editor reads ${name} differently from the project. Check that "files.encoding" is the project's encoding.`;
  });
  return (await Promise.all(reasons)).find(Boolean);
}
