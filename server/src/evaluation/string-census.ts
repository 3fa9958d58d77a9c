import type { Extent, Sentence, Span } from '../corpus/sentence';
import { OUTSIDE, type Task } from '../corpus/task';

/** A trie of token sequences. */
interface Node {
  next?: Map<string, Node>;
  counts?: Map<string, number>;
}

const LONGEST_OUTSIDE_MATCH = 40;

/** How often each string that is a span somewhere has each label, or lies wholly outside any span. */
export class StringCensus {
  private readonly root: Node = {};

  constructor(
    sentences: readonly Sentence[],
    private readonly task: Task,
  ) {
    for (const sentence of sentences) {
      for (const span of sentence.spans) if (!this.isOutside(span)) count(this.insert(sentence, span), span.label);
    }
    for (const sentence of sentences) {
      for (const span of this.outsideMatches(sentence)) count(this.insert(sentence, span), OUTSIDE);
    }
  }

  labelsOf({ columns: [tokens] }: Sentence, { start, end }: Extent): ReadonlyMap<string, number> {
    let node: Node | undefined = this.root;
    for (let k = start; node && k < end; k++) node = node.next?.get(tokens[k]);
    return node?.counts ?? new Map();
  }

  /** The sentence's occurrences of counted strings, each with the label that it has there. */
  occurrences(sentence: Sentence): Span[] {
    return [...sentence.spans.filter((span) => !this.isOutside(span)), ...this.outsideMatches(sentence)];
  }

  private isOutside({ label }: Span): boolean {
    return this.task === 'spans' && label === OUTSIDE;
  }

  private outsideMatches({ columns: [tokens], spans }: Sentence): Span[] {
    const matches: Span[] = [];
    for (const run of spans.filter((span) => this.isOutside(span))) {
      for (let start = run.start; start < run.end; start++) {
        let node: Node | undefined = this.root;
        for (let end = start + 1; node && end <= Math.min(run.end, start + LONGEST_OUTSIDE_MATCH); end++) {
          node = node.next?.get(tokens[end - 1]);
          if (node?.counts) matches.push({ start, end, label: OUTSIDE });
        }
      }
    }
    return matches;
  }

  private insert({ columns: [tokens] }: Sentence, { start, end }: Extent): Node {
    let node = this.root;
    for (let k = start; k < end; k++) {
      const next = (node.next ??= new Map<string, Node>());
      if (!next.has(tokens[k])) next.set(tokens[k], {});
      node = next.get(tokens[k])!;
    }
    return node;
  }
}

function count(node: Node, label: string): void {
  (node.counts ??= new Map()).set(label, (node.counts.get(label) ?? 0) + 1);
}
