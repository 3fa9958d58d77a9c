import { commands } from 'vscode';

/** The window answers in order, so after this every event that it sent earlier has arrived. */
export async function roundTrip(): Promise<void> {
  await commands.executeCommand('noop');
}
