// What each key does in annotation mode.
import { compare, follow, isEmpty, type Range } from '../../corpus/changes';
import type { Edit } from '../../corpus/format';
import { Gap, isOpen } from '../../corpus/gap';
import { InputError } from '../../corpus/input-error';
import { setGap, setLabel } from '../../corpus/labelling';
import {
  byStart,
  contains,
  lengthOf,
  namedOf,
  overlaps,
  uncovered,
  wholeOf,
  withOutside,
  without,
  type Annotation,
  type Span,
} from '../../corpus/sentence';
import { OUTSIDE, WORD } from '../../corpus/task';
import type { MemberFile } from '../project/project';
import { declaredLabels } from '../project/project-file';
import { acceptShown, currentRange, labelFor, write } from './intents';
import {
  cursorAt,
  isSegmentation,
  move,
  nextUnreviewed,
  rangeOfCursor,
  toRange,
  type Action,
  type Cursor,
  type TextSelection,
} from './navigation';
import { rangeOfPlace } from './selection';
import { suggestionsToAccept, type Shown } from './shown';

export interface ActParams {
  uri: string;
  /** The version that the selection belongs to. It may be an earlier one. */
  version: number;
  selection: TextSelection;
  action: Action;
  /** What was painted when the key was pressed, for `accept` and `toggle`. A sentence that it lacks is not accepted. */
  shown?: Shown;
}

export interface ActResult {
  /** The version that the edits apply to. If the file has moved on, send the request again. */
  version: number;
  edits: { range: Range; newText: string }[];
  /** Where the selection belongs once the edits are in: on whole tokens or, in a segmentation, empty at a gap. */
  selection: TextSelection;
  /** Plain text for the status bar, such as why nothing happened. */
  message?: string;
  /** The key was `accept`, and its sentence is reviewed once the edits are in. */
  isDone?: boolean;
}

interface Outcome {
  cursor: Cursor;
  edits?: Edit[];
  message?: string;
  isDone?: boolean;
}

const NOWHERE = { token: 'token', sentence: 'sentence', span: 'span nearby', doubt: 'doubt nearby' };
const NO_LABELS = 'A segmentation has no labels. A digit gives the next word’s length, and Space splits or joins.';

export function act(member: MemberFile, params: ActParams, threshold: number): ActResult {
  const { content } = member;
  const { selection, action } = params;
  let cursor: Cursor | undefined;
  let outcome: Outcome;
  try {
    const range = currentRange(content, { range: toRange(selection), version: params.version });
    cursor = cursorAt(content, range, compare(selection.active, selection.anchor) < 0);
    if (!cursor) throw new InputError('This file has no sentence.');
    const takesSpan = isEmpty(range) && action.kind !== 'snap' && action.kind !== 'move' && !isSegmentation(content);
    if (takesSpan) cursor = { ...cursor, ...member.adviser.spanUnder(cursor.sentence, cursor.start) };
    outcome = perform(member, cursor, params, threshold);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (!cursor) return { version: content.version, edits: [], selection, message: error.message };
    outcome = { cursor, message: error.message };
  }
  const { edits = [], message, isDone } = outcome;
  const { start, end } = edits.reduceRight(moveThrough, rangeOfCursor(content, outcome.cursor));
  return {
    version: content.version,
    edits: edits.map((edit) => ({ range: rangeOfPlace(edit), newText: edit.text })),
    selection: outcome.cursor.isReversed ? { anchor: end, active: start } : { anchor: start, active: end },
    message,
    isDone,
  };
}

function perform(member: MemberFile, cursor: Cursor, { action, shown }: ActParams, threshold: number): Outcome {
  const { content, project } = member;
  const { sentence } = cursor;
  const whole = { sentence, ...wholeOf(sentence) };
  const seen = (selection: Cursor = whole): Span[] => suggestionsToAccept(member, selection, shown ?? null);
  const label = (name: string | null): Outcome => {
    if (isSegmentation(content) && name !== null) throw new InputError(NO_LABELS);
    const next = sentence.gaps
      ? setGap(sentence, cursor.start, Gap.Unknown)
      : setLabel(sentence, cursor, name, content.format.spelling.task);
    return { cursor, edits: write(content, cursor, next) };
  };
  const moveOn = (edits: Edit[], otherwise: string): Outcome => {
    const next = nextUnreviewed(content, sentence);
    return { cursor: next ?? cursor, edits, message: next ? undefined : otherwise };
  };
  switch (action.kind) {
    case 'snap':
      return { cursor };
    case 'move': {
      const next = move(member, cursor, action, threshold);
      return next
        ? { cursor: next }
        : { cursor, message: `There is no ${action.direction > 0 ? 'next' : 'previous'} ${NOWHERE[action.by]}.` };
    }
    case 'label':
      return label(action.label === null ? null : labelFor(member, action.label));
    case 'key': {
      const digit = /^[1-9]$/.test(action.key) ? Number(action.key) : undefined;
      if (digit && isSegmentation(content)) return markWord(member, cursor, digit);
      const { labels } = project;
      // A label that the project gives a letter still answers to its place in the project's list.
      const isDeclared = digit && digit <= declaredLabels(project.setup.file, project.task).length;
      const found = labels.find(({ key }) => key === action.key) ?? (isDeclared ? labels[digit - 1] : undefined);
      return found ? label(found.name) : { cursor, message: `No label has the key ${action.key}.` };
    }
    case 'reading': {
      const reading = member.adviser.step(member, sentence, action.direction);
      if (!reading)
        return {
          cursor,
          message: `There is no ${action.direction > 0 ? 'further' : 'earlier'} reading of this sentence.`,
        };
      project.announce();
      return {
        cursor,
        message: `Reading ${reading.rank + 1}, with probability ${reading.probability.toPrecision(2)}. Enter accepts it.`,
      };
    }
    case 'moveEdge':
      return moveEdge(member, cursor, action);
    case 'toggle':
      return {
        cursor,
        edits: isSegmentation(content) ? toggleGap(member, cursor, seen) : acceptShown(member, cursor, seen(cursor)),
      };
    case 'accept': {
      const edits = sentence.reviewed ? [] : acceptShown(member, whole, seen());
      const [missing] =
        content.format.spelling.task === 'tags'
          ? uncovered([...sentence.spans, ...sentence.guesses, ...seen()].sort(byStart), whole)
          : [];
      if (missing)
        return {
          cursor: { sentence, start: missing.start, end: missing.start + 1 },
          edits,
          message: 'This token still needs a tag.',
        };
      return { ...moveOn(edits, 'Every sentence in this file is reviewed.'), isDone: true };
    }
    case 'skip':
      return moveOn([], 'No other sentence in this file needs review.');
  }
}

function moveEdge(
  member: MemberFile,
  cursor: Cursor,
  { edge, direction }: Extract<Action, { kind: 'moveEdge' }>,
): Outcome {
  const { sentence } = cursor;
  const { task } = member.content.format.spelling;
  const span = [...sentence.spans, ...member.adviser.proposals(sentence)].find(
    (each) => each.label !== OUTSIDE && overlaps(each, cursor),
  );
  if (!span || task !== 'spans') throw new InputError('There is no span here.');
  const moved = { start: span.start, end: span.end, [edge]: span[edge] + direction };
  if (moved.start < 0 || moved.end > lengthOf(sentence) || moved.start === moved.end)
    throw new InputError('The edge cannot move further.');
  const neighbour = namedOf(sentence.spans).find((other) => other !== span && overlaps(other, moved));
  if (neighbour) throw new InputError(`The edge would run into a label, ${neighbour.label}. Clear that one first.`);
  const next: Annotation = setLabel(sentence, moved, span.label, task);
  if (sentence.reviewed) {
    // Moving an edge inwards says that the token left behind is outside.
    next.spans = withOutside(next.spans, span);
    next.reviewed = uncovered(next.spans, wholeOf(sentence)).length === 0;
  }
  return { cursor: { sentence, ...moved }, edits: write(member.content, { sentence, ...moved }, next) };
}

/** Makes one word of the characters after the cursor, and moves past it. */
function markWord({ content }: MemberFile, cursor: Cursor, length: number): Outcome {
  const { sentence, start } = cursor;
  const word = { sentence, start, end: start + length };
  if (word.end > lengthOf(sentence)) throw new InputError('That word would run past the end of the sentence.');
  return {
    cursor: word.end < lengthOf(sentence) ? { sentence, start: word.end, end: word.end + 1 } : cursor,
    edits: write(content, word, setLabel(sentence, word, WORD, 'segment')),
  };
}

function toggleGap({ content }: MemberFile, cursor: Cursor, seen: () => Span[]): Edit[] {
  const { sentence, start: at } = cursor;
  const gap = sentence.gaps?.[at];
  if (at === 0 || gap === Gap.Space) throw new InputError('White space and the ends of a line are always boundaries.');
  if (gap !== undefined) {
    const isBoundary =
      gap === Gap.Boundary ||
      gap === Gap.Guess ||
      (isOpen(gap) && seen().some(({ start, end }) => start === at || end === at));
    return write(content, cursor, setGap(sentence, at, isBoundary ? Gap.Join : Gap.Boundary));
  }
  // Columns can only hold whole words, so the words on both sides of the gap are written.
  const words = [...sentence.spans, ...sentence.guesses, ...(sentence.reviewed ? [] : seen())];
  const [left, right] = [at - 1, at].map(
    (token) => words.find((word) => contains(word, token)) ?? { start: token, end: token + 1 },
  );
  const both = { start: left.start, end: right.end };
  const extents =
    left === right
      ? [
          { start: both.start, end: at },
          { start: at, end: both.end },
        ]
      : [both];
  const spans = [...without(sentence.spans, both), ...extents.map((extent) => ({ ...extent, label: WORD }))].sort(
    byStart,
  );
  return write(
    content,
    { sentence, ...both },
    { spans, guesses: without(sentence.guesses, both), reviewed: sentence.reviewed },
  );
}

function moveThrough(range: Range, edit: Edit): Range {
  const { start, end: oldEnd } = rangeOfPlace(edit);
  return (
    follow(range, { start, oldEnd, newEnd: { line: edit.line, character: edit.start + edit.text.length } }) ?? range
  );
}
