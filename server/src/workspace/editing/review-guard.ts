// A ✓ says that the rest of its line is O, so it must not come to cover words that nobody has reviewed.
import type { Change } from '../../corpus/changes';
import { lettersOf, type FileContent, type SentenceChanges } from '../../corpus/file-content';
import type { Edit, PlacedSentence } from '../../corpus/format';
import { CHECK } from '../../corpus/running/tags-markup';
import { contains, namedOf } from '../../corpus/sentence';

/** A capital may make a name of a word, and in these scripts one character is a whole syllable. */
const MAKES_ANOTHER_WORD = /[\p{Lu}\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}]/u;

/** For a checked line that is being edited, the tokens that were reviewed. */
const reviewedTokens = new WeakMap<PlacedSentence, string[]>();
const flagged = new WeakSet<PlacedSentence>();

/** Says whether an edit has put new words on a checked line. Fixing a typo does not count. */
export function flagNewWords(
  content: FileContent,
  changes: readonly Change[],
  { removed, added }: SentenceChanges,
): boolean {
  // A ✓ that arrives with the change was typed, pasted, restored by undo or read from disk, and speaks for its line.
  if (content.formatName !== 'tags' || changes.some(({ range, text }) => range && text.includes(CHECK))) return false;
  if (changes.some(({ range }) => !range) && added.length > 1) return false;
  const all = removed.flatMap(reviewedIn);
  if (all.length === 0) return false;
  // An edit of many lines mostly changes labels, and then each line need only be compared with itself.
  const sources = new Map(removed.map((sentence) => [lettersOf(sentence), reviewedIn(sentence)]));
  const checked = added.filter((sentence) => checkOf(content, sentence));
  for (const sentence of checked) {
    const own = sources.get(lettersOf(sentence));
    const before = own?.length ? own : all;
    reviewedTokens.set(sentence, before);
    if (sentence.reviewed && hasNewWords(sentence, before)) flagged.add(sentence);
  }
  return checked.some((sentence) => flagged.has(sentence));
}

function reviewedIn(sentence: PlacedSentence): string[] {
  return reviewedTokens.get(sentence) ?? (sentence.reviewed ? sentence.columns[0] : []);
}

/** Takes the ✓ off the flagged lines. Their labels stay. */
export function uncheckEdits(content: FileContent): Edit[] {
  return content.sentences.flatMap((sentence) => (flagged.has(sentence) ? (checkOf(content, sentence) ?? []) : []));
}

function checkOf(content: FileContent, { line }: PlacedSentence): Edit | undefined {
  const match = /^(\ufeff?)✓ ?(%%)?/.exec(content.lines[line]);
  return match ? { line, start: match[1].length, end: match[0].length, text: match[2] ? '\\%%' : '' } : undefined;
}

/** Each unlabelled word must be a reviewed one, in the same order: 海上 and 上海 have the same tokens. */
function hasNewWords(sentence: PlacedSentence, before: string[]): boolean {
  if (before.join('').includes(lettersOf(sentence))) return false;
  const labels = sentence.gaps ? [] : namedOf(sentence.spans);
  let next = 0;
  for (const [k, token] of sentence.columns[0].entries()) {
    const needsReview = /[\p{L}\p{N}✓]/u.test(token) && !labels.some((span) => contains(span, k));
    if (needsReview) {
      while (next < before.length && !isRespelling(before[next], token)) next++;
      if (next === before.length) return true;
    }
    if (needsReview || before[next] === token) next++;
  }
  return false;
}

/** The new one is the old one, or that half retyped, or differs from it by no more than a slip of two letters. */
function isRespelling(old: string, token: string): boolean {
  let [head, tail] = [0, 0];
  const shorter = Math.min(old.length, token.length);
  while (head < shorter && old[head] === token[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === token.at(-1 - tail)) tail++;
  const [cut, typed] = [old, token].map((word) => word.slice(head, word.length - tail));
  if (typed.length > 2 || MAKES_ANOTHER_WORD.test(typed)) return false;
  const isSwap = typed === [...cut].reverse().join('');
  return isSwap || typed.length <= head + tail;
}
