import { commands, type ExtensionContext } from 'vscode';
import { registerAnnotationKeys } from './annotator/keys';
import { AnnotationMode } from './annotator/mode';
import { openExample } from './commands/examples';
import { registerLabelCommands } from './commands/label-commands';
import { registerPlainTextCommand } from './commands/plain-text';
import { registerProjectCommands } from './commands/project-commands';
import { register } from './commands/register';
import { registerRetrainCommands } from './commands/retrain';
import { startAnnotating } from './commands/start';
import { watchLargeFiles } from './connection/large-files';
import { followListedFiles } from './connection/listed-files';
import { Server } from './connection/server';
import { Painter } from './decorations/painter';
import { registerExchangeCommands } from './exchange/commands';
import { registerPages } from './pages/commands';
import { MistakeFinder } from './views/mistakes';
import { ReviewQueue } from './views/queue';
import { registerQueueView } from './views/queue-view';
import { SideBar } from './views/side-bar';
import { StatusBar } from './views/status-bar';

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
    followListedFiles(server),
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
