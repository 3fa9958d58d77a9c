// Turns what the user asked for into edits of the document as it is now.
import { isEmpty, type Range } from '../../corpus/changes';
import type { Document } from '../../corpus/file-content';
import { hasError, type Edit } from '../../corpus/format';
import { InputError } from '../../corpus/input-error';
import { WORD, overlaps, wholeOf, type Annotation, type Span } from '../../corpus/sentence';
import type { AcceptIntent, Anchor, LabelIntent } from '../../protocol/messages';
import { describeConflict, type Member } from '../project/project';
import { accept, cleanLabel, setLabel } from './labelling';
import { textOf, tokensIn, type Selection } from './selection';
import { suggestionsToAccept } from './shown';

const MOVED_ON = 'The text changed before the label could be applied, so nothing was changed.';

export function labelEdits(member: Member, intent: LabelIntent): Edit[] {
  const { task } = member.document.format.spelling;
  const label = intent.label === null ? null : labelFor(member, intent.label);
  return resolveAnchor(member, intent).flatMap((selection) =>
    write(member.document, selection, setLabel(selection.sentence, selection, label, task)),
  );
}

export function acceptEdits(member: Member, intent: AcceptIntent): Edit[] {
  const { document } = member;
  const selections = intent.scope === 'sentence' ? sentencesAt(document, intent) : resolveTokens(document, intent);
  return selections.flatMap((selection) =>
    acceptShown(member, selection, suggestionsToAccept(member, selection, intent.shown)),
  );
}

/** Accepts the written guesses, and the suggestions that were drawn beside them. */
export function acceptShown({ document }: Member, selection: Selection, suggested: Span[]): Edit[] {
  const { sentence } = selection;
  const drawn = suggested.filter((span) => !sentence.guesses.some((guess) => overlaps(guess, span)));
  return write(
    document,
    selection,
    accept(sentence, selection, [...sentence.guesses, ...drawn], document.format.spelling.task),
  );
}

/** The label that the user means. Running text can hold one with spaces, if it came in with the data. */
export function labelFor({ project, document }: Member, typed: string): string {
  const { task } = document.format.spelling;
  if (task === 'segment') return WORD;
  const { labels } = project;
  const isKnown = labels.some(({ name }) => name === typed);
  return isKnown && document.formatName === 'tags' ? typed : cleanLabel(typed, task, labels);
}

/** The tokens of an anchor. A bare cursor stands for the span under it. */
export function resolveAnchor(member: Member, anchor: Anchor): Selection[] {
  const selections = resolveTokens(member.document, anchor);
  if (!isEmpty(anchor.range) || anchor.text !== undefined) return selections;
  return selections.map(({ sentence, start }) => ({ sentence, ...member.adviser.spanUnder(sentence, start) }));
}

function resolveTokens(document: Document, anchor: Anchor): Selection[] {
  const selections = tokensIn(document, currentRange(document, anchor));
  const text = selections.map((selection) => textOf(selection.sentence, selection)).join(' ');
  if (anchor.text !== undefined && (anchor.text !== text || selections.length === 0)) throw new InputError(MOVED_ON);
  if (selections.length === 0) throw new InputError('There is no token here.');
  return selections;
}

function sentencesAt(document: Document, anchor: Anchor): Selection[] {
  const range = currentRange(document, anchor);
  const isCursor = isEmpty(range) && anchor.text === undefined;
  const sentences = isCursor
    ? document.sentencesOn(range.start.line, range.end.line)
    : resolveTokens(document, anchor).map((each) => each.sentence);
  if (sentences.length === 0) throw new InputError('There is no sentence here.');
  return sentences.map((sentence) => ({ sentence, ...wholeOf(sentence) }));
}

export function currentRange(document: Document, { range, version }: Pick<Anchor, 'range' | 'version'>): Range {
  const current = document.follow(range, version);
  if (!current) throw new InputError(MOVED_ON);
  return current;
}

export function write(document: Document, selection: Selection, next: Annotation): Edit[] {
  const { sentence } = selection;
  if (document.conflictLine !== undefined) throw new InputError(describeConflict(document.conflictLine));
  if (hasError(sentence)) {
    const problem = sentence.problems.find((each) => each.severity === 'error')!;
    throw new InputError(`Line ${sentence.line + problem.line + 1} needs fixing first: ${problem.message}.`);
  }
  return document.format.write(document.lines, sentence, next, selection);
}
