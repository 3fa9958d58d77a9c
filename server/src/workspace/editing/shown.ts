// Accepting writes `O` wherever nothing was suggested, so it rests on what the user saw.
import { isEmpty, type Range } from '../../corpus/changes';
import type { FileContent } from '../../corpus/file-content';
import type { PlacedSentence } from '../../corpus/format';
import { InputError } from '../../corpus/input-error';
import { byStart, overlaps, uncovered, type Span } from '../../corpus/sentence';
import { isFromElsewhere, standingGuesses } from '../learning/adviser';
import type { MemberFile } from '../project/project';
import { extentIn, type LabelledRange, type Selection } from './selection';

export interface Shown {
  version: number;
  range: Range;
  suggestions: LabelledRange[];
}

const NOT_SHOWN = 'A sentence that was not on screen with its suggestions cannot be accepted. Look, and try again.';

/** The suggestions to accept for a selection. Without `shown` they are the model's present ones; null is a blank screen. */
export function suggestionsToAccept(member: MemberFile, selection: Selection, shown: Shown | null | undefined): Span[] {
  const { project, content, adviser } = member;
  const { sentence } = selection;
  // What is written in the file has been seen, with a model or without. Only a model can have overruled it.
  const settled = sentence.guesses.filter((guess) => !project.learner.tagger || !isFromElsewhere(sentence, guess));
  if (uncovered([...sentence.spans, ...settled].sort(byStart), selection).length === 0) return settled;
  // Any suggestion proves that a model had answered, though the server may have restarted since. A guess does not.
  if (!shown?.suggestions.length || (sentence.opinion && !project.learner.tagger)) requireAnswer(member);
  const spans = shown === undefined ? adviser.suggestions(sentence) : shown && followShown(content, shown, sentence);
  if (!spans) throw new InputError(NOT_SHOWN);
  // A guess that the screen lacks was struck out there, or else it has been written since.
  const seen = standingGuesses(sentence, spans);
  const isUnseen = (guess: Span): boolean => !seen.includes(guess) && !spans.some((span) => overlaps(span, guess));
  if (seen.length < sentence.guesses.length && standingGuesses(sentence, adviser.suggestions(sentence)).some(isUnseen))
    throw new InputError(NOT_SHOWN);
  const stale = spans.find((span) => project.hasDropped(span.label) && !isFromElsewhere(sentence, span));
  if (stale) throw new InputError(`${stale.label} was suggested here, but is no longer in use. Look, and try again.`);
  return spans;
}

function requireAnswer(member: MemberFile): void {
  const { project } = member;
  // A project's very first label may be a moment old.
  if (project.whyUnanswered(member)) project.learner.catchUp();
  const reason = project.whyUnanswered(member);
  if (reason) throw new InputError(reason);
}

/** The suggestions that were drawn on a sentence, or undefined if it was not drawn with the words that it has now. */
function followShown(
  content: FileContent,
  { version, range, suggestions }: Shown,
  sentence: PlacedSentence,
): Span[] | undefined {
  if (isEmpty(range) || content.isRewordedSince(sentence, version)) return undefined;
  const [first, last] = [range.start, range.end].map(
    (at) => content.follow({ start: at, end: at }, version)?.start.line,
  );
  const end = sentence.line + sentence.lineCount;
  if (first === undefined || last === undefined || last < sentence.line || end <= first) return undefined;
  const places = content.locate(sentence);
  return suggestions.flatMap(({ range: place, label }) => {
    const current = content.follow(place, version);
    const isOwn = current && current.start.line >= sentence.line && current.end.line < end;
    const extent = isOwn && extentIn(content, places, current);
    return extent ? { ...extent, label } : [];
  });
}
