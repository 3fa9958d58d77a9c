// Puts one source's guesses into a sentence of a .tags file, in the place of its earlier ones. Labels stay.
import { Gap } from '../gap';
import { byStart, overlaps } from '../sentence';
import type { Task } from '../task';
import { offeredText, type MarkedText, type TextMark } from './marked-text';
import { guessKey, type TextGuess, type TextOpinion } from './opinions';

/**
 * Only what the source has changed its mind about is touched, so a guess that the user has cleared stays cleared. A new
 * guess takes the place of any older guess that it overlaps. Under a label it is kept in the opinion alone.
 */
export function withOpinion(marked: MarkedText, opinion: TextOpinion, task: Task): MarkedText {
  const { opinions: old = [] } = marked;
  const earlier = old.find(({ source }) => source === opinion.source);
  const opinions = earlier ? old.map((each) => (each === earlier ? opinion : each)) : [...old, opinion];
  const change: Change = {
    before: earlier?.spans ?? [],
    after: opinion.spans,
    held: opinions.flatMap(({ spans }) => spans),
  };
  if (task === 'segment') return { ...marked, opinions, gaps: gapsAfter(marked, change) };
  return { ...marked, opinions, marks: marksAfter(marked, change) };
}

interface Change {
  before: TextGuess[];
  after: TextGuess[];
  /** The guesses of every source, afterwards. */
  held: TextGuess[];
}

function marksAfter(marked: MarkedText, change: Change): TextMark[] {
  const [before, held] = [change.before, change.held].map((spans) => new Set(spans.map(guessKey)));
  const labels = marked.marks.filter(({ isGuess }) => !isGuess);
  const offered = offeredText(marked);
  const added = change.after
    .filter((span) => !before.has(guessKey(span)) && !labels.some((label) => overlaps(label, span)))
    .filter(({ start, end }) => offered.slice(start, end).trim() !== '')
    .map(({ start, end, label }) => ({ start, end, label, isGuess: true }));
  const isWithdrawn = (mark: TextMark): boolean => before.has(guessKey(mark)) && !held.has(guessKey(mark));
  const kept = marked.marks.filter(
    (mark) => mark.isGuess && !isWithdrawn(mark) && !added.some((guess) => overlaps(guess, mark)),
  );
  return [...labels, ...kept, ...added].sort(byStart);
}

function gapsAfter({ text, gaps }: MarkedText, change: Change): MarkedText['gaps'] {
  const [before, after, held] = [change.before, change.after, change.held].map(
    (words) => new Set(words.flatMap(({ start, end }) => [start, end])),
  );
  const kept = gaps.filter(({ at, gap }) => gap !== Gap.Guess || !before.has(at) || held.has(at));
  const taken = new Set(kept.map(({ at }) => at));
  const isTight = (at: number): boolean => at > 0 && /^\S\S$/.test(text.slice(at - 1, at + 1));
  const added = [...after].filter((at) => !before.has(at) && !taken.has(at) && isTight(at));
  return [...kept, ...added.map((at) => ({ at, gap: Gap.Guess }))].sort((a, b) => a.at - b.at);
}
