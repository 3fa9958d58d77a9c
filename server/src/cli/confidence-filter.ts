import { InputError } from '../corpus/input-error';
import type { Sentence, Span } from '../corpus/sentence';
import { OUTSIDE } from '../corpus/task';
import { scoreLabels } from '../tagger/decode/reading';
import type { Tagger } from '../tagger/model/tagger';

/** Drops and counts the spans that a model is not sure enough of. */
export class ConfidenceFilter {
  dropped: number = 0;

  constructor(
    private readonly tagger: Tagger,
    readonly least: number,
  ) {
    // Elsewhere a token that lost its guess would be written as O, which is no answer there.
    if (tagger.labels.task !== 'spans')
      throw new InputError('here --min-confidence needs a model of spans; tag --to jsonl, and give it to convert');
  }

  keep(sentence: Sentence, spans: Span[], known: readonly Span[]): Span[] {
    if (spans.length === 0) return spans;
    const scored = scoreLabels(this.tagger, known.length > 0 ? sentence : { ...sentence, spans: [] }, spans);
    const kept = spans.filter(
      (span, k) => span.label === OUTSIDE || known.includes(span) || scored[k].confidence >= this.least,
    );
    this.dropped += spans.length - kept.length;
    return kept;
  }
}
