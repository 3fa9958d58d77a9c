// How far another model's guesses can be trusted, counted from the reviewed sentences that it had an opinion of.
//
// The guess at a token is one more feature of it, with the weight log P(guess | state). So the answer follows
// P(labels | text, guesses) ∝ P(labels | text) P(guesses | labels), and the CRF's own weights never depend on a guess:
// text that has none is tagged, and scored, exactly as if there had never been any.
import { isFullyLabelled, lengthOf, type Opinion, type Sentence, type Span } from '../../corpus/sentence';
import { OUTSIDE, type Task } from '../../corpus/task';
import { lower, shortShape } from '../../features/defaults';
import { matchCell, type LabelSet } from '../model/label-set';

/** What a source is expected to say of a token before anything is known of it. */
const EXPECTED = { same: 0.8, otherEdge: 0.04, missed: 0.08, otherLabel: 0.02, outside: 0.95, spurious: 0.005 };
/** How many tokens the wider estimate counts as, beside the counts for all tokens, for a shape and for a word. */
const SMOOTHING = [10, 8, 5];
const SCORE_SMOOTHING = 10;
/** One mistake shows at every token of a span, so each carries only a share of the evidence. */
const [EDGE_SHARE, INSIDE_SHARE] = [0.7, 0.3];
const WEIGHT = 1.2;
/** A model of few sentences is surer than it should be. Beside guesses, one of this many counts half. */
const YOUNG_MODEL = 20;
/** A label that the project lacks is taken on trust until this many guesses of it have been reviewed. */
const LEAST_REVIEWED = 3;
const SCORE_BANDS = [0.5, 0.7, 0.85, 0.95, 0.99];

export class Trust {
  private readonly counts: Map<string, number> = new Map();

  /** Counts a sentence in, or out again. One that is partly labelled holds mostly fixes, and would be unfair. */
  count(sentence: Sentence, task: Task, change: 1 | -1): void {
    const { opinion, columns } = sentence;
    if (!opinion || !isFullyLabelled(sentence)) return;
    const [said, states] = [opinion.spans, sentence.spans].map((spans) => cellsOf(spans, lengthOf(sentence), task));
    columns[0].forEach((token, k) => {
      for (const context of contextsOf(opinion, token)) {
        this.add(`${context}\t${states[k]}`, change);
        this.add(`${context}\t${states[k]}\t${said[k]}`, change);
      }
    });
    for (const guess of opinion.spans) {
      const verdict = said.slice(guess.start, guess.end).every((cell, k) => cell === states[guess.start + k]);
      this.add(labelKey(opinion, guess), change);
      if (guess.score === undefined) continue;
      this.add(`${opinion.source}\nscored\t${verdict}`, change);
      this.add(`${opinion.source}\nscored\t${verdict}\t${bandOf(guess.score)}`, change);
    }
  }

  /** Whether there are grounds to overrule a guess. A model cannot speak for a label that it has never met. */
  canJudge(opinion: Opinion, guess: Span, labels: LabelSet): boolean {
    return labels.statesOf(guess) !== undefined || this.get(labelKey(opinion, guess)) >= LEAST_REVIEWED;
  }

  /** What the opinion adds to the score of each token and state. */
  leanings(opinion: Opinion, tokens: string[], labels: LabelSet): number[][] {
    const said = cellsOf(opinion.spans, tokens.length, labels.task);
    const states = Array.from({ length: labels.stateCount }, (_, state) => labels.nameOf(state));

    const odds = new Array<number>(tokens.length).fill(0);
    for (const { start, end, score } of opinion.spans) odds.fill(this.oddsOf(opinion, score), start, end);
    return tokens.map((token, k) => {
      const contexts = contextsOf(opinion, token);
      const logs = states.map(
        (state) => Math.log(this.likelihood(said[k], state, contexts)) + (state === said[k] ? odds[k] : 0),
      );
      const most = Math.max(...logs);
      return logs.map((log, state) => WEIGHT * shareOf(said[k], states[state], labels.task) * (log - most));
    });
  }

  /** P(said | state), where each narrower context refines the estimate of the one before. */
  private likelihood(said: string, state: string, contexts: string[]): number {
    return contexts.reduce(
      (wider, context, level) => {
        const total = this.get(`${context}\t${state}`);
        if (total === 0) return wider;
        return (this.get(`${context}\t${state}\t${said}`) + SMOOTHING[level] * wider) / (total + SMOOTHING[level]);
      },
      expected(said, state),
    );
  }

  /** The log of how much likelier such a score is for a right guess than for a wrong one. */
  private oddsOf({ source }: Opinion, score: number | undefined): number {
    if (score === undefined) return 0;
    const [right, wrong] = [true, false].map((verdict) => {
      const key = `${source}\nscored\t${verdict}`;
      return [this.get(`${key}\t${bandOf(score)}`), this.get(key)];
    });
    const usual = (right[0] + wrong[0] + 1) / (right[1] + wrong[1] + 1);
    const share = ([count, total]: number[]): number => (count + SCORE_SMOOTHING * usual) / (total + SCORE_SMOOTHING);
    return Math.log(share(right) / share(wrong));
  }

  private get(key: string): number {
    return this.counts.get(key) ?? 0;
  }

  private add(key: string, change: number): void {
    const count = this.get(key) + change;
    if (count > 0) this.counts.set(key, count);
    else this.counts.delete(key);
  }
}

/** What the scores of a model of so many sentences count for beside guesses. */
export function modelShare(sentenceCount: number): number {
  return 1 / (1 + YOUNG_MODEL / (1 + sentenceCount));
}

/** Each token's state, named as `LabelSet` names it. */
function cellsOf(spans: readonly Span[], length: number, task: Task): string[] {
  const cells = new Array<string>(length).fill(OUTSIDE);
  for (const { start, end, label } of spans) {
    const isPlain = task === 'tags' || label === OUTSIDE;
    for (let k = start; k < end; k++) cells[k] = isPlain ? label : matchCell(label, k - start, end - start);
  }
  return cells;
}

function contextsOf({ source }: Opinion, token: string): string[] {
  return [`${source}\nall`, `${source}\nshape ${shortShape(token)}`, `${source}\nword ${lower(token)}`];
}

function labelKey({ source }: Opinion, { label }: Span): string {
  return `${source}\nlabel ${label}`;
}

function bandOf(score: number): number {
  return SCORE_BANDS.findLastIndex((least) => score >= least);
}

function expected(said: string, state: string): number {
  if (state === OUTSIDE) return said === OUTSIDE ? EXPECTED.outside : EXPECTED.spurious;
  if (said === state) return EXPECTED.same;
  if (said === OUTSIDE) return EXPECTED.missed;
  const [own, other] = [said, state].map((cell) => /^([BIES])-(.*)/.exec(cell));
  if (own && own[2] === other?.[2]) return EXPECTED.otherEdge;
  return own?.[1] === other?.[1] ? EXPECTED.otherLabel : EXPECTED.otherLabel * EXPECTED.otherEdge;
}

function shareOf(said: string, state: string, task: Task): number {
  const role = task === 'tags' ? 'S' : (said === OUTSIDE ? state : said)[0];
  return role === 'I' ? INSIDE_SHARE : role === 'B' || role === 'E' ? EDGE_SHARE : 1;
}
