import { TextEdit, type WorkspaceEdit } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { InputError } from '../corpus/input-error';
import { PROJECT_FILE } from '../corpus/project-files';
import type { FileToSave } from '../protocol/requests';
import type { ServerContext } from './server-context';

/** Has the editor change its own copy of a marginalia.json. The version keeps a key pressed meanwhile from being lost. */
export async function rewriteProjectFile(
  { connection, capabilities }: ServerContext,
  document: TextDocument,
  text: string,
): Promise<void> {
  const { uri, version } = document;
  const range = { start: document.positionAt(0), end: document.positionAt(document.getText().length) };
  const edits = [TextEdit.replace(range, text)];
  const edit: WorkspaceEdit = capabilities.workspace?.workspaceEdit?.documentChanges
    ? { documentChanges: [{ textDocument: { uri, version }, edits }] }
    : { changes: { [uri]: edits } };
  const toSave: FileToSave = { save: uri };
  const { applied } = await connection.workspace.applyEdit({ label: 'Update the Project', edit, ...toSave });
  if (!applied) throw new InputError(`The editor did not change ${PROJECT_FILE}, so the files are not listed in it.`);
}
