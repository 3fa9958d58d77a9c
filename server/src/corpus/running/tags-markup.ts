// The markup of one line of a .tags file. docs/formats.md describes it.
import { isConflictMarker } from '../conflicts';
import { Gap } from '../gap';
import type { TextExtent } from '../sentence';
import type { GapMark, MarkedText, TextMark } from './marked-text';

export const CHECK = '✓';
export const METADATA = '%%';
const SKIP_OPEN = '\\{';
const SKIP_CLOSE = '\\}';
export const GAP_SIGNS: Partial<Record<Gap, string>> = { [Gap.Boundary]: '|', [Gap.Join]: '+', [Gap.Guess]: '|?' };

/** A stretch of the line that is not text as it stands. An escape stands for `length` units of text; markup for none. */
export interface Piece extends TextExtent {
  /** The offset in the text at which it stands. */
  at: number;
  length: number;
}

export interface ParsedLine extends MarkedText {
  marks: (TextMark & { open: Piece; close: Piece })[];
  gaps: (GapMark & { sign: Piece })[];
  check?: Piece;
  /** The text has no line break after this line. */
  continues: boolean;
  pieces: Piece[];
  problem?: TextExtent & { message: string; severity: 'error' | 'warning' };
}

const ESCAPE = String.raw`\\(?:u\{[0-9a-fA-F]{1,4}\}|[ \t]*$|.)`;
const CLOSE = String.raw`\](?:\((?:[^\\()\[\]]|\\.){1,400}\))?`;
const SPAN_MARKUP = new RegExp(String.raw`${ESCAPE}|\[|${CLOSE}|${CHECK}`, 'sy');
const GAP_MARKUP = new RegExp(String.raw`${ESCAPE}|\|\??|\+|${CHECK}`, 'sy');
/** The first character of any markup. Testing for it builds no match, which would cost more than all the rest. */
const SPAN_SIGN = new RegExp(String.raw`[\\[\]${CHECK}]`, 'g');
const GAP_SIGN = new RegExp(String.raw`[\\|+${CHECK}]`, 'g');

const UNCLOSED_SKIP = `this ${SKIP_OPEN} is never closed; end the skipped text with ${SKIP_CLOSE}`;

/** Reads on past any problem, so that the line still has its text. */
export function parseLine(line: string, from: number, isSegmentation: boolean): ParsedLine {
  const parsed: ParsedLine = { text: '', reviewed: false, marks: [], gaps: [], continues: false, pieces: [] };
  const fail = ({ start, end }: TextExtent, message: string, severity: 'error' | 'warning' = 'error'): void => {
    if (parsed.problem?.severity !== 'error') parsed.problem = { start, end, message, severity };
  };
  const finder = isSegmentation ? GAP_SIGN : SPAN_SIGN;
  const pattern = isSegmentation ? GAP_MARKUP : SPAN_MARKUP;
  let done = (finder.lastIndex = from);
  let open: Piece | undefined;
  let skip: Piece | undefined;
  if (from > 0) parsed.pieces.push({ start: 0, end: from, at: 0, length: 0 });
  while (finder.test(line)) {
    const index = (pattern.lastIndex = finder.lastIndex - 1);
    const end = line[index] !== '[' && pattern.test(line) ? pattern.lastIndex : index + 1;
    const sign = line[index];
    parsed.text += line.slice(done, index);
    const piece: Piece = { start: index, end, at: parsed.text.length, length: 0 };
    if (sign === CHECK && index > from) {
      fail(
        piece,
        `a ${CHECK} inside a line is text; if two lines were joined, delete it, and otherwise write \\${CHECK}`,
        'warning',
      );
      done = index;
      continue;
    }
    if (sign === CHECK) {
      if (line[piece.end] === ' ') piece.end++;
      parsed.reviewed = true;
      parsed.check = piece;
    } else if (line.startsWith(SKIP_OPEN, index)) {
      if (skip) fail(skip, UNCLOSED_SKIP);
      skip = piece;
    } else if (line.startsWith(SKIP_CLOSE, index)) {
      if (skip) (parsed.skipped ??= []).push({ start: skip.at, end: piece.at });
      else fail(piece, `this ${SKIP_CLOSE} has no ${SKIP_OPEN} before it; write a backslash as \\\\`);
      skip = undefined;
    } else if (sign === '\\') {
      const escape = line.slice(index, end);
      const character = end === line.length && escape.trim() === '\\' ? '' : unescape(escape);
      if (character === undefined) fail(piece, `${escape} is not an escape; write a backslash as \\\\`);
      parsed.continues = character === '';
      parsed.text += character ?? escape;
      piece.length = parsed.text.length - piece.at;
    } else if (sign === '[') {
      if (open) fail(piece, 'spans cannot nest; write a bracket that is text as \\[');
      open = piece;
    } else if (sign === ']') {
      const label = line.slice(index + 2, end - 1);
      const isPlain = !label.includes('\\') && !label.endsWith('?');
      const name = (isPlain ? label : label.replace(/\\.|\?$/gs, (found) => found.slice(1))).trim();
      if (!open) fail(piece, 'this ] has no [ before it; write a bracket that is text as \\]');
      else if (!name)
        fail(
          { start: open.start, end: piece.end },
          'a span is written [text](LABEL); write brackets that are text as \\[ and \\]',
        );
      else if (open.at === piece.at) fail({ start: open.start, end: piece.end }, 'this span is empty');
      else
        parsed.marks.push({
          start: open.at,
          end: piece.at,
          label: name,
          isGuess: !isPlain && label.replace(/\\./gs, '_').endsWith('?'),
          open,
          close: piece,
        });
      open = undefined;
    } else {
      if (parsed.gaps.at(-1)?.at === piece.at)
        fail(piece, 'this gap is marked twice; write a sign that is text as \\| or \\+');
      parsed.gaps.push({
        at: piece.at,
        gap: sign === '+' ? Gap.Join : end === index + 1 ? Gap.Boundary : Gap.Guess,
        sign: piece,
      });
    }
    parsed.pieces.push(piece);
    done = finder.lastIndex = piece.end;
  }
  if (open) fail(open, 'this [ is never closed; write a bracket that is text as \\[');
  if (skip) fail(skip, UNCLOSED_SKIP);
  parsed.text += line.slice(done);
  return parsed;
}

/** Turns offsets in the text, which must not decrease, into offsets in the line. An extent leaves out the markup around it. */
export function placeInLine(extents: readonly TextExtent[], pieces: readonly Piece[]): TextExtent[] {
  let [next, shift] = [0, 0];
  const place = (offset: number, isStart: boolean): number => {
    for (; next < pieces.length; next++) {
      const { start, end, at, length } = pieces[next];
      if (at + length > offset || (at === offset && !isStart)) break;
      shift += end - start - length;
    }
    return offset + shift;
  };
  return extents.map(({ start, end }) => ({ start: place(start, true), end: place(end, false) }));
}

export function closingOf({ label, isGuess }: Pick<TextMark, 'label' | 'isGuess'>): string {
  const escaped = label.search(LABEL_SPECIALS) < 0 ? label : label.replace(LABEL_SPECIALS, '\\$&');
  return `](${escaped}${isGuess ? '?' : ''})`;
}

export function renderLine(
  { text, reviewed, marks, gaps, skipped }: MarkedText,
  isSegmentation: boolean,
  continues: boolean = false,
): string {
  const specials = isSegmentation ? GAP_SPECIALS : SPAN_SPECIALS;
  // A mark inside a surrogate pair leaves halves that need escapes, although the whole text needs none.
  const isPlain = text.search(specials) < 0 && !/[\ud800-\udbff]/.test(text);
  let line = reviewed ? `${CHECK} ` : '';
  let done = 0;
  const append = (at: number, sign: string): void => {
    const piece = isPlain ? text.slice(done, at) : text.slice(done, at).replace(specials, escapeCharacter);
    line += (isSegmentation && piece[0] === '?' && done > 0 ? '\\' : '') + piece + sign;
    done = at;
  };
  const edges = skipped?.flatMap(({ start, end }) => (start < end ? [start, end] : [])) ?? [];
  let edge = 0;
  // Where signs meet, skipped text closes first and opens last.
  const add = (at: number, sign: string): void => {
    for (; edge < edges.length && edges[edge] < at + (edge % 2); edge++)
      append(edges[edge], edge % 2 === 0 ? SKIP_OPEN : SKIP_CLOSE);
    append(at, sign);
  };
  for (const { at, gap } of isSegmentation ? gaps : [])
    if (!reviewed || gap !== Gap.Join) add(at, GAP_SIGNS[gap] ?? '');
  for (const mark of isSegmentation ? [] : marks) {
    add(mark.start, '[');
    add(mark.end, closingOf(mark));
  }
  add(text.length, continues ? '\\' : '');
  // The line may become its bare text, once its markup is taken away.
  if (isConflictMarker(line) || isConflictMarker(text)) return line.replace(/[<>]/, escapeCode);
  return line.startsWith(METADATA) ? `\\${line}` : line;
}

/** `%% key: value`. Any other line that starts with `%%` is a comment. */
export function parseMetadata(line: string): { key: string; value: string } | undefined {
  const match = /^\ufeff?%%\s*([\w-]+)\s*:(.*)$/s.exec(line);
  return match ? { key: match[1].toLowerCase(), value: match[2].trim() } : undefined;
}

// Besides markup, the characters that editors drop, warn about or treat as line breaks.
const HIDDEN = String.raw`[\0-\x08\n-\x1f\x7f\x85\u2028\u2029\ufeff\p{Cs}]`;
const SPAN_SPECIALS = new RegExp(String.raw`[\\[\]${CHECK}]|${HIDDEN}`, 'gu');
const GAP_SPECIALS = new RegExp(String.raw`[\\|+${CHECK}]|${HIDDEN}`, 'gu');
const LABEL_SPECIALS = /[\\()[\]]|\?$/g;

function escapeCharacter(character: string): string {
  if (character === '\n' || character === '\r') return character === '\n' ? '\\n' : '\\r';
  return `\\[]|+${CHECK}`.includes(character) ? `\\${character}` : escapeCode(character);
}

function escapeCode(character: string): string {
  return `\\u{${character.charCodeAt(0).toString(16)}}`;
}

function unescape(sign: string): string | undefined {
  if (sign.startsWith('\\u{')) return String.fromCharCode(parseInt(sign.slice(3, -1), 16));
  return { n: '\n', r: '\r' }[sign[1]] ?? (`\\[]()|+?%${CHECK}`.includes(sign[1]) ? sign[1] : undefined);
}
