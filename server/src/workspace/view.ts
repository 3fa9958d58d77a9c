// What an editor draws for a range of a document.
import type { PlacedSentence, TokenPlace } from '../corpus/format';
import { spellTags } from '../corpus/schemes';
import { byStart, lengthOf, type Span } from '../corpus/sentence';
import { OUTSIDE, type Mark, type Suggestion, type View } from '../protocol/messages';
import { compare, type Range } from './changes';
import type { Member } from './project';
import { rangeOf, rangeOfPlace } from './selection';

/** The best path's spans that touch the range and are not yet labelled. */
export function suggestionsIn(member: Member, range: Range): Suggestion[] {
  if (member.project.misfit(member)) return [];
  const { document } = member;
  return document.sentencesOn(range.start.line, range.end.line).flatMap((sentence) => {
    const spans = visible(member, member.project.adviser.suggestions(sentence));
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

export function viewOf(member: Member, range: Range): View {
  const sentences = member.document.sentencesOn(range.start.line, range.end.line);
  return { range, marks: sentences.flatMap((sentence) => marksOf(member, sentence)), labels: member.project.labels };
}

function marksOf(member: Member, sentence: PlacedSentence): Mark[] {
  const { project, document } = member;
  const places = document.locate(sentence);
  const suggested = project.misfit(member) ? [] : project.adviser.proposals(sentence).filter((span) => !span.isWritten);
  const tags = spellTags([...sentence.spans, ...suggested].sort(byStart), lengthOf(sentence), document.format.spelling);
  const mark = (kind: Mark['kind'], span: Span): Mark => {
    const own = places.slice(span.start, span.end);
    const captions = own.map((place, k) => ({
      position: rangeOfPlace(place.cell ?? place).end,
      text: tags[span.start + k]!,
    }));
    return {
      kind,
      label: span.label,
      ranges: own
        .flatMap((place) => (place.cell && kind !== 'suggestion' ? [place, place.cell] : [place]))
        .map(rangeOfPlace),
      captions: kind === 'suggestion' ? captions : [],
    };
  };
  return [
    ...visible(member, sentence.spans).map((span) => mark('label', span)),
    ...visible(member, sentence.guesses).map((span) => mark('guess', span)),
    ...visible(member, suggested).map((span) => mark('suggestion', span)),
  ];
}

function visible<T extends Span>({ document }: Member, spans: T[]): T[] {
  return document.format.spelling.task === 'tags' ? spans : spans.filter((span) => span.label !== OUTSIDE);
}

function touches(places: TokenPlace[], span: Span, range: Range): boolean {
  const { start, end } = rangeOf(places, span);
  return compare(start, range.end) <= 0 && compare(range.start, end) <= 0;
}
