// A new label starts as a branch of the label that the model gave its examples. It takes that parent's weights, less a
// handicap that only a likeness to the examples makes up for. Weights of zero would win wherever the model is unsure.
import { overlaps, type Sentence, type Span } from '../../corpus/sentence';
import { OUTSIDE } from '../../corpus/task';
import { Crf } from '../../crf/crf';
import { Extractor } from '../../features/extractor';
import { expand } from '../../features/rules';
import type { LabelSet } from './label-set';
import type { Tally } from './tally';
/** What this needs of a tagger. */
interface Model {
  labels: LabelSet;
  crf: Crf;
  tally: Tally;
  extractor: Extractor;
  tag(sentences: readonly Sentence[]): Span[][];
  inputsOf(sentence: Sentence): string[][];
  remember(sentence: Sentence, change: 1 | -1): void;
  rowOf(text: string): number;
}

/** A model with fewer attributes, which is that of some ten sentences, has too little to hand down. */
const LEAST_ATTRIBUTES = 2500;
const MOST_EXAMPLES = 50;
const HANDICAP = 10;
/** The share of an example's traits that a token needs. `O` may only mean that the label did not exist yet. */
const [LIKENESS_TO_LEAVE_OUTSIDE, LIKENESS_TO_LEAVE_A_LABEL] = [0.63, 0.9];
/** An attribute that is much rarer than this names the word itself, and says little of its kind. */
const TRAIT_COUNT = 20;

export interface Branch {
  label: string;
  parent: string;
  examples: { sentence: Sentence; span: Span }[];
}

export function canBranch({ crf, labels }: Model): boolean {
  return crf.attributeCount >= LEAST_ATTRIBUTES && labels.labels.length > 0;
}

/** Finds a parent for each of these labels that the model lacks. */
export function planBranches(tagger: Model, names: string[], sentences: readonly Sentence[]): Branch[] {
  const { labels } = tagger;
  if (!canBranch(tagger)) return [];
  return names
    .filter((label) => !labels.labels.includes(label))
    .map((label) => {
      const examples = sentences
        .flatMap((sentence) =>
          sentence.spans.filter((span) => span.label === label).map((span) => ({ sentence, span })),
        )
        .slice(0, MOST_EXAMPLES);
      const guesses = examples.map(
        ({ sentence, span }) => tagger.tag([sentence])[0].find((guess) => overlaps(guess, span))?.label ?? OUTSIDE,
      );
      const votes = (name: string): number => guesses.filter((guess) => guess === name).length;
      const candidates = labels.outside < 0 ? labels.labels : [OUTSIDE, ...labels.labels];
      return { label, parent: candidates.reduce((best, name) => (votes(name) > votes(best) ? name : best)), examples };
    });
}

/** For each state of `labels`, the state of `earlier` whose weights it takes, or -1. */
export function inheritedStates(labels: LabelSet, earlier: LabelSet, branches: Branch[]): number[] {
  const sources = labels.statesIn(earlier);
  for (const { label, parent } of branches) {
    const parentStates = allStates(earlier, parent);
    allStates(labels, label).forEach((state, role) => (sources[state] = parentStates[role]));
  }
  return sources;
}

/** Sets a label apart from the parent whose weights it has just taken. */
export function separate(tagger: Model, { label, parent, examples }: Branch): void {
  const { labels, crf } = tagger;
  for (const state of new Set(allStates(labels, label))) crf.handicap(state, HANDICAP);
  const likeness = labels.isOutside(parent) ? LIKENESS_TO_LEAVE_OUTSIDE : LIKENESS_TO_LEAVE_A_LABEL;
  const tokens = examples.flatMap(({ sentence, span }) =>
    labels.statesOf(span)!.map((state, k) => ({ state, attributes: ownAttributes(tagger, sentence, span.start + k) })),
  );
  const countOf = (attribute: number): number => crf.rowStates[2 * attribute + 1] + 1;
  const commonest = tokens
    .flatMap(({ attributes }) => attributes.map(countOf))
    .reduce((a, b) => Math.max(a, b), tagger.tally.tokens);
  for (const { state, attributes } of tokens) {
    // A trait is worth most if it is shared by some tokens, but not by many.
    const worths = attributes
      .map(countOf)
      .map((count) => (Math.log(1 + commonest / count) * count) / (count + TRAIT_COUNT));
    const total = worths.reduce((sum, worth) => sum + worth, 0);
    const weight = HANDICAP / likeness / tokens.filter((token) => token.state === state).length;
    attributes.forEach((attribute, at) => crf.addToWeight(attribute, state, (weight * worths[at]) / total));
  }
}

/** The attributes of a token that do not depend on its neighbours. */
function ownAttributes(tagger: Model, sentence: Sentence, token: number): number[] {
  // They are taken as they will be once the sentence is remembered, or the word itself would fall short of its example.
  tagger.remember(sentence, 1);
  const inputs = tagger.inputsOf(sentence);
  tagger.remember(sentence, -1);
  const byRules = tagger.extractor.rules
    .filter(({ macros }) => macros.length > 0 && macros.every(({ offset }) => offset === 0))
    .flatMap((rule) => expand(rule, inputs, token) ?? []);
  const given = sentence.attributes?.[token].flatMap(([name, value]) => (value === 1 ? name : [])) ?? [];
  return [...byRules, ...given].map((text) => tagger.rowOf(text)).filter((attribute) => !tagger.crf.isFixed(attribute));
}

/** A label's state for a whole span, then for the start, the middle and the end of one. */
function allStates(labels: LabelSet, label: string): number[] {
  return [1, 3].flatMap((end) => labels.statesOf({ start: 0, end, label })!);
}
