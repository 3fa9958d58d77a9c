// Annotation mode in one editor. Everything that a key can do waits its turn in one queue.
import {
  Disposable,
  Selection,
  TextEditorSelectionChangeKind,
  WorkspaceEdit,
  commands,
  window,
  workspace,
  type Position,
  type TextEditor,
  type TextEditorSelectionChangeEvent,
} from 'vscode';
import { ACT, CHOICES, type ActResult, type Action, type Shown } from '../../../server/src/protocol';
import { pickLabel } from '../commands/label-picker';
import { toProtocolRange, toProtocolSelection, toRange, toSelection } from '../connection/documents';
import { roundTrip } from '../connection/round-trip';
import type { Server } from '../connection/server';
import type { Painter } from '../decorations/painter';
import { say, showError } from '../views/text';
import { TextGuard } from './guard';
import { Spotlight } from './spotlight';

/** The editor does not say when a drag ends, so a selection snaps once it has rested this long. */
const SNAP_MS = 250;
/** How often a key is tried when other changes keep overtaking it. */
const ATTEMPTS = 5;

interface Place {
  version: number;
  selection: Selection;
}

/** An order of sentences other than the file's own. */
export interface Route {
  readonly isActive: boolean;
  /** On the way to a sentence that the user cannot see yet, so no key can be meant for it. */
  readonly isTravelling: boolean;
  /** `leave` answers with a line of the sentence, or with nothing if the sentence still needs work. */
  advance(uri: string, leave: () => Promise<number | undefined>, isSkip: boolean): Promise<void>;
}

export class Session implements Disposable {
  readonly guard: TextGuard;

  private readonly spotlight: Spotlight;
  private readonly subscriptions: Disposable;
  private readonly jobs: (() => Promise<void>)[] = [];
  private isBusy = false;
  /** Where the keys so far have led. While the queue is busy, the editor's own selection may lag behind it. */
  private place: Place;
  /** Keys that were meant for a picker, or for ordinary editing, are dropped. */
  private isDeaf = false;
  private isDisposed = false;
  private failures = 0;
  /** Stray text that was undone lies this far down the redo stack, and must stay there. */
  private safeRedos = Infinity;
  private snapTimer: NodeJS.Timeout | undefined;

  constructor(
    readonly editor: TextEditor,
    private readonly server: Server,
    private readonly painter: Painter,
    private readonly route: Route,
  ) {
    this.place = this.editorPlace();
    this.guard = new TextGuard(editor, () => void this.enqueue(() => this.removeStrays()));
    this.spotlight = new Spotlight(editor);
    this.subscriptions = Disposable.from(
      this.guard,
      this.spotlight,
      window.onDidChangeTextEditorSelection((event) => this.onSelection(event)),
    );
    painter.setFocus(editor, this.spotlight);
    void this.press({ kind: 'snap' });
  }

  get uri(): string {
    return this.editor.document.uri.toString();
  }

  async press(action: Action): Promise<void> {
    const { route } = this;
    if (this.isDeaf || route.isTravelling) return;
    // What counts is the screen as it is now, not as it will be when this key's turn comes.
    const needsScreen = action.kind === 'accept' || action.kind === 'toggle';
    // A route may lead into the painted margin, which is off the screen.
    const isUnseen = route.isActive && this.spotlight.isAwaitingSentence;
    const shown = needsScreen && !isUnseen ? this.painter.shown(this.uri) : undefined;
    if (route.isActive && (action.kind === 'accept' || action.kind === 'skip'))
      await route.advance(this.uri, () => this.leaveSentence(action, shown), action.kind === 'skip');
    else await this.enqueueKey(action, shown);
  }

  goTo(position: Position): Promise<void> {
    return this.enqueue(() => this.resume({ ...this.editorPlace(), selection: new Selection(position, position) }));
  }

  /** Runs other work in its turn, with the editor's selection where the earlier keys led. */
  run(work: () => Thenable<unknown>): Promise<void> {
    return this.enqueue(async () => {
      await roundTrip();
      await work();
      this.place = this.editorPlace();
    });
  }

  async travel(command: 'undo' | 'redo'): Promise<void> {
    await this.enqueue(async () => {
      if (window.activeTextEditor !== this.editor || (command === 'redo' && this.safeRedos === 0)) return;
      const { version } = this.editor.document;
      await commands.executeCommand(command);
      if (this.editor.document.version === version) return;
      this.safeRedos += command === 'undo' ? 1 : -1;
      this.place = this.editorPlace();
      await this.act({ kind: 'snap' });
    });
  }

  /** The picker opens at once, to catch what is typed next. Its choices wait for the earlier keys. */
  async pickLabel(): Promise<void> {
    if (this.isDeaf || this.route.isTravelling) return;
    this.isDeaf = true;
    const choices = new Promise<void>((resolve) => void this.enqueue(async () => resolve())).then(() =>
      this.server.insist(CHOICES, { textDocument: { uri: this.uri }, range: toProtocolRange(this.place.selection) }),
    );
    const picked = pickLabel(choices, this.painter.labels(this.editor.document), () => (this.isDeaf = false));
    await this.enqueue(async () => {
      const intent = await picked;
      if (intent) await this.act({ kind: 'label', label: intent.label });
    });
  }

  /** Applies the keys that are waiting and takes no more. It leaves a bare cursor, so that typing replaces nothing. */
  finish(): Promise<void> {
    this.isDeaf = true;
    return this.enqueue(async () => {
      const { active } = this.place.selection;
      this.select(toSelection({ anchor: active, active }));
    });
  }

  dispose(): void {
    this.isDisposed = true;
    clearTimeout(this.snapTimer);
    this.painter.setFocus(this.editor, undefined);
    this.subscriptions.dispose();
  }

  private editorPlace(): Place {
    return { version: this.editor.document.version, selection: this.editor.selection };
  }

  private enqueue(job: () => Promise<void>): Promise<void> {
    clearTimeout(this.snapTimer);
    return new Promise((resolve) => {
      this.jobs.push(() => this.removeStrays().then(job).catch(showError).finally(resolve));
      if (!this.isBusy) void this.drain();
    });
  }

  /** The keys behind one that fails were meant for where it would have led, so they are dropped. */
  private enqueueKey(action: Action, shown: Shown | undefined): Promise<void> {
    const { failures } = this;
    return this.enqueue(async () => {
      if (this.failures !== failures) return;
      let result: ActResult | undefined;
      try {
        result = await this.edit(action, shown, true);
        this.conclude(result, true);
      } finally {
        if (!result || (action.kind === 'accept' && !result.isDone)) this.failures++;
      }
    });
  }

  private async drain(): Promise<void> {
    this.isBusy = true;
    this.place = this.editorPlace();
    try {
      while (this.jobs.length > 0) {
        await this.jobs.shift()!();
        // The editor echoes each selection that it is given. Its own can be trusted only after the last echo.
        if (this.jobs.length === 0) await roundTrip();
      }
    } finally {
      this.isBusy = false;
    }
    this.mark(this.editor.selection);
  }

  /** Accepts or skips without moving on. The answer is the cursor's line, unless the sentence still needs work. */
  private async leaveSentence(action: Action, shown: Shown | undefined): Promise<number | undefined> {
    let line: number | undefined;
    await this.enqueue(async () => {
      const { active } = this.place.selection;
      const result = action.kind === 'skip' ? undefined : await this.edit(action, shown, false);
      if (action.kind === 'skip' || result?.isDone) line = active.line;
      else this.conclude(result, false);
    });
    return line;
  }

  private async act(action: Action, shown?: Shown): Promise<void> {
    this.conclude(await this.edit(action, shown, true), true);
  }

  private conclude(result: ActResult | undefined, hasMoved: boolean): void {
    if (!result) {
      this.select(this.place.selection, this.place.version);
      return say('The editor refused the change, so a key was not applied. The file may be read-only.');
    }
    const selection = toSelection(result.selection);
    if (!hasMoved) this.moveCursor(selection);
    this.settle(selection, result.version + Math.sign(result.edits.length));
    if (result.message) say(result.message);
  }

  /** Makes the key's edits and, if it `moves`, sends the cursor where the server says. */
  private async edit(action: Action, shown: Shown | undefined, moves: boolean): Promise<ActResult | undefined> {
    const { document } = this.editor;
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      await this.removeStrays();
      const { version, selection } = this.place;
      const result = await this.server.insist(ACT, {
        uri: this.uri,
        version,
        selection: toProtocolSelection(selection),
        action,
        shown,
      });
      if (result.version !== document.version) continue;
      const next = toSelection(result.selection);
      if (result.edits.length === 0) {
        if (moves) this.moveCursor(next);
        return result;
      }
      const isApplied = await this.guard.admit(() => {
        const applied = this.apply(result.edits);
        // The cursor goes out with the edit, so that the window draws both in one frame.
        if (moves) {
          this.spotlight.expect(next.active, result.version + 1);
          this.moveCursor(next);
        }
        return applied;
      });
      if (!isApplied) continue;
      this.safeRedos = Infinity;
      return result;
    }
    return undefined;
  }

  private async apply(edits: ActResult['edits']): Promise<boolean> {
    if (window.visibleTextEditors.includes(this.editor)) {
      const { version } = this.editor.document;
      const isTaken = await this.editor.edit((builder) =>
        edits.forEach(({ range, newText }) => builder.replace(toRange(range), newText)),
      );
      // A read-only editor says yes, and changes nothing.
      return isTaken && this.editor.document.version !== version;
    }
    // The user has moved on to another tab, and the keys that were still waiting count all the same.
    const edit = new WorkspaceEdit();
    edits.forEach(({ range, newText }) => edit.replace(this.editor.document.uri, toRange(range), newText));
    return workspace.applyEdit(edit);
  }

  private async removeStrays(): Promise<void> {
    if (!this.guard.hasStrays) return;
    if (await this.guard.restore()) {
      this.safeRedos = 0;
      this.select(this.place.selection);
      say('Annotation mode keeps the text as it is. Press Escape to edit it.');
    } else {
      this.place = this.editorPlace();
    }
  }

  private select(selection: Selection, version = this.editor.document.version): void {
    this.moveCursor(selection);
    this.settle(selection, version);
  }

  private moveCursor(selection: Selection): void {
    if (this.isDisposed) return;
    this.editor.selection = selection;
    this.spotlight.reveal(selection.active);
  }

  private settle(selection: Selection, version: number): void {
    this.place = { version, selection };
    this.mark(selection);
  }

  private mark(selection: Selection): void {
    if (!this.isDisposed && this.spotlight.select(selection)) this.painter.repaint(this.editor.document.uri);
  }

  private onSelection({ textEditor, kind }: TextEditorSelectionChangeEvent): void {
    if (textEditor !== this.editor || this.guard.hasStrays || this.isDeaf) return;
    if (!this.isBusy) this.mark(this.editor.selection);
    if (kind !== TextEditorSelectionChangeKind.Mouse && kind !== TextEditorSelectionChangeKind.Keyboard) return;
    const place = this.editorPlace();
    // A key that is still waiting will move the selection, so this one is put back after it.
    if (this.isBusy) void this.enqueue(() => this.resume(place));
    clearTimeout(this.snapTimer);
    this.snapTimer = setTimeout(() => void this.press({ kind: 'snap' }), SNAP_MS);
  }

  private async resume(place: Place): Promise<void> {
    this.place = place;
    await this.act({ kind: 'snap' });
  }
}
