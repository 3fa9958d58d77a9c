import type { ClientCapabilities, Connection } from 'vscode-languageserver';
import type { InitializationOptions, Settings } from '../protocol/settings';
import type { Host, Workspace } from '../workspace';
import type { Editor } from './editing';

/** What every feature of the server shares. */
export interface ServerContext {
  connection: Connection;
  capabilities: ClientCapabilities;
  options: InitializationOptions;
  settings: Settings;
  host: Host;
  workspace: Workspace;
  editor: Editor;
}
