import { namedOf, overlaps, type Extent, type Sentence, type Span } from '../corpus/sentence';
import { OUTSIDE } from '../corpus/task';
import { readable } from '../corpus/wording';

/** Some tokens, and the spans that should cover them instead, `O` included. */
export interface Correction extends Extent {
  replacement: Span[];
}

export interface CorrectionWords {
  text: string;
  /** What the file says, which is `O` for a missed span. */
  label: string;
  suggested: string;
  /** The tokens of the suggestion, where its edges differ. */
  suggestedText?: string;
}

/** The labels that the file gives these tokens. */
export function labelsWithin(sentence: Sentence, { start, end }: Extent): Span[] {
  return sentence.spans
    .filter((span) => overlaps(span, { start, end }))
    .map((span) =>
      span.label === OUTSIDE ? { ...span, start: Math.max(start, span.start), end: Math.min(end, span.end) } : span,
    );
}

/** A correction in words. The extent is that of the file's spans or, for a missed span, of the suggestion. */
export function describeCorrection(sentence: Sentence, correction: Correction): { extent: Extent } & CorrectionWords {
  const [present, proposed] = [labelsWithin(sentence, correction), correction.replacement].map((all) => {
    const named = namedOf(all);
    const spans = named.length > 0 ? named : [{ start: correction.start, end: correction.end, label: OUTSIDE }];
    return {
      extent: { start: spans[0].start, end: spans.at(-1)!.end },
      text: spans.map((span) => readable(sentence, span)).join(' | '),
      label: [...new Set(spans.map(({ label }) => label))].join(' | '),
    };
  });
  return {
    ...present,
    suggested: proposed.label,
    suggestedText: proposed.text === present.text ? undefined : proposed.text,
  };
}
