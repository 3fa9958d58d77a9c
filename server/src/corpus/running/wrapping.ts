// Tells the line breaks that only fit a paragraph to a page from those that the writer meant.
//
// A wrapped line is full: the next word would not have fitted on it. So are some lines of verse and of lists, by chance.
// Each break therefore gives evidence, from its words and its width, and is judged with the breaks around it.
import { LEADERS, OPENERS } from './sentence-words';

/** In columns, of which a Chinese character takes two. */
const NARROWEST_PAGE = 30;
const WIDEST_PAGE = 135;
/** People, proportional type and `fmt` leave a ragged edge, so a line is full at this share of the page. */
const FULL = 0.8;
/** The lines on each side that show how wide the page is, and whether the text is wrapped. */
const REACH = 5;

/** Rough log odds that a break is wrapping. */
const EVIDENCE = {
  shortLine: -2,
  endsAtStop: -1,
  fillsPage: 0.5,
  ragged: -1,
  noStopNear: -2,
  stopInside: 0.5,
  afterLeader: 2.5,
  afterComma: 0.5,
  beforeSmallLetter: 1.5,
  beforeUncased: 0.5,
  beforeCapital: -0.25,
  beforeOpener: -2.5,
};
/** How much the other breaks count, taken together, against a break's own evidence. */
const NEIGHBOURS = 2.5;

const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60]/g;
const HAS_WIDE = new RegExp(WIDE.source);
const UNSPACED = /[\u0e00-\u0eff\u2e80-\ua4cf]/;
const ITEM = /^(?:[-*+–—•◦▪‣·]|\(?(?:\d{1,3}(?:\.\d{1,2})*|[a-z]|[ivx]{2,4})[.)]|\[\d{1,3}\])\s|^[•・]|^\d{1,2}、/;
/** A heading, a rule or a row of a table. So is a line with a tab inside it. */
const APART = /^(?:#{1,6} |[-=_*~]{3,}$|\|)/;
const FINAL_STOP = /[.!?…:。！？．।؟۔።։]["”’')\]」』）»]*$/;

interface Line {
  /** Without the white space around it. */
  text: string;
  /** The offset after its line break. */
  end: number;
  width: number;
  endsAtStop: boolean;
  hasStopInside: boolean;
}

interface Break {
  mayWrap: boolean;
  evidence: number;
}

const PARAGRAPH_END: Break = { mayWrap: false, evidence: 0 };

/** The offset after each line that ends a sentence, blank lines included. `stops` are the ends that punctuation gives. */
export function meantBreaks(text: string, stops: readonly number[]): number[] {
  const ends: number[] = [];
  let block: Line[] = [];
  const closeBlock = (): void => {
    const wraps = block.length > 1 ? wrapsIn(block) : [];
    for (const [k, { end }] of block.entries()) if (!wraps[k]) ends.push(end);
    block = [];
  };
  const measure = HAS_WIDE.test(text) ? widthOf : (piece: string): number => piece.length;
  let [start, stop] = [0, 0];
  for (const end of lineEnds(text)) {
    const content = text.slice(start, end).trimEnd();
    const hasStopInside = stops[stop] < end;
    while (stops[stop] < end) stop++;
    const endsAtStop = stops[stop] === end;
    if (endsAtStop) stop++;
    const line = { text: content.trimStart(), end, width: measure(content), endsAtStop, hasStopInside };
    const isApart =
      line.text === '' || line.width > 2 * WIDEST_PAGE || APART.test(line.text) || line.text.includes('\t');
    if (isApart) closeBlock();
    block.push(line);
    if (isApart) closeBlock();
    start = end;
  }
  closeBlock();
  return ends;
}

/** The offset after each line and its line break. */
export function lineEnds(text: string): number[] {
  const ends: number[] = [];
  const lineBreak = /\r\n?|\n/g;
  while (lineBreak.test(text)) ends.push(lineBreak.lastIndex);
  if (text.length > (ends.at(-1) ?? 0)) ends.push(text.length);
  return ends;
}

function widthOf(text: string): number {
  let width = text.length;
  for (WIDE.lastIndex = 0; WIDE.test(text);) width++;
  return width;
}

/** For each line but the last, whether it runs on into the next. */
function wrapsIn(block: Line[]): boolean[] {
  const breaks = new Array<Break | undefined>(block.length - 1);
  const breakAt = (k: number): Break => (breaks[k] ??= weigh(block, k));
  return block.map((line, k) => {
    if (line.endsAtStop || k === breaks.length || !breakAt(k).mayWrap) return false;
    let [sum, count] = [0, 1];
    for (let other = Math.max(0, k - REACH); other <= k + REACH && other < breaks.length; other++) {
      const { evidence } = breakAt(other);
      if (other === k || evidence === 0) continue;
      sum += evidence;
      count++;
    }
    return breakAt(k).evidence + (NEIGHBOURS * sum) / count > 0;
  });
}

function weigh(block: Line[], k: number): Break {
  const [line, next] = [block[k], block[k + 1]];
  const near = block.slice(Math.max(0, k - REACH), k + REACH + 1);
  const page = pageWidth(near);
  const needed = line.width + 1 + firstPieceWidth(next.text);
  const isFull = needed > Math.max(NARROWEST_PAGE, FULL * page) && page <= WIDEST_PAGE;
  // The last line of a paragraph or of an item is short in any layout.
  if (line.endsAtStop) return isFull ? { mayWrap: false, evidence: EVIDENCE.endsAtStop } : PARAGRAPH_END;
  if (opensItem(next, line, near)) return PARAGRAPH_END;
  // A short first line may be a heading, which says nothing of the lines below it.
  if (!isFull) return k === 0 ? PARAGRAPH_END : { mayWrap: false, evidence: EVIDENCE.shortLine };
  let evidence = (needed > page ? EVIDENCE.fillsPage : EVIDENCE.ragged) + evidenceOfWords(line.text, next.text);
  if (line.hasStopInside || next.hasStopInside) evidence += EVIDENCE.stopInside;
  else if (!near.some(hasStop)) evidence += EVIDENCE.noStopNear;
  return { mayWrap: true, evidence };
}

function hasStop(line: Line): boolean {
  return line.hasStopInside || line.endsAtStop || FINAL_STOP.test(line.text.slice(-4));
}

/** A line of one long word, such as an address, may stick out of the page. */
function pageWidth(lines: Line[]): number {
  let widest = 0;
  for (const { text, width } of lines)
    if (width > widest && (text.includes(' ') || UNSPACED.test(text))) widest = width;
  return widest;
}

/** A wrapper keeps a word whole. Where there are no spaces, it keeps one character with its punctuation. */
function firstPieceWidth(text: string): number {
  if (UNSPACED.test(text[0])) return widthOf(text.slice(0, 3));
  const space = text.indexOf(' ');
  return space < 0 ? text.length : space;
}

/** Wrapping can put a dash or a number first on a line too, so an item needs a lead-in or a fellow. */
function opensItem(line: Line, above: Line, near: Line[]): boolean {
  if (!ITEM.test(line.text)) return false;
  return FINAL_STOP.test(above.text) || near.some((other) => other !== line && ITEM.test(other.text));
}

function evidenceOfWords(line: string, next: string): number {
  if (LEADERS.has(line.slice(line.lastIndexOf(' ') + 1))) return EVIDENCE.afterLeader + evidenceOfStart(next);
  return (',，、-'.includes(line.at(-1)!) ? EVIDENCE.afterComma : 0) + evidenceOfStart(next);
}

function evidenceOfStart(line: string): number {
  if (/^["“‘'(]?\p{Ll}/u.test(line)) return EVIDENCE.beforeSmallLetter;
  const word = /^["“‘'(]?(\p{Lu}\p{Ll}*)(?!\p{L})/u.exec(line)?.[1];
  if (word === undefined) return EVIDENCE.beforeUncased;
  return OPENERS.has(word.toLowerCase()) ? EVIDENCE.beforeOpener : EVIDENCE.beforeCapital;
}
