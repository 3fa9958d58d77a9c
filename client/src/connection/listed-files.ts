// What the server cannot see for itself of the open files that a project lists.
import { Disposable, languages, window, workspace, type TextDocument } from 'vscode';
import { LANGUAGE } from '../../../server/src/protocol';
import { exists } from '../exchange/files';
import { holdsLabels } from './documents';
import type { Server } from './server';

export function followListedFiles(server: Server): Disposable {
  /** A user who sets the language back has the last word. */
  const switched = new WeakSet<TextDocument>();

  /** A listed `train.txt` is a corpus, although its name makes it plain text. */
  async function setLanguages(): Promise<void> {
    for (const { document } of window.visibleTextEditors) {
      if (document.uri.scheme !== 'file' || holdsLabels(document) || switched.has(document)) continue;
      const language = await server.request(LANGUAGE, { uri: document.uri.toString() });
      if (!language || document.isClosed) continue;
      switched.add(document);
      await languages.setTextDocumentLanguage(document, language);
    }
  }

  /** A new server would take a deleted file in an open tab for one that has yet to be saved. */
  async function reportDeleted(): Promise<void> {
    const uris = workspace.textDocuments
      .filter((each) => each.uri.scheme === 'file' && holdsLabels(each))
      .map(({ uri }) => uri);
    const present = await Promise.all(uris.map(exists));
    const gone = uris.filter((_, index) => !present[index]);
    if (gone.length > 0) await server.reportDeleted(gone);
  }

  const whileRunning = (work: () => Promise<void>) => (): void => {
    if (server.state === 'running')
      work().catch((error: unknown) => server.logError('The open files could not be checked.', error));
  };
  return Disposable.from(
    server.onDidChangeState(whileRunning(reportDeleted)),
    server.onDidChangeState(whileRunning(setLanguages)),
    window.onDidChangeVisibleTextEditors(whileRunning(setLanguages)),
    workspace.onDidSaveTextDocument(whileRunning(setLanguages)),
  );
}
