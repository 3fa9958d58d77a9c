import {
  workspace,
  type Disposable,
  type Range,
  type TextDocumentContentChangeEvent,
  type TextEditor,
  type TextEditorDecorationType,
} from 'vscode';

/** An editor's decorations. Each update is a message and a redraw, so only those that change something are sent. */
export class Canvas implements Disposable {
  /** Null where an edit may have moved the ranges. */
  private readonly drawn = new Map<TextEditorDecorationType, readonly Range[] | null>();
  private readonly subscription: Disposable;

  constructor(private readonly editor: TextEditor) {
    this.subscription = workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (document !== editor.document) return;
      for (const [type, ranges] of this.drawn) {
        if (ranges?.some((range) => contentChanges.some((change) => mayMove(change, range))))
          this.drawn.set(type, null);
      }
    });
  }

  set(type: TextEditorDecorationType, ranges: readonly Range[]): void {
    const before = this.drawn.has(type) ? this.drawn.get(type) : [];
    if (before?.length === ranges.length && before.every((range, k) => range.isEqual(ranges[k]))) return;
    this.editor.setDecorations(type, ranges);
    if (ranges.length > 0) this.drawn.set(type, ranges);
    else this.drawn.delete(type);
  }

  /** Draws these and nothing else. */
  replace(decorations: ReadonlyMap<TextEditorDecorationType, readonly Range[]>): void {
    for (const type of new Set([...this.drawn.keys(), ...decorations.keys()]))
      this.set(type, decorations.get(type) ?? []);
  }

  dispose(): void {
    this.subscription.dispose();
  }
}

function mayMove({ range: edited, text }: TextDocumentContentChangeEvent, { start, end }: Range): boolean {
  const { line } = edited.start;
  return !edited.isSingleLine || text.includes('\n') || (start.line <= line && line <= end.line);
}
