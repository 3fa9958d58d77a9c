import { Disposable, EventEmitter, Uri, window, workspace, type TextDocument, type TextEditor } from 'vscode';
import type { LabelInfo, Shown, Task } from '../../../server/src/protocol';
import { isCorpus } from '../connection/documents';
import type { Server } from '../connection/server';
import { EditorPainter, type Focus } from './editor-painter';
import { DecorationTypes } from './styles';

/** Decides when to paint: every visible corpus is repainted on an edit, a scroll or a new model. */
export class Painter implements Disposable {
  private readonly types = new DecorationTypes();
  private readonly painters = new Map<TextEditor, EditorPainter>();
  private readonly focuses = new WeakMap<TextEditor, Focus>();
  private readonly paintEmitter = new EventEmitter<void>();
  private readonly subscriptions: Disposable;

  readonly onDidPaint = this.paintEmitter.event;

  constructor(private readonly server: Server) {
    this.subscriptions = Disposable.from(
      this.paintEmitter,
      window.onDidChangeVisibleTextEditors(() => this.followEditors()),
      // A change of language arrives as a newly opened document.
      workspace.onDidOpenTextDocument(() => this.followEditors()),
      server.onDidChangeState(() => this.followEditors()),
      window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => this.painters.get(textEditor)?.repaint()),
      workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0) this.repaint(document.uri);
      }),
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

  task(document: TextDocument): Task | undefined {
    return this.paintersOf(document.uri).at(0)?.task;
  }

  /** Annotation mode gives its editor a focus for as long as it is on. */
  setFocus(editor: TextEditor, focus: Focus | undefined): void {
    if (focus) this.focuses.set(editor, focus);
    else this.focuses.delete(editor);
    this.painters.get(editor)?.repaint();
  }

  repaint(uri: Uri): void {
    this.paintersOf(uri).forEach((painter) => painter.repaint());
  }

  dispose(): void {
    this.subscriptions.dispose();
    this.painters.forEach((painter) => painter.dispose());
    this.types.dispose();
  }

  private followEditors(): void {
    const { state } = this.server;
    // What is painted stays through a restart, so that it can still be accepted.
    const isServed = (editor: TextEditor): boolean =>
      state === 'running' || (state === 'starting' && this.painters.has(editor));
    const editors = window.visibleTextEditors.filter((editor) => isServed(editor) && isCorpus(editor.document));
    for (const [editor, painter] of this.painters) {
      if (editors.includes(editor)) continue;
      painter.dispose();
      this.painters.delete(editor);
    }
    for (const editor of editors) {
      if (this.painters.has(editor)) continue;
      const hooks = { focus: () => this.focuses.get(editor), painted: () => this.paintEmitter.fire() };
      this.painters.set(editor, new EditorPainter(editor, this.server, this.types, hooks));
    }
  }

  private paintersOf(uri: Uri): EditorPainter[] {
    return [...this.painters.values()].filter(({ editor }) => editor.document.uri.toString() === uri.toString());
  }
}
