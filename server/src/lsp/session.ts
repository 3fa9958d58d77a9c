import type { ClientCapabilities, Connection } from 'vscode-languageserver';
import type { InitializationOptions, Settings } from '../protocol/messages';
import type { Host } from '../workspace/host';
import type { Workspace } from '../workspace/project/workspace';
import type { Editor } from './editing';

/** What every feature of the server shares. */
export interface Session {
  connection: Connection;
  capabilities: ClientCapabilities;
  options: InitializationOptions;
  settings: Settings;
  host: Host;
  workspace: Workspace;
  editor: Editor;
}
