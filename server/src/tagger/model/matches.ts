// Matches of word lists and patterns are features that the model learns to weigh. Beside that, a fixed weight suggests
// each labelled one until the user's labels speak against it. Training never sees that weight, so it cannot cancel it.
import { lengthOf, overlaps, type Sentence, type SentenceText, type Span } from '../../corpus/sentence';
import type { Task } from '../../corpus/task';
import { columnRule } from '../../features/defaults';
import type { Rule } from '../../features/rules';
import { matchCell, type LabelSet } from './label-set';
import type { LabelMemory } from './memory';

export interface Match extends Span {
  /** Names the list or the pattern. Each has its own features, and is trusted by itself. */
  origin: string;
  /** Its text in lower case. */
  entry: string;
  suggests: boolean;
}

export interface Matcher {
  /** Those that it suggests. */
  labels: string[];
  matches(text: SentenceText): Match[];
}

/** A fixed weight for one state, on the attribute with this text. */
export interface Prior {
  attribute: string;
  state: number;
  weight: number;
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

/** Marks matches as columns of cells such as `B-LOC`. */
export class MatchFeatures {
  readonly columnCount: number = LIST_COLUMNS;
  readonly labels: string[];

  constructor(
    private readonly matchers: Matcher[],
    private readonly task: Task,
  ) {
    this.labels = matchers.flatMap(({ labels }) => labels);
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
  columns(text: SentenceText, memory?: LabelMemory): string[][] {
    const [all, weighted] = [0, 1].map(() => new Array<string>(lengthOf(text)).fill(''));
    for (const match of this.matches(text)) {
      const { start, end, label, origin } = match;
      const isWeighted = !this.canBeOverruled(match) || (memory !== undefined && isTrusted(match, memory));
      for (let k = start; k < end; k++) {
        all[k] = matchCell(origin, k - start, end - start);
        if (isWeighted) weighted[k] = matchCell(label, k - start, end - start);
      }
    }
    return [all, weighted];
  }

  /** Counts what a sentence's labels say for and against the entries in it, and their lists. */
  count(sentence: Sentence, change: 1 | -1, memory: LabelMemory): void {
    for (const match of this.matches(sentence).filter((each) => this.canBeOverruled(each))) {
      const span = sentence.spans.find((each) => overlaps(each, match));
      if (!span) continue;
      const verdict =
        span.start === match.start && span.end === match.end && span.label === match.label ? 'for' : 'against';
      const count = memory.note(`${verdict} ${match.origin}\t${match.entry}`, change);
      // A list counts each entry once, so that one common word cannot discredit it.
      if (count === Math.max(0, change)) memory.note(`${verdict} ${match.origin}`, change);
    }
  }

  private canBeOverruled(match: Match): boolean {
    return match.suggests && this.task !== 'segment';
  }

  /** Of matches that overlap, the first wins, and then the longest. */
  private matches(text: SentenceText): Match[] {
    const all = this.matchers.flatMap((matcher) => matcher.matches(text));
    const kept: Match[] = [];
    for (const match of all.sort((a, b) => a.start - b.start || b.end - a.end))
      if (match.start >= (kept.at(-1)?.end ?? 0)) kept.push(match);
    return kept;
  }
}

function isTrusted({ origin, entry }: Match, memory: LabelMemory): boolean {
  if (memory.noted(`against ${origin}\t${entry}`) > 0) return false;
  const against = memory.noted(`against ${origin}`);
  return against < LEAST_ENTRIES_AGAINST || against <= memory.noted(`for ${origin}`);
}
