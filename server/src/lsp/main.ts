// The language server's entry point. It keeps the workspace in step with the client.
import {
  CodeActionKind,
  DidChangeConfigurationNotification,
  DidChangeWatchedFilesNotification,
  MessageType,
  TextDocumentSyncKind,
  createConnection,
  type InitializeResult,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { version } from '../../../package.json';
import { formatOfLanguage } from '../corpus/detectors';
import { InputError } from '../corpus/input-error';
import { withAddressSpace } from '../host/address-space';
import { confineTo } from '../host/confinement';
import { createHost } from '../host/disk';
import { defaultCacheDirectory } from '../host/model-cache';
import { STATUS } from '../protocol/requests';
import { TEMPLATE_LANGUAGE, type InitializationOptions, type Settings } from '../protocol/settings';
import { Workspace, flagNewWords, isProjectFile, statusesOf, uncheckEdits, type Project } from '../workspace';
import { COMMAND_NAMES } from './commands';
import { Diagnostics } from './diagnostics';
import { Editor } from './editing';
import { ProjectFileDiagnostics } from './project-file-diagnostics';
import { rewriteProjectFile } from './project-file-edits';
import { answerRequests } from './requests';
import type { ServerContext } from './server-context';
import { Templates } from './templates';
import { tell } from './wording';

const DEFAULT_THRESHOLD = 0.7;
/** An edit of many files opens each in turn, and every announcement names them all. */
const [MANY_OPEN_FILES, SLOW_ANNOUNCEMENT_MS] = [50, 500];

const connection = process.argv.includes('--node-ipc')
  ? createConnection()
  : createConnection(process.stdin, process.stdout);

connection.onInitialize(({ capabilities, initializationOptions }): InitializeResult => {
  const options = (initializationOptions ?? {}) as InitializationOptions;
  const changed = new Set<Project>();
  if (options.untrustedFolders) confineTo(options.untrustedFolders.map((uri) => URI.parse(uri).fsPath));
  const host = createHost(options.cacheDirectory ?? defaultCacheDirectory(), (message) =>
    tell(connection, MessageType.Warning, message),
  );
  const workspace = new Workspace(host, (project) => {
    if (changed.size === 0 && project.open.size > MANY_OPEN_FILES) setTimeout(announce, SLOW_ANNOUNCEMENT_MS);
    else if (changed.size === 0) setImmediate(announce);
    changed.add(project);
  });
  const server: ServerContext = {
    connection,
    capabilities,
    options,
    host,
    workspace,
    editor: new Editor(connection, capabilities, workspace),
    settings: { confidenceThreshold: DEFAULT_THRESHOLD },
  };
  const diagnostics = new Diagnostics(server);
  const projectFiles = new ProjectFileDiagnostics(server);

  function announce(): void {
    for (const project of changed) {
      for (const status of statusesOf(workspace, project)) void connection.sendNotification(STATUS, status);
      for (const member of project.open) diagnostics.schedule(member);
    }
    changed.clear();
    projectFiles.publish();
    if (!options.decorations && capabilities.workspace?.inlayHint?.refreshSupport)
      connection.languages.inlayHint.refresh().catch(() => {});
  }

  syncDocuments(server, diagnostics);
  syncSettings(server, diagnostics);
  answerRequests(server, diagnostics);
  return {
    serverInfo: { name: 'marginalia', version },
    capabilities: {
      textDocumentSync: { openClose: true, save: true, change: TextDocumentSyncKind.Incremental },
      hoverProvider: true,
      foldingRangeProvider: true,
      documentSymbolProvider: true,
      codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
      completionProvider: { triggerCharacters: [' ', '\t'] },
      inlayHintProvider: !options.decorations,
      executeCommandProvider: { commands: COMMAND_NAMES, workDoneProgress: true },
      workspace: { fileOperations: { didRename: { filters: [{ scheme: 'file', pattern: { glob: '**' } }] } } },
    },
  };
});

function syncDocuments(server: ServerContext, diagnostics: Diagnostics): void {
  const { workspace, editor } = server;
  const templates = new Templates(server);
  const projectFiles = new Map<string, TextDocument>();
  const noteProjectFile = (document: TextDocument): void => {
    projectFiles.set(document.uri, document);
    workspace.editProjectFile(document.uri, document.getText(), (text) => rewriteProjectFile(server, document, text));
  };
  connection.onDidOpenTextDocument(({ textDocument }) => {
    const { uri, languageId, text, version } = textDocument;
    if (isProjectFile(uri)) return noteProjectFile(TextDocument.create(uri, languageId, version, text));
    if (languageId === TEMPLATE_LANGUAGE) return templates.add(textDocument);
    const member = workspace.openFile(uri, formatOfLanguage(languageId, uri), text, version);
    editor.noteChange(member);
    diagnostics.attend(member);
  });
  connection.onDidChangeTextDocument(({ textDocument: { uri, version }, contentChanges }) => {
    const projectFile = projectFiles.get(uri);
    if (projectFile) return noteProjectFile(TextDocument.update(projectFile, contentChanges, version));
    const member = workspace.member(uri);
    if (!member) return templates.change(uri, contentChanges, version);
    const sentences = member.project.edit(member, contentChanges, version);
    editor.noteChange(member);
    diagnostics.attend(member);
    if (!flagNewWords(member.content, contentChanges, sentences)) return;
    // If the user types on before this lands, the next change tries again.
    editor.apply(uri, 'Mark for Review', ({ content }) => uncheckEdits(content)).catch(() => {});
  });
  connection.onDidCloseTextDocument(({ textDocument: { uri } }) => {
    if (projectFiles.delete(uri)) return workspace.closeProjectFile(uri);
    const member = workspace.member(uri);
    if (member) diagnostics.clear(member);
    workspace.closeFile(uri);
    templates.remove(uri);
  });
  connection.onDidSaveTextDocument(({ textDocument }) => workspace.filesChanged([textDocument.uri]));
  connection.onDidChangeWatchedFiles(({ changes }) => workspace.filesChanged(changes.map((change) => change.uri)));
  connection.workspace.onDidRenameFiles(async ({ files }) => {
    try {
      await workspace.filesMoved(files);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      tell(connection, MessageType.Warning, `The project could not follow the move. ${error.message}`);
    }
  });
}

function syncSettings(server: ServerContext, diagnostics: Diagnostics): void {
  const supports = server.capabilities.workspace;
  async function refresh(pushed?: Partial<Settings>): Promise<void> {
    const given =
      pushed ??
      (supports?.configuration
        ? ((await connection.workspace.getConfiguration('marginalia')) as Partial<Settings> | null)
        : null);
    const threshold = given?.confidenceThreshold;
    server.settings = { confidenceThreshold: typeof threshold === 'number' ? threshold : DEFAULT_THRESHOLD };
    for (const member of server.workspace.openMembers) diagnostics.schedule(member);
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

void withAddressSpace(() => connection.listen());
