// Tokens as text to show in a list.
import type { Document } from '../../corpus/file-content';
import type { PlacedSentence } from '../../corpus/format';
import { Gap } from '../../corpus/gaps';
import { uncovered, type Extent, type Sentence } from '../../corpus/sentence';
import type { Example } from '../../protocol/reports';
import { rangeOf } from './selection';

const CONTEXT_TOKENS = 8;

/** The tokens as a reader would write them: with no spaces between Chinese or Japanese characters. */
export function readable({ columns: [tokens], gaps }: Sentence, { start, end }: Extent): string {
  const spaced = tokens
    .slice(start, end)
    .map((token, k) => (gaps && gaps[start + k] !== Gap.Space ? token : ` ${token}`));
  return spaced
    .join('')
    .trimStart()
    .replace(/(?<=[\u2e80-\u9fff\uff00-\uffef]) | (?=[\u2e80-\u9fff\uff00-\uffef])/g, '');
}

/** Running text is quoted as it is written, without its markup. */
export function excerptOf(uri: string, document: Document, sentence: PlacedSentence, extent: Extent): Example {
  const { lines, format } = document;
  const places = document.locate(sentence);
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
