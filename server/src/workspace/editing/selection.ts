// Between ranges of text and extents of tokens.
import { compare, isEmpty, type Position, type Range } from '../../corpus/changes';
import type { Document } from '../../corpus/file-content';
import type { Place, PlacedSentence, TokenPlace } from '../../corpus/format';
import type { Extent } from '../../corpus/sentence';
import type { Anchor } from '../../protocol/messages';

/** Some tokens of one sentence. */
export interface Selection extends Extent {
  sentence: PlacedSentence;
}

export function rangeOfPlace({ line, start, end }: Place): Range {
  return { start: { line, character: start }, end: { line, character: end } };
}

/** From the first token's start to the last token's end. */
export function rangeOf(places: readonly Place[], { start, end }: Extent): Range {
  return { start: rangeOfPlace(places[start]).start, end: rangeOfPlace(places[end - 1]).end };
}

export function textOf(sentence: PlacedSentence, { start, end }: Extent): string {
  return sentence.columns[0].slice(start, end).join(' ');
}

export function anchorOf(uri: string, document: Document, selection: Selection): Anchor {
  const range = rangeOf(document.locate(selection.sentence), selection);
  return { uri, version: document.version, range, text: textOf(selection.sentence, selection) };
}

/** The token at a cursor. In a table, its whole row counts. */
export function tokenAt(document: Document, position: Position): Selection | undefined {
  const [sentence] = document.sentencesOn(position.line, position.line);
  const places = sentence ? document.locate(sentence) : [];
  const token = places.findLastIndex(
    (place) => place.line === position.line && (place.cell || place.start <= position.character),
  );
  const start = token < 0 ? places.findIndex((place) => place.line === position.line) : token;
  return start < 0 ? undefined : { sentence, start, end: start + 1 };
}

/** The tokens that a range touches, for each sentence that has any. */
export function tokensIn(document: Document, range: Range): Selection[] {
  if (isEmpty(range)) return [tokenAt(document, range.start) ?? []].flat();
  return document.sentencesOn(range.start.line, range.end.line).flatMap((sentence) => {
    const extent = extentIn(document, document.locate(sentence), range);
    return extent ? { sentence, ...extent } : [];
  });
}

export function extentIn(document: Document, places: readonly TokenPlace[], range: Range): Extent | undefined {
  const start = places.findIndex((place) => touches(document, place, range));
  return start < 0 ? undefined : { start, end: places.findLastIndex((place) => touches(document, place, range)) + 1 };
}

function touches(document: Document, place: TokenPlace, range: Range): boolean {
  const { start, end } = rangeOfPlace(
    place.cell ? { ...place, start: 0, end: document.lines[place.line].length } : place,
  );
  // An empty token at the start of its row ends where the range does.
  return compare(start, range.end) < (place.start === place.end ? 1 : 0) && compare(range.start, end) < 0;
}
