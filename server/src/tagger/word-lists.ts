// Word lists give suggestions before anything is labelled, through fixed weights, and learned features afterwards.
import { splitLines } from '../corpus/format';
import { WORD } from '../corpus/sentence';
import { tokenize, type Tokenizer } from '../corpus/tokenizer';
import { columnRule } from '../features/defaults';
import type { Rule } from '../features/rules';
import type { Task } from '../protocol/messages';
import type { LabelSet } from './label-set';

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

const MATCH_WEIGHT = 8;
const OUTSIDE_WEIGHT = 5;
const PRIOR = 'word list match';
const DEFAULT = 'not in a word list';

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

/** Marks the longest matches from left to right, as a column of cells such as `B-LOC`. */
export class WordListMatcher {
  readonly labels: string[];
  /** By lower-case text. A text that only starts an entry has no list. */
  private readonly entries: Map<string, { list?: WordList; needsCapital: boolean }> = new Map();

  constructor(lists: WordList[]) {
    this.labels = lists.filter((list) => list.suggests).map((list) => list.name);
    for (const list of lists) {
      for (const entry of list.entries) {
        const key = entry.toLowerCase();
        for (let at = key.indexOf(' '); at > 0; at = key.indexOf(' ', at + 1)) {
          if (!this.entries.has(key.slice(0, at))) this.entries.set(key.slice(0, at), { needsCapital: false });
        }
        if (!this.entries.get(key)?.list) this.entries.set(key, { list, needsCapital: key !== entry });
      }
    }
  }

  rules(column: number): Rule[] {
    const learned = [[-1], [0], [1]].map((offsets) => columnRule('word list', offsets, column));
    return [...learned, columnRule(PRIOR, [0], column), { texts: [DEFAULT], macros: [] }];
  }

  priors(labels: LabelSet): Prior[] {
    const matches = this.labels.flatMap((label) =>
      [1, 3].flatMap((length) =>
        labels
          .statesOf({ start: 0, end: length, label })!
          .map((state, k) => ({ attribute: `${PRIOR}=${matchCell(label, k, length)}`, state, weight: MATCH_WEIGHT })),
      ),
    );
    return labels.outside < 0
      ? matches
      : [...matches, { attribute: DEFAULT, state: labels.outside, weight: OUTSIDE_WEIGHT }];
  }

  column(tokens: string[]): string[] {
    const cells = new Array<string>(tokens.length).fill('');
    for (let start = 0; start < tokens.length;) {
      let [length, name, key, hasCapital] = [1, '', '', false];
      for (let end = start; end < tokens.length; end++) {
        const lower = tokens[end].toLowerCase();
        hasCapital ||= lower !== tokens[end];
        const found = this.entries.get((key += end > start ? ` ${lower}` : lower));
        if (!found) break;
        // The name Will is not the verb.
        if (found.list && (hasCapital || !found.needsCapital)) [length, name] = [end + 1 - start, found.list.name];
      }
      for (let k = 0; name !== '' && k < length; k++) cells[start + k] = matchCell(name, k, length);
      start += length;
    }
    return cells;
  }
}

export function matchCell(name: string, k: number, length: number): string {
  return `${length === 1 ? 'S' : k === 0 ? 'B' : k === length - 1 ? 'E' : 'I'}-${name}`;
}
