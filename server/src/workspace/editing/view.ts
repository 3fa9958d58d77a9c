// What an editor draws for a range of a file.
import { compare, type Position, type Range } from '../../corpus/changes';
import { hasError, type PlacedSentence, type TokenPlace } from '../../corpus/format';
import { Gap } from '../../corpus/gap';
import { spellTags } from '../../corpus/schemes';
import { byStart, lengthOf, namedOf, type Extent, type Span } from '../../corpus/sentence';
import type { Task } from '../../corpus/task';
import type { MemberFile } from '../project/project';
import type { LabelInfo } from '../project/project-file';
import { rangeOf, rangeOfPlace, type LabelledRange } from './selection';

export interface Suggestion extends LabelledRange {
  confidence: number;
}

export interface View {
  /** The whole sentences that the answer covers. It is empty while the model's answer is still to come. */
  range: Range;
  task: Task;
  marks: Mark[];
  labels: LabelInfo[];
  /** In running text, the markup around the words, which is drawn quietly. */
  markup: Range[];
  /** In a segmentation of running text, where a boundary is suggested. Words then have no marks. */
  boundaries: Position[];
  /** The sentence at the focus, and the tokens in it whose suggestion the last edit changed. */
  focus?: { range: Range; changed: Range[] };
}

/** One span as it is drawn. A `guess` is written in the file; a `suggestion` is not. An `overruled` guess will not be accepted. */
export interface Mark {
  kind: 'label' | 'guess' | 'overruled' | 'suggestion';
  label: string;
  /** The text to highlight. Each range lies within one line. */
  ranges: Range[];
  /** Text to draw that is not in the file, such as `B-PER` beside an empty cell. */
  captions: { position: Position; text: string }[];
}

/** The sentence that the user is working on, and what the last edit changed in it. */
export interface Focus {
  sentence: PlacedSentence;
  changed: Extent[];
}

/** The best path's spans that touch the range and are not yet labelled. */
export function suggestionsIn(member: MemberFile, range: Range): Suggestion[] {
  if (member.project.misfit(member)) return [];
  const { content } = member;
  return content.sentencesOn(range.start.line, range.end.line).flatMap((sentence) => {
    const spans = visible(member, member.adviser.suggestions(sentence));
    const places = spans.length > 0 ? content.locate(sentence) : [];
    return spans
      .filter((span) => touches(places, span, range))
      .map((span) => ({ range: rangeOf(places, span), label: span.label, confidence: span.confidence }));
  });
}

/** The range, widened to the whole sentences on its lines. */
export function wholeSentences({ content }: MemberFile, range: Range): Range {
  const sentences = content.sentencesOn(range.start.line, range.end.line);
  const [first, last] = [sentences[0], sentences.at(-1)];
  if (!last) return range;
  const line = last.line + last.lineCount - 1;
  return { start: { line: first.line, character: 0 }, end: { line, character: content.lines[line].length } };
}

/** Until the model has answered, a sentence with no suggestions does not mean that all of it is `O`. */
export function answeredPart(member: MemberFile, range: Range): Range {
  return member.project.whyUnanswered(member) ? { start: range.start, end: range.start } : range;
}

export function viewOf(member: MemberFile, range: Range, focus?: Focus): View {
  const { content, project } = member;
  const { format, lines } = content;
  const sentences = content.sentencesOn(range.start.line, range.end.line);
  const view: View = {
    range,
    task: format.spelling.task,
    marks: [],
    labels: project.labels,
    markup: [],
    boundaries: [],
  };
  for (const sentence of sentences) {
    const places = content.locate(sentence);
    const proposals = project.misfit(member) ? undefined : member.adviser.proposals(sentence);
    const suggested = proposals?.filter((span) => !span.isGuess) ?? [];
    view.markup.push(...(format.markup?.(lines, sentence) ?? []).map(rangeOfPlace));
    if (sentence.gaps) {
      const edges = new Set(suggested.flatMap(({ start, end }) => [start, end]));
      view.boundaries.push(
        ...places
          .filter((_, k) => edges.has(k) && sentence.gaps![k] === Gap.Unknown)
          .map((place) => rangeOfPlace(place).start),
      );
    } else if (!hasError(sentence) || places[0].cell) {
      view.marks.push(
        ...marksOf(
          member,
          sentence,
          places,
          suggested,
          proposals?.filter((span) => span.isGuess),
        ),
      );
    }
  }
  if (focus) {
    const places = content.locate(focus.sentence);
    view.focus = {
      range: rangeOf(places, { start: 0, end: places.length }),
      changed: focus.changed.map((extent) => rangeOf(places, extent)),
    };
  }
  return view;
}

function marksOf(
  member: MemberFile,
  sentence: PlacedSentence,
  places: TokenPlace[],
  suggested: Span[],
  standing: Span[] = sentence.guesses,
): Mark[] {
  const stands = new Set(standing.map(({ start }) => start));
  const { spelling } = member.content.format;
  const tags = places[0].cell
    ? spellTags([...sentence.spans, ...suggested].sort(byStart), lengthOf(sentence), spelling)
    : [];
  const mark = (kind: Mark['kind'], span: Span): Mark => {
    const { label } = span;
    const own = places.slice(span.start, span.end);
    if (!own[0].cell) {
      const range = rangeOf(places, span);
      return {
        kind,
        label,
        ranges: [range],
        captions: kind === 'suggestion' ? [{ position: range.end, text: label }] : [],
      };
    }
    if (kind !== 'suggestion')
      return { kind, label, ranges: own.flatMap((place) => [place, place.cell!]).map(rangeOfPlace), captions: [] };
    // A segmentation shows where words start, never their tags.
    if (member.content.format.spelling.task === 'segment') {
      return {
        kind,
        label,
        ranges: own.map(rangeOfPlace),
        captions: [{ position: rangeOfPlace(own[0].cell!).end, text: 'word starts' }],
      };
    }
    const captions = own.map((place, k) => ({ position: rangeOfPlace(place.cell!).end, text: tags[span.start + k]! }));
    return { kind, label, ranges: own.map(rangeOfPlace), captions };
  };
  return [
    ...visible(member, sentence.spans).map((span) => mark('label', span)),
    ...visible(member, sentence.guesses).map((span) => mark(stands.has(span.start) ? 'guess' : 'overruled', span)),
    ...visible(member, suggested).map((span) => mark('suggestion', span)),
  ];
}

function visible<T extends Span>({ content }: MemberFile, spans: T[]): T[] {
  return content.format.spelling.task === 'tags' ? spans : namedOf(spans);
}

function touches(places: TokenPlace[], span: Span, range: Range): boolean {
  const { start, end } = rangeOf(places, span);
  return compare(start, range.end) <= 0 && compare(range.start, end) <= 0;
}
