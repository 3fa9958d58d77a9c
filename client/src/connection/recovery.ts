// What happens when the language server dies. Labels are text in the editor, so it takes none with it.
import { commands, window } from 'vscode';
import {
  CloseAction,
  ErrorAction,
  ErrorCodes,
  LanguageClient,
  ResponseError,
  type ErrorHandler,
} from 'vscode-languageclient/node';

export const RESTART_SERVER = 'marginalia.restartServer';

/** A server that dies this often within this time would only die again. */
const [MOST_CRASHES, CRASH_WINDOW_MS] = [5, 60_000];
const LOST: number[] = [ErrorCodes.PendingResponseRejected, ErrorCodes.MessageWriteError];

/** Keeps the library's errors to the log. One crash can raise four of them, and none says what to do. */
export class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

export function restartOnCrash(onRestart: () => void): ErrorHandler {
  let crashes: number[] = [];
  return {
    // Every message on its way to a dead server fails, and the close that follows is what counts.
    error: () => ({ action: ErrorAction.Continue, handled: true }),
    closed() {
      crashes = [...crashes.filter((time) => Date.now() - time < CRASH_WINDOW_MS), Date.now()];
      if (crashes.length < MOST_CRASHES) {
        void window.showWarningMessage('The language server was restarted. No label was lost.');
        onRestart();
        return { action: CloseAction.Restart, handled: true };
      }
      crashes = [];
      void window
        .showErrorMessage(
          'The language server keeps stopping, so there are no suggestions. No label was lost.',
          'Restart',
        )
        .then((answer) => answer && commands.executeCommand(RESTART_SERVER));
      return { action: CloseAction.DoNotRestart, handled: true };
    },
  };
}

export function isConnectionLost(error: unknown): boolean {
  return error instanceof ResponseError && LOST.includes(error.code);
}
