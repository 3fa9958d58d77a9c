// The models that a CRF is usually compared with. Each gives its scores to the one lattice for decoding. They need
// fully labelled sentences, since each token is an example of its own.
import { lengthOf, type Sentence, type Span } from '../corpus/sentence';
import { Epochs } from '../crf/adagrad';
import { FREE, penaltyRow, type Batch } from '../crf/batch';
import { Crf } from '../crf/crf';
import { lower, shortShape } from '../features/defaults';
import type { LabelSet } from '../tagger/model/label-set';
import { bestSpans, type Tagger } from '../tagger/model/tagger';
import { heldOutBatch, scheduleFor } from '../tagger/train/training';

export type Decoder = (sentences: readonly Sentence[]) => Span[][];

/** The CRF's features with no transitions: p(y[k] | x). `tagger` lends its features, and was trained on `sentences`. */
export function maximumEntropy(tagger: Tagger, sentences: readonly Sentence[]): Decoder {
  const batch = heldOutBatch(tagger, sentences).batch;
  const classifier = new Crf(tagger.labels.stateCount, undefined, 'none');
  classifier.growAttributes(tagger.crf.attributeCount);
  fitTokens(tagger, classifier, batch);
  const crf = new Crf(tagger.labels.stateCount, tagger.labels.allows);
  crf.growAttributes(classifier.attributeCount);
  crf.weights.set(classifier.weights);
  return (test) => decode(crf, tagger.labels, tagger.batch(test, 'free'));
}

/** A maximum-entropy Markov model: p(y[k] | y[k - 1], x), normalised over the labels that can follow y[k - 1]. */
export function memm(tagger: Tagger, sentences: readonly Sentence[]): Decoder {
  const { labels } = tagger;
  const count = labels.stateCount;
  const batch = heldOutBatch(tagger, sentences).batch;
  // Two more attributes name the previous label, START included: one is learned, and one holds its bans.
  const [learned, bans] = [tagger.crf.attributeCount, tagger.crf.attributeCount + count + 1];
  const classifier = new Crf(count, undefined, 'none');
  const { stride } = classifier;
  classifier.growAttributes(bans + count + 1);
  for (let u = 0; u <= count; u++) {
    classifier.fixWeight(bans + u, 0, 0);
    for (let v = 0; v < count; v++)
      classifier.weights[(bans + u) * stride + v] = labels.allows(u === count ? -1 : u, v) ? 0 : -25;
  }
  const starts = new Set(batch.sentenceStarts);
  fitTokens(tagger, classifier, batch, (token) =>
    [learned, bans].map((first) => first + (starts.has(token) ? count : batch.constraints[token - 1])),
  );

  const crf = new Crf(count, labels.allows);
  crf.growAttributes(learned);
  crf.weights.set(classifier.weights.subarray(0, learned * stride));
  crf.transitions.set(classifier.weights.subarray(learned * stride, bans * stride));
  crf.kernels.prepareTransitions();
  const states = [...Array(count).keys()];
  const successors = states.map((u) => states.filter((v) => labels.allows(u, v)));
  return (test) =>
    test.map((sentence) => {
      // The normaliser of step k depends only on the label before it, so it can be charged to that token's score.
      const one = tagger.batch([sentence], 'free');
      const { weights, transitions } = crf;
      const penalties = sentence.columns[0].map((_, k) => {
        if (k === lengthOf(sentence) - 1) return states.map(() => 0);
        const scores = new Float64Array(count);
        for (let j = one.tokenStarts[k + 1]; j < one.tokenStarts[k + 2]; j++) {
          for (let v = 0; v < count; v++) scores[v] += (one.values?.[j] ?? 1) * weights[one.attributes[j] * stride + v];
        }
        return states.map(
          (u) =>
            -Math.log(successors[u].reduce((sum, v) => sum + Math.exp(scores[v] + transitions[u * stride + v]), 0)),
        );
      });
      return decode(crf, labels, { ...one, penalties, constraints: one.constraints.map((_, k) => penaltyRow(k)) })[0];
    });
}

const SMOOTHING = 0.01;

/** A hidden Markov model: p(y[k] | y[k - 1]) p(word | y[k]). A word seen once stands for unknown words that look like it. */
export function hmm(labels: LabelSet, sentences: readonly Sentence[]): Decoder {
  const frequencies = new Map<string, number>();
  for (const { columns } of sentences)
    for (const word of columns[0]) frequencies.set(word, (frequencies.get(word) ?? 0) + 1);
  const symbolsOf = (word: string): string[] => [
    ` ${word}`,
    `${shortShape(word)} ${lower(word).slice(-2)}`,
    shortShape(word),
    '\n',
  ];
  const rows = new Map<string, number>([['\n', 0]]);
  for (const [word, frequency] of frequencies)
    for (const symbol of symbolsOf(word).slice(0, frequency > 1 ? 1 : 3))
      rows.set(symbol, rows.get(symbol) ?? rows.size);
  const count = labels.stateCount;
  const crf = new Crf(count, labels.allows);
  crf.growAttributes(rows.size);
  const { weights, transitions, stride } = crf;
  const totals = new Float64Array(count + 1);
  for (const sentence of sentences) {
    const path = new Int32Array(lengthOf(sentence));
    labels.constrain(sentence, path, 0, 'constrained');
    path.forEach((state, k) => {
      const word = sentence.columns[0][k];
      for (const symbol of symbolsOf(word).slice(0, frequencies.get(word)! > 1 ? 1 : 4))
        weights[rows.get(symbol)! * stride + state]++;
      transitions[(path[k - 1] ?? count) * stride + state]++;
      totals[state]++;
    });
    transitions[(count + 1) * stride + path.at(-1)!]++;
    totals[count]++;
  }
  for (let v = 0; v < count; v++) {
    const logOf = (seen: number, total: number, kinds: number): number =>
      Math.log((seen + SMOOTHING) / (total + SMOOTHING * kinds));
    for (let row = 0; row < rows.size; row++)
      weights[row * stride + v] = logOf(weights[row * stride + v], totals[v], rows.size);
    for (let u = 0; u <= count + 1; u++)
      transitions[u * stride + v] = logOf(transitions[u * stride + v], totals[u > count ? v : u], count + 1);
  }
  crf.kernels.prepareTransitions();
  return (test) =>
    test.map(({ columns: [words] }) => {
      const attributes = Int32Array.from(words, (word) =>
        rows.get(symbolsOf(word).find((symbol) => rows.has(symbol))!)!,
      );
      const tokenStarts = Int32Array.from({ length: words.length + 1 }, (_, k) => k);
      return decode(crf, labels, {
        sentenceStarts: Int32Array.of(0, words.length),
        tokenStarts,
        attributes,
        constraints: attributes.map(() => FREE),
        penalties: [],
      })[0];
    });
}

/** Trains on each token as a sentence of its own, perhaps with more attributes. */
function fitTokens(tagger: Tagger, classifier: Crf, batch: Batch, more: (token: number) => number[] = () => []): void {
  const tokens = batch.constraints.length;
  const added = more(0).length;
  const tokenStarts = batch.tokenStarts.subarray(0, tokens + 1).map((start, token) => start + token * added);
  const attributes = new Int32Array(tokenStarts[tokens]);
  const values = batch.values && new Float32Array(attributes.length).fill(1);
  for (let token = 0; token < tokens; token++) {
    const [from, to] = batch.tokenStarts.subarray(token, token + 2);
    attributes.set([...batch.attributes.subarray(from, to), ...more(token)], tokenStarts[token]);
    values?.set(batch.values!.subarray(from, to), tokenStarts[token]);
  }
  classifier.countReferences(attributes, 1);
  const single = {
    ...batch,
    sentenceStarts: tokenStarts.map((_, token) => token),
    tokenStarts,
    attributes,
    values,
    hasSteps: false,
  };
  const schedule = { ...scheduleFor(tagger), seed: 1 };
  new Epochs(classifier, single, { ...schedule, objective: { ...schedule.objective, margin: 0 } }).run(schedule.count, [
    ...batch.constraints.keys(),
  ]);
}

function decode(crf: Crf, labels: LabelSet, batch: Batch): Span[][] {
  return bestSpans(crf, labels, { ...batch, hasSteps: false });
}
