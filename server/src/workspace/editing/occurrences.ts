// Label All Occurrences.
import { createHash } from 'node:crypto';
import type { Range } from '../../corpus/changes';
import { hasError, type PlacedSentence } from '../../corpus/format';
import { Gap, isOpen } from '../../corpus/gap';
import { setLabel, spanAt } from '../../corpus/labelling';
import { annotated, namedOf, overlaps, type Extent } from '../../corpus/sentence';
import { OUTSIDE } from '../../corpus/task';
import { readable } from '../../corpus/wording';
import type { MemberFile } from '../project/project';
import { planEdits, type EditPlan } from './bulk-edits';
import { excerptOf } from './excerpts';
import { labelFor, resolveAnchor } from './intents';
import type { Anchor, Selection } from './selection';

export interface OccurrencesResult {
  text: string;
  /** The label or suggestion that the anchor has, if any. */
  label?: string;
  occurrences: Occurrence[];
}

export interface Occurrence {
  /** It stops matching if the sentence changes. */
  id: string;
  uri: string;
  range: Range;
  /** The words on each side. */
  before: string;
  after: string;
  /** Someone has said that it is `O`, if only by accepting its sentence. */
  isOutside: boolean;
}

export interface OccurrencesIntent extends Anchor {
  label: string;
  /** Without it, all that are not `O`. */
  ids?: string[];
}

export function findOccurrences(member: MemberFile, anchor: Anchor): OccurrencesResult {
  const [selection] = resolveAnchor(member, anchor);
  const { sentence: source, start: first } = selection;
  const span = spanAt(source.spans, first) ?? spanAt(member.adviser.proposals(source), first);
  const occurrences = learningMembers(member).flatMap((each) =>
    each.content.sentences.flatMap((sentence) =>
      matchesIn(sentence, selection).map((match) => {
        const { uri, range, before, after } = excerptOf(each.uri ?? each.key, each.content, sentence, match);
        return {
          id: idOf(each, sentence, match.start),
          uri,
          range,
          before,
          after,
          isOutside: isOutside(sentence, match),
        };
      }),
    ),
  );
  // An `O` that the model gave, or that came with its sentence, is what the user is about to correct.
  const isMissed = span?.label === OUTSIDE && (source.reviewed || !isOutside(source, selection));
  return { text: readable(source, selection), label: isMissed ? undefined : span?.label, occurrences };
}

export function labelOccurrences(member: MemberFile, intent: OccurrencesIntent): EditPlan {
  const [selection] = resolveAnchor(member, intent);
  const label = labelFor(member, intent.label);
  const ids = intent.ids && new Set(intent.ids);
  return planEdits(learningMembers(member), (sentence, each) => {
    const matches = matchesIn(sentence, selection).filter((match) =>
      ids ? ids.has(idOf(each, sentence, match.start)) : !isOutside(sentence, match),
    );
    const { task } = each.content.format.spelling;
    const next = matches.reduce((done, match) => annotated(done, setLabel(done, match, label, task)), sentence);
    return matches.length > 0 ? { next, count: matches.length } : undefined;
  });
}

/** What is done to the training files must not reach the test files, unless it starts in one. */
function learningMembers(member: MemberFile): MemberFile[] {
  return [...member.project.members.values()].filter(
    (each) => each.role === member.role && each.role !== 'guest' && !member.project.misfit(each),
  );
}

/** The places where the selection's tokens stand with no label but `O`. */
function matchesIn(sentence: PlacedSentence, selection: Selection): Extent[] {
  const [tokens, wanted] = [sentence.columns[0], selection.sentence.columns[0].slice(selection.start, selection.end)];
  const matches: Extent[] = [];
  if (hasError(sentence)) return matches;
  for (let start = tokens.indexOf(wanted[0]); start >= 0; start = tokens.indexOf(wanted[0], start + 1)) {
    const match = { start, end: start + wanted.length };
    if (!wanted.every((token, k) => tokens[start + k] === token) || start < (matches.at(-1)?.end ?? 0)) continue;
    const contradicts = sentence.gaps
      ?.slice(start, match.end + 1)
      .some((gap, k) => !isOpen(gap) && (gap === Gap.Join) !== (k > 0 && k < wanted.length));
    if (!contradicts && !namedOf(sentence.spans).some((span) => overlaps(span, match))) matches.push(match);
  }
  return matches;
}

function isOutside({ spans }: PlacedSentence, extent: Extent): boolean {
  return spans.some((span) => span.label === OUTSIDE && overlaps(span, extent));
}

function idOf({ key }: MemberFile, { line, columns }: PlacedSentence, token: number): string {
  return createHash('sha1')
    .update(JSON.stringify([key, line, token, columns[0]]))
    .digest('base64url')
    .slice(0, 12);
}
