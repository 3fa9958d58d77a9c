import { Disposable, Uri, window, workspace, type TextDocument, type TextEditor } from 'vscode';
import type { LabelInfo, Shown } from '../../server/src/protocol/messages';
import { EditorPainter } from './editor-painter';
import { isCorpus } from './documents';
import type { Server } from './server';
import { DecorationTypes } from './styles';

/** Decides when to paint: every visible corpus is repainted on an edit, a scroll or a new model. */
export class Painter implements Disposable {
  private readonly types = new DecorationTypes();
  private readonly painters = new Map<TextEditor, EditorPainter>();
  private readonly subscriptions: Disposable;

  constructor(private readonly server: Server) {
    this.subscriptions = Disposable.from(
      window.onDidChangeVisibleTextEditors(() => this.followEditors()),
      // A change of language arrives as a newly opened document.
      workspace.onDidOpenTextDocument(() => this.followEditors()),
      server.onDidChangeState(() => this.followEditors()),
      window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => this.painters.get(textEditor)?.repaint()),
      workspace.onDidChangeTextDocument(({ document }) => this.repaint(document.uri)),
      server.onStatus(({ uris }) => uris.forEach((uri) => this.repaint(Uri.parse(uri)))),
    );
  }

  /** The suggestions on screen. Where a document is shown twice, the active editor speaks for it. */
  shown(uri: string): Shown | undefined {
    const painters = this.paintersOf(Uri.parse(uri));
    return (painters.find(({ editor }) => editor === window.activeTextEditor) ?? painters.at(0))?.shown;
  }

  labels(document: TextDocument): LabelInfo[] {
    return this.paintersOf(document.uri).at(0)?.labels ?? [];
  }

  dispose(): void {
    this.subscriptions.dispose();
    this.painters.forEach((painter) => painter.dispose());
    this.types.dispose();
  }

  private followEditors(): void {
    const editors = window.visibleTextEditors.filter(
      ({ document }) => this.server.state === 'running' && isCorpus(document),
    );
    for (const [editor, painter] of this.painters) {
      if (editors.includes(editor)) continue;
      painter.dispose();
      this.painters.delete(editor);
    }
    for (const editor of editors) {
      if (!this.painters.has(editor)) this.painters.set(editor, new EditorPainter(editor, this.server, this.types));
    }
  }

  private repaint(uri: Uri): void {
    this.paintersOf(uri).forEach((painter) => painter.repaint());
  }

  private paintersOf(uri: Uri): EditorPainter[] {
    return [...this.painters.values()].filter(({ editor }) => editor.document.uri.toString() === uri.toString());
  }
}
