import { DiagnosticSeverity, type TextDocumentContentChangeEvent, type TextDocumentItem } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { templateProblems } from '../tagger/model/feature-sources';
import { rangeOfPlace } from '../workspace';
import type { ServerContext } from './server-context';
import { SOURCE, asSentence, printable } from './wording';

/** Checks open feature templates as they are typed. A project retrains by itself when its template is saved. */
export class Templates {
  private readonly open: Map<string, TextDocument> = new Map();

  constructor(private readonly server: ServerContext) {}

  add({ uri, languageId, version, text }: TextDocumentItem): void {
    this.open.set(uri, TextDocument.create(uri, languageId, version, text));
    void this.publish(uri);
  }

  change(uri: string, changes: TextDocumentContentChangeEvent[], version: number): void {
    const document = this.open.get(uri);
    if (!document) return;
    TextDocument.update(document, changes, version);
    void this.publish(uri);
  }

  remove(uri: string): void {
    if (this.open.delete(uri)) void this.server.connection.sendDiagnostics({ uri, diagnostics: [] });
  }

  private async publish(uri: string): Promise<void> {
    const project = this.server.workspace.projectOf(uri);
    await project?.loaded;
    const document = this.open.get(uri);
    if (!document) return;
    // Outside a project, any column may exist.
    const diagnostics = templateProblems(document.getText(), project?.inputCount ?? Infinity).map(
      ({ line, message }) => ({
        range: rangeOfPlace({
          line,
          start: 0,
          end: document.getText(rangeOfPlace({ line, start: 0, end: 10_000 })).trimEnd().length,
        }),
        message: printable(asSentence(message)),
        severity: DiagnosticSeverity.Error,
        source: SOURCE,
      }),
    );
    await this.server.connection.sendDiagnostics({ uri, version: document.version, diagnostics });
  }
}
