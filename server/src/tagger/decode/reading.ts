// What the model believes about one sentence, under the labels that the sentence already has.
import { contains, uncovered, wholeOf, type Sentence, type Span } from '../../corpus/sentence';
import type { Batch } from '../../crf/batch';
import { Lattice, bestFew } from '../../crf/lattice';
import type { LabelSet } from '../model/label-set';
import type { Tagger } from '../model/tagger';

export interface ScoredSpan extends Span {
  /** The probability of this label with exactly these edges. */
  confidence: number;
}

export interface LabelMarginal {
  label: string;
  /** The probability that the token has this label, in a span of any extent. */
  probability: number;
  /** The likeliest such span. */
  span: ScoredSpan;
}

export interface Evidence {
  feature: string;
  /** Its weight for the best label, less its weight for the rival. */
  weight: number;
}

export interface Explanation {
  /** The span of the best path that holds the token. */
  best: ScoredSpan;
  /** Every label, the likeliest first. */
  marginals: LabelMarginal[];
  /** The likely spans that hold the token, other than `best`, the likeliest first. */
  alternatives: ScoredSpan[];
  /** The probability of a boundary before the token, and after it. */
  boundaries: [number, number];
  rival?: string;
  /** From most in favour to most against. */
  evidence: Evidence[];
}

type BestPath = { spans: Span[]; marginals: number[] };
type Reading = { spans: Span[]; probability: number };

const LEAST_ALTERNATIVE = 0.005;
const FURTHEST_EDGE = 40;

/** The best path over the unlabelled tokens. Each `O` token is a span of its own. */
export function suggest(tagger: Tagger, sentence: Sentence): ScoredSpan[] {
  const open = uncovered(sentence.spans, wholeOf(sentence));
  if (open.length === 0) return [];
  const lattice = new Lattice(tagger.crf, tagger.batch([sentence], 'constrained'));
  let run = 0;
  return tagger.labels
    .spansWithOutside(lattice.path)
    .filter((span) => {
      while (run < open.length && open[run].end <= span.start) run++;
      return run < open.length && open[run].start <= span.start;
    })
    .map((span) => score(lattice, tagger.labels, span));
}

/** The best path, with each token's marginal. The sentence's labels play no part. */
export function tagWithMarginals(tagger: Tagger, sentence: Sentence): BestPath {
  return bestPathOf(tagger, tagger.batch([sentence], 'free'));
}

export function tagConstrainedWithMarginals(tagger: Tagger, sentence: Sentence): BestPath {
  return bestPathOf(tagger, tagger.batch([sentence], 'constrained'));
}

function bestPathOf({ crf, labels }: Tagger, batch: Batch): BestPath {
  const lattice = new Lattice(crf, batch);
  return {
    spans: labels.spansOf(lattice.path),
    marginals: Array.from(lattice.path, (state, k) => lattice.marginal(k, state)),
  };
}

/** For each token, the probability that a span or an `O` starts at it. */
export function boundaryMarginals(tagger: Tagger, sentence: Sentence): number[] {
  const lattice = new Lattice(tagger.crf, tagger.batch([sentence], 'constrained'));
  return sentence.columns[0].map((_, k) => boundaryMarginal(lattice, tagger.labels, k));
}

function boundaryMarginal(lattice: Lattice, labels: LabelSet, k: number): number {
  let sum = 0;
  for (let state = 0; state < labels.stateCount; state++) if (labels.opens(state)) sum += lattice.marginal(k, state);
  return sum;
}

/** The probability of each label for exactly these tokens. */
export function scoreLabels(tagger: Tagger, sentence: Sentence, spans: readonly Span[]): ScoredSpan[] {
  const lattice = new Lattice(tagger.crf, tagger.batch([sentence], 'constrained'));
  return spans.map((span) => score(lattice, tagger.labels, span));
}

export function explain(tagger: Tagger, sentence: Sentence, token: number): Explanation {
  const { labels, crf } = tagger;
  const inputs = tagger.inputsOf(sentence);
  const batch = tagger.batch([sentence], 'constrained', [inputs]);
  const lattice = new Lattice(crf, batch);
  const holding = labels.spansWithOutside(lattice.path).find((span) => contains(span, token))!;
  const best = score(lattice, labels, holding);

  let rivalState = -1;
  for (let state = 0; state < labels.stateCount; state++) {
    const [label, marginal] = [labels.labelOf(state), lattice.marginal(token, state)];
    // A segmentation has one label, so there the rival is the other answer for the gap before the token.
    const isRival =
      labels.task === 'segment' ? labels.opens(state) !== labels.opens(lattice.path[token]) : label !== best.label;
    if (isRival && (rivalState < 0 || marginal > lattice.marginal(token, rivalState))) rivalState = state;
  }
  const alternatives: ScoredSpan[] = [];
  const marginals = [...labelMarginals(lattice, labels, token)].map(([label, probability]) => {
    const spans = probability < LEAST_ALTERNATIVE ? [] : spansAround(lattice, labels, token, label, best);
    alternatives.push(
      ...spans.filter((span) => span.label !== best.label || span.start !== best.start || span.end !== best.end),
    );
    return { label, probability, span: spans[0] ?? score(lattice, labels, { ...holding, label }) };
  });

  const { weights, stride } = crf;
  const evidence = (rivalState < 0 ? [] : tagger.extractor.describe(inputs, token)).map(({ text, attribute }) => ({
    feature: text,
    weight: weights[attribute * stride + lattice.path[token]] - weights[attribute * stride + rivalState],
  }));
  return {
    best,
    marginals: marginals.sort((a, b) => b.probability - a.probability),
    alternatives: alternatives.sort(byConfidence),
    boundaries: [
      boundaryMarginal(lattice, labels, token),
      token + 1 < lattice.length ? boundaryMarginal(lattice, labels, token + 1) : 1,
    ],
    rival: rivalState < 0 ? undefined : labels.labelOf(rivalState),
    evidence: evidence.sort((a, b) => b.weight - a.weight),
  };
}

/** The probability that a token has each label, in a span of any extent. */
export function labelMarginals(lattice: Lattice, labels: LabelSet, token: number): Map<string, number> {
  const sums = new Map<string, number>();
  for (let state = 0; state < labels.stateCount; state++) {
    sums.set(labels.labelOf(state), (sums.get(labels.labelOf(state)) ?? 0) + lattice.marginal(token, state));
  }
  return sums;
}

/** The best paths, each with its probability. The sentence's labels play no part. */
export function readings(tagger: Tagger, sentence: Sentence, count: number): Reading[] {
  return readingsOf(tagger, tagger.batch([sentence], 'free'), count);
}

export function constrainedReadings(tagger: Tagger, sentence: Sentence, count: number): Reading[] {
  return readingsOf(tagger, tagger.batch([sentence], 'constrained'), count);
}

function readingsOf({ crf, labels }: Tagger, batch: Batch, count: number): Reading[] {
  const paths = bestFew(crf, batch, count);
  return paths.map(({ path, probability }) => ({ spans: labels.spansWithOutside(path), probability }));
}

function byConfidence(a: ScoredSpan, b: ScoredSpan): number {
  return b.confidence - a.confidence;
}

function score(lattice: Lattice, labels: LabelSet, { start, end, label }: Span): ScoredSpan {
  const states = labels.statesOf({ start, end, label });
  return { start, end, label, confidence: states ? Math.min(1, lattice.runMarginal(start, states)) : 0 };
}

/** The likely spans of one label that hold the token, the likeliest first. */
function spansAround(lattice: Lattice, labels: LabelSet, token: number, label: string, best: Span): ScoredSpan[] {
  const alone = score(lattice, labels, { start: token, end: token + 1, label });
  if (labels.task === 'tags') return [alone];
  if (labels.isOutside(label)) {
    // Turning a suggestion down usually means all of it.
    const whole = score(lattice, labels, { ...best, label });
    return [whole.confidence * 2 > alone.confidence ? whole : alone];
  }
  const spans = [alone];
  const [begin, inside] = labels.statesOf({ start: 0, end: 3, label })!;
  for (let start = token; start >= 0 && start > token - FURTHEST_EDGE; start--) {
    if (lattice.marginal(start, begin) < LEAST_ALTERNATIVE) continue;
    for (let end = Math.max(start + 2, token + 1); end <= lattice.length && end < token + FURTHEST_EDGE; end++) {
      spans.push(score(lattice, labels, { start, end, label }));
      if (lattice.marginal(end - 1, inside) < LEAST_ALTERNATIVE) break;
    }
  }
  return spans.filter((span) => span.confidence >= LEAST_ALTERNATIVE).sort(byConfidence);
}
