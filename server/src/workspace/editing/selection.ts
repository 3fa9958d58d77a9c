// Between ranges of text and extents of tokens.
import { compare, isEmpty, type Position, type Range } from '../../corpus/changes';
import type { FileContent } from '../../corpus/file-content';
import {
  textStart,
  type Edit,
  type Lines,
  type Place,
  type PlacedSentence,
  type TokenPlace,
} from '../../corpus/format';
import type { Extent } from '../../corpus/sentence';

/** A place in one version of a file. The server follows it through later edits. */
export interface Anchor {
  uri: string;
  version: number;
  range: Range;
  /** The tokens that the range held, joined by spaces. If they are no longer there, the command is refused. */
  text?: string;
}

export interface LabelledRange {
  range: Range;
  label: string;
}

/** Some tokens of one sentence. */
export interface Selection extends Extent {
  sentence: PlacedSentence;
}

/** An edit whose `end` lies on `endLine`. */
export interface LinesEdit extends Edit {
  endLine: number;
}

export function rangeOfPlace({ line, start, end, endLine = line }: Place & { endLine?: number }): Range {
  return { start: { line, character: start }, end: { line: endLine, character: end } };
}

/** Replaces the lines from `first` to `last`, both included. */
export function replaceLines(lines: Lines, first: number, last: number, fresh: string[]): LinesEdit {
  return {
    line: first,
    start: textStart(lines, first),
    endLine: last,
    end: lines[last].length,
    text: fresh.join('\n'),
  };
}

/** From the first token's start to the last token's end. */
export function rangeOf(places: readonly Place[], { start, end }: Extent): Range {
  return { start: rangeOfPlace(places[start]).start, end: rangeOfPlace(places[end - 1]).end };
}

export function textOf(sentence: PlacedSentence, { start, end }: Extent): string {
  return sentence.columns[0].slice(start, end).join(' ');
}

export function anchorOf(uri: string, content: FileContent, selection: Selection): Anchor {
  const range = rangeOf(content.locate(selection.sentence), selection);
  return { uri, version: content.version, range, text: textOf(selection.sentence, selection) };
}

/** The token at a cursor. In a table, its whole row counts. */
export function tokenAt(content: FileContent, position: Position): Selection | undefined {
  const [sentence] = content.sentencesOn(position.line, position.line);
  const places = sentence ? content.locate(sentence) : [];
  const token = places.findLastIndex(
    (place) => place.line === position.line && (place.cell || place.start <= position.character),
  );
  const start = token < 0 ? places.findIndex((place) => place.line === position.line) : token;
  return start < 0 ? undefined : { sentence, start, end: start + 1 };
}

/** The tokens that a range touches, for each sentence that has any. */
export function tokensIn(content: FileContent, range: Range): Selection[] {
  if (isEmpty(range)) return [tokenAt(content, range.start) ?? []].flat();
  return content.sentencesOn(range.start.line, range.end.line).flatMap((sentence) => {
    const extent = extentIn(content, content.locate(sentence), range);
    return extent ? { sentence, ...extent } : [];
  });
}

export function extentIn(content: FileContent, places: readonly TokenPlace[], range: Range): Extent | undefined {
  const start = places.findIndex((place) => touches(content, place, range));
  return start < 0 ? undefined : { start, end: places.findLastIndex((place) => touches(content, place, range)) + 1 };
}

function touches(content: FileContent, place: TokenPlace, range: Range): boolean {
  const { start, end } = rangeOfPlace(
    place.cell ? { ...place, start: 0, end: content.lines[place.line].length } : place,
  );
  // An empty token at the start of its row ends where the range does.
  return compare(start, range.end) < (place.start === place.end ? 1 : 0) && compare(range.start, end) < 0;
}
