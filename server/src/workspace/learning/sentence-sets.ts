import type { Sentence } from '../../corpus/sentence';

/** The net change to a set of sentences. One that comes and goes again leaves no trace. */
export class Backlog {
  constructor(
    readonly removed: Set<Sentence> = new Set(),
    readonly added: Set<Sentence> = new Set(),
  ) {}

  get size(): number {
    return this.removed.size + this.added.size;
  }

  record(removed: readonly Sentence[], added: readonly Sentence[]): void {
    for (const sentence of removed) if (!this.added.delete(sentence)) this.removed.add(sentence);
    for (const sentence of added) if (!this.removed.delete(sentence)) this.added.add(sentence);
  }

  /** What is left to do once the changes in `done` have been made. */
  without(done: Backlog): Backlog {
    const rest = new Backlog(new Set(this.removed), new Set(this.added));
    rest.record([...done.added], [...done.removed]);
    return rest;
  }
}

/** A set that can also be sampled by index. */
export class Pool<T> {
  readonly items: T[] = [];
  private readonly indexes: Map<T, number> = new Map();

  has(item: T): boolean {
    return this.indexes.has(item);
  }

  add(item: T): void {
    if (this.indexes.has(item)) return;
    this.indexes.set(item, this.items.length);
    this.items.push(item);
  }

  delete(item: T): void {
    const index = this.indexes.get(item);
    if (index === undefined) return;
    const last = this.items.pop()!;
    if (last !== item) this.indexes.set((this.items[index] = last), index);
    this.indexes.delete(item);
  }
}
