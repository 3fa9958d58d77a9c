// What happens when the language server dies. Labels are text in the editor, so it takes none with it.
import { commands, window } from 'vscode';
import { CloseAction, ErrorAction, ErrorCodes, ResponseError, type ErrorHandler } from 'vscode-languageclient/node';

export const RESTART_SERVER = 'marginalia.restartServer';

/** A server that dies this often within this time would only die again. */
const [MOST_CRASHES, CRASH_WINDOW_MS] = [5, 60_000];
const LOST: number[] = [ErrorCodes.PendingResponseRejected, ErrorCodes.MessageWriteError];

export function restartOnCrash(): ErrorHandler {
  let crashes: number[] = [];
  return {
    // Every message on its way to a dead server fails, and the close that follows is what counts.
    error: () => ({ action: ErrorAction.Continue, handled: true }),
    closed() {
      crashes = [...crashes.filter((time) => Date.now() - time < CRASH_WINDOW_MS), Date.now()];
      if (crashes.length < MOST_CRASHES) {
        void window.showWarningMessage('The language server stopped, and is starting again. No label was lost.');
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
