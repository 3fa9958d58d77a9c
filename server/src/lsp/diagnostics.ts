import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Range } from 'vscode-languageserver';
import { restUntilQuiet, type MemberFile } from '../workspace';
import { FileDiagnostics } from './file-diagnostics';
import type { ServerContext } from './server-context';

const DELAY_MS = 100;
/** Doubts out of view are looked at again only after a pause this long. */
const PAUSE_MS = 700;
const MOST_ATTENDED = 2;

interface Timers {
  soon?: NodeJS.Timeout;
  inPause?: NodeJS.Timeout;
}

/** Decides when each open file's diagnostics are published, so that a key costs the same however many are open. */
export class Diagnostics {
  private readonly files: WeakMap<MemberFile, FileDiagnostics> = new WeakMap();
  /** The files that were last opened, edited or looked at, the latest last. */
  private readonly attended: Map<MemberFile, Timers> = new Map();
  /** Other open files whose diagnostics are out of date. They take turns, while no key is being pressed. */
  private readonly waiting: Set<MemberFile> = new Set();
  private turns?: Promise<void>;

  constructor(private readonly server: ServerContext) {}

  /** The client is showing this range. */
  setView(member: MemberFile, view: Range): void {
    const file = this.fileOf(member);
    this.attend(member);
    if (isDeepStrictEqual(view, file.view)) return;
    file.view = view;
    this.schedule(member);
  }

  /** The user is at work in this file, so its diagnostics are kept up at once. */
  attend(member: MemberFile): void {
    const { attended } = this;
    const timers = attended.get(member) ?? {};
    attended.delete(member);
    attended.set(member, timers);
    if (this.waiting.delete(member)) this.schedule(member);
    const [oldest] = attended.keys();
    if (attended.size > MOST_ATTENDED && this.leave(oldest)) this.schedule(oldest);
  }

  schedule(member: MemberFile): void {
    const [file, timers] = [this.fileOf(member), this.attended.get(member)];
    if (!timers) {
      this.waiting.add(member);
      this.turns ??= this.takeTurns();
      return;
    }
    timers.soon ??= setTimeout(() => {
      timers.soon = undefined;
      void file.update();
    }, DELAY_MS);
    clearTimeout(timers.inPause);
    timers.inPause = setTimeout(() => {
      timers.inPause = undefined;
      file.forgetElsewhere();
      file.publish();
    }, PAUSE_MS);
  }

  clear(member: MemberFile): void {
    this.leave(member);
    this.waiting.delete(member);
    this.files.delete(member);
    void this.server.connection.sendDiagnostics({ uri: member.uri!, diagnostics: [] });
  }

  /** Stops attending to a file, and says whether its diagnostics were still due. */
  private leave(member: MemberFile): boolean {
    const { soon, inPause } = this.attended.get(member) ?? {};
    this.attended.delete(member);
    clearTimeout(soon);
    clearTimeout(inPause);
    return inPause !== undefined;
  }

  private async takeTurns(): Promise<void> {
    await sleep(PAUSE_MS);
    for (const member of this.waiting) {
      await restUntilQuiet();
      if (!this.waiting.delete(member)) continue;
      const file = this.fileOf(member);
      file.forgetElsewhere();
      await file.update();
    }
    this.turns = undefined;
  }

  private fileOf(member: MemberFile): FileDiagnostics {
    if (!this.files.has(member)) this.files.set(member, new FileDiagnostics(this.server, member));
    return this.files.get(member)!;
  }
}
