// Scores are percentages; probabilities run from 0 to 1.
import type { Range } from '../corpus/changes';

/** `runs`: the files mark no documents. `runs within documents`: they mark too few, or one has most of the text. */
export type Dealt = 'documents' | 'runs' | 'runs within documents';

/** No score comes from a sentence that its model was trained on. */
export interface Evaluation {
  method: 'test files' | 'cross-validation';
  folds?: number;
  /** What the folds hold, and what the interval resamples. */
  dealt: Dealt;
  sentences: number;
  /** Test sentences that are also in the training files. They are left out of the scores. */
  duplicates: Example[];
  duplicateCount: number;
  precision: number;
  recall: number;
  f1: number;
  /** 95%, by resampling documents or runs. */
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
