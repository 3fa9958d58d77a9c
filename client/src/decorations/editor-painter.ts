import { setImmediate } from 'node:timers/promises';
import { Range, window, type Disposable, type Position, type TextEditor } from 'vscode';
import { SUGGESTIONS, type LabelInfo, type Shown, type Task, type View } from '../../../server/src/protocol';
import { isRunningText, toProtocolPosition, toProtocolRange } from '../connection/documents';
import type { Server } from '../connection/server';
import { Canvas } from './canvas';
import { decorate } from './decorations';
import type { DecorationTypes } from './styles';

/** Lines painted beyond each edge of the screen, so that a page of scrolling finds its marks in place. */
const MARGIN = { columns: 60, text: 12 };

/** The place that is being annotated. The server holds its sentence's suggestions still. */
export interface Focus {
  readonly position: Position;
  show(sentence: View['focus']): void;
}

/** Keeps one editor painted, with at most one request in flight. */
export class EditorPainter implements Disposable {
  shown: Shown | undefined;
  labels: LabelInfo[] = [];
  task: Task | undefined;

  private readonly canvas: Canvas;
  private outdated = false;
  private running = false;
  private disposed = false;

  constructor(
    readonly editor: TextEditor,
    private readonly server: Server,
    private readonly types: DecorationTypes,
    private readonly hooks: { focus(): Focus | undefined; painted(): void },
  ) {
    this.canvas = new Canvas(editor);
    this.repaint();
  }

  repaint(): void {
    this.outdated = true;
    if (!this.running) void this.catchUp();
  }

  dispose(): void {
    this.disposed = true;
    this.canvas.dispose();
    if (window.visibleTextEditors.includes(this.editor)) this.canvas.replace(new Map());
  }

  private async catchUp(): Promise<void> {
    this.running = true;
    while (this.outdated && !this.disposed) {
      // The language client hears of an edit after we do, and must tell the server before we ask.
      await setImmediate();
      this.outdated = false;
      await this.paint().catch((error: unknown) => this.server.logError('Could not get suggestions.', error));
    }
    this.running = false;
  }

  private async paint(): Promise<void> {
    const { document, visibleRanges } = this.editor;
    if (visibleRanges.length === 0) return;
    const { start, end } = visibleRanges.reduce((all, range) => all.union(range));
    const margin = isRunningText(document) ? MARGIN.text : MARGIN.columns;
    const range = document.validateRange(new Range(Math.max(0, start.line - margin), 0, end.line + margin, 0));
    const focus = this.hooks.focus();
    const { version, suggestions, view } = await this.server.request(SUGGESTIONS, {
      textDocument: { uri: document.uri.toString() },
      range: toProtocolRange(range),
      view: true,
      focus: focus && toProtocolPosition(focus.position),
    });
    // The edit that made an answer stale has already asked for another.
    if (this.disposed || version !== document.version) return;
    this.canvas.replace(view ? decorate(view, isRunningText(document), this.types) : new Map());
    this.shown = view && { version, range: view.range, suggestions };
    this.labels = view?.labels ?? [];
    this.task = view?.task;
    if (focus === this.hooks.focus()) focus?.show(view?.focus);
    this.hooks.painted();
  }
}
