import type { ReadOptions, Shape } from '../../corpus/format';
import { InputError } from '../../corpus/input-error';
import type { WordCuts } from '../../corpus/running/word-cuts';
import { lengthOf, type Sentence } from '../../corpus/sentence';
import { OUTSIDE } from '../../corpus/task';
import type { Learns } from '../../crf/crf';
import { defaultRules } from '../../features/defaults';
import type { Rule } from '../../features/rules';
import { parseTemplate, type Template } from '../../features/template';
import { NO_PROFILE, profileRules, type TextProfile } from '../../features/text-profile';
import { pathRules, type WordPaths } from '../../features/word-paths';
import type { WordList } from './word-lists';

/** What is fixed before training: the shape of the data, and the features. */
export interface Design extends Shape {
  /** How the training files were read, for reading others of that format alike. */
  source?: { format: string } & ReadOptions;
  /** The text of a feature template. Without one, the default features are used. If it is empty, the data brings its own. */
  template?: string;
  /** The library's feature functions that the model was trained with, by name. */
  functions?: string[];
  /** As in other toolkits, the ends of a sentence have no weights. */
  lacksStartAndStop?: boolean;
  /** Input columns that the default features leave out. */
  ignoredColumns?: number[];
  /** Most tokens are single characters, as in Chinese. Training works it out. */
  areCharacters?: boolean;
  /** Where the words of running text are cut. Training works it out. */
  cuts?: WordCuts;
  wordLists?: WordList[];
  vectors?: WordPaths;
  clusters?: WordPaths;
  /** For the default features. Training works it out if it is not given. */
  profile?: TextProfile;
}

export function featuresOf(design: Design): { rules: Rule[]; stepRules: Rule[]; learns: Learns } {
  const {
    template,
    inputCount,
    ignoredColumns = [],
    profile = NO_PROFILE,
    areCharacters = false,
    vectors,
    clusters,
  } = design;
  const given = [...(vectors ? pathRules('vector', vectors) : []), ...(clusters ? pathRules('cluster', clusters) : [])];
  const learns = design.lacksStartAndStop ? 'neighbours' : 'all';
  if (template === '') return { rules: given, stepRules: [], learns };
  if (template === undefined) {
    const columns = Array.from({ length: inputCount - 1 }, (_, index) => index + 1).filter(
      (column) => !ignoredColumns.includes(column),
    );
    return {
      rules: [...defaultRules(columns, areCharacters), ...profileRules(profile, areCharacters), ...given],
      stepRules: [],
      learns,
    };
  }
  const { rules, stepRules, transitions, problems } = parseTemplate(template, inputCount);
  if (problems.length > 0) throw new InputError(problems[0].message, undefined, problems[0].line);
  return { rules: [...rules, ...given], stepRules, learns: transitions ? learns : 'none' };
}

const SAMPLE_SENTENCES = 500;

/** The feature columns that spell out the label, such as gold tags beside a copy that is being corrected. */
export function findGiveaways(sentences: readonly Sentence[], inputCount: number): number[] {
  const stride = Math.ceil(sentences.length / SAMPLE_SENTENCES);
  const sample = sentences.filter((sentence, index) => index % stride === 0 && lengthOf(sentence) > 0);
  const giveaways: number[] = [];
  for (let column = 1; column < inputCount; column++) {
    let [spans, copies] = [0, 0];
    for (const { columns, spans: known } of sample) {
      for (const { start, label } of known) {
        if (label === OUTSIDE) continue;
        const cell = columns[column][start];
        spans++;
        if (cell === label || cell.endsWith(`-${label}`)) copies++;
      }
    }
    if (copies > spans * 0.98) giveaways.push(column);
  }
  return giveaways;
}

/** For a rough model that is needed at once. */
export function withoutProfile(design: Design): Design {
  return { ...design, profile: NO_PROFILE };
}

export function templateProblems(text: string, inputCount: number): Template['problems'] {
  return parseTemplate(text, inputCount).problems;
}
