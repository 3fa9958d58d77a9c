import type { Sentence } from '../../corpus/sentence';

/** Tells whether a project has lost any of its text. Labelling a sentence replaces it, but keeps its text. */
export class TextWatch {
  private sentences: readonly Sentence[] = [];

  /** Takes in the present sentences, and says whether those of the last call are all among them, in their order. */
  advance(sentences: readonly Sentence[]): 'kept' | 'lost' {
    const earlier = this.sentences;
    this.sentences = sentences;
    let found = 0;
    for (const sentence of sentences) if (found < earlier.length && haveSameText(earlier[found], sentence)) found++;
    return found === earlier.length ? 'kept' : 'lost';
  }
}

function haveSameText(a: Sentence, b: Sentence): boolean {
  if (a === b) return true;
  const [first, second] = [a.columns[0], b.columns[0]];
  return first.length === second.length && first.every((token, k) => token === second[k]);
}
