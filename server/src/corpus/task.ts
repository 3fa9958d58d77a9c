/** The label of every span in a segmentation. */
export const WORD = 'WORD';

/** What a label is attached to: a run of tokens, every single token, or the words that characters form. */
export type Task = 'spans' | 'tags' | 'segment';

/** The label of a token that is known to lie outside every span. */
export const OUTSIDE = 'O';
