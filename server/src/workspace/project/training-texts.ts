import { textKey, type Sentence } from '../../corpus/sentence';

/** The text of the labelled training sentences, for telling which test sentences repeat one. */
export class TrainingTexts {
  private readonly counts: Map<string, number> = new Map();
  /** A test file is checked again after every change, so its keys are kept. */
  private readonly keys: WeakMap<Sentence, string> = new WeakMap();

  count(sentences: readonly Sentence[], change: 1 | -1): void {
    for (const key of sentences.map(textKey)) {
      const count = (this.counts.get(key) ?? 0) + change;
      if (count > 0) this.counts.set(key, count);
      else this.counts.delete(key);
    }
  }

  has(sentence: Sentence): boolean {
    if (!this.keys.has(sentence)) this.keys.set(sentence, textKey(sentence));
    return this.counts.has(this.keys.get(sentence)!);
  }
}
