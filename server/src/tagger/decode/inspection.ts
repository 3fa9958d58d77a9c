// A model's weights and lattices, under names that people can read.
import { lengthOf, type Extent, type Sentence } from '../../corpus/sentence';
import type { Batch } from '../../crf/batch';
import { Lattice } from '../../crf/lattice';
import type { LabelSet } from '../model/label-set';
import type { Tagger, TopFeatures } from '../model/tagger';

/** Between the model's states, such as `B-PER`. A banned one has no weight. `from` may be START, and `to` STOP. */
export interface Transition {
  from: string;
  to: string;
  weight: number | null;
}

export interface LatticeView {
  /** `name` is such as `B-PER`, or "word start" in a segmentation. */
  states: { name: string; label: string }[];
  /** For each token and state. */
  marginals: number[][];
  /** The pair marginals that are large enough to draw, from `token - 1` to `token`. */
  edges: { token: number; from: number; to: number; probability: number }[];
  path: number[];
  /** Of the best path through the whole sentence, even where only part of it is shown. */
  pathProbability: number;
  /** Where that part starts, from 0. */
  firstToken: number;
  sentenceLength: number;
}

const SEGMENT_STATES = ['word start', 'word middle', 'word end', 'whole word'];
const MOST_ROWS_READ = 50_000;
const LEAST_EDGE = 0.01;

export function statesOf(labels: LabelSet): LatticeView['states'] {
  return Array.from({ length: labels.stateCount }, (_, state) => {
    const label = labels.labelOf(state);
    if (labels.task === 'tags' || state === labels.outside) return { name: label, label };
    const role = [3, 1].flatMap((end) => labels.statesOf({ start: 0, end, label })!).indexOf(state);
    return { name: labels.task === 'segment' ? SEGMENT_STATES[role] : labels.nameOf(state), label };
  });
}

export function transitionsOf({ labels, crf }: Tagger): Transition[] {
  const { transitions, stride, labelCount } = crf;
  const states = statesOf(labels).map(({ name }, state) => ({ name, state }));
  const at = (from: number, to: number): number =>
    to < 0 ? (labelCount + 1) * stride + from : (from < 0 ? labelCount : from) * stride + to;
  return [{ name: 'START', state: -1 }, ...states].flatMap((from) =>
    [...states, { name: 'STOP', state: -1 }].map((to) => ({
      from: from.name,
      to: to.name,
      weight:
        Math.max(from.state, to.state) >= 0 && labels.allows(from.state, to.state)
          ? transitions[at(from.state, to.state)]
          : null,
    })),
  );
}

/**
 * The features with the largest weight for any state of each label or, in a segmentation, for each state. A model
 * keeps only the hashes of its features, so it can name just those that occur in `sentences`.
 */
export function topFeatures(
  tagger: Tagger,
  sentences: readonly Sentence[],
  count: number = 10,
  { attributes, tokenStarts, sentenceStarts }: Batch = tagger.batch(sentences, 'free'),
  inputs?: string[][][],
): TopFeatures[] {
  const { weights, stride, attributeCount } = tagger.crf;
  const firstToken = new Int32Array(attributeCount).fill(-1);
  for (let token = sentenceStarts.at(-1)! - 1; token >= 0; token--)
    for (let j = tokenStarts[token]; j < tokenStarts[token + 1]; j++) firstToken[attributes[j]] = token;
  const nameOf = (attribute: number): string | undefined => {
    const index = sentenceStarts.findLastIndex((start) => start <= firstToken[attribute]);
    const [sentence, k] = [sentences[index], firstToken[attribute] - sentenceStarts[index]];
    const given = sentence.attributes?.[k].find(([name]) => tagger.extractor.find(name, false) === attribute);
    return (
      given?.[0] ??
      tagger.extractor
        .describe(inputs?.[index] ?? tagger.inputsOf(sentence), k)
        .find((each) => each.attribute === attribute)?.text
    );
  };

  const groups = statesOf(tagger.labels).map(({ name, label }) => (tagger.labels.task === 'segment' ? name : label));
  const names = [...new Set(groups)];
  const groupOf = groups.map((group) => names.indexOf(group));
  const lists = names.map(() => [] as { attribute: number; weight: number }[]);
  const bars = new Float32Array(groups.length);
  const offer = (attribute: number, group: number, weight: number): void => {
    const best = lists[group];
    const own = best.findIndex((each) => each.attribute === attribute);
    if (best[own]?.weight >= weight) return;
    if (own >= 0) best.splice(own, 1);
    best.splice(best.findLastIndex((each) => each.weight >= weight) + 1, 0, { attribute, weight });
    best.length = Math.min(best.length, count);
    groupOf.forEach((other, state) => other === group && (bars[state] = best[count - 1]?.weight ?? 0));
  };
  const { rowStates } = tagger.crf;
  for (let attribute = 0; attribute < attributeCount; attribute++) {
    // In a large model, what was seen only once or twice is not worth naming.
    if (firstToken[attribute] < 0 || (attributeCount > MOST_ROWS_READ && rowStates[2 * attribute + 1] <= 2)) continue;
    for (let state = 0; state < bars.length; state++) {
      if (weights[attribute * stride + state] > bars[state])
        offer(attribute, groupOf[state], weights[attribute * stride + state]);
    }
  }
  return names.map((label, group) => {
    const best = lists[group];
    const features = best.flatMap(({ attribute, weight }) => {
      const feature = nameOf(attribute);
      return feature === undefined ? [] : { feature, weight };
    });
    return { label, features };
  });
}

/** The lattice of the whole sentence under its labels, cut to the tokens of `shown`. The path's probability is not cut. */
export function latticeOf(tagger: Tagger, sentence: Sentence, shown: Extent): LatticeView {
  const lattice = new Lattice(tagger.crf, tagger.batch([sentence], 'constrained'));
  const states = statesOf(tagger.labels);
  const whole = [...lattice.path.subarray(0, lengthOf(sentence))];
  const path = whole.slice(shown.start, shown.end);
  const marginals = path.map((_, k) => states.map((_, state) => lattice.marginal(shown.start + k, state)));
  // A pair is no likelier than either of its ends.
  const likely = marginals.map((row) => row.flatMap((marginal, state) => (marginal >= LEAST_EDGE ? state : [])));
  const edges = likely.flatMap((targets, token) =>
    (likely[token - 1] ?? []).flatMap((from) =>
      targets.map((to) => ({ token, from, to, probability: lattice.runMarginal(shown.start + token - 1, [from, to]) })),
    ),
  );
  return {
    states,
    marginals,
    edges: edges.filter(({ probability }) => probability >= LEAST_EDGE),
    path,
    pathProbability: Math.min(1, lattice.runMarginal(0, whole)),
    firstToken: shown.start,
    sentenceLength: whole.length,
  };
}
