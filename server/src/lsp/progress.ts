import type { CancellationToken, Connection, ProgressToken } from 'vscode-languageserver';
import type { Progress } from '../workspace';

/** It reports on the request's own token if there is one, and otherwise asks the client for one. */
export function progressFor(
  connection: Connection,
  given: ProgressToken | undefined,
  request: CancellationToken,
): Progress {
  return async (title, work) => {
    const controller = new AbortController();
    const created = given === undefined ? await connection.window.createWorkDoneProgress() : undefined;
    for (const source of [request, created?.token]) source?.onCancellationRequested(() => controller.abort());
    if (request.isCancellationRequested) controller.abort();
    const reporter = created ?? connection.window.attachWorkDoneProgress(given);
    reporter.begin(title, 0, undefined, true);
    let reported = 0;
    try {
      return await work(controller.signal, (done) => {
        if (Math.round(100 * done) > reported) reporter.report((reported = Math.round(100 * done)));
      });
    } finally {
      reporter.done();
    }
  };
}
