import type { ExtensionContext } from 'vscode';
import { registerLabelCommands } from './label-commands';
import { watchLargeFiles } from './large-files';
import { Painter } from './painter';
import { registerRetrainCommands } from './retrain';
import { Server } from './server';
import { StatusBar } from './status-bar';

let server: Server | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  server = new Server(context, (uri) => painter.shown(uri));
  const painter: Painter = new Painter(server);
  context.subscriptions.push(
    painter,
    new StatusBar(server),
    registerLabelCommands(server, painter),
    registerRetrainCommands(server),
    watchLargeFiles(context.extension),
  );
  await server.start();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
