// Commands that change many sentences or files at once.
import { createHash } from 'node:crypto';
import { hasError, type Edit, type PlacedSentence } from '../../corpus/format';
import { Gap, changeGaps, isOpen } from '../../corpus/gaps';
import { InputError } from '../../corpus/input-error';
import { byStart, namedOf, overlaps, wholeOf, type Annotation, type Extent, type Span } from '../../corpus/sentence';
import { OUTSIDE, type Anchor } from '../../protocol/messages';
import type { OccurrencesIntent, OccurrencesResult } from '../../protocol/projects';
import { nameOfFile, type Member } from '../project/project';
import { inSlices } from '../slices';
import { excerptOf, readable } from './excerpts';
import { labelFor, resolveAnchor } from './intents';
import { setLabel, spanAt } from './labelling';
import type { Selection } from './selection';

export interface Plan {
  edits: Map<Member, Edit[]>;
  /** How many spans the edits change. */
  count: number;
}

/** A sentence's new labels and how many spans that changes, or undefined to leave it alone. */
type Rewrite = (sentence: PlacedSentence, member: Member) => { next: Annotation; count: number } | undefined;

const NOTHING: Extent = { start: 0, end: 0 };

export function findOccurrences(member: Member, anchor: Anchor): OccurrencesResult {
  const [selection] = resolveAnchor(member, anchor);
  const { sentence: source, start: first } = selection;
  const span = spanAt(source.spans, first) ?? spanAt(member.adviser.proposals(source), first);
  const occurrences = learningMembers(member).flatMap((each) =>
    each.document.sentences.flatMap((sentence) =>
      matchesIn(sentence, selection).map((match) => {
        const { uri, range, before, after } = excerptOf(each.uri ?? each.key, each.document, sentence, match);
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

export function labelOccurrences(member: Member, intent: OccurrencesIntent): Plan {
  const [selection] = resolveAnchor(member, intent);
  const label = labelFor(member, intent.label);
  const ids = intent.ids && new Set(intent.ids);
  return plan(learningMembers(member), (sentence, each) => {
    const matches = matchesIn(sentence, selection).filter((match) =>
      ids ? ids.has(idOf(each, sentence, match.start)) : !isOutside(sentence, match),
    );
    const { task } = each.document.format.spelling;
    const next = matches.reduce((done, match) => ({ ...done, ...setLabel(done, match, label, task) }), sentence);
    return matches.length > 0 ? { next, count: matches.length } : undefined;
  });
}

/** Renames labels and guesses in every file, test files too. */
export function renameLabel(members: Member[], from: string, to: string): Plan {
  const rename = (spans: Span[]): Span[] => spans.map((span) => (span.label === from ? { ...span, label: to } : span));
  return plan(members, (sentence, member) => {
    const count = [...sentence.spans, ...sentence.guesses].filter((span) => span.label === from).length;
    if (count > 0 && hasError(sentence)) {
      throw new InputError(`The sentence at line ${sentence.line + 1} of ${nameOfFile(member)} needs fixing first.`);
    }
    if (count === 0 || member.document.format.spelling.task === 'segment') return undefined;
    return { next: { ...sentence, spans: rename(sentence.spans), guesses: rename(sentence.guesses) }, count };
  });
}

export function removeGuesses(members: Member[]): Plan {
  return plan(members, (sentence) => {
    const count = sentence.guesses.length + (sentence.gaps?.filter((gap) => gap === Gap.Guess).length ?? 0);
    const gaps = sentence.gaps?.map((gap) => (gap === Gap.Guess ? Gap.Unknown : gap));
    return count > 0 ? { next: { ...sentence, guesses: [], gaps }, count } : undefined;
  });
}

/** Decodes between requests. The result makes the plan, for the sentences that have not changed since. */
export async function prepareGuesses(
  members: Member[],
  confidence: number,
  signal: AbortSignal,
  onProgress: (done: number) => void,
): Promise<() => Plan> {
  const work = members.flatMap((member) =>
    member.document.sentences.filter((sentence) => !sentence.reviewed).map((sentence) => ({ member, sentence })),
  );
  const rewrites = new Map<PlacedSentence, ReturnType<Rewrite>>();
  await inSlices(work, signal, onProgress, ({ member, sentence }) =>
    rewrites.set(sentence, guessesFor(member, sentence, confidence)),
  );
  return () => plan(members, (sentence) => rewrites.get(sentence));
}

function guessesFor({ adviser, document }: Member, sentence: PlacedSentence, confidence: number): ReturnType<Rewrite> {
  const sure = adviser
    .proposals(sentence)
    .filter(
      (span) =>
        !span.isWritten &&
        span.confidence >= confidence &&
        (span.label !== OUTSIDE || document.format.spelling.task === 'tags'),
    );
  if (sure.length === 0) return undefined;
  if (!sentence.gaps)
    return { next: { ...sentence, guesses: [...sentence.guesses, ...sure].sort(byStart) }, count: sure.length };
  const edges = new Set(sure.flatMap(({ start, end }) => [start, end]));
  const gaps = changeGaps(sentence.gaps, wholeOf(sentence), (gap, at) =>
    isOpen(gap) && edges.has(at) ? Gap.Guess : gap,
  );
  return { next: { ...sentence, gaps }, count: gaps.filter((gap, at) => gap !== sentence.gaps![at]).length };
}

function plan(members: Member[], rewrite: Rewrite): Plan {
  const result: Plan = { edits: new Map(), count: 0 };
  for (const member of members) {
    const { format, lines, sentences } = member.document;
    const edits = sentences.flatMap((sentence) => {
      const change = rewrite(sentence, member);
      if (!change || hasError(sentence)) return [];
      result.count += change.count;
      return format.write(lines, sentence, change.next, NOTHING);
    });
    if (edits.length > 0) result.edits.set(member, edits);
  }
  return result;
}

/** What is done to the training files must not reach the test files, unless it starts in one. */
function learningMembers(member: Member): Member[] {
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

function idOf({ key }: Member, { line, columns }: PlacedSentence, token: number): string {
  return createHash('sha1')
    .update(JSON.stringify([key, line, token, columns[0]]))
    .digest('base64url')
    .slice(0, 12);
}
