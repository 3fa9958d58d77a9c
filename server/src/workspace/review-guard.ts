// A ✓ says that the rest of its line is O, so it must not come to cover words that nobody has reviewed.
import type { Edit, PlacedSentence } from '../corpus/format';
import { contains } from '../corpus/sentence';
import { CHECK } from '../corpus/tags-markup';
import { OUTSIDE } from '../protocol/messages';
import type { Change } from './changes';
import type { Document, SentenceChanges } from './document';

/** For a checked line that is being edited, the tokens that were reviewed. */
const reviewedTokens = new WeakMap<PlacedSentence, string[]>();
const flagged = new WeakSet<PlacedSentence>();

/** Says whether an edit has put new words on a checked line. Fixing a typo does not count. */
export function flagNewWords(
  document: Document,
  changes: readonly Change[],
  { removed, added }: SentenceChanges,
): boolean {
  // A ✓ that arrives with the change was typed, pasted, restored by undo or read from disk, and speaks for its line.
  if (document.formatName !== 'tags' || changes.some(({ range, text }) => range && text.includes(CHECK))) return false;
  if (changes.some(({ range }) => !range) && added.length > 1) return false;
  const before = removed.flatMap(
    (sentence) => reviewedTokens.get(sentence) ?? (sentence.reviewed ? sentence.columns[0] : []),
  );
  let found = false;
  for (const sentence of added) {
    if (before.length === 0 || !checkOf(document, sentence)) continue;
    reviewedTokens.set(sentence, before);
    if (sentence.reviewed && hasNewWords(sentence, before)) found = !!flagged.add(sentence);
  }
  return found;
}

/** Takes the ✓ off the flagged lines. Their labels stay. */
export function uncheckEdits(document: Document): Edit[] {
  return document.sentences.flatMap((sentence) => (flagged.has(sentence) ? (checkOf(document, sentence) ?? []) : []));
}

function checkOf(document: Document, { line }: PlacedSentence): Edit | undefined {
  const match = /^(\ufeff?)✓ ?(%%)?/.exec(document.lines[line]);
  return match ? { line, start: match[1].length, end: match[0].length, text: match[2] ? '\\%%' : '' } : undefined;
}

function hasNewWords({ columns: [tokens], spans, gaps }: PlacedSentence, before: string[]): boolean {
  if (before.join('').includes(tokens.join(''))) return false;
  const unused = new Map<string, number>();
  for (const token of before) unused.set(token, (unused.get(token) ?? 0) + 1);
  const fresh = tokens.filter((token, k) => {
    const count = unused.get(token) ?? 0;
    unused.set(token, count - 1);
    const isLabelled = !gaps && spans.some((span) => span.label !== OUTSIDE && contains(span, k));
    return count <= 0 && !isLabelled && /[\p{L}\p{N}✓]/u.test(token);
  });
  const gone = [...unused].flatMap(([token, count]) => Array<string>(Math.max(0, count)).fill(token));
  return fresh.some((token) => {
    const index = gone.findIndex((old) => isRespelling(old, token));
    return index < 0 || gone.splice(index, 1).length === 0;
  });
}

/** The two differ in at most two letters in a row, or the new one is the old one half retyped. */
function isRespelling(old: string, token: string): boolean {
  let [head, tail] = [0, 0];
  const shorter = Math.min(old.length, token.length);
  while (head < shorter && old[head] === token[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === token.at(-1 - tail)) tail++;
  const added = token.length - head - tail;
  return added === 0 || (added <= 2 && (head + tail > 0 || token.length === old.length));
}
