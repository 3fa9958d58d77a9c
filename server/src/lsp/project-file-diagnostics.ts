import { DiagnosticSeverity, type Diagnostic } from 'vscode-languageserver';
import { PROJECT_FILE } from '../corpus/project-files';
import { rangeOfPlace } from '../workspace';
import type { ServerContext } from './server-context';
import { SOURCE, printable } from './wording';

/** Publishes what is wrong with each marginalia.json in use. */
export class ProjectFileDiagnostics {
  private published: Map<string, string> = new Map();

  constructor(private readonly server: ServerContext) {}

  publish(): void {
    const { connection, workspace } = this.server;
    const before = this.published;
    this.published = new Map();
    for (const { key: uri, error, missing } of workspace.projectFiles) {
      const diagnostics = missing
        .filter(({ key }) => !workspace.member(key))
        .map(({ name, line }) =>
          onLine(line, `${name} is not there. If it has moved, give its new name.`, DiagnosticSeverity.Warning),
        );
      if (error?.file === PROJECT_FILE) diagnostics.push(onLine(error.line ?? 0, error.reason));
      else if (error) diagnostics.push(onLine(0, error.message));
      if (diagnostics.length === 0) continue;
      this.published.set(uri, JSON.stringify(diagnostics));
      if (this.published.get(uri) !== before.get(uri)) void connection.sendDiagnostics({ uri, diagnostics });
    }
    for (const uri of before.keys())
      if (!this.published.has(uri)) void connection.sendDiagnostics({ uri, diagnostics: [] });
  }
}

function onLine(line: number, message: string, severity: DiagnosticSeverity = DiagnosticSeverity.Error): Diagnostic {
  return { range: rangeOfPlace({ line, start: 0, end: 1000 }), message: printable(message), severity, source: SOURCE };
}
