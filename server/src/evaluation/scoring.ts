import { spellTags, type Spelling } from '../corpus/schemes';
import { lengthOf, withOutside, type Sentence, type Span } from '../corpus/sentence';
import { OUTSIDE, type Task } from '../corpus/task';

/** Precision, recall and F1 are percentages. */
export interface Score {
  gold: number;
  found: number;
  correct: number;
  precision: number;
  recall: number;
  f1: number;
}

export interface Report extends Score {
  task: Task;
  /** The tokens that have a gold label. */
  tokens: number;
  /** The tokens that have none, and were not scored. */
  unlabelled: number;
  accuracy: number;
  /** The sentences that the model was trained on, where that is known. */
  duplicates?: number;
  labels: Record<string, Score>;
}

type Counts = Pick<Score, 'gold' | 'found' | 'correct'>;

/** Scores as conlleval does: a span is correct only if its label and both edges are. */
export class Scorer {
  private tokens: number = 0;
  private unlabelled: number = 0;
  private correctTokens: number = 0;
  private readonly counts: Map<string, Counts> = new Map();

  constructor(private readonly task: Task) {}

  /** `guessed` need not have its `O` spans. */
  addSentence(sentence: Sentence, guessed: readonly Span[], spelling: Spelling): void {
    const length = lengthOf(sentence);
    const all = withOutside(guessed, { start: 0, end: length });
    this.addSpans(sentence.spans, all);
    this.addTags(spellTags(sentence.spans, length, spelling), spellTags(all, length, spelling));
  }

  addTags(gold: readonly (string | undefined)[], guessed: readonly (string | undefined)[]): void {
    gold.forEach((tag, k) => {
      if (tag === undefined) this.unlabelled++;
      else this.tokens++;
      if (tag !== undefined && tag === guessed[k]) this.correctTokens++;
    });
  }

  /** `gold` includes its `O` spans. A guess that lies wholly on unlabelled tokens is neither right nor wrong. */
  addSpans(gold: readonly Span[], guessed: readonly Span[]): void {
    for (const span of gold) if (this.counted(span)) this.countsOf(span.label).gold++;
    let next = 0;
    for (const guess of guessed) {
      while (next < gold.length && gold[next].end <= guess.start) next++;
      const known = gold[next];
      if (!this.counted(guess) || !known || known.start >= guess.end) continue;
      const counts = this.countsOf(guess.label);
      counts.found++;
      if (known.start === guess.start && known.end === guess.end && known.label === guess.label) counts.correct++;
    }
  }

  report(): Report {
    const total: Counts = { gold: 0, found: 0, correct: 0 };
    const labels = [...this.counts].sort(([a], [b]) => (a < b ? -1 : 1));
    for (const [, counts] of labels) for (const key of ['gold', 'found', 'correct'] as const) total[key] += counts[key];
    return {
      task: this.task,
      tokens: this.tokens,
      unlabelled: this.unlabelled,
      accuracy: percent(this.correctTokens, this.tokens),
      ...scoreOf(total),
      labels: Object.fromEntries(labels.map(([label, counts]) => [label, scoreOf(counts)])),
    };
  }

  private counted(span: Span): boolean {
    return this.task === 'tags' || span.label !== OUTSIDE;
  }

  private countsOf(label: string): Counts {
    if (!this.counts.has(label)) this.counts.set(label, { gold: 0, found: 0, correct: 0 });
    return this.counts.get(label)!;
  }
}

export function scoreOf({ gold, found, correct }: Counts): Score {
  const [precision, recall, f1] = [percent(correct, found), percent(correct, gold), percent(2 * correct, gold + found)];
  return { gold, found, correct, precision, recall, f1 };
}

function percent(part: number, whole: number): number {
  return whole === 0 ? 0 : (100 * part) / whole;
}
