import {
  ExecuteCommandRequest,
  LSPErrorCodes,
  ResponseError,
  type CancellationToken,
  type RequestType,
  type WorkDoneProgressParams,
} from 'vscode-languageserver';
import { formatOfLanguage } from '../corpus/detectors';
import { InputError } from '../corpus/input-error';
import {
  ACT,
  CHOICES,
  DETECT_FORMAT,
  EXPORT,
  FIND_MISTAKES,
  IMPORT,
  LANGUAGE,
  LATTICE,
  MERGE_TARGET,
  MISTAKES,
  OCCURRENCES,
  OVERVIEW,
  PRELABEL,
  QUEUE,
  REPORT,
  START,
  SUGGESTIONS,
} from '../protocol/requests';
import { LANGUAGE_IDS } from '../protocol/settings';
import {
  act,
  choices,
  findMistakes,
  findOccurrences,
  lattice,
  mergeTarget,
  mistakesOf,
  noteKey,
  overview,
  queue,
  report,
  startAnnotating,
  suggestions,
  type ActParams,
  type ActResult,
  type Progress,
  type SuggestionsParams,
} from '../workspace';
import { codeActions } from './code-actions';
import { executeCommand } from './commands';
import { completion } from './completion';
import type { Diagnostics } from './diagnostics';
import { rethrowForEditor } from './exchange';
import { exportCorpus } from './export';
import { foldingRanges } from './folding';
import { hover } from './hover';
import { formatOf, importCorpus } from './import';
import { inlayHints } from './inlay-hints';
import { mistakeActions } from './mistakes';
import { outline } from './outline';
import { addGuesses } from './prelabel';
import { progressFor } from './progress';
import { orQuestion } from './questions';
import type { ServerContext } from './server-context';
import { inertMessage } from './wording';

/** Connects each request to the feature that answers it. */
export function answerRequests(server: ServerContext, diagnostics: Diagnostics): void {
  const { connection, workspace, editor } = server;
  const answer = <Params, Result>(
    type: RequestType<Params, Result, void>,
    work: (params: Params, progress: Progress) => Result | Promise<Result>,
  ): void => {
    connection.onRequest(type.method, (params: Params & WorkDoneProgressParams, token: CancellationToken) =>
      explained(() => work(params, progressFor(connection, params.workDoneToken, token))),
    );
  };
  const noteView = ({ textDocument, range }: SuggestionsParams): void => {
    const member = workspace.member(textDocument.uri);
    if (member) diagnostics.setView(member, range);
  };

  connection.onHover((params) => hover(server, params));
  connection.onCodeAction((params) => [...mistakeActions(server, params), ...codeActions(server, params)]);
  connection.onDocumentSymbol((params, token) => outline(server, params, token));
  connection.onFoldingRanges((params) => foldingRanges(server, params));
  connection.onCompletion((params) => completion(server, params));
  connection.languages.inlayHint.on((params) => {
    noteView(params);
    return inlayHints(server, params);
  });
  // The library's own hook would take the progress token out of the parameters.
  connection.onRequest(ExecuteCommandRequest.type, (params, token) => executeCommand(server, params, token));

  answer(SUGGESTIONS, (params) => {
    noteView(params);
    return suggestions(workspace, params);
  });
  answer(CHOICES, (params) => choices(workspace, params));
  answer(ACT, (params) => pressKey(server, params));
  answer(OCCURRENCES, (anchor) => findOccurrences(editor.memberOf(anchor.uri), anchor));
  answer(MERGE_TARGET, (intent) => mergeTarget(workspace, intent));
  answer(START, (params, progress) =>
    progress('Starting', (signal, reportDone) =>
      orQuestion(startAnnotating(workspace, params, signal, reportDone), params),
    ).catch(rethrowForEditor),
  );
  answer(LANGUAGE, ({ uri }) => {
    const format = workspace.listedFormat(uri);
    return LANGUAGE_IDS.find((language) => formatOfLanguage(language, uri) === format) ?? null;
  });
  answer(OVERVIEW, ({ uri }) => overview(workspace, uri));
  answer(QUEUE, ({ uri, count }) => queue(workspace, uri, count));
  answer(FIND_MISTAKES, ({ uri }, progress) => findMistakes(workspace, uri, progress));
  answer(MISTAKES, ({ uri }) => mistakesOf(workspace.projectOf(uri))?.list() ?? null);
  answer(REPORT, ({ uri }, progress) => report(workspace, uri, progress));
  answer(LATTICE, (params) => lattice(workspace, params));
  answer(DETECT_FORMAT, ({ uri }) => formatOf(uri));
  answer(IMPORT, (params, progress) =>
    progress('Importing', (signal) => orQuestion(importCorpus(server, params, signal), params)).catch(rethrowForEditor),
  );
  answer(PRELABEL, (params, progress) =>
    progress('Adding guesses', (signal) => orQuestion(addGuesses(server, params, signal), params)).catch(
      rethrowForEditor,
    ),
  );
  answer(EXPORT, (params, progress) =>
    progress('Exporting', (signal) => exportCorpus(server, params, signal)).catch(rethrowForEditor),
  );
}

async function pressKey({ editor, settings }: ServerContext, params: ActParams): Promise<ActResult> {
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
