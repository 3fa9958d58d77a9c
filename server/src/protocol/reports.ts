// The data behind the dashboard and "Explain Sentence". Scores are percentages; probabilities run from 0 to 1.
import type { Position, Range } from 'vscode-languageserver';
import type { LabelInfo, Task } from './messages';

/** `{uri, workDoneToken?}`. It reports progress, can be cancelled, and fails with a message for the user. */
export const REPORT = 'marginalia/report';

export interface ProjectReport {
  task: Task;
  labels: LabelInfo[];
  progress: { sentences: number; reviewed: number; tokens: number; reviewedTokens: number };
  /** Missing while too little is labelled to score. */
  evaluation?: Evaluation;
  /** Between the model's states, such as `B-PER`. A banned transition is null. `from` includes START, and `to` STOP. */
  transitions: { from: string; to: string; weight: number | null }[];
  topFeatures: { label: string; features: { feature: string; weight: number }[] }[];
}

/** No score comes from a sentence that its model was trained on. */
export interface Evaluation {
  method: 'test files' | 'cross-validation';
  folds?: number;
  sentences: number;
  /** Test sentences that are also in the training files. They are left out of the scores. */
  duplicates: Example[];
  duplicateCount: number;
  precision: number;
  recall: number;
  f1: number;
  /** 95%, by resampling sentences. */
  interval: [number, number];
  curve: { sentences: number; f1: number; interval: [number, number] }[];
  /** How twice the labels would change F1, at least 4 times in 5. Missing while it is too early to tell. */
  gainRange?: [number, number];
  labels: { label: string; gold: number; found: number; precision: number; recall: number; f1: number }[];
  /** `O` stands for no span. `wrongEdges`: the labels agree but the spans do not. Examples are a sample. */
  confusion: { gold: string; predicted: string; wrongEdges?: boolean; count: number; examples: Example[] }[];
  reliability: { confidence: number; accuracy: number; count: number }[];
  calibrationError: number;
}

export interface Example {
  uri: string;
  range: Range;
  before: string;
  text: string;
  after: string;
}

/** The answer is null where there is no sentence or no model. */
export const LATTICE = 'marginalia/lattice';

export interface LatticeParams {
  uri: string;
  position: Position;
}

export interface SentenceLattice {
  /** A long sentence is cut to the tokens around the position. */
  tokens: { text: string; range: Range; /** Its label is in the file. */ isKnown: boolean }[];
  /** `name` is such as `B-PER`, or "word start" in a segmentation. */
  states: { name: string; label: string }[];
  labels: LabelInfo[];
  /** For each token and state. */
  marginals: number[][];
  /** The pair marginals that are large enough to draw, from `token - 1` to `token`. */
  edges: { token: number; from: number; to: number; probability: number }[];
  path: number[];
  /** Of the best path through the whole sentence, even where `tokens` holds only part of it. */
  pathProbability: number;
  /** Where `tokens` starts in the sentence, from 0. */
  firstToken: number;
  sentenceLength: number;
}
