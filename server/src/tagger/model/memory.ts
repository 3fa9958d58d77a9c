// The labels that each word and each phrase has had, as features. They make one example enough.
import type { Sentence, SentenceText } from '../../corpus/sentence';
import { OUTSIDE, type Task } from '../../corpus/task';
import { AttributeTable, MISSING } from '../../features/attribute-table';
import { columnRule, lower, mixedRule, shortShape } from '../../features/defaults';
import { hashed } from '../../features/hash';
import { asWritten, type Macro, type Rule } from '../../features/rules';
import { matchCell } from './label-set';

export interface LabelMemoryData {
  labels: string[];
  /** The key of each node. */
  keys: Int32Array;
  /** Triples of node, label and count. */
  counts: Int32Array;
}

const LONGEST_PHRASE = 30;
const ROOT = -1;
const [LABEL, COUNT, NEXT, ENTRY] = [0, 1, 2, 3];
// The columns that `columns` returns.
const [SEEN, CASING, MATCH, STARTS, ENDS] = [0, 1, 2, 3, 4];

/** A node is a word, a phrase (a shorter phrase and one more word) or a whole sentence. Nodes are known by hash alone. */
export class LabelMemory {
  private readonly nodes: AttributeTable;
  private readonly labels: string[];
  private readonly labelNumbers: Map<string, number>;
  /** Each node's label counts are a linked list in `entries`. 0 ends a list. */
  private readonly heads: number[] = [];
  private readonly entries: number[] = [0, 0, 0];
  private readonly wordNodes: Map<string, number> = new Map();
  private readonly summaries: (string | undefined)[] = [];

  /** Without `usesWords` it only knows which sentences it was given. */
  constructor(
    private readonly task: Task,
    private readonly usesWords: boolean,
    data?: LabelMemoryData,
  ) {
    this.nodes = new AttributeTable((data?.keys.length ?? 0) / 2);
    this.labels = [...(data?.labels ?? [])];
    this.labelNumbers = new Map(this.labels.map((label, index) => [label, index]));
    if (!data) return;
    this.nodes.addAll(data.keys);
    for (let at = 0; at < data.counts.length; at += 3)
      this.add(data.counts[at], data.counts[at + 1], data.counts[at + 2]);
  }

  toData(): LabelMemoryData {
    const { heads, entries } = this;
    const counts: number[] = [];
    heads.forEach((head, node) => {
      for (let at = head; at > 0; at = entries[at + NEXT])
        if (entries[at + COUNT] > 0) counts.push(node, entries[at + LABEL], entries[at + COUNT]);
    });
    return { labels: this.labels, keys: this.nodes.keys(), counts: Int32Array.from(counts) };
  }

  /** Whether a sentence with these tokens was learned. */
  holds(sentence: SentenceText): boolean {
    return this.commonest(this.sentenceNode(sentence, false)) !== undefined;
  }

  count(sentence: Sentence, change: 1 | -1): void {
    this.add(this.sentenceNode(sentence, true), this.numberOf(OUTSIDE), change);
    this.countWords(sentence, change);
  }

  /** Keeps a count under any name, and returns its new value. */
  note(name: string, change: number): number {
    this.add(this.textNode(`\t${name}`, true), this.numberOf(OUTSIDE), change);
    return this.noted(name);
  }

  noted(name: string): number {
    const node = this.textNode(`\t${name}`, false);
    return this.heads[node] > 0 ? this.entries[this.heads[node] + COUNT] : 0;
  }

  /** Runs `work` as if these sentences had not been counted, so that they do not give their own labels away. */
  without<T>(sentences: readonly Sentence[], work: () => T): T {
    for (const sentence of sentences) this.countWords(sentence, -1);
    const result = work();
    for (const sentence of sentences) this.countWords(sentence, 1);
    return result;
  }

  /** The rules for `columns`, when the first of them has this number. */
  rules(first: number, areCharacters: boolean): Rule[] {
    if (!this.usesWords) return [];
    const seen = (offset: number): Macro => ({ offset, column: first + SEEN, view: asWritten });
    const [shape, word] = [shortShape, lower].map((view) => ({ offset: 0, column: 0, view }));
    const phrases = [
      columnRule('known span', [0], first + MATCH),
      columnRule('known span starts', [0], first + STARTS),
      columnRule('known span ends', [0], first + ENDS),
    ];
    const words = [
      ...[[-1], [0], [1]].map((offsets) => columnRule('seen as', offsets, first + SEEN)),
      mixedRule('seen as, shape', [seen(0), shape]),
      mixedRule('capitals in sentence, shape', [{ offset: 0, column: first + CASING, view: asWritten }, shape]),
    ];
    if (this.task !== 'tags') return areCharacters ? phrases : [...phrases, ...words];
    return [
      ...words,
      ...[
        [-1, 0],
        [0, 1],
        [1, 2],
        [-1, 1],
      ].map((offsets) => columnRule('seen as', offsets, first + SEEN)),
      mixedRule('word, previous seen as', [word, seen(-1)]),
      mixedRule('word, next seen as', [word, seen(1)]),
    ];
  }

  columns(tokens: string[]): string[][] {
    if (!this.usesWords) return [];
    const words = tokens.map((token) => this.wordNode(token, false));
    const columns = [
      words.map((node) => this.summaryOf(node)),
      new Array<string>(tokens.length).fill(casingOf(tokens)),
    ];
    return this.task === 'tags' ? columns : [...columns, ...this.matchPhrases(words)];
  }

  /** The longest matches from left to right, and the longest phrase that starts and that ends at each token. */
  private matchPhrases(words: number[]): string[][] {
    const [match, starts, ends] = [0, 1, 2].map(() => new Array<string>(words.length).fill(''));
    for (let start = 0, free = 0; start < words.length; start++) {
      let [length, longest] = [0, ''];
      for (let end = start, node = ROOT; end < words.length && words[end] !== MISSING; end++) {
        node = this.phraseNode(node, words[end], false);
        if (node === MISSING) break;
        const label = this.commonest(node);
        if (label === undefined) continue;
        [length, longest] = [end + 1 - start, label];
        starts[start] = `${label} ${Math.min(length, 4)}`;
        ends[end] ||= starts[start];
      }
      if (start < free) continue;
      for (let k = 0; k < length; k++) match[start + k] = matchCell(longest, k, length);
      free = start + length;
    }
    return [match, starts, ends];
  }

  private countWords({ columns: [tokens], spans }: Sentence, change: 1 | -1): void {
    if (!this.usesWords) return;
    for (const { start, end, label } of spans) {
      const number = this.numberOf(label);
      const isPhrase = this.task !== 'tags' && label !== OUTSIDE && end - start <= LONGEST_PHRASE;
      let phrase = ROOT;
      for (let k = start; k < end; k++) {
        const word = this.wordNode(tokens[k], true);
        this.add(word, number, change);
        if (isPhrase) phrase = this.phraseNode(phrase, word, true);
      }
      if (isPhrase) this.add(phrase, number, change);
    }
  }

  private add(node: number, label: number, change: number): void {
    const { heads, entries, summaries } = this;
    while (heads.length <= node) {
      summaries[heads.length] = undefined;
      heads.push(0);
    }
    let at = heads[node];
    while (at > 0 && entries[at + LABEL] !== label) at = entries[at + NEXT];
    if (at === 0) heads[node] = entries.push(label, change, heads[node]) - ENTRY;
    else entries[at + COUNT] += change;
    summaries[node] = undefined;
  }

  private commonest(node: number): string | undefined {
    const { entries, labels } = this;
    let best: string | undefined;
    for (
      let at = node >= 0 && node < this.heads.length ? this.heads[node] : 0, most = 0;
      at > 0;
      at = entries[at + NEXT]
    ) {
      const label = labels[entries[at + LABEL]];
      if (entries[at + COUNT] < most || (entries[at + COUNT] === most && !(label < best!))) continue;
      [best, most] = [label, entries[at + COUNT]];
    }
    return best;
  }

  /** The labels that a word has had at least a tenth of the time. */
  private summaryOf(node: number): string {
    if (node === MISSING) return 'nothing';
    if (this.summaries[node] !== undefined) return this.summaries[node];
    const { entries } = this;
    const found: number[] = [];
    for (let at = this.heads[node]; at > 0; at = entries[at + NEXT]) if (entries[at + COUNT] > 0) found.push(at);
    const total = found.reduce((sum, at) => sum + entries[at + COUNT], 0);
    const names = found.filter((at) => entries[at + COUNT] * 10 > total).map((at) => this.labels[entries[at + LABEL]]);
    return (this.summaries[node] = names.sort().join('/') || 'nothing');
  }

  private numberOf(label: string): number {
    const known = this.labelNumbers.get(label);
    if (known !== undefined) return known;
    this.labelNumbers.set(label, this.labels.length);
    this.labels.push(label);
    return this.labels.length - 1;
  }

  private wordNode(token: string, add: boolean): number {
    const known = this.wordNodes.get(token);
    if (known !== undefined) return known;
    const node = this.textNode(lower(token), add);
    if (node !== MISSING) this.wordNodes.set(token, node);
    return node;
  }

  private phraseNode(parent: number, word: number, add: boolean): number {
    return this.nodes.find(parent, Math.imul(word + 1, 0x9e3779b1), add);
  }

  private sentenceNode({ columns: [tokens] }: SentenceText, add: boolean): number {
    return this.textNode(`\n${tokens.join(' ')}`, add);
  }

  private textNode(text: string, add: boolean): number {
    const key = hashed(text);
    return this.nodes.find(key[0], key[1], add);
  }
}

/** A capital means little in a headline, and its absence means little in a sentence that has none. */
function casingOf(tokens: string[]): string {
  const isCapitalised = (token: string): boolean =>
    token < '\x80' ? token >= 'A' && token < '[' : token < '\u2e80' && /^\p{Lu}/u.test(token);
  const count = tokens.reduce((sum, token) => sum + Number(isCapitalised(token)), 0);
  return count === 0 ? 'none' : count * 2 > tokens.length ? 'most' : isCapitalised(tokens[0]) ? 'some' : 'not first';
}
