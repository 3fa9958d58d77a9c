// Tokens as text to show in a list.
import type { PlacedSentence } from '../corpus/format';
import type { Extent, Sentence } from '../corpus/sentence';
import type { Example } from '../protocol/reports';
import type { Document } from './document';
import { rangeOf } from './selection';

const CONTEXT_TOKENS = 8;

/** The tokens as a reader would write them: with no spaces between Chinese or Japanese characters. */
export function readable(sentence: Sentence, { start, end }: Extent): string {
  const text = sentence.columns[0].slice(start, end).join(' ');
  return text.replace(/(?<=[\u2e80-\u9fff\uff00-\uffef]) | (?=[\u2e80-\u9fff\uff00-\uffef])/g, '');
}

export function excerptOf(uri: string, document: Document, sentence: PlacedSentence, extent: Extent): Example {
  const { start, end } = extent;
  return {
    uri,
    range: rangeOf(document.locate(sentence), extent),
    before: readable(sentence, { start: Math.max(0, start - CONTEXT_TOKENS), end: start }),
    text: readable(sentence, extent),
    after: readable(sentence, { start: end, end: end + CONTEXT_TOKENS }),
  };
}
