// One webview: its content policy, its state, and the messages that it may send.
import { randomUUID } from 'node:crypto';
import { Uri, ViewColumn, window, type Disposable, type Webview, type WebviewPanel } from 'vscode';
import type { Location } from 'vscode-languageclient';
import { showPlace } from '../views/places';
import { messageOf, showError } from '../views/text';
import { parsePageMessage, type PageState } from './messages';

export interface Page {
  /** The name of its bundle. */
  name: string;
  title: string;
  column: ViewColumn;
}

export interface Source<Data> {
  subject: string;
  /** A string says why there is nothing to show. */
  load(): Promise<Data | string>;
  places(data: Data): Location[];
}

export class Panel<Data extends object> implements Disposable {
  private panel: WebviewPanel | undefined;
  private source: Source<Data> | undefined;
  private state: PageState<Data> = { subject: '', isBusy: false };

  constructor(
    private readonly root: Uri,
    private readonly page: Page,
  ) {}

  async show(source: Source<Data>): Promise<void> {
    // A page beside the editor leaves the keys with the editor.
    const preserveFocus = this.page.column === ViewColumn.Beside;
    if (this.panel) this.panel.reveal(undefined, preserveFocus);
    else this.panel = this.create(preserveFocus);
    this.source = source;
    this.state = { subject: source.subject, isBusy: false };
    await this.refresh(source);
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private create(preserveFocus: boolean): WebviewPanel {
    const { name, title, column } = this.page;
    const [scripts, media] = ['dist', 'client/media'].map((folder) => Uri.joinPath(this.root, folder));
    const panel = window.createWebviewPanel(
      `marginalia.${name}`,
      title,
      { viewColumn: column, preserveFocus },
      { enableScripts: true, enableForms: false, retainContextWhenHidden: true, localResourceRoots: [scripts, media] },
    );
    panel.webview.html = html(panel.webview, Uri.joinPath(scripts, `${name}.js`), Uri.joinPath(media, 'pages.css'));
    panel.webview.onDidReceiveMessage((message: unknown) => this.receive(message).catch(showError));
    panel.onDidDispose(() => (this.panel = this.source = undefined));
    return panel;
  }

  private async receive(raw: unknown): Promise<void> {
    const message = parsePageMessage(raw);
    const { source, state } = this;
    if (!message || !source) return;
    if (message.kind === 'ready') return this.update({});
    if (message.kind === 'refresh') return state.isBusy ? undefined : this.refresh(source);
    const place = state.data && source.places(state.data).at(message.place);
    // The file opens beside the page, which stays in view for the next click.
    const viewColumn = this.panel?.viewColumn === ViewColumn.One ? ViewColumn.Two : ViewColumn.One;
    if (place) await showPlace(place, { viewColumn });
  }

  private async refresh(source: Source<Data>): Promise<void> {
    this.update({ isBusy: true, notice: undefined });
    const result = await source.load().catch(messageOf);
    if (source !== this.source) return;
    this.update({ isBusy: false, ...(typeof result === 'string' ? { notice: result } : { data: result }) });
  }

  private update(change: Partial<PageState<Data>>): void {
    this.state = { ...this.state, ...change };
    void this.panel?.webview.postMessage(this.state);
  }
}

/** The page holds no text from a corpus. That arrives as data, and is only ever put into text nodes. */
function html(webview: Webview, script: Uri, styles: Uri): string {
  const nonce = randomUUID().replaceAll('-', '');
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'`;
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="stylesheet" nonce="${nonce}" href="${webview.asWebviewUri(styles).toString()}">
  </head>
  <body><script nonce="${nonce}" src="${webview.asWebviewUri(script).toString()}"></script></body>
</html>`;
}
