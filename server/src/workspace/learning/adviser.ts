import { awaitsReview } from '../../corpus/file-content';
import { hasError, type PlacedSentence } from '../../corpus/format';
import { released, spanAt } from '../../corpus/labelling';
import { byStart, lengthOf, overlaps, type Extent, type Sentence, type Span } from '../../corpus/sentence';
import {
  boundaryMarginals,
  explain,
  constrainedReadings,
  scoreLabels,
  suggest,
  type Explanation,
  type ScoredSpan,
} from '../../tagger/decode/reading';
import { modelShare, Trust } from '../../tagger/decode/trust';
import type { Leaning } from '../../tagger/model/tagger';
import type { Learner } from './learner';

/** What could be accepted for some unlabelled tokens: a guess in the file that stands, else the model's suggestion. */
export interface Proposal extends ScoredSpan {
  isGuess: boolean;
  /** Its tokens hold a guess in the file: this one, or one that it overrules. */
  isWritten: boolean;
}

type ModelSource = Pick<Learner, 'tagger' | 'revision' | 'catchUp'>;

const NO_MODEL: ModelSource = { tagger: undefined, revision: 0, catchUp: () => {} };
const MOST_DOUBTS_IN_A_SENTENCE = 3;
const MOST_READINGS = 50;
const MOST_CACHED_SENTENCES = 2000;

/** The model's opinion of sentences, worked out once for each revision. Without a learner, it has no opinion. */
export class Adviser {
  private readonly cache: Map<PlacedSentence, ScoredSpan[]> = new Map();
  private cachedRevision: number = -1;
  /** The sentence that the user is working on, whose suggestions learning must not change. */
  private held?: { sentence: PlacedSentence; owner: object; spans: ScoredSpan[]; changed: Extent[]; rank?: number };

  constructor(
    private readonly learner: ModelSource = NO_MODEL,
    private readonly isDropped: (label: string) => boolean = () => false,
    private readonly trust: Trust = new Trust(),
  ) {}

  /** The best path over the unlabelled tokens, with each `O` token as a span. It takes another source's opinion in. */
  suggestions(sentence: PlacedSentence): ScoredSpan[] {
    const { tagger, revision } = this.learner;
    if (!awaitsReview(sentence)) return [];
    if (!tagger) return sentence.guesses.filter((guess) => isFromElsewhere(sentence, guess)).map(asCertain);
    if (sentence === this.held?.sentence) this.releaseIfStale();
    if (sentence === this.held?.sentence) return this.held.spans;
    if (revision !== this.cachedRevision || this.cache.size > MOST_CACHED_SENTENCES) this.cache.clear();
    this.cachedRevision = revision;
    let spans = this.cache.get(sentence);
    if (!spans) {
      spans = this.withUnjudged(sentence, suggest(tagger, this.advised(sentence)));
      this.cache.set(sentence, spans);
    }
    return spans;
  }

  /** Holds a sentence of the `owner` file, or lets go. Returns the spans that differ from before its last edit. */
  hold(owner: object, sentence: PlacedSentence | undefined): Extent[] {
    this.releaseIfStale();
    const before = this.held;
    if (sentence && sentence === before?.sentence) return before.changed;
    if (sentence || before?.owner === owner) this.held = undefined;
    if (!sentence) return [];
    this.learner.catchUp();
    if (!this.learner.tagger) return [];
    const spans = this.suggestions(sentence);
    const isEdited =
      before?.owner === owner &&
      before.sentence.line === sentence.line &&
      lengthOf(before.sentence) === lengthOf(sentence);
    const wasShown = (span: Span): boolean => before!.spans.some((old) => isSame(old, span));
    const isNew = (span: Span): boolean => !wasShown(span) && before!.spans.some((old) => overlaps(old, span));
    this.held = { sentence, owner, spans, changed: isEdited ? spans.filter(isNew) : [] };
    return this.held.changed;
  }

  /** Holds the sentence at its next or previous reading. Undefined if there is none. */
  step(owner: object, sentence: PlacedSentence, direction: 1 | -1): { rank: number; probability: number } | undefined {
    this.hold(owner, sentence);
    const { held } = this;
    const { tagger } = this.learner;
    const rank = (held?.rank ?? 0) + direction;
    if (!held || !tagger || !awaitsReview(sentence) || rank < 0 || rank >= MOST_READINGS) return undefined;
    const reading = constrainedReadings(tagger, this.advised(sentence), rank + 1)[rank];
    if (!reading) return undefined;
    const spans = scoreLabels(
      tagger,
      this.advised(sentence),
      reading.spans.filter((span) => !sentence.spans.some((known) => overlaps(known, span))),
    );
    this.held = {
      sentence,
      owner,
      spans,
      rank,
      changed: spans.filter((span) => !held.spans.some((old) => isSame(old, span))),
    };
    return { rank, probability: reading.probability };
  }

  /** For each token, the probability of a boundary before it. */
  boundaries(sentence: PlacedSentence): number[] {
    const { tagger } = this.learner;
    return tagger && awaitsReview(sentence) ? boundaryMarginals(tagger, sentence) : [];
  }

  proposals(sentence: PlacedSentence): Proposal[] {
    const answer = this.suggestions(sentence);
    const guesses = awaitsReview(sentence) ? standingGuesses(sentence, answer) : sentence.guesses;
    const suggested = answer.filter((span) => !guesses.some((guess) => overlaps(guess, span)));
    const written = guesses.length > 0 ? (this.score(sentence, guesses) ?? guesses.map(asCertain)) : [];
    return [
      ...written.map((span) => ({ ...span, isGuess: true, isWritten: true })),
      ...suggested.map((span) => ({
        ...span,
        isGuess: false,
        isWritten: sentence.guesses.some((guess) => overlaps(guess, span)),
      })),
    ].sort(byStart);
  }

  /** The span that a bare cursor on this token stands for. */
  spanUnder(sentence: PlacedSentence, token: number): Extent {
    const { start, end } = spanAt(sentence.spans, token) ??
      spanAt(this.proposals(sentence), token) ?? { start: token, end: token + 1 };
    return { start, end };
  }

  /** What the model says of a token when its label does not bind it. It may have learned from that label. */
  explain(sentence: PlacedSentence, token: number): Explanation | undefined {
    const { tagger } = this.learner;
    if (!tagger || hasError(sentence)) return undefined;
    const known = sentence.gaps ? { start: token, end: token + 1 } : spanAt(sentence.spans, token);
    return explain(tagger, known ? released(sentence, known) : this.advised(sentence), token);
  }

  /** The probability of each span, if the tokens that they cover had no labels. */
  score(sentence: PlacedSentence, spans: readonly Span[]): ScoredSpan[] | undefined {
    const { tagger } = this.learner;
    return tagger && !hasError(sentence)
      ? scoreLabels(tagger, spans.reduce(released, this.advised(sentence)), spans)
      : undefined;
  }

  /** Whether another source's guesses are part of the answer. Once it is reviewed they are part of `Trust`'s counts. */
  weighsOpinion({ opinion, reviewed }: Sentence): boolean {
    const { tagger } = this.learner;
    return !!tagger && !!opinion && !reviewed && tagger.labels.task !== 'segment';
  }

  /** The sentence with what its source's guesses count for. */
  advised(sentence: PlacedSentence): Leaning {
    const { tagger } = this.learner;
    const { opinion, columns } = sentence;
    if (!tagger || !opinion || !this.weighsOpinion(sentence)) return sentence;
    const { sentences, inheritedSentences = 0 } = tagger.tally;
    // A label answers the whole of a guess that it touches, or the guess's other tokens would come back as a span.
    const spans = opinion.spans.filter((guess) => !sentence.spans.some((known) => overlaps(known, guess)));
    const leanings = this.trust.leanings({ ...opinion, spans }, columns[0], tagger.labels);
    return { ...sentence, leanings, modelShare: modelShare(sentences + inheritedSentences) };
  }

  /** The answer, in which the guesses that the model cannot judge yet have their way. */
  private withUnjudged(sentence: PlacedSentence, answer: ScoredSpan[]): ScoredSpan[] {
    const { labels } = this.learner.tagger!;
    const unjudged = sentence.guesses.filter(
      (guess) => isFromElsewhere(sentence, guess) && !this.trust.canJudge(sentence.opinion!, guess, labels),
    );
    if (unjudged.length === 0) return answer;
    const others = answer.filter((span) => !unjudged.some((guess) => overlaps(guess, span)));
    return [...others, ...unjudged.map(asCertain)].sort(byStart);
  }

  /** Holding a sentence must not keep alive a label that has been renamed. */
  private releaseIfStale(): void {
    if (this.held?.spans.some(({ label }) => this.isDropped(label))) this.held = undefined;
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

/** The written guesses that an answer leaves. One from another source must be part of it; any other always stands. */
export function standingGuesses(sentence: Sentence, answer: readonly Span[]): Span[] {
  return sentence.guesses.filter(
    (guess) => !isFromElsewhere(sentence, guess) || answer.some((span) => isSame(span, guess)),
  );
}

export function isFromElsewhere({ opinion, gaps }: Sentence, guess: Span): boolean {
  return !gaps && !!opinion?.spans.some((span) => isSame(span, guess));
}

/** Without a model there is no reason to doubt a guess. */
function asCertain({ start, end, label }: Span): ScoredSpan {
  return { start, end, label, confidence: 1 };
}

function isSame(a: Span, b: Span): boolean {
  return a.start === b.start && a.end === b.end && a.label === b.label;
}
