// Keys that would type are bound to nothing, but an input method, a drop or a menu can still change the text. VS Code
// cannot veto an edit, and a read-only editor cannot save or undo, so such changes are taken back.
import {
  commands,
  EndOfLine,
  Range,
  window,
  workspace,
  WorkspaceEdit,
  type Disposable,
  type TextDocumentChangeEvent,
  type TextEditor,
} from 'vscode';
import { roundTrip } from './round-trip';

const LINE_BREAK = /\r\n|\r|\n/;

export class TextGuard implements Disposable {
  /** The text as it should be. */
  private lines: string[];
  /** The number of changes that are still to be taken back. */
  private strays = 0;
  /** While wanted edits are on their way, changes wait here to be told apart. */
  private waiting: TextDocumentChangeEvent[] = [];
  private editsInFlight = 0;
  private editsMade = 0;
  private readonly subscription: Disposable;

  constructor(
    private readonly editor: TextEditor,
    private readonly onStray: () => void,
  ) {
    this.lines = editor.document.getText().split(LINE_BREAK);
    this.subscription = workspace.onDidChangeTextDocument((event) => {
      if (event.document !== editor.document || event.contentChanges.length === 0) return;
      if (this.editsInFlight > 0) this.waiting.push(event);
      else this.judge(event, false);
    });
  }

  get hasStrays(): boolean {
    return this.strays > 0;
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
        this.waiting.splice(0).forEach((event, index) => this.judge(event, index < this.editsMade));
        this.editsMade = 0;
      }
    }
  }

  /** Takes the stray changes back. The answer is false where they were a reload from disk, which stands. */
  async restore(): Promise<boolean> {
    const { document } = this.editor;
    // The first change to a saved file arrives before the news that the file is dirty.
    await roundTrip();
    const isReload = !document.isDirty;
    try {
      if (!isReload) await this.takeBack(this.lines.join(document.eol === EndOfLine.CRLF ? '\r\n' : '\n'));
    } finally {
      this.lines = document.getText().split(LINE_BREAK);
      this.strays = 0;
    }
    return !isReload;
  }

  dispose(): void {
    this.subscription.dispose();
  }

  private judge({ contentChanges, reason }: TextDocumentChangeEvent, isWanted: boolean): void {
    const isUndoOrRedo = reason !== undefined;
    if (!isWanted && !isUndoOrRedo) {
      if (this.strays++ === 0) this.onStray();
    } else if (!this.hasStrays) {
      for (const { range, text } of contentChanges) this.mirror(range, text);
    }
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
    for (let undone = 0; undone < this.strays && document.getText() !== wanted; undone++) {
      const { version } = document;
      if (window.activeTextEditor === this.editor) await commands.executeCommand('undo');
      if (document.version === version) break;
    }
    // An edit fails when another change overtakes it, and is then worth another try.
    for (let version = 0; version !== document.version && document.getText() !== wanted;) {
      version = document.version;
      const text = document.getText();
      const most = Math.min(text.length, wanted.length);
      let [head, tail] = [0, 0];
      while (head < most && text[head] === wanted[head]) head++;
      while (head + tail < most && text.at(-1 - tail) === wanted.at(-1 - tail)) tail++;
      // Whole lines are replaced, so that no cut falls inside a surrogate pair or a line break.
      const start = document.positionAt(head).with({ character: 0 });
      const end = document.lineAt(document.positionAt(text.length - tail).line).rangeIncludingLineBreak.end;
      const replacement = wanted.slice(
        document.offsetAt(start),
        wanted.length - (text.length - document.offsetAt(end)),
      );
      const edit = new WorkspaceEdit();
      edit.replace(document.uri, new Range(start, end), replacement);
      await workspace.applyEdit(edit);
    }
  }
}
