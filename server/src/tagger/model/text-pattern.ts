// Regular expressions over a sentence's text, matched in linear time.
import type { RE2JS } from 're2js';
import type { SentenceText, TokenExtent } from '../../corpus/sentence';

/** A sentence's text, with the token that starts and the one that ends at each offset. */
export interface Spelled {
  text: string;
  starts: Map<number, number>;
  ends: Map<number, number>;
}

/** The likely places for no space: before closing punctuation, after opening punctuation, and in unspaced scripts. */
const CLINGS_TO_LAST = /^[-–/.,:;!?%@_'’\p{Pe}\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{scx=Thai}]/u;
const CLINGS_TO_NEXT = /^[-–/@#_\p{Ps}\p{Sc}]$|[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{scx=Thai}]$/u;

/** Throws where the syntax is wrong, or needs backtracking. */
export function compilePattern(source: string): RE2JS {
  // The build keeps the library in a file of its own, so that only those who have a pattern pay for loading it.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { RE2JS } = require('re2js') as typeof import('re2js');
  return RE2JS.compile(RE2JS.translateRegExp(source));
}

/** Why a pattern cannot be used, if it cannot. */
export function patternProblem(source: string): string | undefined {
  try {
    compilePattern(source);
    return undefined;
  } catch (error) {
    const cause = (error as Error).message.replace('error parsing regexp: ', '');
    return /\(\?<?[=!]|\\[1-9k]/.test(source)
      ? `a pattern cannot look ahead, look behind or refer back to a group (${cause})`
      : `this is not a valid pattern: ${cause}`;
  }
}

/** The text as it was written. Of bare tokens that is not known, so they are tried spaced, as prose, and run together. */
export function spellingsOf({ columns: [tokens], pieces, written }: SentenceText): Spelled[] {
  if (written !== undefined) return [locate(tokens, written)];
  const isPiece = new Set(pieces);
  const joined = (isTight: (k: number) => boolean): string =>
    tokens.map((token, k) => (k === 0 || isPiece.has(k) || isTight(k) ? token : ` ${token}`)).join('');
  const isSymbol = (k: number): boolean => /^[\p{P}\p{S}]+$/u.test(tokens[k]);
  const areCharacters = tokens.every((token) => token.length === 1);
  const texts = [
    joined(() => false),
    joined((k) => CLINGS_TO_LAST.test(tokens[k]) || CLINGS_TO_NEXT.test(tokens[k - 1])),
    joined((k) => areCharacters || isSymbol(k) || isSymbol(k - 1)),
  ];
  return [...new Set(texts)].map((text) => locate(tokens, text));
}

/** The matches that cover whole tokens. White space at their ends does not count. */
export function matchesIn(pattern: RE2JS, { text, starts, ends }: Spelled): TokenExtent[] {
  const found: TokenExtent[] = [];
  for (const matcher = pattern.matcher(text); matcher.find();) {
    const match = text.slice(matcher.start(), matcher.end());
    const first = starts.get(matcher.end() - match.trimStart().length);
    const last = ends.get(matcher.start() + match.trimEnd().length);
    if (first !== undefined && last !== undefined && first <= last) found.push({ start: first, end: last + 1 });
  }
  return found;
}

function locate(tokens: string[], text: string): Spelled {
  const spelled: Spelled = { text, starts: new Map(), ends: new Map() };
  let from = 0;
  tokens.forEach((token, k) => {
    const at = text.indexOf(token, from);
    if (at < 0) return;
    from = at + token.length;
    spelled.starts.set(at, k);
    spelled.ends.set(from, k);
  });
  return spelled;
}
