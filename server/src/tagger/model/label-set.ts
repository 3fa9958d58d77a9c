import { Gap, isLabel } from '../../corpus/gap';
import { InputError } from '../../corpus/input-error';
import type { Sentence, Span } from '../../corpus/sentence';
import { OUTSIDE, type Task } from '../../corpus/task';
import { FREE, IMPOSSIBLE, penaltyRow } from '../../crf/batch';

export const MOST_STATES = 1024;

// A span type has four states, so that the last token of a span has weights of its own.
const [BEGIN, INSIDE, END, SINGLE] = [0, 1, 2, 3];
const ROLE_COUNT = 4;

// The penalty rows: for an unknown token in training, and for a token after a known boundary or a known join.
const [PROBABLY_NO_SPAN, OPENS, CONTINUES] = [0, 1, 2];

/** What a batch does with its sentences' labels. Training also adds the attributes that the model lacks. */
export type Purpose = 'training' | 'constrained' | 'free';

/** Maps the labels that users see to the CRF's states: one for each plain tag, or four for each span type and then `O`. */
export class LabelSet {
  readonly stateCount: number;
  /** The state of `O`, or -1 where every token has a label of its own. */
  readonly outside: number;
  private readonly width: number;
  private readonly firstStates: Map<string, number>;

  /** `labels` leaves out the `O` of a span task. */
  constructor(
    readonly task: Task,
    readonly labels: readonly string[],
  ) {
    this.width = task === 'tags' ? 1 : ROLE_COUNT;
    this.outside = task === 'spans' ? labels.length * ROLE_COUNT : -1;
    this.stateCount = labels.length * this.width + (task === 'spans' ? 1 : 0);
    this.firstStates = new Map(labels.map((label, index) => [label, index * this.width]));
    if (this.stateCount > MOST_STATES) {
      const most = task === 'tags' ? MOST_STATES : MOST_STATES / ROLE_COUNT - 1;
      throw new InputError(
        `${labels.length} different labels are past the limit of ${most}; is the label column the right one?`,
      );
    }
  }

  labelOf(state: number): string {
    return state === this.outside ? OUTSIDE : this.labels[Math.floor(state / this.width)];
  }

  /** A name that does not depend on which other labels there are. */
  nameOf(state: number): string {
    return this.hasRole(state) ? `${'BIES'[state % ROLE_COUNT]}-${this.labelOf(state)}` : this.labelOf(state);
  }

  isOutside(label: string): boolean {
    return this.outside >= 0 && label === OUTSIDE;
  }

  /** Whether `to` can follow `from`, with -1 for either end of the sentence. */
  readonly allows = (from: number, to: number): boolean => {
    if (this.closes(from)) return this.opens(to);
    return !this.opens(to) && this.labelOf(from) === this.labelOf(to);
  };

  /** The states of a span's tokens, or undefined if the model does not have its label. */
  statesOf(span: Span): number[] | undefined {
    const states = new Array<number>(span.end - span.start);
    return this.writeStates(span, states, -span.start) ? states : undefined;
  }

  /** For each of this set's states, the same state in another set, or -1. */
  statesIn(other: LabelSet): number[] {
    return Array.from({ length: this.stateCount }, (_, state) => {
      if (state === this.outside) return other.outside;
      const first = other.firstStates.get(this.labelOf(state));
      return first === undefined ? -1 : first + (state % this.width);
    });
  }

  /** The spans along a path, without `O`. */
  spansOf(path: ArrayLike<number>): Span[] {
    return this.spansExcept(this.outside, path);
  }

  /** Each `O` token is a span of its own. */
  spansWithOutside(path: ArrayLike<number>): Span[] {
    return this.spansExcept(-1, path);
  }

  private spansExcept(state: number, path: ArrayLike<number>): Span[] {
    const spans: Span[] = [];
    for (let start = 0, end = 1; end <= path.length; end++) {
      if (!this.closes(path[end - 1])) continue;
      if (path[start] !== state) spans.push({ start, end, label: this.labelOf(path[start]) });
      start = end;
    }
    return spans;
  }

  /** Writes one constraint for each token from `at`. A label that the model lacks only keeps other spans out. */
  constrain(sentence: Sentence, constraints: Int32Array, at: number, purpose: Purpose): void {
    const length = sentence.columns[0].length;
    constraints.fill(purpose === 'training' && this.width > 1 ? penaltyRow(PROBABLY_NO_SPAN) : FREE, at, at + length);
    for (let k = 1; sentence.gaps && this.width > 1 && k < length; k++) {
      const gap = sentence.gaps[k];
      if (gap === Gap.Space || (purpose !== 'free' && isLabel(gap)))
        constraints[at + k] = penaltyRow(gap === Gap.Join ? CONTINUES : OPENS);
    }
    if (purpose === 'free') return;
    for (const span of sentence.spans) {
      if (!this.writeStates(span, constraints, at)) constraints.fill(this.outside, at + span.start, at + span.end);
    }
  }

  /** The rows that `constrain` refers to. `spanPenalty` is the cost of each span among unlabelled tokens. */
  penalties(spanPenalty: number): number[][] {
    const states = Array.from({ length: this.width > 1 ? this.stateCount : 0 }, (_, state) => state);
    return [
      states.map((state) => (state !== this.outside && this.opens(state) ? -spanPenalty : 0)),
      states.map((state) => (this.opens(state) ? 0 : IMPOSSIBLE)),
      states.map((state) => (this.opens(state) ? IMPOSSIBLE : 0)),
    ];
  }

  /** Whether a span, or an `O`, starts at a token in this state. */
  opens(state: number): boolean {
    return !this.hasRole(state) || state % ROLE_COUNT === BEGIN || state % ROLE_COUNT === SINGLE;
  }

  private closes(state: number): boolean {
    return !this.hasRole(state) || state % ROLE_COUNT >= END;
  }

  private hasRole(state: number): boolean {
    return this.width > 1 && state >= 0 && state !== this.outside;
  }

  private writeStates({ start, end, label }: Span, target: Int32Array | number[], at: number): boolean {
    const first = this.isOutside(label) ? this.outside : this.firstStates.get(label);
    if (first === undefined) return false;
    for (let k = start; k < end; k++) {
      const role = k === start ? (k === end - 1 ? SINGLE : BEGIN) : k === end - 1 ? END : INSIDE;
      target[at + k] = this.hasRole(first) ? first + role : first;
    }
    return true;
  }
}

export function matchCell(name: string, k: number, length: number): string {
  return `${length === 1 ? 'S' : k === 0 ? 'B' : k === length - 1 ? 'E' : 'I'}-${name}`;
}
