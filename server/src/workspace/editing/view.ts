// What an editor draws for a range of a document.
import { compare, type Range } from '../../corpus/changes';
import { hasError, type PlacedSentence, type TokenPlace } from '../../corpus/format';
import { Gap } from '../../corpus/gaps';
import { spellTags } from '../../corpus/schemes';
import { byStart, lengthOf, namedOf, type Extent, type Span } from '../../corpus/sentence';
import type { Mark, Suggestion, View } from '../../protocol/messages';
import type { Member } from '../project/project';
import { rangeOf, rangeOfPlace } from './selection';

/** The sentence that the user is working on, and what the last edit changed in it. */
export interface Focus {
  sentence: PlacedSentence;
  changed: Extent[];
}

/** The best path's spans that touch the range and are not yet labelled. */
export function suggestionsIn(member: Member, range: Range): Suggestion[] {
  if (member.project.misfit(member)) return [];
  const { document } = member;
  return document.sentencesOn(range.start.line, range.end.line).flatMap((sentence) => {
    const spans = visible(member, member.adviser.suggestions(sentence));
    const places = spans.length > 0 ? document.locate(sentence) : [];
    return spans
      .filter((span) => touches(places, span, range))
      .map((span) => ({ range: rangeOf(places, span), label: span.label, confidence: span.confidence }));
  });
}

/** The range, widened to the whole sentences on its lines. */
export function wholeSentences({ document }: Member, range: Range): Range {
  const sentences = document.sentencesOn(range.start.line, range.end.line);
  const [first, last] = [sentences[0], sentences.at(-1)];
  if (!last) return range;
  const line = last.line + last.lineCount - 1;
  return { start: { line: first.line, character: 0 }, end: { line, character: document.lines[line].length } };
}

/** Until the model has answered, a sentence with no suggestions does not mean that all of it is `O`. */
export function answeredPart(member: Member, range: Range): Range {
  return member.project.whyUnanswered(member) ? { start: range.start, end: range.start } : range;
}

export function viewOf(member: Member, range: Range, focus?: Focus): View {
  const { document, project } = member;
  const { format, lines } = document;
  const sentences = document.sentencesOn(range.start.line, range.end.line);
  const view: View = {
    range,
    task: format.spelling.task,
    marks: [],
    labels: project.labels,
    markup: [],
    boundaries: [],
  };
  for (const sentence of sentences) {
    const places = document.locate(sentence);
    const suggested = project.misfit(member)
      ? []
      : member.adviser.proposals(sentence).filter((span) => !span.isWritten);
    view.markup.push(...(format.markup?.(lines, sentence) ?? []).map(rangeOfPlace));
    if (sentence.gaps) {
      const edges = new Set(suggested.flatMap(({ start, end }) => [start, end]));
      view.boundaries.push(
        ...places
          .filter((_, k) => edges.has(k) && sentence.gaps![k] === Gap.Unknown)
          .map((place) => rangeOfPlace(place).start),
      );
    } else if (!hasError(sentence) || places[0].cell) {
      view.marks.push(...marksOf(member, sentence, places, suggested));
    }
  }
  if (focus) {
    const places = document.locate(focus.sentence);
    view.focus = {
      range: rangeOf(places, { start: 0, end: places.length }),
      changed: focus.changed.map((extent) => rangeOf(places, extent)),
    };
  }
  return view;
}

function marksOf(member: Member, sentence: PlacedSentence, places: TokenPlace[], suggested: Span[]): Mark[] {
  const { spelling } = member.document.format;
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
    if (member.document.format.spelling.task === 'segment') {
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
    ...visible(member, sentence.guesses).map((span) => mark('guess', span)),
    ...visible(member, suggested).map((span) => mark('suggestion', span)),
  ];
}

function visible<T extends Span>({ document }: Member, spans: T[]): T[] {
  return document.format.spelling.task === 'tags' ? spans : namedOf(spans);
}

function touches(places: TokenPlace[], span: Span, range: Range): boolean {
  const { start, end } = rangeOf(places, span);
  return compare(start, range.end) <= 0 && compare(range.start, end) <= 0;
}
