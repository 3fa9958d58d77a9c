/** How AdaGrad learns a model's weights. They are saved with it, so that further training goes on alike. */
export interface TrainingSettings {
  /** How far the right path must lead. A margin inflates the scores, so such a model is calibrated. */
  margin: number;
  /** Quick updates leave attributes out at random, which suits plain ones that overlap a lot. */
  dropout: boolean;
  /** A large model drops its small weights. */
  prunes: boolean;
  /** The learning rate where tokens are words, and where they are characters. */
  rates: { words: number; characters: number };
  /** The passes are `budget` over the root of the token count, up to `most`. */
  passes: { most: number; budget: number };
}

export const MARGIN_TRAINING: TrainingSettings = {
  margin: 2,
  dropout: true,
  prunes: true,
  rates: { words: 0.2, characters: 0.12 },
  passes: { most: 12, budget: 2500 },
};

/** The plain CRF that other toolkits train. */
export const PLAIN_TRAINING: TrainingSettings = {
  margin: 0,
  dropout: false,
  prunes: true,
  rates: { words: 0.4, characters: 0.4 },
  passes: { most: 30, budget: 1500 },
};
