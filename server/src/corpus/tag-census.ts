import type { Task } from '../protocol/messages';
import { continues, parseTag, type Scheme, type Spelling } from './schemes';

export const UNLABELLED = '_';

/** The label that a cell marks as a guess, if it does. */
export function guessIn(cell: string): string | undefined {
  return cell.length > 1 && cell[0] === '?' ? cell.slice(1) : undefined;
}

export function cellOf(tag: string | undefined, guess: string | undefined): string {
  return tag ?? (guess === undefined ? UNLABELLED : `?${guess}`);
}

interface Counts {
  cells: number;
  /** How often the tag opens a span after a known label or at the start, and after an unlabelled token. */
  opens: number;
  opensAfterUnknown: number;
}

/** Counts of what a label column holds. Counts can be taken out again, so an edit costs only its own lines. */
export class TagCensus {
  rows: number = 0;
  private readonly counts: Map<string, Counts> = new Map();

  /** `previous` is the cell above, or undefined at the start of a sentence. */
  count(cell: string, previous: string | undefined, change: 1 | -1): void {
    this.rows += change;
    let counts = this.counts.get(cell);
    if (!counts) this.counts.set(cell, (counts = { cells: 0, opens: 0, opensAfterUnknown: 0 }));
    if ((counts.cells += change) === 0) return void this.counts.delete(cell);
    const tag = parseTag(guessIn(cell) ?? cell);
    if (tag?.role !== 'begin' && tag?.role !== 'inside') return;
    const before = previous === undefined ? null : parseTag(guessIn(previous) ?? previous);
    if (previous === UNLABELLED) counts.opensAfterUnknown += change;
    else if (!before || (tag.role === 'begin' ? before.type !== tag.type : !continues(before, tag)))
      counts.opens += change;
  }

  /** Whether the cells can only be labels: most are span tags, or some are blank or guesses. */
  looksLikeLabels(): boolean {
    const cells = [...this.counts.keys()];
    const marked = this.total((cell) => cell === UNLABELLED || /^\?[\p{L}\d]/u.test(cell));
    // A column of words may hold a few of those too.
    const fewKinds = cells.length < 20 + Math.sqrt(this.rows) * 2;
    return this.rows > 0 && ((marked > 0 && fewKinds) || this.spelling().task !== 'tags');
  }

  /** Whether any cell says more than `O`. */
  hasLabels(): boolean {
    return this.total((cell) => cell !== UNLABELLED && cell !== 'O') > 0;
  }

  hasLowerCaseLabels(): boolean {
    return this.total((cell) => /^[a-z]/.test(cell)) * 2 > this.rows;
  }

  /** Tells the task and the scheme from the counts, where they are not given. With no evidence it is IOB2 spans. */
  spelling(given: { task?: Task; scheme?: Scheme } = {}, fallback?: Spelling): Spelling {
    if (fallback && (given.task ?? fallback.task) === fallback.task && !this.hasLabels()) {
      return { ...fallback, scheme: given.scheme ?? fallback.scheme };
    }
    const prefixes: Record<string, number> = { B: 0, I: 0, M: 0, E: 0, L: 0, S: 0, U: 0, O: 0 };
    let [typed, bare, plain, opensWithB, opensWithI, mayOpenWithI] = [0, 0, 0, 0, 0, 0];
    for (const [cell, { cells, opens, opensAfterUnknown }] of this.counts) {
      if (cell === UNLABELLED) continue;
      const tag = parseTag(guessIn(cell) ?? cell);
      if (!tag) {
        plain += cells;
        continue;
      }
      prefixes[tag.prefix] += cells;
      if (tag.type) typed += cells;
      else if (tag.role !== 'outside') bare += cells;
      if (tag.role === 'begin') opensWithB += opens + opensAfterUnknown;
      if (tag.role === 'inside') [opensWithI, mayOpenWithI] = [opensWithI + opens, mayOpenWithI + opensAfterUnknown];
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
    return { task, scheme: given.scheme ?? (task === 'tags' ? 'IOB2' : scheme), bare: task !== 'tags' && isBare };
  }

  private total(matches: (cell: string) => boolean): number {
    let sum = 0;
    for (const [cell, { cells }] of this.counts) if (matches(cell)) sum += cells;
    return sum;
  }
}
