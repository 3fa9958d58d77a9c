// What the views share: a flat list, and the rule for when to fill it.
import { Disposable, EventEmitter, window, type TreeItem, type TreeView } from 'vscode';
import type { Server } from '../connection/server';

/** Lists wait for a pause this long in the project's changes. */
const PAUSE_MS = 600;
const MOST_REVEALS = 5;

export class ItemList<Item extends TreeItem = TreeItem> implements Disposable {
  readonly view: TreeView<Item>;
  items: Item[] = [];

  private readonly changed = new EventEmitter<Item[] | undefined>();

  constructor(id: string) {
    this.view = window.createTreeView<Item>(id, {
      treeDataProvider: {
        onDidChangeTreeData: this.changed.event,
        getChildren: (parent) => (parent ? [] : this.items),
        getParent: () => undefined,
        getTreeItem: (item) => item,
      },
    });
  }

  /** Where the ids are as they were, only the items that differ are sent to the window. */
  set(items: Item[], description?: string): void {
    if (description !== this.view.description) this.view.description = description;
    if (items.length !== this.items.length || items.some(({ id }, k) => id !== this.items[k].id)) {
      this.items = items;
      return this.changed.fire(undefined);
    }
    const changed = this.items.flatMap((old, k) =>
      JSON.stringify(old) === JSON.stringify(items[k]) ? [] : [Object.assign(old, items[k])],
    );
    if (changed.length > 0) this.changed.fire(changed);
  }

  /** A view that has just been opened or filled may still be drawing its rows, and VS Code then fails to find one. */
  async focus(item: Item): Promise<void> {
    for (let attempt = 1; this.items.includes(item); attempt++) {
      try {
        return await this.view.reveal(item, { focus: true });
      } catch (error) {
        if (attempt === MOST_REVEALS) throw error;
      }
    }
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }
}

/** Every key changes the project, and lists must not compete with the editor: they fill in a pause, and only in view. */
export class Refresher implements Disposable {
  private timer: NodeJS.Timeout | undefined;
  private isUrgent = false;
  private running = Promise.resolve();
  private readonly subscriptions: Disposable;

  constructor(
    private readonly server: Server,
    private readonly views: TreeView<TreeItem>[],
    private readonly fill: () => Promise<void>,
  ) {
    this.subscriptions = Disposable.from(
      ...views.map((view) => view.onDidChangeVisibility(() => this.schedule(0))),
      window.onDidChangeActiveTextEditor(() => this.schedule(0)),
      server.onDidChangeState(() => this.schedule(0)),
      server.onStatus(() => this.schedule()),
    );
    this.schedule(0);
  }

  schedule(delay = PAUSE_MS): void {
    if (this.isUrgent) return;
    this.isUrgent = delay === 0;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.isUrgent = false;
      void this.refresh();
    }, delay);
  }

  /** Fills the lists now, after any filling that is under way. */
  refresh(): Promise<void> {
    return (this.running = this.running.then(async () => {
      if (this.server.state !== 'running' || !this.views.some((view) => view.visible)) return;
      await this.fill().catch((error: unknown) => this.server.logError('Could not fill a view.', error));
    }));
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.subscriptions.dispose();
  }
}
