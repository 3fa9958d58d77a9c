// Tokens depend on no dictionary, so that they are the same on every machine.
import type { Extent } from '../sentence';

export const TOKENIZERS = ['auto', 'whitespace', 'characters'] as const;
export type Tokenizer = (typeof TOKENIZERS)[number];

/** Scripts that are written without spaces, where each character is a token. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ーｰ`;
const LETTER = String.raw`[[\p{L}\p{N}\p{M}_\u00ad\u200c]--[${UNSPACED}]]`;
const TITLES =
  'Mrs?|Ms|Dr|Prof|St|Jr|Sr|Mt|Gen|Sen|Rep|Gov|Rev|Capt|Lt|Col|Sgt|Inc|Corp|Ltd|Co|vs|etc|Fig|Jan|Feb|Aug|Sept?|Oct|Nov|Dec';

const PATTERNS: Record<Tokenizer, string> = {
  auto: [
    String.raw`(?:https?://|www\.)[[!-~]--["<>]]*[\w\/=#]`,
    String.raw`\w[\w.+\-]{0,63}@[\w\-]{1,63}(?:\.[\w\-]{1,63})+`,
    String.raw`(?<!\w)[@#]${LETTER}+`,
    String.raw`(?:[A-Za-z]\.){2,}|(?:${TITLES}|[A-HJ-Z](?=\. \p{Lu}))\.(?!\s*$)`,
    String.raw`\d+(?:[.,:]\d+)+`,
    // English clitics stand alone, so that a name can end before its 's.
    String.raw`[A-Za-z]{1,8}(?=[nN]['’][tT]\b)|[nN]['’][tT]\b|(?<=\p{L}|\.)['’](?:[sSdDmM]|re|ve|ll)\b`,
    String.raw`${LETTER}+(?:(?!['’](?:[sSdDmM]|re|ve|ll)\b)['’&]${LETTER}+)*`,
    String.raw`[:;]-?[\(\)DP](?!\S)|\.{2,}|-{2,}|\S`,
  ].join('|'),
  whitespace: String.raw`\S+`,
  characters: String.raw`\S`,
};

/** Compiled on first use, since large character classes take a few milliseconds. */
const compiled: Partial<Record<Tokenizer, RegExp>> = {};
let graphemes: Intl.Segmenter | undefined;

/** Anything but the common characters that never join their neighbours in a grapheme. */
const MAY_JOIN =
  /[^\0-\u02ff\u0370-\u0482\u2010-\u2027\u3000-\u3029\u3041-\u3096\u30a0-\u30ff\u4e00-\u9fff\uff01-\uff65]/;

/** Each token's UTF-16 offsets. No token starts or ends inside a grapheme. */
export function tokenize(text: string, tokenizer: Tokenizer): Extent[] {
  const pattern = (compiled[tokenizer] ??= new RegExp(PATTERNS[tokenizer], 'gv'));
  const tokens: Extent[] = [];
  let segments: Intl.Segments | undefined;
  const mayJoin = MAY_JOIN.test(text);
  const graphemeAt = (at: number): Intl.SegmentData =>
    (segments ??= (graphemes ??= new Intl.Segmenter('en')).segment(text)).containing(at)!;
  const isRisky = (at: number): boolean =>
    mayJoin && at > 0 && at < text.length && MAY_JOIN.test(text[at - 1] + text[at]);
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const start = isRisky(match.index) ? graphemeAt(match.index).index : match.index;
    if (isRisky(pattern.lastIndex)) {
      const { index, segment } = graphemeAt(pattern.lastIndex - 1);
      pattern.lastIndex = index + segment.length;
    }
    tokens.push({ start, end: pattern.lastIndex });
  }
  return tokens;
}

/** Splits the tokens that have one of the offsets inside them. Both lists are in order. */
export function splitAt(tokens: readonly Extent[], offsets: readonly number[]): Extent[] {
  const pieces: Extent[] = [];
  let next = 0;
  for (const token of tokens) {
    let { start } = token;
    for (; next < offsets.length && offsets[next] < token.end; next++) {
      if (offsets[next] > start) pieces.push({ start, end: (start = offsets[next]) });
    }
    pieces.push(start === token.start ? token : { start, end: token.end });
  }
  return pieces;
}
