import { Disposable, MarkdownString, StatusBarAlignment, ThemeColor, Uri, window, workspace } from 'vscode';
import type { Status } from '../../server/src/protocol/messages';
import { isCorpus } from './documents';
import { SHOW_LOG, type Server } from './server';
import { escapeIcons } from './text';

type Display = Pick<Status, 'state' | 'summary' | 'detail'>;

const ICONS: Record<Status['state'], string> = { empty: 'info', training: 'sync~spin', ready: 'tag', error: 'error' };
const STARTING: Display = { state: 'training', summary: 'Starting', detail: 'Reading the project.' };
const STOPPED: Display = {
  state: 'error',
  summary: 'Stopped',
  detail: 'The language server is not running, so there are no suggestions. Click to see its log.',
};
const LIST_COMMANDS = { title: 'Commands', command: 'workbench.action.quickOpen', arguments: ['>Marginalia: '] };

/** Shows the state of the active document's project. */
export class StatusBar implements Disposable {
  private readonly item = window.createStatusBarItem('status', StatusBarAlignment.Right, 100);
  private readonly statuses = new Map<string, Status>();
  private readonly subscriptions: Disposable;

  constructor(private readonly server: Server) {
    this.item.name = 'Marginalia';
    this.subscriptions = Disposable.from(
      this.item,
      window.onDidChangeActiveTextEditor(() => this.update()),
      workspace.onDidOpenTextDocument(() => this.update()),
      workspace.onDidCloseTextDocument(({ uri }) => this.statuses.delete(uri.toString())),
      server.onDidChangeState(() => {
        this.statuses.clear();
        this.update();
      }),
      server.onStatus((status) => {
        for (const uri of status.uris) this.statuses.set(Uri.parse(uri).toString(), status);
        this.update();
      }),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private update(): void {
    const document = window.activeTextEditor?.document;
    if (!document || !isCorpus(document)) return this.item.hide();
    const stopped = this.server.state === 'stopped';
    const { state, summary, detail } = stopped ? STOPPED : (this.statuses.get(document.uri.toString()) ?? STARTING);
    this.item.text = `$(${ICONS[state]}) Marginalia: ${escapeIcons(summary)}`;
    this.item.tooltip = new MarkdownString().appendText(detail);
    this.item.accessibilityInformation = { label: `Marginalia: ${summary}. ${detail}` };
    this.item.backgroundColor = state === 'error' ? new ThemeColor('statusBarItem.errorBackground') : undefined;
    this.item.command = stopped ? SHOW_LOG : LIST_COMMANDS;
    this.item.show();
  }
}
