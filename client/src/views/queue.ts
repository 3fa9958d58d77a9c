// Working from the review queue: where Enter and the skip key lead when it is not the next sentence of the file.
import { Disposable, EventEmitter, StatusBarAlignment, Uri, window } from 'vscode';
import { QUEUE, type QueueItem, type QueueResult } from '../../../server/src/protocol';
import type { AnnotationMode } from '../annotator/mode';
import type { Route } from '../annotator/session';
import { setContext } from '../commands/register';
import { toPosition } from '../connection/documents';
import type { Server } from '../connection/server';
import { say } from './text';

const CONTEXT = 'marginalia.followingQueue';
/** A skipped sentence stays away until this many others have been skipped, or nothing else is left. */
const SKIPS_KEPT = 100;

export class ReviewQueue implements Route, Disposable {
  isTravelling = false;

  /** The file that the queue last led to. Any other is annotated in its own order. */
  private destination: string | undefined;
  private skipped: { uri: string; line: number }[] = [];
  private readonly moved = new EventEmitter<void>();
  private readonly status = window.createStatusBarItem('queue', StatusBarAlignment.Left, 0.5);
  private readonly subscriptions: Disposable;

  readonly onDidMove = this.moved.event;

  constructor(
    private readonly server: Server,
    private readonly mode: AnnotationMode,
  ) {
    this.status.name = 'Marginalia Review Queue';
    this.status.text = '$(list-ordered) Queue order $(close)';
    this.status.tooltip = 'Enter goes on to the next sentence of the review queue. Click to return to file order.';
    this.status.command = 'marginalia.leaveQueue';
    this.subscriptions = Disposable.from(
      this.moved,
      this.status,
      mode.onDidChange(() => this.showState()),
    );
  }

  get isActive(): boolean {
    return this.destination !== undefined && this.destination === this.mode.session?.uri;
  }

  /** The head of the project's queue, without what was skipped. */
  async list(uri: string, count: number): Promise<QueueResult> {
    const { items, remaining } = await this.server.request(QUEUE, { uri, count: count + this.skipped.length });
    return { items: items.filter((item) => !this.wasSkipped(item)).slice(0, count), remaining };
  }

  start(project: Uri): Promise<void> {
    return this.travel(() => this.goToHead(project.toString()));
  }

  open(item: QueueItem): Promise<void> {
    return this.travel(() => this.goTo(item));
  }

  advance(uri: string, leave: () => Promise<number | undefined>, isSkip: boolean): Promise<void> {
    return this.travel(async () => {
      const line = await leave();
      if (line === undefined) return;
      if (isSkip) this.skipped = [...this.skipped, { uri, line }].slice(-SKIPS_KEPT);
      // The user may have left the queue, or the file, while the key waited.
      if (this.isActive) await this.goToHead(uri);
    });
  }

  leave(): void {
    this.destination = undefined;
    this.showState();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async travel(move: () => Promise<void>): Promise<void> {
    if (this.isTravelling) return;
    this.isTravelling = true;
    try {
      await move();
    } finally {
      this.isTravelling = false;
      this.showState();
      this.moved.fire();
    }
  }

  private async goToHead(uri: string): Promise<void> {
    const { items, remaining } = await this.list(uri, 1);
    if (items.length > 0) return this.goTo(items[0]);
    this.skipped = [];
    this.leave();
    say(
      remaining > 0 ? 'That was the end of the queue. What you skipped is back in it.' : 'Nothing is left to review.',
    );
  }

  private async goTo({ uri, range }: QueueItem): Promise<void> {
    const file = Uri.parse(uri);
    this.destination = file.toString();
    await this.mode.enter(file, toPosition(range.start));
  }

  private wasSkipped({ uri, range: { start, end } }: QueueItem): boolean {
    const file = Uri.parse(uri).toString();
    return this.skipped.some((skip) => skip.uri === file && start.line <= skip.line && skip.line <= end.line);
  }

  private showState(): void {
    if (this.isActive) this.status.show();
    else this.status.hide();
    void setContext(CONTEXT, this.isActive);
  }
}
