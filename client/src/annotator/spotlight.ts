// Shows where annotation mode is: the current sentence, the selected tokens or gap, and what a fix changed.
import {
  DecorationRangeBehavior,
  Range,
  TextEditorRevealType,
  ThemeColor,
  window,
  type Disposable,
  type Position,
  type Selection,
  type TextEditor,
} from 'vscode';
import type { View } from '../../../server/src/protocol';
import { isRunningText, toRange } from '../connection/documents';
import { Canvas } from '../decorations/canvas';
import type { Focus } from '../decorations/editor-painter';
import { css } from '../decorations/styles';

const FLASH_MS = 700;
const ACCENT = 'var(--vscode-focusBorder)';

export class Spotlight implements Focus, Disposable {
  private selection: Selection;
  private expected: { position: Position; version: number } | undefined;
  private sentence: Range | undefined;
  private shouldReveal = false;
  private paintedVersion: number;
  private flashedVersion: number;
  private flashTimer: NodeJS.Timeout | undefined;
  private readonly canvas: Canvas;
  private readonly types = {
    sentence: window.createTextEditorDecorationType({
      isWholeLine: true,
      backgroundColor: `color-mix(in srgb, ${ACCENT} 9%, transparent)`,
      overviewRulerColor: new ThemeColor('focusBorder'),
    }),
    tokens: window.createTextEditorDecorationType({
      rangeBehavior: DecorationRangeBehavior.ClosedClosed,
      border: `1px solid ${ACCENT}`,
      borderRadius: '3px',
    }),
    gap: window.createTextEditorDecorationType({
      before: {
        contentText: '▲',
        color: new ThemeColor('editorWarning.foreground'),
        textDecoration: css(
          'position: absolute; top: calc(50% + 0.6em); font-size: 1.1em; line-height: 1; transform: translateX(-50%)',
        ),
      },
    }),
    changed: window.createTextEditorDecorationType({
      rangeBehavior: DecorationRangeBehavior.ClosedClosed,
      backgroundColor: new ThemeColor('editor.findMatchHighlightBackground'),
      borderRadius: '3px',
    }),
  };

  constructor(private readonly editor: TextEditor) {
    this.canvas = new Canvas(editor);
    this.selection = editor.selection;
    this.paintedVersion = this.flashedVersion = editor.document.version;
  }

  get position(): Position {
    return this.expected?.version === this.editor.document.version ? this.expected.position : this.selection.active;
  }

  /** The cursor has moved to a sentence that is not marked and in view yet. */
  get isAwaitingSentence(): boolean {
    return this.shouldReveal;
  }

  /**
   * Says where the cursor will be once an edit is in, so that the repaint which the edit starts is for the right
   * sentence. Any sooner, and that sentence would be held before the model has learned from the edit.
   */
  expect(position: Position, version: number): void {
    this.expected = { position, version };
  }

  /** Marks the selection, and says whether it has left the sentence that is marked. */
  select(selection: Selection): boolean {
    this.selection = selection;
    this.expected = undefined;
    // After an edit the marks wait for the paint that follows it, which saves a frame.
    if (this.paintedVersion === this.editor.document.version) this.drawSelection();
    return !this.isMarked(selection.active);
  }

  /** Brings the cursor into view now, and its whole sentence once that is known. */
  reveal(cursor: Position): void {
    this.shouldReveal = !this.isMarked(cursor);
    this.editor.revealRange(new Range(cursor, cursor), TextEditorRevealType.InCenterIfOutsideViewport);
  }

  show(focus: View['focus']): void {
    const { editor, types, position } = this;
    this.paintedVersion = editor.document.version;
    this.sentence = focus && toRange(focus.range);
    this.canvas.set(types.sentence, this.sentence ? [this.sentence] : []);
    this.drawSelection();
    if (this.shouldReveal && this.sentence && this.isMarked(position)) {
      this.shouldReveal = false;
      editor.revealRange(this.sentence, TextEditorRevealType.InCenterIfOutsideViewport);
      // A sentence may be taller than the window.
      editor.revealRange(new Range(position, position));
    }
    if (!focus?.changed.length || this.flashedVersion === editor.document.version) return;
    this.flashedVersion = editor.document.version;
    this.canvas.set(types.changed, focus.changed.map(toRange));
    clearTimeout(this.flashTimer);
    this.flashTimer = setTimeout(() => this.canvas.set(types.changed, []), FLASH_MS);
  }

  dispose(): void {
    clearTimeout(this.flashTimer);
    this.canvas.dispose();
    Object.values(this.types).forEach((type) => type.dispose());
  }

  private isMarked({ line }: Position): boolean {
    return this.sentence !== undefined && this.sentence.start.line <= line && line <= this.sentence.end.line;
  }

  private drawSelection(): void {
    const { selection, canvas, types } = this;
    canvas.set(types.tokens, selection.isEmpty || !selection.isSingleLine ? [] : [selection]);
    canvas.set(types.gap, selection.isEmpty && isRunningText(this.editor.document) ? [selection] : []);
  }
}
