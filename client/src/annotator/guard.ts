// Keys that would type are bound to nothing, but an input method or another layout's letters still reach the text.
// VS Code cannot veto an edit, and a read-only editor cannot save or undo, so what was typed is taken back. Every other
// change stands: a reload from disk, undo, redo, a command, or another extension's edit.
import {
  commands,
  Disposable,
  EndOfLine,
  Range,
  window,
  workspace,
  WorkspaceEdit,
  type Selection,
  type TextDocument,
  type TextDocumentChangeEvent,
  type TextEditor,
} from 'vscode';
import { roundTrip } from '../connection/round-trip';

const LINE_BREAK = /\r\n|\r|\n/;

interface Change {
  edits: TextDocumentChangeEvent['contentChanges'];
  looksTyped: boolean;
}

export class TextGuard implements Disposable {
  /** The text as it should be. */
  private lines: string[];
  /** The typed changes that are still to be taken back. */
  private strays: Change[] = [];
  /** As the window last reported them, and so as they were when the next change was made. */
  private selections: readonly Selection[];
  /** While wanted edits are on their way, changes wait here to be told apart. */
  private waiting: Change[] = [];
  private editsInFlight = 0;
  private editsMade = 0;
  private isUndoing = false;
  private readonly subscriptions: Disposable;

  constructor(
    private readonly editor: TextEditor,
    private readonly onStray: () => void,
  ) {
    this.lines = editor.document.getText().split(LINE_BREAK);
    this.selections = editor.selections;
    this.subscriptions = Disposable.from(
      window.onDidChangeTextEditorSelection(({ textEditor, selections }) => {
        if (textEditor === editor) this.selections = selections;
      }),
      workspace.onDidChangeTextDocument(({ document, contentChanges: edits, reason }) => {
        if (document !== editor.document || edits.length === 0) return;
        const isUndoOrRedo = reason !== undefined;
        const looksTyped = isUndoOrRedo ? this.isUndoing : edits.every(({ range }) => this.isAtCursor(range));
        if (this.editsInFlight > 0) this.waiting.push({ edits, looksTyped });
        else this.judge({ edits, looksTyped }, false);
      }),
    );
  }

  get hasStrays(): boolean {
    return this.strays.length > 0;
  }

  /** Lets a wanted edit through. It is stamped with a version, so if it succeeds, no stray change came before it. */
  async admit(apply: () => Thenable<boolean>): Promise<boolean> {
    if (this.hasStrays) return false;
    this.editsInFlight++;
    try {
      const applied = await apply();
      if (applied) this.editsMade++;
      return applied;
    } finally {
      if (--this.editsInFlight === 0) {
        this.waiting.splice(0).forEach((change, index) => this.judge(change, index < this.editsMade));
        this.editsMade = 0;
      }
    }
  }

  /** Takes the typed changes back. The answer is false where they stand after all. */
  async restore(): Promise<boolean> {
    const { document } = this.editor;
    // The first change to a saved file arrives before the news that the file is dirty. A reload leaves it clean.
    await roundTrip();
    const wanted = this.lines.join(document.eol === EndOfLine.CRLF ? '\r\n' : '\n');
    try {
      if (document.isDirty) await this.takeBack(wanted);
      return document.getText() === wanted;
    } finally {
      this.lines = document.getText().split(LINE_BREAK);
      this.strays = [];
    }
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** Typing replaces the selection or, in an input method, the characters before the cursor. */
  private isAtCursor(range: Range): boolean {
    return this.selections.some(
      (selection) => range.isEqual(selection) || (range.isSingleLine && range.intersection(selection) !== undefined),
    );
  }

  private judge(change: Change, isWanted: boolean): void {
    if (change.looksTyped && !isWanted) {
      if (this.strays.push(change) === 1) this.onStray();
      return;
    }
    // Typed text that lies under a change which stands cannot be undone without it, and so stands too.
    for (const { edits } of [...this.strays.splice(0), change])
      edits.forEach(({ range, text }) => this.mirror(range, text));
  }

  private mirror({ start, end }: Range, text: string): void {
    const changed = this.lines[start.line].slice(0, start.character) + text + this.lines[end.line].slice(end.character);
    const lines = changed.split(LINE_BREAK);
    if (lines.length === 1 && start.line === end.line) this.lines[start.line] = changed;
    else this.lines = this.lines.slice(0, start.line).concat(lines, this.lines.slice(end.line + 1));
  }

  /** Undo leaves no trace in the history. It acts on whatever has the focus, so an edit finishes what it cannot do. */
  private async takeBack(wanted: string): Promise<void> {
    const { document } = this.editor;
    const hasWork = (): boolean => this.hasStrays && document.getText() !== wanted;
    // More may be typed meanwhile. Each undo joins the strays, and there is at most one for each typed change.
    for (let undone = 0; 2 * undone < this.strays.length && hasWork(); undone++) {
      if (window.activeTextEditor !== this.editor) break;
      const { version } = document;
      this.isUndoing = true;
      await commands.executeCommand('undo');
      this.isUndoing = false;
      if (document.version === version) break;
    }
    // An edit fails when another change overtakes it, and is then worth another try.
    for (let version = 0; version !== document.version && hasWork();) {
      version = document.version;
      await workspace.applyEdit(editTowards(document, wanted));
    }
  }
}

/** Replaces whole lines, so that no cut falls inside a surrogate pair or a line break. */
function editTowards(document: TextDocument, wanted: string): WorkspaceEdit {
  const text = document.getText();
  const most = Math.min(text.length, wanted.length);
  let [head, tail] = [0, 0];
  while (head < most && text[head] === wanted[head]) head++;
  while (head + tail < most && text.at(-1 - tail) === wanted.at(-1 - tail)) tail++;
  const start = document.positionAt(head).with({ character: 0 });
  const end = document.lineAt(document.positionAt(text.length - tail).line).rangeIncludingLineBreak.end;
  const keptAfter = text.length - document.offsetAt(end);
  const edit = new WorkspaceEdit();
  edit.replace(document.uri, new Range(start, end), wanted.slice(document.offsetAt(start), wanted.length - keptAfter));
  return edit;
}
