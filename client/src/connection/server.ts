import { randomUUID } from 'node:crypto';
import { commands, EventEmitter, Uri, window, workspace, type ExtensionContext } from 'vscode';
import {
  CancellationToken,
  ExecuteCommandRequest,
  ShowMessageRequest,
  State,
  TransportKind,
  WorkDoneProgress,
  type WorkDoneProgressBegin,
  type WorkDoneProgressReport,
  type WorkspaceEdit,
} from 'vscode-languageclient/node';
import { ACT, type ActParams, type ActResult } from '../../../server/src/protocol/annotation';
import {
  DETECT_FORMAT,
  EXPORT,
  IMPORT,
  type ConversionResult,
  type ExportParams,
  type ExportQuestion,
  type FormatName,
  type ImportParams,
  type ImportQuestion,
} from '../../../server/src/protocol/exchange';
import {
  APPLY_LABEL,
  APPLY_SUGGESTIONS,
  CHOICES,
  NOTHING_SHOWN,
  PROJECT_FILE,
  REFIT,
  STATUS,
  TEMPLATE_LANGUAGE,
  SUGGESTIONS,
  type AcceptIntent,
  type Anchor,
  type ChoicesParams,
  type ChoicesResult,
  type ClosedFiles,
  type InitializationOptions,
  type LabelIntent,
  type RefitIntent,
  type Shown,
  type Status,
  type SuggestionsParams,
  type SuggestionsResult,
} from '../../../server/src/protocol/messages';
import {
  LABEL_OCCURRENCES,
  MERGE_TARGET,
  OCCURRENCES,
  OVERVIEW,
  REMOVE_GUESSES,
  RENAME_LABEL,
  START,
  WRITE_GUESSES,
  WRITE_MODEL,
  type GuessesIntent,
  type ModelIntent,
  type OccurrencesIntent,
  type OccurrencesResult,
  type Overview,
  type OverviewParams,
  type RenameIntent,
  type StartParams,
  type StartResult,
} from '../../../server/src/protocol/projects';
import {
  LATTICE,
  REPORT,
  type LatticeParams,
  type ProjectReport,
  type SentenceLattice,
} from '../../../server/src/protocol/reports';
import {
  CONFIRM_LABEL,
  FIND_MISTAKES,
  FIX_MISTAKE,
  MISTAKES,
  QUEUE,
  type Mistake,
  type MistakeIntent,
  type QueueParams,
  type QueueResult,
} from '../../../server/src/protocol/review';
import { DOCUMENT_SELECTOR } from './documents';
import { findChangedFile, warnOfReadOnly } from './edit-checks';
import { QuietClient, RESTART_SERVER, isConnectionLost, restartOnCrash } from './recovery';

const SHOW_LOG = 'marginalia.showLog';

/** The argument of each of the server's commands. */
export interface Intents {
  [APPLY_LABEL]: LabelIntent;
  [CONFIRM_LABEL]: MistakeIntent;
  [FIX_MISTAKE]: MistakeIntent;
  [LABEL_OCCURRENCES]: OccurrencesIntent;
  [REFIT]: RefitIntent;
  [REMOVE_GUESSES]: Pick<GuessesIntent, 'uri'>;
  [RENAME_LABEL]: RenameIntent;
  [WRITE_GUESSES]: GuessesIntent;
  [WRITE_MODEL]: ModelIntent;
}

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

/** The language server, behind one typed method for each message. */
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
            return { applied: await warnOfReadOnly(uris, () => editors.admit(uris, apply)) };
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

  suggestions(params: SuggestionsParams): Promise<SuggestionsResult> {
    return this.client.sendRequest(SUGGESTIONS, params);
  }

  choices(params: ChoicesParams): Promise<ChoicesResult | null> {
    return this.insist(CHOICES, params);
  }

  act(params: ActParams): Promise<ActResult> {
    return this.insist(ACT, params);
  }

  createWorkingFiles(params: StartParams): Promise<StartResult> {
    return this.request(START, params);
  }

  detectFormat(uri: string): Promise<FormatName> {
    return this.client.sendRequest(DETECT_FORMAT, { uri });
  }

  importCorpus(params: ImportParams, job: Job): Promise<ConversionResult | ImportQuestion> {
    return this.requestWithProgress(IMPORT, params, job);
  }

  exportCorpus(params: ExportParams, job: Job): Promise<ConversionResult | ExportQuestion> {
    return this.requestWithProgress(EXPORT, params, job);
  }

  overview(params: OverviewParams): Promise<Overview | null> {
    return this.client.sendRequest(OVERVIEW, params);
  }

  occurrences(anchor: Anchor): Promise<OccurrencesResult | null> {
    return this.client.sendRequest(OCCURRENCES, anchor);
  }

  mergeTarget(intent: RenameIntent): Promise<string | null> {
    return this.client.sendRequest(MERGE_TARGET, intent);
  }

  queue(params: QueueParams): Promise<QueueResult> {
    return this.client.sendRequest(QUEUE, params);
  }

  findMistakes(uri: string, job: Job): Promise<Mistake[]> {
    return this.requestWithProgress(FIND_MISTAKES, { uri }, job);
  }

  mistakes(uri: string): Promise<Mistake[] | null> {
    return this.client.sendRequest(MISTAKES, { uri });
  }

  report(uri: string, job: Job): Promise<ProjectReport> {
    return this.requestWithProgress(REPORT, { uri }, job);
  }

  lattice(params: LatticeParams): Promise<SentenceLattice | null> {
    return this.client.sendRequest(LATTICE, params);
  }

  /** Where the answer is false, the server has told the user why. */
  execute<Command extends keyof Intents>(command: Command, intent: Intents[Command]): Promise<boolean> {
    return this.request(ExecuteCommandRequest.method, { command, arguments: [intent] });
  }

  async accept(intent: AcceptIntent): Promise<void> {
    const params = { command: APPLY_SUGGESTIONS, arguments: [this.withShown(intent)] };
    await this.request(ExecuteCommandRequest.method, params);
  }

  executeWithProgress<Command extends keyof Intents>(
    command: Command,
    intent: Intents[Command],
    job: Job,
  ): Promise<unknown> {
    return this.requestWithProgress(ExecuteCommandRequest.method, { command, arguments: [intent] }, job);
  }

  logError(message: string, error: unknown): void {
    this.client.error(message, error);
  }

  /** For a request that changes nothing. If the server dies with it, the next server is asked. */
  private async insist<Result>(method: string, params: object): Promise<Result> {
    while (this.state !== 'stopped') {
      try {
        return await this.client.sendRequest<Result>(method, params);
      } catch (error) {
        if (!isConnectionLost(error)) throw error;
        await this.nextStart();
      }
    }
    throw new Error('The language server is not running. Run "Marginalia: Restart Language Server".');
  }

  /** For a request that may have done part of its work when the server dies, so it is for the user to repeat it. */
  private async request<Result>(method: string, params: object, token = CancellationToken.None): Promise<Result> {
    try {
      return await this.client.sendRequest<Result>(method, params, token);
    } catch (error) {
      throw isConnectionLost(error)
        ? new Error('The language server stopped before it could answer. Try again.')
        : error;
    }
  }

  private async requestWithProgress<Result>(method: string, params: object, job: Job): Promise<Result> {
    const workDoneToken = randomUUID();
    const listener = this.client.onProgress(WorkDoneProgress.type, workDoneToken, (progress) => {
      if (progress.kind !== 'end') job.report(progress);
    });
    try {
      return await this.request<Result>(method, { ...params, workDoneToken }, job.cancellation);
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
    return { ...intent, shown: this.editors.shown(intent.uri) ?? NOTHING_SHOWN };
  }
}

function urisOf({ changes = {}, documentChanges = [] }: WorkspaceEdit): string[] {
  const versioned = documentChanges.flatMap((change) => ('textDocument' in change ? [change.textDocument.uri] : []));
  return [...Object.keys(changes), ...versioned].map((uri) => Uri.parse(uri).toString());
}
