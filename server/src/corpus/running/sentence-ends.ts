// Cuts text into sentences, by rules that use no dictionary of the system's, so that they are the same on every machine.
// Each function gives the UTF-16 offset at which each sentence ends, and the last is the text's length. White space after
// a sentence, up to a line break, belongs to it. A blank line stands alone.
import { stopEnds } from './stops';
import { lineEnds, meantBreaks } from './wrapping';

/** For a whole document, whose layout shows which of its line breaks are only wrapping. */
export function sentenceEnds(text: string): number[] {
  const stops = stopEnds(text);
  return merged(stops, meantBreaks(text, stops));
}

/** For text in which every line break ends a sentence. Chunks of whole lines give the same ends as the whole text. */
export function sentenceEndsByLine(text: string): number[] {
  const ends: number[] = [];
  let start = 0;
  for (const lineEnd of lineEnds(text)) {
    for (const end of sentenceEndsInParagraph(text.slice(start, lineEnd))) ends.push(start + end);
    start = lineEnd;
  }
  return ends;
}

/** For one paragraph, in which a line break is only a space. */
export function sentenceEndsInParagraph(text: string): number[] {
  return merged(stopEnds(text), text === '' ? [] : [text.length]);
}

/** Both lists are in order, and no stop lies after the last break. */
function merged(stops: readonly number[], breaks: readonly number[]): number[] {
  const ends: number[] = [];
  let next = 0;
  for (const end of breaks) {
    for (; stops[next] <= end; next++) if (stops[next] < end) ends.push(stops[next]);
    ends.push(end);
  }
  return ends;
}
