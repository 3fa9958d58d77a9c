/** A token whose label is not constrained. */
export const FREE = -1;

/** The score of something that cannot happen. */
export const IMPOSSIBLE = -1e30;

/** Sentences as the kernels read them. Every sentence has at least one token. */
export interface Batch {
  /** Sentence s holds the tokens from `sentenceStarts[s]` up to `sentenceStarts[s + 1]`. */
  sentenceStarts: Int32Array;
  /** Token t holds the attributes from `tokenStarts[t]` up to `tokenStarts[t + 1]`. */
  tokenStarts: Int32Array;
  attributes: Int32Array;
  /** One for each entry of `attributes`. Without them, every value is 1. */
  values?: Float32Array;
  /**
   * Transitions depend on the input. After its T tokens, `tokenStarts` then goes on with T * L lists: the attributes of
   * the step into each token from each label.
   */
  hasSteps?: boolean;
  /** For each token: its label, FREE, or `penaltyRow(k)`. */
  constraints: Int32Array;
  /** Rows that are added to a token's label scores. A row of 0 and IMPOSSIBLE is a set of allowed labels. */
  penalties: number[][];
  /** A lattice scales the model's scores by this, and leaves the penalties as they are. */
  modelShare?: number;
}

export function penaltyRow(index: number): number {
  return -2 - index;
}
