import { randomUUID } from 'node:crypto';
import { EventEmitter, Uri, commands, window, workspace, type ExtensionContext } from 'vscode';
import {
  CancellationToken,
  DidChangeWatchedFilesNotification,
  ExecuteCommandRequest,
  FileChangeType,
  ShowMessageRequest,
  State,
  TransportKind,
  WorkDoneProgress,
  type FileEvent,
  type RequestType,
  type WorkDoneProgressBegin,
  type WorkDoneProgressReport,
  type WorkspaceEdit,
} from 'vscode-languageclient/node';
import {
  APPLY_LABEL,
  APPLY_SUGGESTIONS,
  PROJECT_FILE,
  STATUS,
  TEMPLATE_LANGUAGE,
  type AcceptIntent,
  type ClosedFiles,
  type FileToSave,
  type InitializationOptions,
  type Intents,
  type Shown,
  type Status,
} from '../../../server/src/protocol';
import { DOCUMENT_SELECTOR } from './documents';
import { findChangedFile, warnOfReadOnly } from './edit-checks';
import { QuietClient, RESTART_SERVER, isConnectionLost, restartOnCrash } from './recovery';

const SHOW_LOG = 'marginalia.showLog';

/** The user's side of long work. */
export interface Job {
  report(progress: WorkDoneProgressBegin | WorkDoneProgressReport): void;
  cancellation: CancellationToken;
}

/** What the connection needs to know of the editors. */
export interface Editors {
  /** The suggestions on screen in a document. */
  shown(uri: string): Shown | undefined;
  /** Runs `apply`, which makes the server's edit to these documents, or refuses it. */
  admit(uris: string[], apply: () => Promise<boolean>): Promise<boolean>;
}

/** The language server. */
export class Server {
  private readonly client: QuietClient;
  private readonly statusEmitter = new EventEmitter<Status>();
  private readonly stateEmitter = new EventEmitter<void>();
  /** Between two servers the client says that it has stopped. */
  private isRestarting = false;

  readonly onStatus = this.statusEmitter.event;
  readonly onDidChangeState = this.stateEmitter.event;

  constructor(
    context: ExtensionContext,
    private readonly editors: Editors,
  ) {
    const run = { module: context.asAbsolutePath('dist/server.js'), transport: TransportKind.ipc };
    const initializationOptions = (): InitializationOptions => ({
      decorations: true,
      commandLinks: true,
      cacheDirectory: context.globalStorageUri.fsPath,
      untrustedFolders: workspace.isTrusted ? undefined : (workspace.workspaceFolders ?? []).map(({ uri }) => `${uri}`),
    });
    this.client = new QuietClient('marginalia', 'Marginalia', run, {
      documentSelector: [
        ...DOCUMENT_SELECTOR,
        { language: TEMPLATE_LANGUAGE, scheme: 'file' },
        { pattern: `**/${PROJECT_FILE}`, scheme: 'file' },
      ],
      initializationOptions,
      initializationFailedHandler: () => false,
      errorHandler: restartOnCrash(() => (this.isRestarting = true)),
      synchronize: { configurationSection: 'marginalia' },
      // Hovers quote the corpus, so their links may run these two commands and no others.
      markdown: { isTrusted: { enabledCommands: [APPLY_LABEL, APPLY_SUGGESTIONS] } },
      middleware: {
        // Links and quick fixes accept what is on screen, just as the keys do.
        executeCommand: (command, args, next) =>
          next(command, command === APPLY_SUGGESTIONS ? args.map((intent) => this.withShown(intent)) : args),
        workspace: {
          handleApplyEdit: async (params, next) => {
            const failureReason = await findChangedFile(params as ClosedFiles);
            if (failureReason) return { applied: false, failureReason };
            const uris = urisOf(params.edit);
            const apply = async (): Promise<boolean> => {
              // VS Code saves a refactoring that changes several files, where it would otherwise open a tab for each.
              const result = await next({ ...params, metadata: { isRefactoring: true } }, CancellationToken.None);
              return 'applied' in result && result.applied;
            };
            const applied = await warnOfReadOnly(uris, () => editors.admit(uris, apply));
            const { save } = params as FileToSave;
            if (applied && save) await (await workspace.openTextDocument(Uri.parse(save))).save();
            return { applied };
          },
        },
      },
    });
    context.subscriptions.push(
      this.statusEmitter,
      this.stateEmitter,
      this.client.onNotification(STATUS, (status: Status) => this.statusEmitter.fire(status)),
      // An edit waits for the answer, so the question must not fade as a notification does.
      this.client.onRequest(ShowMessageRequest.type, ({ message, actions = [] }) =>
        window.showWarningMessage(message, { modal: true }, ...actions),
      ),
      this.client.onDidChangeState(({ newState }) => {
        if (newState === State.Starting) this.isRestarting = false;
        this.stateEmitter.fire();
      }),
      commands.registerCommand(SHOW_LOG, () => this.client.outputChannel.show()),
      commands.registerCommand(RESTART_SERVER, () => this.restart()),
      // The server learns at its start what it may read.
      workspace.onDidGrantWorkspaceTrust(() => this.restart()),
      workspace.onDidChangeWorkspaceFolders(() => workspace.isTrusted || this.restart()),
    );
  }

  get state(): 'starting' | 'running' | 'stopped' {
    if (this.client.state === State.Running) return 'running';
    return this.client.state === State.Starting || this.isRestarting ? 'starting' : 'stopped';
  }

  start(): Promise<void> {
    return this.client.start();
  }

  async stop(): Promise<void> {
    if (this.client.isRunning()) await this.client.stop();
  }

  async restart(): Promise<void> {
    // A server that hangs fails to stop in time, and is ended by force.
    await this.stop().catch((error: unknown) => this.logError('The language server did not stop.', error));
    await this.start();
  }

  /** Where the answer is false, the server has told the user why. */
  execute<Command extends keyof Intents>(command: Command, intent: Intents[Command]): Promise<boolean> {
    return this.request(ExecuteCommandRequest.type, { command, arguments: [intent] });
  }

  async accept(intent: AcceptIntent): Promise<void> {
    await this.execute(APPLY_SUGGESTIONS, this.withShown(intent));
  }

  executeWithProgress<Command extends keyof Intents>(
    command: Command,
    intent: Intents[Command],
    job: Job,
  ): Promise<unknown> {
    return this.requestWithProgress(ExecuteCommandRequest.type, { command, arguments: [intent] }, job);
  }

  /** Tells of files that went before this server started. */
  async reportDeleted(uris: Uri[]): Promise<void> {
    const changes = uris.map((uri): FileEvent => ({ uri: uri.toString(), type: FileChangeType.Deleted }));
    await this.client.sendNotification(DidChangeWatchedFilesNotification.type, { changes });
  }

  logError(message: string, error: unknown): void {
    this.client.error(message, error);
  }

  /** For a request that changes nothing. If the server dies with it, the next server is asked. */
  async insist<Params, Result>(type: RequestType<Params, Result, void>, params: NoInfer<Params>): Promise<Result> {
    while (this.state !== 'stopped') {
      try {
        return await this.client.sendRequest<Result>(type.method, params);
      } catch (error) {
        if (!isConnectionLost(error)) throw error;
        await this.nextStart();
      }
    }
    throw new Error('The language server is not running. Run "Marginalia: Restart Language Server".');
  }

  /** It may have done part of its work when the server dies, so it is for the user to repeat it. */
  async request<Params, Result>(
    type: RequestType<Params, Result, void>,
    params: NoInfer<Params>,
    token = CancellationToken.None,
  ): Promise<Result> {
    try {
      return await this.client.sendRequest<Result>(type.method, params, token);
    } catch (error) {
      throw isConnectionLost(error)
        ? new Error('The language server stopped before it could answer. Try again.')
        : error;
    }
  }

  async requestWithProgress<Params, Result>(
    type: RequestType<Params, Result, void>,
    params: NoInfer<Params>,
    job: Job,
  ): Promise<Result> {
    const workDoneToken = randomUUID();
    const listener = this.client.onProgress(WorkDoneProgress.type, workDoneToken, (progress) => {
      if (progress.kind !== 'end') job.report(progress);
    });
    try {
      return await this.request(type, { ...params, workDoneToken }, job.cancellation);
    } finally {
      listener.dispose();
    }
  }

  /** Resolves when the next server is running, or when it is clear that none is coming. */
  private nextStart(): Promise<void> {
    return new Promise((resolve) => {
      const listener = this.onDidChangeState(() => {
        if (this.state === 'starting') return;
        listener.dispose();
        resolve();
      });
    });
  }

  private withShown(intent: AcceptIntent): AcceptIntent {
    return { ...intent, shown: this.editors.shown(intent.uri) ?? null };
  }
}

function urisOf({ changes = {}, documentChanges = [] }: WorkspaceEdit): string[] {
  const versioned = documentChanges.flatMap((change) => ('textDocument' in change ? [change.textDocument.uri] : []));
  return [...Object.keys(changes), ...versioned].map((uri) => Uri.parse(uri).toString());
}
