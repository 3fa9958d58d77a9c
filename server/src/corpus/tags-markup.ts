// The markup of one line of a .tags file. docs/formats.md describes it.
import { isConflictMarker } from './conflicts';
import { Gap } from './gaps';
import type { GapMark, MarkedText, TextMark } from './marked-text';
import type { Extent } from './sentence';

export const CHECK = '✓';
export const METADATA = '%%';
export const GAP_SIGNS: Partial<Record<Gap, string>> = { [Gap.Boundary]: '|', [Gap.Join]: '+', [Gap.Guess]: '|?' };

/** A stretch of the line that is not text as it stands. An escape stands for `length` units of text; markup for none. */
export interface Piece extends Extent {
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
  problem?: Extent & { message: string; severity: 'error' | 'warning' };
}

const ESCAPE = String.raw`\\(?:u\{[0-9a-fA-F]{1,4}\}|[ \t]*$|.)`;
const CLOSE = String.raw`\](?:\(((?:[^\\()\[\]]|\\.){1,400})\))?`;
const SPAN_MARKUP = new RegExp(String.raw`${ESCAPE}|\[|${CLOSE}|${CHECK}`, 'gs');
const GAP_MARKUP = new RegExp(String.raw`${ESCAPE}|\|\??|\+|${CHECK}`, 'gs');

/** Reads on past any problem, so that the line still has its text. */
export function parseLine(line: string, from: number, isSegmentation: boolean): ParsedLine {
  const parsed: ParsedLine = { text: '', reviewed: false, marks: [], gaps: [], continues: false, pieces: [] };
  const fail = ({ start, end }: Extent, message: string, severity: 'error' | 'warning' = 'error'): void => {
    if (parsed.problem?.severity !== 'error') parsed.problem = { start, end, message, severity };
  };
  const pattern = isSegmentation ? GAP_MARKUP : SPAN_MARKUP;
  let done = (pattern.lastIndex = from);
  let open: Piece | undefined;
  if (from > 0) parsed.pieces.push({ start: 0, end: from, at: 0, length: 0 });
  for (let match = pattern.exec(line); match; match = pattern.exec(line)) {
    const { 0: sign, 1: label, index } = match;
    parsed.text += line.slice(done, index);
    const piece: Piece = { start: index, end: index + sign.length, at: parsed.text.length, length: 0 };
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
      [parsed.reviewed, parsed.check] = [true, piece];
    } else if (sign[0] === '\\') {
      const character = piece.end === line.length && sign.trim() === '\\' ? '' : unescape(sign);
      if (character === undefined) fail(piece, `${sign} is not an escape; write a backslash as \\\\`);
      parsed.continues = character === '';
      parsed.text += character ?? sign;
      piece.length = parsed.text.length - piece.at;
    } else if (sign === '[') {
      if (open) fail(piece, 'spans cannot nest; write a bracket that is text as \\[');
      open = piece;
    } else if (sign[0] === ']') {
      const name = label?.replace(/\\.|\?$/gs, (found) => found.slice(1)).trim();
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
          isGuess: label.replace(/\\./gs, '_').endsWith('?'),
          open,
          close: piece,
        });
      open = undefined;
    } else {
      if (parsed.gaps.at(-1)?.at === piece.at)
        fail(piece, 'this gap is marked twice; write a sign that is text as \\| or \\+');
      parsed.gaps.push({
        at: piece.at,
        gap: sign === '+' ? Gap.Join : sign === '|' ? Gap.Boundary : Gap.Guess,
        sign: piece,
      });
    }
    parsed.pieces.push(piece);
    done = pattern.lastIndex = piece.end;
  }
  if (open) fail(open, 'this [ is never closed; write a bracket that is text as \\[');
  parsed.text += line.slice(done);
  return parsed;
}

/** Turns offsets in the text, which must not decrease, into offsets in the line. An extent leaves out the markup around it. */
export function placeInLine(extents: readonly Extent[], pieces: readonly Piece[]): Extent[] {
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
  return `](${label.replace(/[\\()[\]]|\?$/g, '\\$&')}${isGuess ? '?' : ''})`;
}

export function renderLine(
  { text, reviewed, marks, gaps }: MarkedText,
  isSegmentation: boolean,
  continues: boolean = false,
): string {
  const signs: [number, string][] = isSegmentation
    ? gaps.filter(({ gap }) => !reviewed || gap !== Gap.Join).map(({ at, gap }) => [at, GAP_SIGNS[gap] ?? ''])
    : marks.flatMap((mark): [number, string][] => [
        [mark.start, '['],
        [mark.end, closingOf(mark)],
      ]);
  let line = reviewed ? `${CHECK} ` : '';
  let done = 0;
  for (const [at, sign] of [...signs, [text.length, continues ? '\\' : ''] as const]) {
    const piece = escapeText(text.slice(done, at), isSegmentation);
    line += (isSegmentation && piece[0] === '?' && done > 0 ? '\\' : '') + piece + sign;
    done = at;
  }
  if (isConflictMarker(line)) return escapeCode(line[0]) + line.slice(1);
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

function escapeText(text: string, isSegmentation: boolean): string {
  return text.replace(isSegmentation ? GAP_SPECIALS : SPAN_SPECIALS, (character) => {
    if (character === '\n' || character === '\r') return character === '\n' ? '\\n' : '\\r';
    return `\\[]|+${CHECK}`.includes(character) ? `\\${character}` : escapeCode(character);
  });
}

function escapeCode(character: string): string {
  return `\\u{${character.charCodeAt(0).toString(16)}}`;
}

function unescape(sign: string): string | undefined {
  if (sign.startsWith('\\u{')) return String.fromCharCode(parseInt(sign.slice(3, -1), 16));
  return { n: '\n', r: '\r' }[sign[1]] ?? (`\\[]()|+?%${CHECK}`.includes(sign[1]) ? sign[1] : undefined);
}
