// To add a source, give it a field in `Features` and a line in `sourcesOf`. Training, tagging and saving need no change.
import { InputError } from '../../corpus/input-error';
import type { SentenceText } from '../../corpus/sentence';
import { defaultRules } from '../../features/defaults';
import type { Rule } from '../../features/rules';
import { parseTemplate, withoutComments, type Template } from '../../features/template';
import { NO_PROFILE, profileRules } from '../../features/text-profile';
import { pathRules } from '../../features/word-paths';
import type { ModelDesign } from './design';
import { MatchFeatures } from './matches';
import type { LabelMemory } from './memory';
import { PatternMatcher } from './patterns';
import { WordListMatcher } from './word-lists';

export interface FeatureSource {
  /** `firstColumn` is the number of the first column that this source derives. */
  rules(firstColumn: number): Rule[];
  /** Rules for the step between two labels. */
  stepRules?: Rule[];
  /** Pairs of labels are to have no weights of their own. */
  lacksTransitions?: boolean;
  columnCount?: number;
  /** Columns worked out from the text. There is no `memory` where it would give the sentence's own labels away. */
  columns?(text: SentenceText, memory?: LabelMemory): string[][];
}

/** The sources that follow from the design alone. Their order numbers the attributes. */
export function sourcesOf(design: ModelDesign): FeatureSource[] {
  const { defaults, template, vectors, clusters } = design.features;
  return [
    defaults && defaultSource(design),
    template === undefined ? undefined : templateSource(template, design.inputCount),
    vectors && { rules: () => pathRules('vector', vectors) },
    clusters && { rules: () => pathRules('cluster', clusters) },
  ].filter((source) => source !== undefined);
}

/** The source for word lists and patterns, which also suggests. */
export function matchFeaturesOf({ features, cuts, spelling: { task } }: ModelDesign): MatchFeatures | undefined {
  const matchers = [
    features.wordLists?.length ? new WordListMatcher(features.wordLists, cuts) : [],
    features.patterns?.length ? new PatternMatcher(features.patterns, task) : [],
  ].flat();
  return matchers.length > 0 ? new MatchFeatures(matchers, task) : undefined;
}

export function templateProblems(text: string, inputCount: number): Template['problems'] {
  return parseTemplate(withoutComments(text), inputCount).problems;
}

function defaultSource(design: ModelDesign): FeatureSource {
  const { inputCount, ignoredColumns = [], profile = NO_PROFILE, areCharacters = false } = design;
  const columns = [...Array(inputCount).keys()].filter((column) => column > 0 && !ignoredColumns.includes(column));
  return { rules: () => [...defaultRules(columns, areCharacters), ...profileRules(profile, areCharacters)] };
}

function templateSource(text: string, inputCount: number): FeatureSource {
  const { rules, stepRules, transitions, problems } = parseTemplate(text, inputCount);
  if (problems.length > 0) throw new InputError(problems[0].message, undefined, problems[0].line);
  return { rules: () => rules, stepRules, lacksTransitions: !transitions };
}
