import { EventEmitter, once } from 'node:events';
import type { WorkspaceEdit } from 'vscode-languageserver';
import type { Edit } from '../corpus/format';
import { InputError } from '../corpus/input-error';
import type { Member } from '../workspace/project';
import { rangeOfPlace } from '../workspace/selection';
import type { Session } from './session';

const MOST_ATTEMPTS = 5;
const CHANGE_WAIT_MS = 1000;
const [IS_LABEL, ADD_COLUMN] = ['It is the label', 'Add a label column'];

/** Has the client apply edits, one command at a time. An edit that has gone stale is worked out again. */
export class Editor {
  private queue: Promise<unknown> = Promise.resolve();
  private readonly changes: EventEmitter = new EventEmitter();
  /** Files whose last column is known to be the label. */
  private readonly confirmed: Set<string> = new Set();

  constructor(private readonly session: Session) {}

  /** Call after each change to a document. */
  noteChange(member: Member): void {
    // A file that had a blank label cell has shown where its labels go, even when the last one is filled.
    if (!member.document.format.addLabelColumn && member.document.sentences.length > 0) this.confirmed.add(member.key);
    this.changes.emit(member.key);
  }

  /** Rejects with an InputError if the edits cannot be made. */
  apply(uri: string, title: string, compute: (member: Member) => Edit[]): Promise<void> {
    const done = this.queue.then(async () => {
      if (await this.confirmLabelColumn(uri)) await this.attempt(uri, title, compute);
    });
    this.queue = done.catch(() => {});
    return done;
  }

  private async attempt(uri: string, title: string, compute: (member: Member) => Edit[]): Promise<void> {
    for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      const member = this.memberOf(uri);
      const { version } = member.document;
      const edits = compute(member);
      if (edits.length === 0) return;
      const { applied } = await this.session.connection.workspace.applyEdit({
        label: title,
        edit: this.toEdit(member, edits),
      });
      // The next command, or the next attempt, needs the text that the client has now.
      if (member.document.version === version) {
        await once(this.changes, member.key, { signal: AbortSignal.timeout(CHANGE_WAIT_MS) }).catch(() => {});
      }
      if (applied) return;
      if (member.document.version === version) break;
    }
    throw new InputError('The editor did not apply the change. The file may be read-only.');
  }

  /** Asks once, before the first write, where the last column may be a feature. */
  private async confirmLabelColumn(uri: string): Promise<boolean> {
    const member = this.memberOf(uri);
    if (!member.document.format.addLabelColumn || this.confirmed.has(member.key)) return true;
    const answer = await this.session.connection.window.showWarningMessage(
      'Is the last column of this file the label, which will be overwritten, or a feature?',
      { title: IS_LABEL },
      { title: ADD_COLUMN },
    );
    if (answer?.title === IS_LABEL) this.confirmed.add(member.key);
    if (answer?.title === ADD_COLUMN) {
      await this.attempt(uri, ADD_COLUMN, ({ document }) => document.format.addLabelColumn?.(document.lines) ?? []);
    }
    // What was asked for came from a model of the old column, so it does not carry over to the new one.
    return answer?.title === IS_LABEL;
  }

  private memberOf(uri: string): Member {
    const member = this.session.workspace.member(uri);
    if (!member) throw new InputError('The file is no longer open.');
    return member;
  }

  private toEdit(member: Member, edits: Edit[]): WorkspaceEdit {
    const textEdits = edits.map((edit) => ({ range: rangeOfPlace(edit), newText: edit.text }));
    if (!this.session.capabilities.workspace?.workspaceEdit?.documentChanges)
      return { changes: { [member.uri!]: textEdits } };
    return {
      documentChanges: [{ textDocument: { uri: member.uri!, version: member.document.version }, edits: textEdits }],
    };
  }
}
