import { Disposable } from 'vscode';
import { REFIT } from '../../../server/src/protocol';
import { requireCorpusEditor } from '../connection/documents';
import { withProgress } from '../connection/progress';
import type { Server } from '../connection/server';
import { say } from '../views/text';
import { register } from './register';

export function registerRetrainCommands(server: Server): Disposable {
  return Disposable.from(
    register('marginalia.retrain', () => retrain(server, false)),
    register('marginalia.retrainFromScratch', () => retrain(server, true)),
  );
}

async function retrain(server: Server, fromScratch: boolean): Promise<void> {
  const editor = requireCorpusEditor();
  if (!editor) return;
  const title = fromScratch ? 'Retraining from scratch' : 'Retraining';
  const intent = { uri: editor.document.uri.toString(), fromScratch };
  const isDone = await withProgress(title, (job) => server.executeWithProgress(REFIT, intent, job));
  // A small project is done before its notification can be read. After a failure, the server has said why.
  if (isDone) say('Retraining finished.');
  else if (isDone === undefined) say('Retraining cancelled.');
}
