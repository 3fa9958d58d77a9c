// Turns annotation mode on and off. It belongs to a document, and is in force while that document is the active one.
import {
  Disposable,
  EventEmitter,
  Range,
  StatusBarAlignment,
  ThemeColor,
  window,
  type Position,
  type TextDocument,
  type Uri,
} from 'vscode';
import { setContext } from '../commands/register';
import { holdsLabels, isRunningText, onDidChangeActiveDocument } from '../connection/documents';
import { roundTrip } from '../connection/round-trip';
import type { Server } from '../connection/server';
import type { Painter } from '../decorations/painter';
import { escapeIcons, say } from '../views/text';
import { Session, type Route } from './session';

/** The `when` context of the keys: `text`, `columns`, or false. */
const CONTEXT = 'marginalia.annotating';
/** The room that the status bar has for label keys, in characters. */
const LEGEND_LENGTH = 40;

export class AnnotationMode implements Disposable {
  session: Session | undefined;

  private readonly documents = new WeakSet<TextDocument>();
  private readonly toggle = window.createStatusBarItem('mode', StatusBarAlignment.Left, 1);
  private readonly legend = window.createStatusBarItem('keys', StatusBarAlignment.Left, 0);
  private readonly changed = new EventEmitter<void>();
  private readonly subscriptions: Disposable;
  /** Between two files no editor is active. If the mode went off then, a key would type into the second. */
  private isSwitching = false;

  readonly onDidChange = this.changed.event;

  constructor(
    private readonly server: Server,
    private readonly painter: Painter,
    private readonly route: () => Route,
  ) {
    this.toggle.name = 'Marginalia Annotation Mode';
    this.legend.name = 'Marginalia Keys';
    this.legend.command = 'marginalia.showKeys';
    this.legend.tooltip = 'Show every key';
    this.subscriptions = Disposable.from(
      this.changed,
      this.toggle,
      this.legend,
      onDidChangeActiveDocument(() => void this.follow()),
      painter.onDidPaint(() => this.showLegend()),
    );
    void this.follow();
  }

  /** Turns the mode on for this file, or else for the active one. */
  async enter(uri?: Uri, position?: Position): Promise<void> {
    if (uri) await this.open(uri, position);
    const editor = window.activeTextEditor;
    if (!editor || !holdsLabels(editor.document)) {
      await this.follow();
      return say('This file cannot hold labels. Run "Marginalia: Start Annotating" to make one that can.');
    }
    this.documents.add(editor.document);
    await this.follow();
    if (position) await this.session?.goTo(position);
  }

  async leave(): Promise<void> {
    const { session } = this;
    if (!session) return;
    await session.finish();
    this.documents.delete(session.editor.document);
    await this.follow();
  }

  /** Lets an edit from the server past the guard, unless it answers stray text that is about to be taken back. */
  admit(uris: string[], apply: () => Promise<boolean>): Promise<boolean> {
    const { session } = this;
    return session && uris.includes(session.editor.document.uri.toString()) ? session.guard.admit(apply) : apply();
  }

  dispose(): void {
    this.session?.dispose();
    this.subscriptions.dispose();
  }

  private async open(uri: Uri, position: Position | undefined): Promise<void> {
    this.isSwitching = true;
    try {
      await window.showTextDocument(uri, { preview: false, selection: position && new Range(position, position) });
      await roundTrip();
    } finally {
      this.isSwitching = false;
    }
  }

  private async follow(): Promise<void> {
    if (this.isSwitching) return;
    const active = window.activeTextEditor;
    const editor = active && holdsLabels(active.document) ? active : undefined;
    const annotated = editor && this.documents.has(editor.document) ? editor : undefined;
    if (annotated !== this.session?.editor) {
      this.session?.dispose();
      this.session = annotated && new Session(annotated, this.server, this.painter, this.route());
      const layout = annotated && (isRunningText(annotated.document) ? 'text' : 'columns');
      await setContext(CONTEXT, layout ?? false);
      this.changed.fire();
    }
    this.showToggle();
    this.showLegend();
  }

  private showToggle(): void {
    const { toggle, session } = this;
    const document = window.activeTextEditor?.document;
    if (!document || !holdsLabels(document)) return toggle.hide();
    toggle.text = session ? '$(record-keys) Annotating' : '$(record-keys) Annotate';
    toggle.tooltip = session ? 'Keys label the text. Press Escape to edit it.' : 'Turn on annotation mode';
    toggle.command = session ? 'marginalia.leaveAnnotationMode' : 'marginalia.enterAnnotationMode';
    toggle.backgroundColor = session && new ThemeColor('statusBarItem.warningBackground');
    toggle.show();
  }

  private showLegend(): void {
    if (!this.session) {
      this.legend.text = '';
      return this.legend.hide();
    }
    const { document } = this.session.editor;
    const keys =
      this.painter.task(document) === 'segment'
        ? ['1–9 word length', 'Space splits or joins']
        : this.painter.labels(document).flatMap(({ key, name }) => (key ? [`${key} ${name}`] : []));
    while (keys.join(' · ').length > LEGEND_LENGTH) keys.pop();
    const text = escapeIcons([...keys, 'Enter accepts', '? keys'].join(' · '));
    // This runs on every paint, and each call to the status bar is a message to the window.
    if (text === this.legend.text) return;
    this.legend.text = text;
    this.legend.show();
  }
}
