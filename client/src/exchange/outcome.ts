// Says what an import or an export did.
import { posix } from 'node:path';
import { Uri, window, type Disposable, type OutputChannel } from 'vscode';
import type { ConversionResult } from '../../../server/src/protocol/exchange';
import { breakLinks } from '../text';

const SHOW_NOTES = 'Show Notes';

export class Outcome implements Disposable {
  private channel: OutputChannel | undefined;

  async show({ files, summary, notes }: ConversionResult): Promise<void> {
    const message = `${files.map((uri) => posix.basename(Uri.parse(uri).path)).join(', ')}: ${summary}`;
    if (notes.length === 0) return void window.showInformationMessage(breakLinks(message));
    const warning = breakLinks(`${message} The notes list what needs your attention.`);
    if (!(await window.showWarningMessage(warning, SHOW_NOTES))) return;
    this.channel ??= window.createOutputChannel('Marginalia Import and Export', 'plaintext');
    this.channel.replace([message, '', ...notes, ''].join('\n'));
    this.channel.show();
  }

  dispose(): void {
    this.channel?.dispose();
  }
}
