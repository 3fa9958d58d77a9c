// Word lists are features that the model learns to weigh. Beside that, a fixed weight suggests each labelled entry
// until the user's labels speak against it. Training never sees that weight, so it cannot learn to cancel it.
import { splitLines } from '../../corpus/format';
import { tokenize, type Tokenizer } from '../../corpus/running/tokenizer';
import { withCuts, type WordCuts } from '../../corpus/running/word-cuts';
import { NO_ANNOTATION, annotated, overlaps, type Sentence, type SentenceText, type Span } from '../../corpus/sentence';
import { WORD, type Task } from '../../corpus/task';
import { columnRule } from '../../features/defaults';
import type { Rule } from '../../features/rules';
import { matchCell, type LabelSet } from './label-set';
import type { LabelMemory } from './memory';

export interface WordList {
  /** The label of its entries or, if `suggests` is off, only a name for the feature. */
  name: string;
  suggests: boolean;
  /** Each entry's tokens, joined by spaces. */
  entries: string[];
}

/** A fixed weight for one state, on the attribute with this text. */
export interface Prior {
  attribute: string;
  state: number;
  weight: number;
}

interface Match extends Span {
  /** Its text in lower case. */
  entry: string;
  suggests: boolean;
}

/** More than a model's learned weights add up to. */
const ENTRY_WEIGHT = 40;
/** Every word is in a dictionary, and its longest matches are often wrong. So it only gives training a head start. */
const DICTIONARY_WEIGHT = 8;
/** A list stops suggesting once this many of its entries have been turned down, and fewer have been confirmed. */
const LEAST_ENTRIES_AGAINST = 5;
const LIST_COLUMNS = 2;
const PRIOR = 'word list match';
/** Every token has this attribute. */
export const EVERY_TOKEN = 'not in a word list';

/** One entry a line. A tab, then a label, may follow an entry; a number in that place, such as a count, is ignored. */
export function parseWordList(
  text: string,
  source: { name: string; label?: string },
  task: Task,
  tokenizer: Tokenizer,
): WordList[] {
  const lists = new Map<string | undefined, string[]>();
  for (const line of splitLines(text)) {
    const [entry, own = ''] = line.split(task === 'segment' ? /[ \t]/ : '\t').map((cell) => cell.trim());
    const label = task === 'segment' ? WORD : /^[\d.]*$/.test(own) ? source.label : own;
    const tokens = tokenize(entry, task === 'segment' ? 'characters' : tokenizer).map(({ start, end }) =>
      entry.slice(start, end),
    );
    if (tokens.length === 0 || (task === 'tags' && tokens.length > 1)) continue;
    if (!lists.get(label)?.push(tokens.join(' '))) lists.set(label, [tokens.join(' ')]);
  }
  return [...lists].map(([label, entries]) => ({ name: label ?? source.name, suggests: label !== undefined, entries }));
}

/** Marks the longest matches from left to right, as columns of cells such as `B-LOC`. */
export class WordListMatcher {
  readonly columnCount: number = LIST_COLUMNS;
  readonly labels: string[];
  /** By lower-case text. A text that only starts an entry has no list. */
  private readonly entries: Map<string, { list?: WordList; needsCapital: boolean }> = new Map();

  constructor(
    lists: WordList[],
    private readonly task: Task,
    cuts?: WordCuts,
  ) {
    this.labels = lists.filter((list) => list.suggests).map((list) => list.name);
    for (const list of lists) {
      for (const entry of cuts ? list.entries.flatMap((each) => [each, cutEntry(each, cuts)]) : list.entries) {
        const key = entry.toLowerCase();
        for (let at = key.indexOf(' '); at > 0; at = key.indexOf(' ', at + 1)) {
          if (!this.entries.has(key.slice(0, at))) this.entries.set(key.slice(0, at), { needsCapital: false });
        }
        if (!this.entries.get(key)?.list) this.entries.set(key, { list, needsCapital: key !== entry });
      }
    }
  }

  /** The rules for `columns`, when the first of them has this number. */
  rules(column: number): Rule[] {
    const learned = [[-1], [0], [1]].map((offsets) => columnRule('word list', offsets, column));
    return [...learned, columnRule(PRIOR, [0], column + 1), { texts: [EVERY_TOKEN], macros: [] }];
  }

  priors(labels: LabelSet): Prior[] {
    const weight = this.task === 'segment' ? DICTIONARY_WEIGHT : ENTRY_WEIGHT;
    return this.labels.flatMap((label) =>
      [1, 3].flatMap((length) =>
        labels
          .statesOf({ start: 0, end: length, label })!
          .map((state, k) => ({ attribute: `${PRIOR}=${matchCell(label, k, length)}`, state, weight })),
      ),
    );
  }

  /** All the matches, then those that get their fixed weight. Without a `memory`, as in training, no entry does. */
  columns({ columns: [tokens] }: SentenceText, memory?: LabelMemory): string[][] {
    const [all, weighted] = [0, 1].map(() => new Array<string>(tokens.length).fill(''));
    for (const match of this.matches(tokens)) {
      const { start, end, label } = match;
      const isWeighted = !this.canBeOverruled(match) || (memory !== undefined && isTrusted(match, memory));
      for (let k = start; k < end; k++) {
        all[k] = matchCell(label, k - start, end - start);
        if (isWeighted) weighted[k] = all[k];
      }
    }
    return [all, weighted];
  }

  /** Counts what a sentence's labels say for and against the entries in it, and their lists. */
  count({ columns: [tokens], spans }: Sentence, change: 1 | -1, memory: LabelMemory): void {
    for (const match of this.matches(tokens).filter((each) => this.canBeOverruled(each))) {
      const span = spans.find((each) => overlaps(each, match));
      if (!span) continue;
      const verdict =
        span.start === match.start && span.end === match.end && span.label === match.label ? 'for' : 'against';
      const count = memory.note(`${verdict} ${match.label}\t${match.entry}`, change);
      // A list counts each entry once, so that one common word cannot discredit it.
      if (count === Math.max(0, change)) memory.note(`${verdict} ${match.label}`, change);
    }
  }

  private canBeOverruled(match: Match): boolean {
    return match.suggests && this.task !== 'segment';
  }

  private matches(tokens: string[]): Match[] {
    const matches: Match[] = [];
    for (let start = 0; start < tokens.length;) {
      let [key, hasCapital] = ['', false];
      let longest: Match | undefined;
      for (let end = start; end < tokens.length; end++) {
        const lower = tokens[end].toLowerCase();
        hasCapital ||= lower !== tokens[end];
        key += end > start ? ` ${lower}` : lower;
        const found = this.entries.get(key);
        if (!found) break;
        // The name Will is not the verb.
        if (found.list && (hasCapital || !found.needsCapital))
          longest = { start, end: end + 1, label: found.list.name, entry: key, suggests: found.list.suggests };
      }
      if (longest) matches.push(longest);
      start = longest?.end ?? start + 1;
    }
    return matches;
  }
}

/** The entry's tokens as running text has them. */
function cutEntry(entry: string, cuts: WordCuts): string {
  const sentence = annotated({ columns: [entry.split(' ')] }, NO_ANNOTATION);
  return withCuts(sentence, cuts).columns[0].join(' ');
}

function isTrusted({ label, entry }: Match, memory: LabelMemory): boolean {
  if (memory.noted(`against ${label}\t${entry}`) > 0) return false;
  const against = memory.noted(`against ${label}`);
  return against < LEAST_ENTRIES_AGAINST || against <= memory.noted(`for ${label}`);
}
