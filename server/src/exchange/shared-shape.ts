// What all the records of an export, in all of its parts, must agree on: keys, columns, names and units.

const NOTHING: ReadonlySet<string> = new Set();

/**
 * Writers add what they meet, under topics of their own, and write by what is known so far. Most corpora show it all in
 * their first record. One that does not leaves the shape outgrown, and is written again by the whole of it.
 */
export class SharedShape {
  isOutgrown: boolean = false;
  private readonly topics: Map<string, Set<string>> = new Map();
  private readonly used: Set<string> = new Set();

  add(topic: string, value: string): void {
    const values = this.topics.get(topic) ?? new Set();
    if (values.has(value)) return;
    this.topics.set(topic, values.add(value));
    this.isOutgrown ||= this.used.has(topic);
  }

  /** In the order in which they were met. */
  all(topic: string): ReadonlySet<string> {
    this.used.add(topic);
    return this.topics.get(topic) ?? NOTHING;
  }

  /** The first value that was offered under this topic. It must be plain JSON. */
  first<T>(topic: string, offer: T): T {
    if (!this.topics.has(topic)) this.add(topic, JSON.stringify(offer));
    const [json] = this.all(topic);
    return JSON.parse(json) as T;
  }
}

/** The topic of the labels that a list beside the export must hold. */
export const LABELS = 'labels';
