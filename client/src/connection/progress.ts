import { ProgressLocation, window } from 'vscode';
import { breakLinks, type Intents } from '../../../server/src/protocol';
import type { Job, Server } from './server';

/**
 * Runs long work. The answer is undefined if the user cancels it. The progress is our own because the language client
 * would show it without a cancel button.
 */
export async function withProgress<Result>(
  title: string,
  run: (job: Job) => Promise<Result>,
): Promise<Result | undefined> {
  return window.withProgress(
    { location: ProgressLocation.Notification, title, cancellable: true },
    async (progress, cancellation) => {
      let reported = 0;
      const report: Job['report'] = ({ message, percentage = reported }) => {
        progress.report({ message: message && breakLinks(message), increment: percentage - reported });
        reported = percentage;
      };
      try {
        const result = await run({ report, cancellation });
        return cancellation.isCancellationRequested ? undefined : result;
      } catch (error) {
        if (cancellation.isCancellationRequested) return undefined;
        throw error;
      }
    },
  );
}

/** Runs a long command, and says whether it was left to finish. */
export async function runWithProgress<Command extends keyof Intents>(
  server: Server,
  title: string,
  command: Command,
  intent: Intents[Command],
): Promise<boolean> {
  return (await withProgress(title, (job) => server.executeWithProgress(command, intent, job))) !== undefined;
}
