// An open project holds every sentence in memory, and says the same few thousand words and labels over and over.
import type { PlacedSentence } from './format';

/** V8 copies a shorter slice. A longer one points into its file's text, which this table must not keep alive. */
const LONGEST_SHARED = 12;
const recent = new Array<string>(1 << 16).fill('');

/** Makes a new sentence share its strings with earlier ones, and takes the spare room out of its lists. */
export function compact(sentence: PlacedSentence): PlacedSentence {
  sentence.columns = sentence.columns.map((column) => column.map(shared));
  sentence.spans = sentence.spans.slice();
  for (const span of sentence.spans) span.label = shared(span.label);
  return sentence;
}

function shared(text: string): string {
  if (text.length > LONGEST_SHARED) return text;
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x9e3779b1);
  const slot = hash >>> 16;
  return recent[slot] === text ? recent[slot] : (recent[slot] = text);
}
