import { commands, Disposable, ProgressLocation, window } from 'vscode';
import { requireCorpusEditor } from './documents';
import type { Server } from './server';

export function registerRetrainCommands(server: Server): Disposable {
  return Disposable.from(
    commands.registerCommand('marginalia.retrain', () => retrain(server, false)),
    commands.registerCommand('marginalia.retrainFromScratch', () => retrain(server, true)),
  );
}

/** The progress is our own because the language client would show it without a cancel button. */
async function retrain(server: Server, fromScratch: boolean): Promise<void> {
  const editor = requireCorpusEditor();
  if (!editor) return;
  const intent = { uri: editor.document.uri.toString(), fromScratch };
  const title = fromScratch ? 'Retraining from scratch' : 'Retraining';
  await window.withProgress(
    { location: ProgressLocation.Notification, title, cancellable: true },
    async (progress, cancellation) => {
      let reported = 0;
      await server.refit(
        intent,
        ({ message, percentage = reported }) => {
          progress.report({ message, increment: percentage - reported });
          reported = percentage;
        },
        cancellation,
      );
      // A small project is done before its notification can be read.
      const outcome = cancellation.isCancellationRequested ? 'Retraining cancelled.' : 'Retraining finished.';
      window.setStatusBarMessage(outcome, 4000);
    },
  );
}
