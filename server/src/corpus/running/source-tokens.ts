// The tokens that a sentence of a .tags file had in its source. They hold while its text is unchanged.
import { createHash } from 'node:crypto';
import type { Lines } from '../format';
import type { TextExtent } from '../sentence';

/** `%% tokens:` follows its sentence, so that it folds into it. `%% sentence:` says the same of the next line. */
const OF_LINE_ABOVE = /^%%\s*tokens\s*:\s*\{/i;
const OF_LINE_BELOW = /^\ufeff?%%\s*sentence\s*:\s*\{/i;
/** The rest of the line can be many times as long, and only a writer needs it. */
const HEAD = /"digest":\s*"([\w-]+)",\s*"tokens":\s*\[([\d,\s]*)\]/;

export function digestOf(text: string): string {
  return createHash('sha1').update(text.trimEnd()).digest('base64url').slice(0, 10);
}

export function describesLineAbove(line: string): boolean {
  return OF_LINE_ABOVE.test(line);
}

export function describesNeighbour(line: string): boolean {
  return OF_LINE_ABOVE.test(line) || OF_LINE_BELOW.test(line);
}

/** The metadata line that belongs to a line of text. */
export function dataLineOf(lines: Lines, line: number): string | undefined {
  if (line + 1 < lines.length && OF_LINE_ABOVE.test(lines[line + 1])) return lines[line + 1];
  return line > 0 && OF_LINE_BELOW.test(lines[line - 1]) ? lines[line - 1] : undefined;
}

export function sourceTokensOf(lines: Lines, line: number, text: string): TextExtent[] | undefined {
  const data = dataLineOf(lines, line);
  const head = data === undefined ? null : HEAD.exec(data);
  const edges = head?.[2].match(/\d+/g)?.map(Number);
  return head && areEdges(edges) ? tokensIn(text, { digest: head[1], tokens: edges }) : undefined;
}

/** Undefined if the data is that of another text. */
export function tokensIn(
  text: string,
  { digest, tokens }: { digest: string; tokens: number[] },
): TextExtent[] | undefined {
  if (digest !== digestOf(text) || (tokens.at(-1) ?? 0) > text.length) return undefined;
  const bounds: TextExtent[] = [];
  for (let at = 0; at < tokens.length; at += 2) bounds.push({ start: tokens[at], end: tokens[at + 1] });
  return bounds;
}

/** Pairs of offsets that are in order, and never empty. */
export function areEdges(edges: unknown): edges is number[] {
  return (
    Array.isArray(edges) &&
    edges.length % 2 === 0 &&
    edges.every((at, k) => Number.isInteger(at) && at >= (k === 0 ? 0 : edges[k - 1] + (k % 2)))
  );
}
