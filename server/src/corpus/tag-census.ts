import {
  continues,
  parseAnyTag,
  parseSuffixedTag,
  parseTag,
  type Scheme,
  type Spelling,
  type TagParser,
} from './schemes';
import { OUTSIDE } from './task';

export const UNLABELLED = '_';

/** The label that a cell marks as a guess, if it does. */
export function guessIn(cell: string): string | undefined {
  return cell.length > 1 && cell[0] === '?' ? cell.slice(1) : undefined;
}

/** Whether the cell can only be a label: a span tag, a guess at one, or a blank. */
export function isSpanCell(cell: string): boolean {
  const tag = tagIn(cell);
  return tag === UNLABELLED || tag === OUTSIDE || (/[-_]/.test(tag) && !!parseAnyTag(tag)?.type);
}

export function cellOf(tag: string | undefined, guess: string | undefined): string {
  return tag ?? (guess === undefined ? UNLABELLED : `?${guess}`);
}

/** The commonest parts of speech of the universal and Penn sets, which no entity is named after. */
const PART_OF_SPEECH = /^(NOUN|PROPN|VERB|AUX|ADJ|ADV|ADP|PRON|DET|PUNCT|NN\w{0,2}|VB\w?|JJ\w?|RB|DT|IN|PRP)$/i;

interface Counts {
  cells: number;
  /** How often the cell above is the same. */
  repeats: number;
  afterUnknown: number;
  /** How often the tag opens a span after a known label or at the start, if read with a prefix and with a suffix. */
  opens: number;
  opensIfSuffixed: number;
}

type Given = Partial<Pick<Spelling, 'task' | 'scheme'>>;

function opensSpan(parse: TagParser, cell: string, previous: string | undefined): boolean {
  const tag = parse(cell);
  if (tag?.role !== 'begin' && tag?.role !== 'inside') return false;
  const before = previous === undefined ? null : parse(previous);
  return !before || (tag.role === 'begin' ? before.type !== tag.type : !continues(before, tag));
}

function tagIn(cell: string): string {
  return guessIn(cell) ?? cell;
}

/** Counts of what a label column holds. Counts can be taken out again, so an edit costs only its own lines. */
export class TagCensus {
  rows: number = 0;
  private readonly counts: Map<string, Counts> = new Map();

  /** `previous` is the cell above, or undefined at the start of a sentence. */
  count(cell: string, previous: string | undefined, change: 1 | -1): void {
    this.rows += change;
    let counts = this.counts.get(cell);
    if (!counts)
      this.counts.set(cell, (counts = { cells: 0, repeats: 0, afterUnknown: 0, opens: 0, opensIfSuffixed: 0 }));
    if ((counts.cells += change) === 0) return void this.counts.delete(cell);
    if (previous === UNLABELLED) return void (counts.afterUnknown += change);
    if (previous === cell) counts.repeats += change;
    const [tag, above] = [tagIn(cell), previous && tagIn(previous)];
    if (opensSpan(parseTag, tag, above)) counts.opens += change;
    if (opensSpan(parseSuffixedTag, tag, above)) counts.opensIfSuffixed += change;
  }

  /** Whether the cells can only be labels: most are span tags, or some are blank or guesses. */
  looksLikeLabels(): boolean {
    const marked = this.total((cell) => cell === UNLABELLED || /^\?[\p{L}\d]/u.test(cell));
    // A column of words may hold a few of those too.
    return this.rows > 0 && ((marked > 0 && this.hasFewKinds()) || this.spelling().task !== 'tags');
  }

  /** Whether any cell says more than `O`. */
  hasLabels(): boolean {
    return this.total((cell) => cell !== UNLABELLED && cell !== 'O') > 0;
  }

  /** Whether any cell is other than blank. */
  hasTags(): boolean {
    return this.total((cell) => cell !== UNLABELLED) > 0;
  }

  hasOutside(): boolean {
    return this.counts.has(OUTSIDE) || this.counts.has(`?${OUTSIDE}`);
  }

  opensWithB(): boolean {
    return this.total((cell) => parseTag(cell)?.prefix === 'B') > 0;
  }

  /** The types that its span tags name. */
  types(): string[] {
    return [...this.counts.keys()].flatMap((cell) => parseAnyTag(tagIn(cell))?.type || []);
  }

  hasLowerCaseLabels(): boolean {
    return this.total((cell) => /^[a-z]/.test(cell)) * 2 > this.rows;
  }

  /** Tells the task and the scheme from the counts, where they are not given. With no evidence it is IOB2 spans. */
  spelling(given: Given = {}, fallback?: Spelling): Spelling {
    if (fallback && (given.task ?? fallback.task) === fallback.task && !this.hasLabels()) {
      return { ...fallback, scheme: given.scheme ?? fallback.scheme };
    }
    const spelling = this.spellingWithPrefixes(given, fallback);
    return given.task !== 'tags' && (given.scheme ? given.scheme === 'IO' : this.isIo(spelling, given, fallback))
      ? { task: given.task ?? 'spans', scheme: 'IO', bare: false }
      : spelling;
  }

  /** Whether the cells name entities with no prefix, as `PER` and `O` do. A set of plain tags may have an `O` too. */
  private isIo({ bare, suffixed }: Spelling, { task }: Given, fallback?: Spelling): boolean {
    const expected = task ?? fallback?.task;
    if (bare || suffixed || expected === 'tags' || task === 'segment' || !this.hasFewKinds()) return false;
    const outside = this.total((cell) => tagIn(cell) === OUTSIDE);
    const named = this.rows - outside - this.total((cell) => cell === UNLABELLED);
    const mostAre = (matches: (tag: string) => unknown): boolean =>
      this.total((cell) => cell !== UNLABELLED && tagIn(cell) !== OUTSIDE && !!matches(tagIn(cell))) * 2 >= named;
    if (mostAre((tag) => parseTag(tag)?.type) || mostAre((tag) => PART_OF_SPEECH.test(tag))) return false;
    // Text outside entities comes in long runs. A tag for pronouns or the like is rarer, and seldom follows itself.
    const repeats = (this.counts.get(OUTSIDE)?.repeats ?? 0) + (this.counts.get(`?${OUTSIDE}`)?.repeats ?? 0);
    if (repeats * 3 >= outside && outside * 4 >= named) return true;
    if (mostAre((tag) => tag.length === 1)) return (task === 'spans' && outside > 0) || fallback?.scheme === 'IO';
    return outside * 2 >= named || task === 'spans' || fallback?.scheme === 'IO';
  }

  /** Plain tags such as `N-S` may end like span tags, but then nothing begins a span or lies outside one. */
  private isSuffixed(): boolean {
    if (!this.hasFewKinds()) return false;
    const count = (parse: TagParser): number => this.total((cell) => !!parse(tagIn(cell))?.type);
    const suffixed = count(parseSuffixedTag);
    const named = this.total((cell) => cell !== UNLABELLED && tagIn(cell) !== OUTSIDE);
    const showsSpans = this.total((cell) => ['B', 'O'].includes(parseSuffixedTag(tagIn(cell))?.prefix ?? '')) > 0;
    return showsSpans && suffixed * 2 > named && suffixed > count(parseTag);
  }

  private spellingWithPrefixes(given: Given, fallback?: Spelling): Spelling {
    const suffixed = this.isSuffixed();
    const prefixes: Record<string, number> = { B: 0, I: 0, M: 0, E: 0, L: 0, S: 0, U: 0, O: 0 };
    let [typed, bare, plain, opensWithB, opensWithI, mayOpenWithI] = [0, 0, 0, 0, 0, 0];
    for (const [cell, counts] of this.counts) {
      if (cell === UNLABELLED) continue;
      const { cells, afterUnknown } = counts;
      const opens = suffixed ? counts.opensIfSuffixed : counts.opens;
      const tag = (suffixed ? parseSuffixedTag : parseTag)(tagIn(cell));
      if (!tag) {
        plain += cells;
        continue;
      }
      prefixes[tag.prefix] += cells;
      if (tag.type) typed += cells;
      else if (tag.role !== 'outside') bare += cells;
      if (tag.role === 'begin') opensWithB += opens + afterUnknown;
      if (tag.role === 'inside') [opensWithI, mayOpenWithI] = [opensWithI + opens, mayOpenWithI + afterUnknown];
    }
    const { B, I, M, E, L, S, U, O } = prefixes;
    // `S`, `E` and `M` are common plain tags, so bare prefixes count only if they form spans and little else is there.
    const isBare =
      given.task && given.task !== 'tags'
        ? bare > typed || (typed === 0 && given.task === 'segment')
        : B > 0 && I + M + E + L > 0 && bare > typed && plain * 50 < bare;
    const hasSpans = isBare || typed >= plain + bare;
    const task = given.task ?? (!hasSpans ? 'tags' : isBare && O === 0 ? 'segment' : 'spans');

    let scheme: Scheme = 'IOB2';
    if ((E + S + L + U) * 2 > B || M > I) {
      if (L + U > E + S) scheme = 'BILOU';
      else scheme = M > I || (I === 0 && (isBare || fallback?.scheme === 'BMES')) ? 'BMES' : 'BIOES';
    } else if (opensWithI > opensWithB || (opensWithB === 0 && mayOpenWithI > 1)) {
      scheme = 'IOB1';
    }
    if (task === 'tags') return { task, scheme: given.scheme ?? 'IOB2', bare: false };
    return { task, scheme: given.scheme ?? scheme, bare: isBare, ...(suffixed && { suffixed }) };
  }

  /** A column of words has many, and is not worth a closer look after every edit. */
  hasFewKinds(): boolean {
    return this.counts.size < 20 + Math.sqrt(this.rows) * 2;
  }

  private total(matches: (cell: string) => boolean): number {
    let sum = 0;
    for (const [cell, { cells }] of this.counts) if (matches(cell)) sum += cells;
    return sum;
  }
}
