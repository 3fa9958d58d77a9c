import { randomUUID } from 'node:crypto';
import { commands, EventEmitter, type CancellationToken, type ExtensionContext } from 'vscode';
import {
  ExecuteCommandRequest,
  LanguageClient,
  State,
  TransportKind,
  WorkDoneProgress,
  type WorkDoneProgressBegin,
  type WorkDoneProgressReport,
} from 'vscode-languageclient/node';
import {
  APPLY_LABEL,
  APPLY_SUGGESTIONS,
  CHOICES,
  REFIT,
  STATUS,
  SUGGESTIONS,
  type AcceptIntent,
  type ChoicesParams,
  type ChoicesResult,
  type InitializationOptions,
  type LabelIntent,
  type RefitIntent,
  type Shown,
  type Status,
  type SuggestionsParams,
  type SuggestionsResult,
} from '../../server/src/protocol/messages';
import { DOCUMENT_SELECTOR } from './documents';

export const SHOW_LOG = 'marginalia.showLog';

/** The language server, behind one typed method for each message. */
export class Server {
  private readonly client: LanguageClient;
  private readonly statusEmitter = new EventEmitter<Status>();
  private readonly stateEmitter = new EventEmitter<void>();

  readonly onStatus = this.statusEmitter.event;
  readonly onDidChangeState = this.stateEmitter.event;

  /** `shown` says which suggestions are on screen in a document. */
  constructor(
    context: ExtensionContext,
    private readonly shown: (uri: string) => Shown | undefined,
  ) {
    const run = { module: context.asAbsolutePath('dist/server.js'), transport: TransportKind.ipc };
    const initializationOptions: InitializationOptions = {
      decorations: true,
      commandLinks: true,
      cacheDirectory: context.globalStorageUri.fsPath,
    };
    this.client = new LanguageClient('marginalia', 'Marginalia', run, {
      documentSelector: DOCUMENT_SELECTOR,
      initializationOptions,
      synchronize: { configurationSection: 'marginalia' },
      // Hovers quote the corpus, so their links may run these two commands and no others.
      markdown: { isTrusted: { enabledCommands: [APPLY_LABEL, APPLY_SUGGESTIONS] } },
      middleware: {
        // Links and quick fixes accept what is on screen, just as the keys do.
        executeCommand: (command, args, next) =>
          next(command, command === APPLY_SUGGESTIONS ? args.map((intent) => this.withShown(intent)) : args),
      },
    });
    context.subscriptions.push(
      this.statusEmitter,
      this.stateEmitter,
      this.client.onNotification(STATUS, (status: Status) => this.statusEmitter.fire(status)),
      this.client.onDidChangeState(() => this.stateEmitter.fire()),
      commands.registerCommand(SHOW_LOG, () => this.client.outputChannel.show()),
    );
  }

  get state(): 'starting' | 'running' | 'stopped' {
    if (this.client.state === State.Running) return 'running';
    return this.client.state === State.Starting ? 'starting' : 'stopped';
  }

  start(): Promise<void> {
    return this.client.start();
  }

  async stop(): Promise<void> {
    if (this.client.isRunning()) await this.client.stop();
  }

  suggestions(params: SuggestionsParams): Promise<SuggestionsResult> {
    return this.client.sendRequest(SUGGESTIONS, params);
  }

  choices(params: ChoicesParams): Promise<ChoicesResult | null> {
    return this.client.sendRequest(CHOICES, params);
  }

  async applyLabel(intent: LabelIntent): Promise<void> {
    await this.client.sendRequest(ExecuteCommandRequest.type, { command: APPLY_LABEL, arguments: [intent] });
  }

  async accept(intent: AcceptIntent): Promise<void> {
    const params = { command: APPLY_SUGGESTIONS, arguments: [this.withShown(intent)] };
    await this.client.sendRequest(ExecuteCommandRequest.type, params);
  }

  async refit(
    intent: RefitIntent,
    report: (progress: WorkDoneProgressBegin | WorkDoneProgressReport) => void,
    cancellation: CancellationToken,
  ): Promise<void> {
    const workDoneToken = randomUUID();
    const listener = this.client.onProgress(WorkDoneProgress.type, workDoneToken, (progress) => {
      if (progress.kind !== 'end') report(progress);
    });
    try {
      const params = { command: REFIT, arguments: [intent], workDoneToken };
      await this.client.sendRequest(ExecuteCommandRequest.type, params, cancellation);
    } catch (error) {
      if (!cancellation.isCancellationRequested) throw error;
    } finally {
      listener.dispose();
    }
  }

  logError(message: string, error: unknown): void {
    this.client.error(message, error, false);
  }

  private withShown(intent: AcceptIntent): AcceptIntent {
    return { shown: this.shown(intent.uri), ...intent };
  }
}
