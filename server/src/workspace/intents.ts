// Turns what the user asked for into edits of the document as it is now.
import { hasError, type Edit, type PlacedSentence } from '../corpus/format';
import { InputError } from '../corpus/input-error';
import { lengthOf, overlaps, type Annotation, type Span } from '../corpus/sentence';
import type { AcceptIntent, Anchor, LabelIntent, Shown } from '../protocol/messages';
import { isEmpty, type Range } from './changes';
import type { Document } from './document';
import { accept, cleanLabel, setLabel } from './labelling';
import type { Member } from './project';
import { textOf, tokensIn, type Selection } from './selection';

const MOVED_ON = 'The text changed before the label could be applied, so nothing was changed.';

export function labelEdits(member: Member, intent: LabelIntent): Edit[] {
  const { task } = member.document.format.spelling;
  const label = intent.label === null ? null : cleanLabel(intent.label, task);
  return resolveAnchor(member, intent).flatMap((selection) =>
    write(member.document, selection, setLabel(selection.sentence, selection, label, task)),
  );
}

export function acceptEdits(member: Member, intent: AcceptIntent): Edit[] {
  const { document } = member;
  const shown = intent.shown && followShown(document, intent.shown);
  const selections = intent.scope === 'sentence' ? sentencesAt(document, intent) : resolveTokens(document, intent);
  return selections.flatMap((selection) => {
    const { sentence } = selection;
    if (!shown?.has(sentence) && !sentence.guesses.length) requireModel(member);
    const unwritten = (spans: Span[]): Span[] =>
      spans.filter((span) => !sentence.guesses.some((guess) => overlaps(guess, span)));
    const suggested = shown?.get(sentence) ?? member.project.adviser.suggestions(sentence);
    const next = accept(
      sentence,
      selection,
      [...sentence.guesses, ...unwritten(suggested)],
      document.format.spelling.task,
    );
    return write(document, selection, next);
  });
}

/** The tokens of an anchor. A bare cursor stands for the span under it. */
export function resolveAnchor(member: Member, anchor: Anchor): Selection[] {
  const selections = resolveTokens(member.document, anchor);
  if (!isEmpty(anchor.range) || anchor.text !== undefined) return selections;
  return selections.map(({ sentence, start }) => ({ sentence, ...member.project.adviser.spanUnder(sentence, start) }));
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
  return sentences.map((sentence) => ({ sentence, start: 0, end: lengthOf(sentence) }));
}

function currentRange(document: Document, { range, version }: Anchor): Range {
  const current = document.follow(range, version);
  if (!current) throw new InputError(MOVED_ON);
  return current;
}

/** The suggestions that the user saw, for each sentence that was drawn. */
function followShown(document: Document, { version, range, suggestions }: Shown): Map<PlacedSentence, Span[]> {
  const [first, last] = [range.start, range.end].map(
    (at) => document.follow({ start: at, end: at }, version)?.start.line,
  );
  const drawn = first === undefined || last === undefined ? [] : document.sentencesOn(first, last);
  const spans = new Map(drawn.map((sentence) => [sentence, [] as Span[]]));
  for (const { range: place, label } of suggestions) {
    const current = document.follow(place, version);
    const selections = current ? tokensIn(document, current) : [];
    if (selections.length === 1)
      spans.get(selections[0].sentence)?.push({ start: selections[0].start, end: selections[0].end, label });
  }
  return spans;
}

/** With nothing to accept, every token would become `O` unseen. */
function requireModel(member: Member): void {
  const { project } = member;
  const misfit = project.misfit(member);
  if (misfit) throw new InputError(misfit);
  if (!project.learner.tagger && project.tally.labels.size > 0)
    throw new InputError('The model is not ready yet, so there is nothing to accept.');
}

function write(document: Document, selection: Selection, next: Annotation): Edit[] {
  const { sentence } = selection;
  if (hasError(sentence)) {
    const problem = sentence.problems.find((each) => each.severity === 'error')!;
    throw new InputError(`Line ${sentence.line + problem.line + 1} needs fixing first: ${problem.message}.`);
  }
  return document.format.write(document.lines, sentence, next, selection);
}
