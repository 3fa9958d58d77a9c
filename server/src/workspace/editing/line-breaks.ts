// Joins and splits the lines of a .tags file, so that the text which it stands for stays the same.
import { textStart, type Lines } from '../../corpus/format';
import { Gap } from '../../corpus/gap';
import { InputError } from '../../corpus/input-error';
import { skippedIn, type MarkedText, type TextMark } from '../../corpus/running/marked-text';
import { joinOpinions, opinionLineOf, opinionLines, opinionsIn } from '../../corpus/running/opinions';
import type { TagsFormat } from '../../corpus/running/tags';
import { parseMetadata, renderLine } from '../../corpus/running/tags-markup';
import { byStart, uncovered, type Extent } from '../../corpus/sentence';
import { OUTSIDE } from '../../corpus/task';
import { NEWLINES } from '../../exchange/formats/tags-reader';
import { dataOf, dataLines, joinData, sliceData } from './line-data';
import { replaceLines, type LinesEdit } from './selection';

export function joinTagsLines(format: TagsFormat, lines: Lines, first: number, second: number): LinesEdit {
  const [head, tail] = [first, second].map((line) => format.readLine(lines, line)!);
  const [headTokens, tailTokens] = [head, tail].map((read) => format.tokenize(read));
  const [headData, tailData] = [dataOf(lines, first, head.marked.text), dataOf(lines, second, tail.marked.text)];
  const from = Math.min(first, headData?.line ?? first);
  const to = opinionLineOf(lines, second) ?? Math.max(second, tailData?.line ?? second);
  const rewritten = [headData?.line, tailData?.line, opinionLineOf(lines, first)];
  // Comments and settings move above the joined line, and blank lines become part of it.
  const above: string[] = [];
  let newline = newlineAt(lines, from);
  let text = '';
  const onBlankLines: TextMark[] = [];
  const skipped: Extent[] = [];
  for (let line = from; line < second; line++) {
    const marked = format.readLine(lines, line)?.marked;
    if (marked && line > first) onBlankLines.push(...shifted(marked, text.length).marks);
    if (marked) skipped.push(...shifted(marked, text.length).skipped!);
    if (marked) text += marked.text + (marked.continues ? '' : newline);
    else if (!rewritten.includes(line)) above.push(lines[line].slice(textStart(lines, line)));
    newline = declaredNewline(lines[line]) ?? newline;
  }
  const shift = text.length;
  const reviewed = headTokens.reviewed && tailTokens.reviewed;
  const [before, after] = [head, tail].map((read) => (reviewed ? read.marked : spelledOut(format, read)));
  const isTight = format.task === 'segment' && headTokens.bounds.at(-1)!.end === shift + tailTokens.bounds[0].start;
  const moved = shifted(after, shift);
  const gaps = [
    ...before.gaps.filter(({ at }) => at < shift),
    ...(isTight ? [{ at: shift, gap: Gap.Boundary }] : []),
    ...moved.gaps.filter(({ at }) => at > shift),
  ];
  const marks = [...before.marks, ...onBlankLines, ...moved.marks];
  const joined = { text: text + after.text, reviewed, marks, gaps, skipped: [...skipped, ...moved.skipped!] };
  const data = joinData([headData, tailData], [headTokens.bounds, tailTokens.bounds], shift);
  const rendered = renderLine(joined, format.task === 'segment', tail.marked.continues);
  const opinions = joinOpinions(head.marked.opinions ?? [], tail.marked.opinions ?? [], shift);
  const below = [...dataLines(data, joined.text), ...opinionLines({ text: joined.text, opinions })];
  return replaceLines(lines, from, to, [...above, rendered, ...below]);
}

export function splitTagsLine(format: TagsFormat, lines: Lines, line: number, token: number): LinesEdit {
  const read = format.readLine(lines, line)!;
  const { marked } = read;
  const { bounds, reviewed, gaps } = format.tokenize(read);
  if (gaps?.[token] === Gap.Join) throw new InputError('A split here would cut a word in two. Clear the join first.');
  const space = spaceBefore(marked, bounds, token);
  // The line breaks in the white space become those of the file. Where there is none, a backslash says so.
  const parts = marked.text.slice(space.start, space.end).split(newlineAt(lines, line));
  const headEnd = space.start + parts[0].length;
  const tailStart = parts.length > 1 ? space.end - parts.at(-1)!.length : headEnd;
  const data = dataOf(lines, line, marked.text);
  const render = (extent: Extent, continues: boolean): string[] => [
    renderLine({ ...sliced(marked, extent), reviewed }, format.task === 'segment', continues),
    ...dataLines(sliceData(data, extent), marked.text.slice(extent.start, extent.end)),
    ...opinionLines(sliced(marked, extent)),
  ];
  const dataLine = data?.line ?? line;
  return replaceLines(lines, Math.min(line, dataLine), opinionLineOf(lines, line) ?? Math.max(line, dataLine), [
    ...render({ start: 0, end: headEnd }, parts.length === 1),
    ...parts.slice(1, -1).map((text) => renderLine({ text, reviewed: false, marks: [], gaps: [] }, false)),
    ...render({ start: tailStart, end: marked.text.length }, marked.continues),
  ]);
}

/** The white space before a token, less any that a label takes in. */
function spaceBefore({ marks, skipped = [] }: MarkedText, bounds: Extent[], token: number): Extent {
  const space = { start: bounds[token - 1].end, end: bounds[token].start };
  // Skipped text that touches the token goes with it, and any other stays behind.
  for (const { start, end } of skipped.toReversed()) {
    if (end === space.end) space.end = start;
    else if (end < space.end) space.start = Math.max(space.start, end);
  }
  for (const { start, end, label } of marks) {
    if (label === OUTSIDE) continue;
    if (end <= space.end) space.start = Math.max(space.start, end);
    else space.end = Math.min(space.end, start);
  }
  return space;
}

/** A line with no ✓, which says in writing all that its ✓ stood for. */
function spelledOut(format: TagsFormat, read: NonNullable<ReturnType<TagsFormat['readLine']>>): MarkedText {
  const { marked } = read;
  const { bounds, markExtents, reviewed, gaps = [] } = format.tokenize(read);
  if (!reviewed) return marked;
  if (format.task === 'segment')
    return {
      ...marked,
      gaps: bounds.flatMap(({ start }, k) => (gaps[k] === Gap.Space ? [] : { at: start, gap: gaps[k] })),
    };
  const outside = uncovered(markExtents, { start: 0, end: bounds.length }).map(({ start, end }): TextMark => ({
    start: bounds[start].start,
    end: bounds[end - 1].end,
    label: OUTSIDE,
    isGuess: false,
  }));
  return { ...marked, marks: [...marked.marks, ...outside].sort(byStart) };
}

function shifted(marked: MarkedText, by: number): MarkedText {
  return {
    ...marked,
    marks: marked.marks.map((mark) => ({ ...mark, start: mark.start + by, end: mark.end + by })),
    gaps: marked.gaps.map(({ at, gap }) => ({ at: at + by, gap })),
    skipped: (marked.skipped ?? []).map(({ start, end }) => ({ start: start + by, end: end + by })),
  };
}

function sliced(
  { text, marks, gaps, reviewed, skipped = [], opinions = [] }: MarkedText,
  { start, end }: Extent,
): MarkedText {
  const clipped = marks.map((mark) => ({ ...mark, start: Math.max(mark.start, start), end: Math.min(mark.end, end) }));
  const inside = gaps.filter(({ at }) => start < at && at < end);
  const kept = clipped.filter((mark) => mark.start < mark.end);
  const part = shifted({ text: text.slice(start, end), reviewed, marks: kept, gaps: inside }, -start);
  return { ...part, skipped: skippedIn(skipped, { start, end }), opinions: opinionsIn(opinions, { start, end }) };
}

function newlineAt(lines: Lines, line: number): string {
  for (let at = line - 1; at >= 0; at--) {
    const newline = declaredNewline(lines[at]);
    if (newline) return newline;
  }
  return '\n';
}

function declaredNewline(line: string): string | undefined {
  const metadata = parseMetadata(line);
  if (metadata?.key !== 'newline') return undefined;
  return NEWLINES[metadata.value.toLowerCase()] ?? '\n';
}
