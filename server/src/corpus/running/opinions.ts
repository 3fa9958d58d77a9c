// What other models said of a sentence of a .tags file. It is kept in a line below the sentence, while the text is unchanged:
//
//   %% guesses: {"digest":"…","sources":[{"name":"llm.jsonl","spans":[[0,3,"PER",0.92]]}]}
import type { Lines } from '../format';
import type { Extent, TextExtent } from '../sentence';
import { describesLineAbove, digestOf } from './source-tokens';

export interface TextGuess extends TextExtent {
  label: string;
  score?: number;
}

/** An `Opinion` by character offset. */
export interface TextOpinion {
  source: string;
  spans: TextGuess[];
}

type WrittenGuess = [start: number, end: number, label: string, score?: number];

interface Written {
  digest: string;
  sources: { name: string; spans: WrittenGuess[] }[];
}

const OPINION_LINE = /^%%\s*guesses\s*:\s*\{\s*"digest"/i;

export function isOpinionLine(line: string): boolean {
  return OPINION_LINE.test(line);
}

/** Where a sentence's line of guesses belongs: just below it, or below its line of tokens. */
export function opinionPlaceOf(lines: Lines, line: number): number {
  return line + 1 < lines.length && describesLineAbove(lines[line + 1]) ? line + 2 : line + 1;
}

export function opinionLineOf(lines: Lines, line: number): number | undefined {
  const at = opinionPlaceOf(lines, line);
  return at < lines.length && isOpinionLine(lines[at]) ? at : undefined;
}

/** The oldest source comes first. Undefined if the line is damaged, or is that of another text. */
export function parseOpinions(line: string, text: string): TextOpinion[] | undefined {
  const written = parseOrNothing(line.slice(line.indexOf('{')));
  if (written?.digest !== digestOf(text) || !Array.isArray(written.sources)) return undefined;
  if (!written.sources.every((source) => typeof source?.name === 'string' && areGuesses(source.spans)))
    return undefined;
  return written.sources.map(({ name, spans }) => ({
    source: name,
    spans: spans.map(([start, end, label, score]) => ({ start, end, label, score })),
  }));
}

/** One line, or none if there is no opinion. */
export function opinionLines({ text, opinions = [] }: { text: string; opinions?: TextOpinion[] }): string[] {
  if (opinions.length === 0) return [];
  const sources = opinions.map(({ source, spans }) => ({
    name: source,
    spans: spans.map(({ start, end, label, score }): WrittenGuess =>
      score === undefined ? [start, end, label] : [start, end, label, score],
    ),
  }));
  const json = JSON.stringify({ digest: digestOf(text), sources } satisfies Written);
  // Editors take these for line breaks.
  return [`%% guesses: ${json.replace(/[\u2028\u2029]/g, (sign) => `\\u${sign.charCodeAt(0).toString(16)}`)}`];
}

/** The opinions of a part of a text, counted from that part's start. */
export function opinionsIn(opinions: readonly TextOpinion[], part: TextExtent): TextOpinion[] {
  const clip = (at: number): number => Math.min(Math.max(at, part.start), part.end) - part.start;
  return opinions.map(({ source, spans }) => ({
    source,
    spans: spans
      .map((guess) => ({ ...guess, start: clip(guess.start), end: clip(guess.end) }))
      .filter(({ start, end }) => start < end),
  }));
}

/** The opinions of two texts, of which the second starts at `shift`. */
export function joinOpinions(head: readonly TextOpinion[], tail: readonly TextOpinion[], shift: number): TextOpinion[] {
  const joined = new Map(head.map(({ source, spans }) => [source, spans]));
  for (const { source, spans } of tail) {
    const moved = spans.map((guess) => ({ ...guess, start: guess.start + shift, end: guess.end + shift }));
    joined.set(source, [...(joined.get(source) ?? []), ...moved]);
  }
  return [...joined].map(([source, spans]) => ({ source, spans }));
}

/** Guesses with the same key are the same guess. */
export function guessKey({ start, end, label }: Extent & { label: string }): string {
  return `${start} ${end} ${label}`;
}

function parseOrNothing(json: string): Written | undefined {
  try {
    return JSON.parse(json) as Written;
  } catch {
    return undefined;
  }
}

function areGuesses(spans: WrittenGuess[]): boolean {
  const isSound = (span: WrittenGuess, k: number): boolean =>
    Array.isArray(span) &&
    Number.isInteger(span[0]) &&
    Number.isInteger(span[1]) &&
    span[0] >= (k === 0 ? 0 : spans[k - 1][1]) &&
    span[0] < span[1] &&
    typeof span[2] === 'string' &&
    (span[3] === undefined || typeof span[3] === 'number');
  return Array.isArray(spans) && spans.every(isSound);
}
