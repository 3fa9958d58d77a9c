// What the side bar's views share: a flat list, and the rule for when to fill it.
import { Disposable, EventEmitter, window, type TreeItem, type TreeView } from 'vscode';
import type { Server } from './server';

export class ItemList implements Disposable {
  readonly view: TreeView<TreeItem>;

  private items: TreeItem[] = [];
  private readonly changed = new EventEmitter<void>();

  constructor(id: string) {
    this.view = window.createTreeView<TreeItem>(id, {
      treeDataProvider: {
        onDidChangeTreeData: this.changed.event,
        getChildren: (parent) => (parent ? [] : this.items),
        getTreeItem: (item) => item,
      },
    });
  }

  set(items: TreeItem[], description?: string): void {
    if (description !== this.view.description) this.view.description = description;
    if (JSON.stringify(items) === JSON.stringify(this.items)) return;
    this.items = items;
    this.changed.fire();
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }
}

/** Every key press changes the project, and lists must not compete with the editor: they fill slowly, and only in view. */
export class Refresher implements Disposable {
  private timer: NodeJS.Timeout | undefined;
  private running = Promise.resolve();
  private readonly subscriptions: Disposable;

  constructor(
    private readonly server: Server,
    private readonly lists: ItemList[],
    intervalMs: number,
    private readonly fill: () => Promise<void>,
  ) {
    this.subscriptions = Disposable.from(
      ...lists.map(({ view }) => view.onDidChangeVisibility(() => this.schedule())),
      window.onDidChangeActiveTextEditor(() => this.schedule()),
      server.onDidChangeState(() => this.schedule()),
      server.onStatus(() => this.schedule(intervalMs)),
    );
    this.schedule();
  }

  schedule(delay = 0): void {
    if (delay === 0) this.cancel();
    this.timer ??= setTimeout(() => {
      this.running = this.running.then(() => this.refresh());
    }, delay);
  }

  dispose(): void {
    this.cancel();
    this.subscriptions.dispose();
  }

  private cancel(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private async refresh(): Promise<void> {
    this.cancel();
    if (this.server.state !== 'running' || !this.lists.some(({ view }) => view.visible)) return;
    await this.fill().catch((error: unknown) => this.server.logError('Could not fill the side bar.', error));
  }
}
