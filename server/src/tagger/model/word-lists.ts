import { splitLines } from '../../corpus/format';
import { tokenize, type Tokenizer } from '../../corpus/running/tokenizer';
import { withCuts, type WordCuts } from '../../corpus/running/word-cuts';
import { NO_ANNOTATION, annotated, type SentenceText } from '../../corpus/sentence';
import { WORD, type Task } from '../../corpus/task';
import type { Match, Matcher } from './matches';

export interface WordList {
  /** The label of its entries or, if `suggests` is off, only a name for the feature. */
  name: string;
  suggests: boolean;
  /** Each entry's tokens, joined by spaces. */
  entries: string[];
}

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

/** Finds the longest entries from left to right. */
export class WordListMatcher implements Matcher {
  readonly labels: string[];
  /** By lower-case text. A text that only starts an entry has no list. */
  private readonly entries: Map<string, { list?: WordList; needsCapital: boolean }> = new Map();

  constructor(lists: WordList[], cuts?: WordCuts) {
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

  matches({ columns: [tokens] }: SentenceText): Match[] {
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
        if (!found.list || (found.needsCapital && !hasCapital)) continue;
        const { name, suggests } = found.list;
        longest = { start, end: end + 1, label: name, origin: name, entry: key, suggests };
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
