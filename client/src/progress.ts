import { ProgressLocation, window } from 'vscode';
import type { Intents, Server } from './server';
import { breakLinks } from './text';

/**
 * Runs a long command, and says whether it was left to finish. The progress is our own because the language client
 * would show it without a cancel button.
 */
export async function runWithProgress<Command extends keyof Intents>(
  server: Server,
  title: string,
  command: Command,
  intent: Intents[Command],
): Promise<boolean> {
  return window.withProgress(
    { location: ProgressLocation.Notification, title, cancellable: true },
    async (progress, cancellation) => {
      let reported = 0;
      await server.executeWithProgress(
        command,
        intent,
        ({ message, percentage = reported }) => {
          progress.report({ message: message && breakLinks(message), increment: percentage - reported });
          reported = percentage;
        },
        cancellation,
      );
      return !cancellation.isCancellationRequested;
    },
  );
}
