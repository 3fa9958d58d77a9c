import { commands, type ExtensionContext } from 'vscode';
import { registerAnnotationKeys } from './annotation/keys';
import { AnnotationMode } from './annotation/mode';
import { register } from './commands';
import { openExample } from './examples';
import { registerExchangeCommands } from './exchange/commands';
import { registerLabelCommands } from './label-commands';
import { watchLargeFiles } from './large-files';
import { registerPages } from './pages/commands';
import { Painter } from './painter';
import { registerPlainTextCommand } from './plain-text';
import { registerProjectCommands } from './project-commands';
import { registerRetrainCommands } from './retrain';
import { MistakeFinder } from './review/mistakes';
import { ReviewQueue } from './review/queue';
import { registerQueueView } from './review/queue-view';
import { Server } from './server';
import { SideBar } from './side-bar';
import { startAnnotating } from './start';
import { StatusBar } from './status-bar';

let running: Server | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const server: Server = new Server(context, {
    shown: (uri) => painter.shown(uri),
    admit: (uris, apply) => mode.admit(uris, apply),
  });
  const painter = new Painter(server);
  const mode: AnnotationMode = new AnnotationMode(server, painter, () => queue);
  const queue = new ReviewQueue(server, mode);
  const sideBar = new SideBar(server);
  context.subscriptions.push(
    mode,
    queue,
    painter,
    sideBar,
    new StatusBar(server),
    registerAnnotationKeys(mode, painter),
    registerLabelCommands(server, painter, mode),
    registerProjectCommands(server, sideBar),
    registerExchangeCommands(server, sideBar, context.workspaceState),
    registerQueueView(server, sideBar, queue),
    new MistakeFinder(server, sideBar, mode),
    registerPages(context.extensionUri, server, sideBar),
    registerRetrainCommands(server),
    registerPlainTextCommand(),
    register('marginalia.startAnnotating', (target) => startAnnotating(server, mode, target)),
    register('marginalia.openExample', (name) => openExample(context, mode, name)),
    watchLargeFiles(context.extension),
  );
  // Menus on folders stay short in workspaces that have no corpus.
  void commands.executeCommand('setContext', 'marginalia.active', true);
  running = server;
  await server.start();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
