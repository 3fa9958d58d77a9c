import type { ReadOptions, Shape } from '../../corpus/format';
import type { WordCuts } from '../../corpus/running/word-cuts';
import { lengthOf, type Sentence } from '../../corpus/sentence';
import { OUTSIDE } from '../../corpus/task';
import { NO_PROFILE, type TextProfile } from '../../features/text-profile';
import { withoutComments } from '../../features/template';
import type { WordPaths } from '../../features/word-paths';
import type { LabelPattern } from './patterns';
import { MARGIN_TRAINING, PLAIN_TRAINING, type TrainingSettings } from './training-settings';
import type { WordList } from './word-lists';

/** Where a model's features come from. feature-sources.ts turns each field into rules. */
export interface Features {
  /** The built-in features, and the memory of how words were labelled. */
  defaults?: true;
  /** The text of a feature template. */
  template?: string;
  /** The data must bring its own attributes, since no rule reads its text. */
  fromData?: true;
  /** The library's feature functions that the model was trained with, by name. */
  functions?: string[];
  wordLists?: WordList[];
  patterns?: LabelPattern[];
  vectors?: WordPaths;
  clusters?: WordPaths;
}

/** What is fixed before training: the shape of the data, the features, and how their weights are learned. */
export interface ModelDesign extends Shape {
  features: Features;
  training: TrainingSettings;
  /** How the training files were read, for reading others of that format alike. */
  source?: { format: string } & ReadOptions;
  /** As in other toolkits, the ends of a sentence have no weights. */
  lacksStartAndStop?: boolean;
  /** Input columns that the default features leave out. */
  ignoredColumns?: number[];
  /** Most tokens are single characters, as in Chinese. Training works it out. */
  areCharacters?: boolean;
  /** Where the words of running text are cut. Training works it out. */
  cuts?: WordCuts;
  /** For the default features. Training works it out if it is not given. */
  profile?: TextProfile;
}

/** A design with the training that suits its features. The defaults are used where nothing else describes the text. */
export function designFor({ spelling, inputCount }: Shape, features: Features = {}): ModelDesign {
  if (features.template === undefined && !features.fromData)
    return { spelling, inputCount, features: { ...features, defaults: true }, training: MARGIN_TRAINING };
  // Where features have values of their own, a small weight can matter as much as a large one.
  const prunes = !features.fromData && !features.functions;
  const template = features.template && withoutComments(features.template);
  return { spelling, inputCount, features: { ...features, template }, training: { ...PLAIN_TRAINING, prunes } };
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
export function withoutProfile(design: ModelDesign): ModelDesign {
  return { ...design, profile: NO_PROFILE };
}
