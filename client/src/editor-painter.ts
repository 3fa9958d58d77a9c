import { setImmediate } from 'node:timers/promises';
import {
  Range,
  window,
  type DecorationOptions,
  type Disposable,
  type TextEditor,
  type TextEditorDecorationType,
} from 'vscode';
import type { LabelInfo, Shown, View } from '../../server/src/protocol/messages';
import { toProtocolRange, toRange } from './documents';
import type { Server } from './server';
import type { DecorationTypes } from './styles';

/** Lines painted beyond each edge of the screen, so that a page of scrolling finds its marks in place. */
const MARGIN = 60;
const FALLBACK_COLOR = '#888888';

type Decorations = Map<TextEditorDecorationType, DecorationOptions[]>;

/** Keeps one editor painted, with at most one request in flight. */
export class EditorPainter implements Disposable {
  shown: Shown | undefined;
  labels: LabelInfo[] = [];

  private painted: Decorations = new Map();
  private outdated = false;
  private running = false;
  private disposed = false;

  constructor(
    readonly editor: TextEditor,
    private readonly server: Server,
    private readonly types: DecorationTypes,
  ) {
    this.repaint();
  }

  repaint(): void {
    this.outdated = true;
    if (!this.running) void this.catchUp();
  }

  dispose(): void {
    this.disposed = true;
    if (window.visibleTextEditors.includes(this.editor)) this.draw(new Map());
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
    const range = document.validateRange(new Range(Math.max(0, start.line - MARGIN), 0, end.line + MARGIN, 0));
    const { version, suggestions, view } = await this.server.suggestions({
      textDocument: { uri: document.uri.toString() },
      range: toProtocolRange(range),
      view: true,
    });
    // The edit that made an answer stale has already asked for another.
    if (this.disposed || version !== document.version) return;
    this.draw(view ? this.decorate(view) : new Map());
    this.shown = view && { version, range: view.range, suggestions };
    this.labels = view?.labels ?? [];
  }

  private decorate({ marks, labels }: View): Decorations {
    const colors = new Map(labels.map(({ name, color }) => [name, color]));
    const decorations: Decorations = new Map();
    const listFor = (type: TextEditorDecorationType): DecorationOptions[] => {
      if (!decorations.has(type)) decorations.set(type, []);
      return decorations.get(type)!;
    };
    for (const { kind, label, ranges, captions } of marks) {
      const color = colors.get(label) ?? FALLBACK_COLOR;
      for (const range of ranges) listFor(this.types.get(kind, color)).push({ range: toRange(range) });
      for (const { position, text } of captions) {
        listFor(this.types.get('caption', color)).push({
          range: toRange({ start: position, end: position }),
          renderOptions: { after: { contentText: text } },
        });
      }
    }
    return decorations;
  }

  private draw(decorations: Decorations): void {
    for (const type of new Set([...this.painted.keys(), ...decorations.keys()])) {
      this.editor.setDecorations(type, decorations.get(type) ?? []);
    }
    this.painted = decorations;
  }
}
