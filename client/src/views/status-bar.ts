import { Disposable, StatusBarAlignment, ThemeColor, Uri, window, workspace } from 'vscode';
import type { Status } from '../../../server/src/protocol';
import { isCorpus, onDidChangeActiveDocument } from '../connection/documents';
import { RESTART_SERVER } from '../connection/recovery';
import type { Server } from '../connection/server';
import { escapeIcons } from './text';

const FIELDS = ['state', 'summary', 'detail'] as const;
type Display = Pick<Status, (typeof FIELDS)[number]>;

// A spinning icon would keep the window drawing, and refits run all through a day's work.
const ICONS: Record<Status['state'], string> = { empty: 'info', training: 'sync', ready: 'tag', error: 'error' };
const STARTING: Display = { state: 'training', summary: 'Starting', detail: 'Reading the project.' };
const STOPPED: Display = {
  state: 'error',
  summary: 'Stopped',
  detail: 'The language server is not running, so there are no suggestions. Click to start it.',
};
/** A status arrives just before a key's suggestions, and drawing it at once would hold those up by a frame. */
const DELAY_MS = 150;
const LIST_COMMANDS = { title: 'Commands', command: 'workbench.action.quickOpen', arguments: ['>Marginalia: '] };

/** Shows the state of the active document's project. */
export class StatusBar implements Disposable {
  private readonly item = window.createStatusBarItem('status', StatusBarAlignment.Right, 100);
  private readonly statuses = new Map<string, Status>();
  private shown: Display | undefined;
  private timer: NodeJS.Timeout | undefined;
  private readonly subscriptions: Disposable;

  constructor(private readonly server: Server) {
    this.item.name = 'Marginalia';
    this.subscriptions = Disposable.from(
      this.item,
      onDidChangeActiveDocument(() => this.update()),
      workspace.onDidCloseTextDocument(({ uri }) => this.statuses.delete(uri.toString())),
      server.onDidChangeState(() => {
        this.statuses.clear();
        this.update();
      }),
      server.onStatus((status) => {
        for (const uri of status.uris) this.statuses.set(Uri.parse(uri).toString(), status);
        this.timer ??= setTimeout(() => this.update(), DELAY_MS);
      }),
    );
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.subscriptions.dispose();
  }

  private update(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const document = window.activeTextEditor?.document;
    const status = this.server.state === 'stopped' ? STOPPED : this.statuses.get(String(document?.uri));
    const display = document && isCorpus(document) ? (status ?? STARTING) : undefined;
    // Each call to the status bar is a message to the window.
    if (FIELDS.every((field) => display?.[field] === this.shown?.[field])) return;
    this.shown = display;
    if (!display) return this.item.hide();
    const { state, summary, detail } = display;
    this.item.text = `$(${ICONS[state]}) Marginalia: ${escapeIcons(summary)}`;
    this.item.tooltip = detail;
    this.item.accessibilityInformation = { label: `Marginalia: ${summary}. ${detail}` };
    this.item.backgroundColor = state === 'error' ? new ThemeColor('statusBarItem.errorBackground') : undefined;
    this.item.command = display === STOPPED ? RESTART_SERVER : LIST_COMMANDS;
    this.item.show();
  }
}
