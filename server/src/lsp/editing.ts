import { createHash } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import type { ClientCapabilities, Connection, TextDocumentEdit, WorkspaceEdit } from 'vscode-languageserver';
import { splitLines, type Edit } from '../corpus/format';
import { InputError } from '../corpus/input-error';
import type { ClosedFiles } from '../protocol/requests';
import { nameOfFile, rangeOfPlace, type EditPlan, type MemberFile, type Workspace } from '../workspace';
import { inertMessage } from './wording';

const MOST_ATTEMPTS = 5;
const CHANGE_WAIT_MS = 1000;
const [IS_LABEL, ADD_COLUMN] = ['It is the label', 'Add a label column'];

/** Has the client apply edits, one command at a time. An edit that has gone stale is worked out again. */
export class Editor {
  private queue: Promise<unknown> = Promise.resolve();
  private readonly changes: EventEmitter = new EventEmitter();
  /** Files whose last column is known to be the label. */
  private readonly confirmed: Set<string> = new Set();

  constructor(
    private readonly connection: Connection,
    private readonly capabilities: ClientCapabilities,
    private readonly workspace: Workspace,
  ) {}

  /** Call after each change to a file. */
  noteChange(member: MemberFile): void {
    // A file that had a blank label cell has shown where its labels go, even when the last one is filled.
    if (!member.content.format.addLabelColumn && member.content.hasLabels()) this.confirmed.add(member.key);
    this.changes.emit('change');
  }

  memberOf(uri: string): MemberFile {
    const member = this.workspace.member(uri);
    if (!member) throw new InputError('The file is no longer open.');
    return member;
  }

  /** Edits one open file. It rejects with an InputError if the edits cannot be made. */
  async apply(uri: string, title: string, compute: (member: MemberFile) => Edit[]): Promise<void> {
    if (await this.confirmLabelColumn(uri)) await this.applyPlan(title, () => this.planFor(uri, compute));
  }

  /** Edits any number of files in one step, and returns the plan's count. */
  applyPlan(title: string, compute: () => EditPlan): Promise<number> {
    const done = this.queue.then(() => this.attempt(title, compute));
    this.queue = done.catch(() => {});
    return done;
  }

  /** Asks before the first write, where the last column may be a feature. No other edit waits for the answer. */
  async confirmLabelColumn(uri: string): Promise<boolean> {
    const member = this.memberOf(uri);
    if (!member.content.format.addLabelColumn || this.confirmed.has(member.key)) return true;
    const answer = await this.connection.window.showWarningMessage(
      inertMessage(`Is the last column of ${nameOfFile(member)} the label, which will be overwritten, or a feature?`),
      { title: IS_LABEL },
      { title: ADD_COLUMN },
    );
    // The question may have been asked again, and a column added, while this one stood open.
    if (!member.content.format.addLabelColumn) return false;
    if (answer?.title === IS_LABEL) this.confirmed.add(member.key);
    if (answer?.title === ADD_COLUMN) {
      await this.applyPlan(ADD_COLUMN, () =>
        this.planFor(uri, ({ content }) => content.format.addLabelColumn?.(content.lines) ?? []),
      );
    }
    // What was asked for came from a model of the old column, so it does not carry over to the new one.
    return answer?.title === IS_LABEL;
  }

  private planFor(uri: string, compute: (member: MemberFile) => Edit[]): EditPlan {
    const member = this.memberOf(uri);
    const edits = compute(member);
    return { edits: new Map(edits.length > 0 ? [[member, edits]] : []), count: edits.length };
  }

  private async attempt(title: string, compute: () => EditPlan): Promise<number> {
    for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      const { edits, count, other } = compute();
      if (edits.size === 0 && !other) return count;
      // A closed file has no version to protect it, so the disk is checked instead.
      if (this.workspace.refresh([...edits.keys()])) continue;
      const versions = [...edits.keys()]
        .filter(({ uri }) => uri)
        .map(({ content }) => ({ content, version: content.version }));
      const isUnchanged = (): boolean =>
        versions.length > 0 && versions.every(({ content, version }) => content.version === version);
      const params = { label: title, edit: this.toEdit(edits, other), ...closedFilesOf(edits) };
      const { applied, failureReason } = await this.connection.workspace.applyEdit(params);
      if (!applied && failureReason) throw new InputError(`Nothing was changed. ${failureReason}`);
      // The next command, or the next attempt, needs the text that the client has now.
      if (isUnchanged())
        await once(this.changes, 'change', { signal: AbortSignal.timeout(CHANGE_WAIT_MS) }).catch(() => {});
      if (applied) return count;
      if (isUnchanged()) break;
    }
    throw new InputError('The editor did not apply the change. The file may be read-only.');
  }

  private toEdit(edits: EditPlan['edits'], other: EditPlan['other']): WorkspaceEdit {
    const documentChanges = [...edits].map(([{ uri, key, content }, list]): TextDocumentEdit => ({
      textDocument: { uri: uri ?? key, version: uri === undefined ? null : content.version },
      edits: list.map((edit) => ({ range: rangeOfPlace(edit), newText: edit.text })),
    }));
    if (other) {
      const range = { start: { line: 0, character: 0 }, end: { line: splitLines(other.before).length, character: 0 } };
      documentChanges.push({
        textDocument: { uri: other.uri, version: null },
        edits: [{ range, newText: other.after }],
      });
    }
    if (this.capabilities.workspace?.workspaceEdit?.documentChanges) return { documentChanges };
    return {
      changes: Object.fromEntries(documentChanges.map(({ textDocument, edits: list }) => [textDocument.uri, list])),
    } as WorkspaceEdit;
  }
}

function closedFilesOf(edits: EditPlan['edits']): ClosedFiles {
  const digestOf = ({ content }: MemberFile): string => createHash('sha1').update(content.source.text).digest('hex');
  const closed = [...edits.keys()].filter(({ uri }) => uri === undefined);
  return { digests: Object.fromEntries(closed.map((member) => [member.key, digestOf(member)])) };
}
