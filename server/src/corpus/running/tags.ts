// .tags files: one sentence a line, with the labels inline.
import {
  applyEdits,
  textStart,
  type Detector,
  type Edit,
  type Lines,
  type Place,
  type PlacedSentence,
  type ReadOptions,
} from '../format';
import { Gap } from '../gap';
import { byStart, overlaps, type Annotation, type Span, type TextExtent, type TokenExtent } from '../sentence';
import { OUTSIDE, type Task } from '../task';
import { isOpinionLine, opinionLineOf, parseOpinions } from './opinions';
import { RunningFormat, type Line } from './running';
import { dataLineOf, describesNeighbour, sourceTokensOf } from './source-tokens';
import {
  CHECK,
  GAP_SIGNS,
  METADATA,
  closingOf,
  parseLine,
  parseMetadata,
  placeInLine,
  type ParsedLine,
} from './tags-markup';
import { TOKENIZERS, type Tokenizer } from './tokenizer';

const TASKS: Task[] = ['spans', 'tags', 'segment'];

type TokenMark = Span & { isGuess: boolean };
type Change = TextExtent & { text: string };

export class TagsFormat extends RunningFormat {
  readLine(lines: Lines, line: number): (Line & { marked: ParsedLine }) | undefined {
    const from = textStart(lines, line);
    if (lines[line].startsWith(METADATA, from)) return undefined;
    const marked = parseLine(lines[line], from, this.task === 'segment');
    const opinionLine = opinionLineOf(lines, line);
    if (opinionLine !== undefined) marked.opinions = parseOpinions(lines[opinionLine], marked.text);
    return {
      marked,
      problem: marked.problem,
      tokens: sourceTokensOf(lines, line, marked.text),
      place: (bounds) => placeInLine(bounds, marked.pieces),
    };
  }

  contextOf(lines: Lines, { line }: PlacedSentence): string {
    const opinionLine = opinionLineOf(lines, line);
    return (dataLineOf(lines, line) ?? '') + (opinionLine === undefined ? '' : lines[opinionLine]);
  }

  markup(lines: Lines, { line }: PlacedSentence): Place[] {
    // Of an escape such as \[, only the backslash is markup.
    const isSimple = (start: number, end: number): boolean =>
      end - start === 2 && /^\\[^nr{}]/.test(lines[line].slice(start, end));
    return this.readLine(lines, line)!.marked.pieces.map(({ start, end }) => ({
      line,
      start,
      end: isSimple(start, end) ? start + 1 : end,
    }));
  }

  override write(lines: Lines, sentence: PlacedSentence, next: Annotation, target: TokenExtent): Edit[] {
    const { line } = sentence;
    const read = this.readLine(lines, line)!;
    const { marked } = read;
    const { bounds, markExtents } = this.tokenize(read);
    const places = read.place(bounds);
    const from = textStart(lines, line);
    const changes: Change[] = [];
    if (next.reviewed && !marked.check) changes.push({ start: from, end: from, text: `${CHECK} ` });
    if (!next.reviewed && marked.check) changes.push({ ...marked.check, text: '' });
    if (this.task === 'segment') changes.push(...gapChanges(lines[line], marked, places, bounds, next));
    else changes.push(...markChanges(marked, markExtents, places, this.marksOf(sentence, next, target, markExtents)));

    const edits = merge(changes).map(({ start, end, text }) => ({ line: 0, start, end, text }));
    const result = [lines[line]];
    applyEdits(result, edits);
    // Taking markup away must not turn the line into metadata.
    const guarded = result[0].startsWith(METADATA, from)
      ? merge([{ start: from, end: from, text: '\\' }, ...edits])
      : edits;
    return guarded
      .map(({ start, end, text }) => ({ line, start, end, text }))
      .filter(({ start, end, text }) => lines[line].slice(start, end) !== text);
  }

  /** A ✓ stands for the line's `O` labels. When it goes they go too, except those that were written or just asked for. */
  private marksOf(
    sentence: PlacedSentence,
    next: Annotation,
    target: TokenExtent,
    written: TokenExtent[],
  ): TokenMark[] {
    const isWritten = (span: Span): boolean =>
      this.task === 'tags' ||
      span.label !== OUTSIDE ||
      (!next.reviewed &&
        (!sentence.reviewed ||
          overlaps(span, target) ||
          written.some(({ start, end }) => start === span.start && end === span.end)));
    return [
      ...next.spans.filter(isWritten).map((span) => ({ ...span, isGuess: false })),
      ...next.guesses.map((span) => ({ ...span, isGuess: true })),
    ].sort(byStart);
  }
}

/** A mark whose tokens stay the same keeps its exact edges. */
function markChanges(
  { marks }: ParsedLine,
  extents: TokenExtent[],
  places: TextExtent[],
  wanted: TokenMark[],
): Change[] {
  const fresh = new Map(wanted.map((mark) => [`${mark.start} ${mark.end}`, mark]));
  const changes = marks.flatMap(({ open, close, label, isGuess }, index): Change[] => {
    const { start, end } = extents[index];
    const kept = fresh.get(`${start} ${end}`);
    fresh.delete(`${start} ${end}`);
    if (kept) return kept.label === label && kept.isGuess === isGuess ? [] : [{ ...close, text: closingOf(kept) }];
    const isOutOfTheWay = start === end && !wanted.some((mark) => mark.start < start && start < mark.end);
    return isOutOfTheWay ? [] : [open, close].map((piece) => ({ ...piece, text: '' }));
  });
  for (const mark of fresh.values()) {
    const [start, end] = [places[mark.start].start, places[mark.end - 1].end];
    changes.push({ start, end: start, text: '[' }, { start: end, end, text: closingOf(mark) });
  }
  return changes;
}

function gapChanges(
  line: string,
  parsed: ParsedLine,
  places: TextExtent[],
  bounds: TextExtent[],
  { gaps, reviewed }: Annotation,
): Change[] {
  const signs = new Map(parsed.gaps.map(({ at, sign }) => [at, sign]));
  return places.flatMap(({ start }, k) => {
    const text = reviewed && gaps![k] === Gap.Join ? '' : (GAP_SIGNS[gaps![k]] ?? '');
    const old = signs.get(bounds[k].start) ?? { start, end: start };
    if (line.slice(old.start, old.end) === text) return [];
    return { start: old.start, end: old.end, text: text === '|' && line[start] === '?' ? '|\\' : text };
  });
}

/** Joins changes that touch, so that an editor cannot apply them in another order. */
function merge(changes: Change[]): Change[] {
  const merged: Change[] = [];
  for (const { start, end, text } of changes.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    const last = merged.at(-1);
    if (last?.end === start) [last.end, last.text] = [end, last.text + text];
    else merged.push({ start, end, text });
  }
  return merged;
}

/** A file declares its task and tokenizer in metadata lines. */
export class TagsDetector implements Detector {
  private readonly declared: Map<string, number> = new Map();

  constructor(private readonly options: ReadOptions) {}

  isBoundary(): boolean {
    return true;
  }

  bearsOnNeighbours(line: string): boolean {
    return describesNeighbour(line) || isOpinionLine(line);
  }

  count(lines: Lines, from: number, to: number, change: 1 | -1): void {
    for (let line = from; line < to; line++) {
      const metadata = lines[line].startsWith(METADATA, textStart(lines, line)) && parseMetadata(lines[line]);
      if (!metadata || (metadata.key !== 'task' && metadata.key !== 'tokenizer')) continue;
      const key = `${metadata.key} ${metadata.value.toLowerCase()}`;
      const count = (this.declared.get(key) ?? 0) + change;
      if (count > 0) this.declared.set(key, count);
      else this.declared.delete(key);
    }
  }

  /** The task is never in doubt. */
  hasLabels(): boolean {
    return true;
  }

  format(): TagsFormat {
    const find = <T extends string>(key: string, values: readonly T[]): T | undefined =>
      values.find((value) => this.declared.has(`${key} ${value}`));
    const tokenizer: Tokenizer = find('tokenizer', TOKENIZERS) ?? this.options.tokenizer ?? 'auto';
    return new TagsFormat(find('task', TASKS) ?? this.options.task ?? 'spans', tokenizer, this.options.cuts);
  }
}
