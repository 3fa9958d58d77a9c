// Says what an import or an export did.
import { Uri, commands, window, workspace, type Disposable, type OutputChannel } from 'vscode';
import { breakLinks, type ConversionResult } from '../../../server/src/protocol';

const SHOW_NOTES = 'Show Notes';
const REVEAL = 'Reveal in Explorer';

export class Outcome implements Disposable {
  private channel: OutputChannel | undefined;

  async show({ files, summary, notes }: ConversionResult): Promise<void> {
    const uris = files.map((uri) => Uri.parse(uri));
    const names = uris.map((uri) => workspace.asRelativePath(uri)).join(', ');
    const message = names === '' ? summary : `${names}: ${summary}`;
    // Without a button, only the first line of a notification shows.
    const choice = await (notes.length === 0
      ? window.showInformationMessage(breakLinks(message), ...(names === '' ? [] : [REVEAL]))
      : window.showWarningMessage(breakLinks(`${message} The notes list what needs your attention.`), SHOW_NOTES));
    if (choice === REVEAL) await commands.executeCommand('revealInExplorer', uris[0]);
    if (choice !== SHOW_NOTES) return;
    this.channel ??= window.createOutputChannel('Marginalia Import and Export', 'plaintext');
    this.channel.replace([message, '', ...notes, ''].join('\n'));
    this.channel.show();
  }

  dispose(): void {
    this.channel?.dispose();
  }
}
