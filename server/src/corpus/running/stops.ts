// Which full stops, question marks and the like end a sentence.
import { ANYWHERE, BEFORE_AN_ORDINAL, BEFORE_A_NAME, BEFORE_A_NUMBER, BEFORE_MORE, OPENERS } from './sentence-words';

/** Chinese, Japanese, Indic, Arabic, Urdu, Armenian, Ethiopic, Burmese and Khmer stops, which have no other use. */
const SURE = '。｡！？।॥؟۔։።፧။។';
/** A stop, then the quotes, brackets and footnote marks that close with it. The Greek question mark is a semicolon. */
const STOP = new RegExp(
  String.raw`([${SURE}][${SURE}!?]*|[.!?…]+(?: \.(?!\w))*|．(?![\d０-９])|[;\u037e](?<=[ά-ώ].))` +
    String.raw`((?:[”’'")\]」』）】》»*_]|[“«](?=\s)|[ \u00a0\u202f]»(?!\p{L})|\[\d[\d,–\- ]{0,12}\]|[¹²³⁰⁴-⁹])*)` +
    String.raw`([^\S\r\n]*(?:\r\n?|\n)?)`,
  'uy',
);
/** Finding a stop's first sign builds no match, which would cost more than all the rest. */
const SIGN = new RegExp(`[${SURE}.!?…．;\u037e]`, 'g');
const IS_SURE = new RegExp(`^[${SURE}．]`);
/** The next word, and the signs before it. Signs that only end the line, as a smiley does, open no sentence. */
const NEXT = /[^\S\r\n]*([^\p{L}\p{N}\r\n]{0,12})(\p{L}[\p{L}\p{M}]{0,19}|\p{N}{1,4})(\.?)/uy;
const WORD_CHARACTER = /[\p{L}\p{M}\p{N}.]/u;
const UNSPACED = /^[\u3040-\u30ff\u3400-\u9fff]/;
/** In Japanese, these carry a sentence on after a quotation. */
const QUOTATIVE = /^(?:と|って|など|の|を|が|は)/;
const ITEM_NUMBER = /^(?:\d{1,3}(?:\.\d{1,2})*|[a-zA-Z]|[ivx]{1,4}|[IVX]{1,4})$/;
/** J, U.S or Ph.D */
const INITIALS = /^(?:\p{L}{1,2}\.)+\p{L}{1,2}$|^[\p{Lu}\p{Ll}]$/u;
const SMALL = /^\p{Ll}/u;
const CAPITAL = /^\p{Lu}/u;
const NUMBER = /^\p{N}/u;
const LONGEST_WORD = 24;
/** A longer word is hardly ever an abbreviation. */
const LONGEST_ABBREVIATION = 6;

interface Next {
  signs: string;
  word: string;
  /** It is a common word, whose capital can only be that of a new sentence. */
  opens: boolean;
}

/** The ends of the sentences that have a stop. An end takes in the white space after it, up to one line break. */
export function stopEnds(text: string): number[] {
  const ends: number[] = [];
  for (SIGN.lastIndex = 0; SIGN.test(text);) {
    STOP.lastIndex = SIGN.lastIndex - 1;
    const stop = STOP.exec(text);
    if (!stop) continue;
    SIGN.lastIndex = STOP.lastIndex;
    if (endsSentence(text, stop, ends.at(-1) ?? 0)) ends.push(STOP.lastIndex);
  }
  return ends;
}

function endsSentence(text: string, stop: RegExpExecArray, sentenceStart: number): boolean {
  const { 0: whole, 1: sign, 2: closers, 3: space, index } = stop;
  const end = index + whole.length;
  if (IS_SURE.test(sign)) return closers === '' || !QUOTATIVE.test(text.slice(end, end + 2));
  const next = nextAt(text, end);
  if (!next || /^[,;.]/.test(next.signs)) return false;
  if (space === '') {
    if (UNSPACED.test(next.word)) return closers === '' && UNSPACED.test(text[index - 1] ?? '');
    // The space was forgotten, unless this is a name from a program.
    const isPlain = next.signs === '' && text[end + next.word.length] === ' ';
    return isPlain && next.opens && /^\p{Ll}{2,}$/u.test(wordBefore(text, index));
  }
  const isSmall = SMALL.test(next.word);
  if (sign === '.' && closers === '') return dotEnds(text, index, next, sentenceStart);
  if (/\.\.|…|\. \./.test(sign)) return CAPITAL.test(next.word);
  if (sign === '.' && BEFORE_MORE.has(wordBefore(text, index).toLowerCase())) return false;
  return !isSmall || (closers === '' && !CAPITAL.test(wordBefore(text, index)));
}

function dotEnds(text: string, dot: number, next: Next, sentenceStart: number): boolean {
  const word = wordBefore(text, dot);
  const key = word.toLowerCase();
  const start = dot - word.length;
  if (ITEM_NUMBER.test(word) && opensItem(text, start, sentenceStart)) return false;
  if (BEFORE_MORE.has(key) && word !== 'V') return false;
  // A street, or a word in capitals such as MS, can also close a sentence.
  if (BEFORE_A_NAME.has(key) && !/^[a-z]/.test(word)) return next.opens && (key === 'st' || word === key.toUpperCase());
  if (BEFORE_A_NUMBER.has(key) && (NUMBER.test(next.word) || (/^[A-Z]$|^[IVX]{2,}$/.test(next.word) && !next.opens)))
    return false;
  if (key === 'etc' && next.signs === '') return CAPITAL.test(next.word);
  if (ANYWHERE.has(key) || (INITIALS.test(word) && !/['’]/.test(text[start - 1] ?? ''))) return next.opens;
  if (/^\d\d?$/.test(word) && BEFORE_AN_ORDINAL.has(wordBefore(text, start - 1).toLowerCase())) return next.opens;
  if (!SMALL.test(next.word)) return true;
  // Before a small letter, a short word may be an abbreviation that is not listed, unless the writer uses no capitals.
  const usesNoCapitals = next.word === 'i' || (sentenceStart > 0 && SMALL.test(text[sentenceStart]));
  return word === '' || usesNoCapitals || (word.length > LONGEST_ABBREVIATION && !word.includes('.'));
}

/** Whether a number stands first in its sentence, or in a line that does not carry on from the one above. */
function opensItem(text: string, start: number, sentenceStart: number): boolean {
  const from = Math.max(sentenceStart, start - LONGEST_WORD);
  const before = text.slice(from, start);
  return (from === sentenceStart && before.trim() === '') || /(?::\s+|[\r\n][ \t]*)$/.test(before);
}

function nextAt(text: string, at: number): Next | undefined {
  NEXT.lastIndex = at;
  const found = NEXT.exec(text);
  if (!found) return undefined;
  const { 1: signs, 2: word, 3: dot } = found;
  const opens = dot === '' && (word === 'I' || (CAPITAL.test(word) && OPENERS.has(word.toLowerCase())));
  return { signs, word, opens };
}

function wordBefore(text: string, end: number): string {
  let start = end;
  while (start > 0 && end - start < LONGEST_WORD && isInWord(text[start - 1])) start--;
  return text.slice(start, end);
}

function isInWord(character: string): boolean {
  return (character >= 'a' && character <= 'z') || (character !== ' ' && WORD_CHARACTER.test(character));
}
