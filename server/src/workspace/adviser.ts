import { hasError, type PlacedSentence } from '../corpus/format';
import { byStart, overlaps, type Extent, type Span } from '../corpus/sentence';
import { explain, scoreLabels, suggest, type Explanation, type ScoredSpan } from '../tagger/reading';
import { released, spanAt } from './labelling';
import type { Learner } from './learner';

/** What could be accepted for some unlabelled tokens: a guess in the file, else the model's suggestion. */
export interface Proposal extends ScoredSpan {
  isWritten: boolean;
}

const MOST_DOUBTS_IN_A_SENTENCE = 3;
const MOST_CACHED_SENTENCES = 2000;

/** The model's opinion of sentences, worked out once for each revision. */
export class Adviser {
  private readonly cache: Map<PlacedSentence, ScoredSpan[]> = new Map();
  private cachedRevision: number = -1;

  constructor(private readonly learner: Learner) {}

  /** The best path over the unlabelled tokens, with each `O` token as a span. */
  suggestions(sentence: PlacedSentence): ScoredSpan[] {
    const { tagger, revision } = this.learner;
    if (!tagger || sentence.reviewed || hasError(sentence)) return [];
    if (revision !== this.cachedRevision || this.cache.size > MOST_CACHED_SENTENCES) this.cache.clear();
    this.cachedRevision = revision;
    let spans = this.cache.get(sentence);
    if (!spans) this.cache.set(sentence, (spans = suggest(tagger, sentence)));
    return spans;
  }

  proposals(sentence: PlacedSentence): Proposal[] {
    const { guesses } = sentence;
    const suggested = this.suggestions(sentence).filter((span) => !guesses.some((guess) => overlaps(guess, span)));
    // Without a model there is no reason to doubt a guess.
    const written =
      guesses.length > 0
        ? (this.score(sentence, guesses) ?? guesses.map((guess) => ({ ...guess, confidence: 1 })))
        : [];
    return [
      ...written.map((span) => ({ ...span, isWritten: true })),
      ...suggested.map((span) => ({ ...span, isWritten: false })),
    ].sort(byStart);
  }

  /** The span that a bare cursor on this token stands for. */
  spanUnder(sentence: PlacedSentence, token: number): Extent {
    const { start, end } = spanAt(sentence.spans, token) ??
      spanAt(this.proposals(sentence), token) ?? { start: token, end: token + 1 };
    return { start, end };
  }

  /** What the model would say of a token if it had no label. */
  explain(sentence: PlacedSentence, token: number): Explanation | undefined {
    const { tagger } = this.learner;
    if (!tagger || hasError(sentence)) return undefined;
    const known = spanAt(sentence.spans, token);
    return explain(
      tagger,
      known ? released(sentence, known) : sentence,
      token,
      known !== undefined && this.learner.knows(sentence),
    );
  }

  /** The probability of each span, if the tokens that they cover had no labels. */
  score(sentence: PlacedSentence, spans: readonly Span[]): ScoredSpan[] | undefined {
    const { tagger } = this.learner;
    return tagger && !hasError(sentence) ? scoreLabels(tagger, spans.reduce(released, sentence), spans) : undefined;
  }
}

/** The least certain of a sentence's proposals below the threshold, in the order of the text. */
export function doubtsAmong(proposals: readonly Proposal[], threshold: number): Proposal[] {
  return proposals
    .filter((span) => span.confidence < threshold)
    .sort((a, b) => a.confidence - b.confidence)
    .slice(0, MOST_DOUBTS_IN_A_SENTENCE)
    .sort(byStart);
}
