import {
  LSPErrorCodes,
  ResponseError,
  type CancellationToken,
  type ExecuteCommandParams,
  type WorkDoneProgressParams,
} from 'vscode-languageserver';
import { InputError } from '../corpus/input-error';
import { ACT, type ActParams, type ActResult } from '../protocol/annotation';
import { DETECT_FORMAT, EXPORT, IMPORT } from '../protocol/exchange';
import { CHOICES, SUGGESTIONS, type Anchor, type ChoicesParams, type SuggestionsParams } from '../protocol/messages';
import {
  MERGE_TARGET,
  OCCURRENCES,
  OVERVIEW,
  START,
  type OverviewParams,
  type RenameIntent,
  type StartParams,
  type StartResult,
} from '../protocol/projects';
import { LATTICE, REPORT, type LatticeParams } from '../protocol/reports';
import { FIND_MISTAKES, MISTAKES, QUEUE, type QueueParams, type QueueResult } from '../protocol/review';
import { act } from '../workspace/editing/annotating';
import { findOccurrences } from '../workspace/editing/bulk-edits';
import { startAnnotating } from '../workspace/project/starting';
import { noteKey } from '../workspace/slices';
import { codeActions } from './code-actions';
import { executeCommand } from './commands';
import { completion } from './completion';
import type { Diagnostics } from './diagnostics';
import { rethrowForEditor } from './exchange';
import { exportCorpus } from './export';
import { foldingRanges } from './folding';
import { hover } from './hover';
import { formatOf, importCorpus } from './import';
import { findMistakes, mistakeActions, standingMistakes } from './mistakes';
import { progressFor } from './progress';
import { mergeTarget, overview } from './project-commands';
import { lattice, report } from './reports';
import type { Session } from './session';
import { choices, inlayHints, suggestions } from './suggestions';
import { inertMessage } from './wording';

/** Connects each request to the feature that answers it. */
export function answerRequests(session: Session, diagnostics: Diagnostics): void {
  const { connection } = session;
  const noteView = ({ textDocument, range }: SuggestionsParams): void => {
    const member = session.workspace.member(textDocument.uri);
    if (member) diagnostics.setView(member, range);
  };
  connection.onRequest(SUGGESTIONS, (params: SuggestionsParams) => (noteView(params), suggestions(session, params)));
  connection.languages.inlayHint.on((params) => (noteView(params), inlayHints(session, params)));
  connection.onRequest(CHOICES, (params: ChoicesParams) => choices(session, params));
  connection.onHover((params) => hover(session, params));
  connection.onCodeAction((params) => [...mistakeActions(session, params), ...codeActions(session, params)]);
  connection.onFoldingRanges((params) => foldingRanges(session, params));
  connection.onCompletion((params) => completion(session, params));
  connection.onRequest('workspace/executeCommand', (params: ExecuteCommandParams, token: CancellationToken) =>
    executeCommand(session, params, token),
  );
  connection.onRequest(ACT, (params: ActParams) => explained(() => pressKey(session, params)));
  connection.onRequest(OVERVIEW, ({ uri }: OverviewParams) => overview(session, uri));
  connection.onRequest(OCCURRENCES, (anchor: Anchor) =>
    explained(() => findOccurrences(session.editor.memberOf(anchor.uri), anchor)),
  );
  connection.onRequest(MERGE_TARGET, (intent: RenameIntent) => explained(() => mergeTarget(session, intent)));
  connection.onRequest(QUEUE, (params: QueueParams) => explained(() => queue(session, params)));
  connection.onRequest(MISTAKES, ({ uri }: OverviewParams) => standingMistakes(session, uri));
  connection.onRequest(LATTICE, (params: LatticeParams) => lattice(session, params));
  for (const [method, work] of [
    [FIND_MISTAKES, findMistakes],
    [REPORT, report],
  ] as const) {
    connection.onRequest(
      method,
      ({ uri, workDoneToken }: OverviewParams & WorkDoneProgressParams, token: CancellationToken) =>
        explained<unknown>(() => work(session, uri, progressFor(connection, workDoneToken, token))),
    );
  }
  connection.onRequest(DETECT_FORMAT, ({ uri }: OverviewParams) => explained(() => formatOf(uri)));
  const onConversion = <Params>(
    method: string,
    title: string,
    work: (session: Session, params: Params, signal: AbortSignal) => Promise<unknown>,
  ): unknown =>
    connection.onRequest(method, (params: Params & WorkDoneProgressParams, token: CancellationToken) => {
      const progress = progressFor(connection, params.workDoneToken, token);
      return explained(() => progress(title, (signal) => work(session, params, signal)).catch(rethrowForEditor));
    });
  onConversion(IMPORT, 'Importing', importCorpus);
  onConversion(EXPORT, 'Exporting', exportCorpus);
  connection.onRequest(START, (params: StartParams) =>
    explained(async (): Promise<StartResult> => {
      const { files, projectFile } = await startAnnotating(session.host, params);
      await session.workspace.filesChanged([projectFile, ...files.map((file) => file.uri)]);
      return { files };
    }),
  );
}

async function queue({ workspace }: Session, { uri, count }: QueueParams): Promise<QueueResult> {
  const project = workspace.projectOf(uri);
  await project?.loaded;
  return project?.queue.take(count) ?? { items: [], remaining: 0 };
}

async function pressKey({ editor, settings }: Session, params: ActParams): Promise<ActResult> {
  const press = (given: ActParams): ActResult => act(editor.memberOf(params.uri), given, settings.confidenceThreshold);
  noteKey();
  // Until every file is read, a label's key may not be known.
  if (params.action.kind === 'key') await editor.memberOf(params.uri).project.loaded;
  const result = press(params);
  const isAllowed = result.edits.length === 0 || (await editor.confirmLabelColumn(params.uri));
  return isAllowed ? result : press({ ...params, action: { kind: 'snap' } });
}

/** Passes an input error on with just its message. */
async function explained<T>(work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if ((error as Error).name === 'AbortError') throw new ResponseError(LSPErrorCodes.RequestCancelled, 'Cancelled.');
    throw error instanceof InputError
      ? new ResponseError(LSPErrorCodes.RequestFailed, inertMessage(error.message))
      : error;
  }
}
