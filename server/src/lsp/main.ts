// The language server's entry point: it connects each message to the feature that answers it.
import {
  CodeActionKind,
  DidChangeConfigurationNotification,
  DidChangeWatchedFilesNotification,
  TextDocumentSyncKind,
  createConnection,
  type CancellationToken,
  type ExecuteCommandParams,
  type InitializeResult,
} from 'vscode-languageserver/node';
import { version } from '../../../package.json';
import { formatOfLanguage } from '../corpus/formats';
import { createHost } from '../host/disk';
import { defaultCacheDirectory } from '../host/model-cache';
import {
  CHOICES,
  STATUS,
  SUGGESTIONS,
  type ChoicesParams,
  type InitializationOptions,
  type Settings,
  type SuggestionsParams,
} from '../protocol/messages';
import type { Project } from '../workspace/project';
import { statusesOf } from '../workspace/status';
import { Workspace } from '../workspace/workspace';
import { codeActions } from './code-actions';
import { COMMANDS, executeCommand } from './commands';
import { completion } from './completion';
import { Diagnostics } from './diagnostics';
import { Editor } from './editing';
import { hover } from './hover';
import type { Session } from './session';
import { choices, inlayHints, suggestions } from './suggestions';

const DEFAULT_THRESHOLD = 0.7;

const connection = process.argv.includes('--node-ipc')
  ? createConnection()
  : createConnection(process.stdin, process.stdout);

connection.onInitialize(({ capabilities, initializationOptions }): InitializeResult => {
  const options = (initializationOptions ?? {}) as InitializationOptions;
  const changed = new Set<Project>();
  const workspace = new Workspace(createHost(options.cacheDirectory ?? defaultCacheDirectory()), (project) => {
    if (changed.size === 0) setImmediate(announce);
    changed.add(project);
  });
  const session: Session = {
    connection,
    capabilities,
    options,
    workspace,
    settings: { confidenceThreshold: DEFAULT_THRESHOLD },
  };
  const diagnostics = new Diagnostics(session);
  const editor = new Editor(session);

  function announce(): void {
    for (const project of changed) {
      for (const status of statusesOf(workspace, project)) void connection.sendNotification(STATUS, status);
      for (const member of project.openMembers) diagnostics.schedule(member);
    }
    changed.clear();
    diagnostics.publishProjectFiles();
    if (!options.decorations && capabilities.workspace?.inlayHint?.refreshSupport)
      connection.languages.inlayHint.refresh().catch(() => {});
  }

  syncDocuments(session, diagnostics, editor);
  syncSettings(session, diagnostics);
  answerRequests(session, diagnostics, editor);
  return {
    serverInfo: { name: 'marginalia', version },
    capabilities: {
      textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental },
      hoverProvider: true,
      codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
      completionProvider: { triggerCharacters: [' ', '\t'] },
      inlayHintProvider: !options.decorations,
      executeCommandProvider: { commands: COMMANDS, workDoneProgress: true },
    },
  };
});

function syncDocuments({ workspace }: Session, diagnostics: Diagnostics, editor: Editor): void {
  connection.onDidOpenTextDocument(({ textDocument: { uri, languageId, text, version } }) => {
    editor.noteChange(workspace.openFile(uri, formatOfLanguage(languageId, uri), text, version));
  });
  connection.onDidChangeTextDocument(({ textDocument: { uri, version }, contentChanges }) => {
    const member = workspace.member(uri);
    if (!member) return;
    member.project.edit(member, contentChanges, version);
    editor.noteChange(member);
  });
  connection.onDidCloseTextDocument(({ textDocument: { uri } }) => {
    const member = workspace.member(uri);
    if (member) diagnostics.clear(member);
    workspace.closeFile(uri);
  });
  connection.onDidChangeWatchedFiles(({ changes }) => workspace.filesChanged(changes.map((change) => change.uri)));
}

function syncSettings(session: Session, diagnostics: Diagnostics): void {
  const supports = session.capabilities.workspace;
  async function refresh(pushed?: Partial<Settings>): Promise<void> {
    const given =
      pushed ??
      (supports?.configuration
        ? ((await connection.workspace.getConfiguration('marginalia')) as Partial<Settings> | null)
        : null);
    const threshold = given?.confidenceThreshold;
    session.settings = { confidenceThreshold: typeof threshold === 'number' ? threshold : DEFAULT_THRESHOLD };
    for (const member of session.workspace.openMembers) diagnostics.schedule(member);
  }
  connection.onDidChangeConfiguration(({ settings }) =>
    refresh((settings as { marginalia?: Settings } | null)?.marginalia),
  );
  connection.onInitialized(async () => {
    const { client } = connection;
    await Promise.allSettled([
      supports?.didChangeConfiguration?.dynamicRegistration &&
        client.register(DidChangeConfigurationNotification.type, { section: 'marginalia' }),
      supports?.didChangeWatchedFiles?.dynamicRegistration &&
        client.register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: '**/*' }] }),
      refresh(),
    ]);
  });
}

function answerRequests(session: Session, diagnostics: Diagnostics, editor: Editor): void {
  const noteView = ({ textDocument, range }: SuggestionsParams): void => {
    const member = session.workspace.member(textDocument.uri);
    if (member) diagnostics.setView(member, range);
  };
  connection.onRequest(SUGGESTIONS, (params: SuggestionsParams) => (noteView(params), suggestions(session, params)));
  connection.languages.inlayHint.on((params) => (noteView(params), inlayHints(session, params)));
  connection.onRequest(CHOICES, (params: ChoicesParams) => choices(session, params));
  connection.onHover((params) => hover(session, params));
  connection.onCodeAction((params) => codeActions(session, params));
  connection.onCompletion((params) => completion(session, params));
  connection.onRequest('workspace/executeCommand', (params: ExecuteCommandParams, token: CancellationToken) => {
    const given = params.workDoneToken;
    return executeCommand(
      session,
      editor,
      params,
      token,
      given === undefined ? undefined : connection.window.attachWorkDoneProgress(given),
    );
  });
}

connection.listen();
