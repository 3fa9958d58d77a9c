// Tokens as text to show in a list.
import type { FileContent } from '../../corpus/file-content';
import type { PlacedSentence } from '../../corpus/format';
import { uncovered, type Extent } from '../../corpus/sentence';
import { readable } from '../../corpus/wording';
import type { Example } from '../../evaluation/report';
import { rangeOf } from './selection';

const CONTEXT_TOKENS = 8;

/** Running text is quoted as it is written, without its markup. */
export function excerptOf(uri: string, content: FileContent, sentence: PlacedSentence, extent: Extent): Example {
  const { lines, format } = content;
  const places = content.locate(sentence);
  const markup = format.markup?.(lines, sentence);
  const quote = (start: number, end: number): string => {
    if (!markup || start === end) return readable(sentence, { start, end });
    const kept = uncovered(markup, { start: places[start].start, end: places[end - 1].end });
    return kept.map((run) => lines[sentence.line].slice(run.start, run.end)).join('');
  };
  const { start, end } = extent;
  return {
    uri,
    range: rangeOf(places, extent),
    before: quote(Math.max(0, start - CONTEXT_TOKENS), start),
    text: quote(start, end),
    after: quote(end, Math.min(places.length, end + CONTEXT_TOKENS)),
  };
}
