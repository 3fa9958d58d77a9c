// Turns what the user asked for into edits of the file as it is now.
import { isEmpty, type Range } from '../../corpus/changes';
import type { FileContent } from '../../corpus/file-content';
import { hasError, type Edit, type PlacedSentence } from '../../corpus/format';
import { InputError } from '../../corpus/input-error';
import { cleanLabel } from '../../corpus/label-name';
import { accept, setLabel } from '../../corpus/labelling';
import { overlaps, wholeOf, type Annotation, type Span } from '../../corpus/sentence';
import { WORD } from '../../corpus/task';
import { standingGuesses } from '../learning/adviser';
import { describeConflict, type MemberFile } from '../project/project';
import { textOf, tokensIn, type Anchor, type Selection } from './selection';
import { suggestionsToAccept, type Shown } from './shown';

export interface LabelIntent extends Anchor {
  /** A type without its prefix, `O`, or null to clear the label. */
  label: string | null;
}

export interface AcceptIntent extends Anchor {
  scope: 'span' | 'sentence' | 'selection';
  /** What the user saw at this version. It is accepted in place of the model's present view, and nothing else is. */
  shown?: Shown | null;
}

const MOVED_ON = 'The text changed before the label could be applied, so nothing was changed.';

export function labelEdits(member: MemberFile, intent: LabelIntent): Edit[] {
  const { task } = member.content.format.spelling;
  const label = intent.label === null ? null : labelFor(member, intent.label);
  return resolveAnchor(member, intent).flatMap((selection) =>
    write(member.content, selection, setLabel(selection.sentence, selection, label, task)),
  );
}

export function acceptEdits(member: MemberFile, intent: AcceptIntent): Edit[] {
  const { content } = member;
  const selections = intent.scope === 'sentence' ? sentencesAt(content, intent) : resolveTokens(content, intent);
  return selections.flatMap((selection) =>
    acceptShown(member, selection, suggestionsToAccept(member, selection, intent.shown)),
  );
}

/** Accepts the written guesses that were not shown overruled, and the suggestions that were drawn beside them. */
export function acceptShown({ content }: MemberFile, selection: Selection, suggested: Span[]): Edit[] {
  const { sentence } = selection;
  const guesses = standingGuesses(sentence, suggested);
  const drawn = suggested.filter((span) => !guesses.some((guess) => overlaps(guess, span)));
  return write(content, selection, accept(sentence, selection, [...guesses, ...drawn], content.format.spelling.task));
}

/** The label that the user means. Running text can hold one with spaces, if it came in with the data. */
export function labelFor({ project, content }: MemberFile, typed: string): string {
  const { task } = content.format.spelling;
  if (task === 'segment') return WORD;
  const { labels } = project;
  const isKnown = labels.some(({ name }) => name === typed);
  return isKnown && content.formatName === 'tags' ? typed : cleanLabel(typed, task, labels);
}

/** The tokens of an anchor. A bare cursor stands for the span under it. */
export function resolveAnchor(member: MemberFile, anchor: Anchor): Selection[] {
  const selections = resolveTokens(member.content, anchor);
  if (!isEmpty(anchor.range) || anchor.text !== undefined) return selections;
  return selections.map(({ sentence, start }) => ({ sentence, ...member.adviser.spanUnder(sentence, start) }));
}

function resolveTokens(content: FileContent, anchor: Anchor): Selection[] {
  const selections = tokensIn(content, currentRange(content, anchor));
  const text = selections.map((selection) => textOf(selection.sentence, selection)).join(' ');
  if (anchor.text !== undefined && (anchor.text !== text || selections.length === 0)) throw new InputError(MOVED_ON);
  if (selections.length === 0) throw new InputError('There is no token here.');
  return selections;
}

function sentencesAt(content: FileContent, anchor: Anchor): Selection[] {
  const range = currentRange(content, anchor);
  const isCursor = isEmpty(range) && anchor.text === undefined;
  const sentences = isCursor
    ? content.sentencesOn(range.start.line, range.end.line)
    : resolveTokens(content, anchor).map((each) => each.sentence);
  if (sentences.length === 0) throw new InputError('There is no sentence here.');
  return sentences.map((sentence) => ({ sentence, ...wholeOf(sentence) }));
}

export function currentRange(content: FileContent, { range, version }: Pick<Anchor, 'range' | 'version'>): Range {
  const current = content.follow(range, version);
  if (!current) throw new InputError(MOVED_ON);
  return current;
}

export function write(content: FileContent, selection: Selection, next: Annotation): Edit[] {
  requireEditable(content, selection.sentence);
  return content.format.write(content.lines, selection.sentence, next, selection);
}

export function requireEditable(content: FileContent, sentence: PlacedSentence): void {
  if (content.conflictLine !== undefined) throw new InputError(describeConflict(content.conflictLine));
  if (hasError(sentence)) {
    const problem = sentence.problems.find((each) => each.severity === 'error')!;
    throw new InputError(`Line ${sentence.line + problem.line + 1} needs fixing first: ${problem.message}.`);
  }
}
