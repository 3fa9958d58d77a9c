// Finds the prose in a Markdown text. The text itself is never changed, so offsets count from the start of the file.
import { uncovered, type Extent } from '../sentence';
import { sentenceEndsInParagraph } from './sentence-ends';
import { lineEnds } from './wrapping';

/** Offsets are UTF-16, and both lists are in order. */
export interface MarkdownCuts {
  /** Where each sentence ends; the last is the text's length. Outside paragraphs, each line counts as one. */
  ends: number[];
  /** What is not offered for labelling. None starts or ends with white space, or reaches past its line or sentence. */
  skipped: Extent[];
}

/** The blocks that hold prose. No sentence runs from one into the next. */
const BLOCKS = new Set(['paragraph', 'atxHeadingText', 'setextHeadingText', 'tableContent']);
const TEXT = new Set(['data', 'characterEscapeValue']);
/** Parts whose text is not prose. */
const HIDDEN = new Set(['resource', 'reference', 'gfmFootnoteCall', 'tableDelimiterRow']);
/** These stand for words of their sentence. */
const WORDS = new Set(['codeText', 'autolink']);

export async function cutMarkdown(text: string): Promise<MarkdownCuts> {
  const { blocks, offered, words } = await findProse(text);
  const ends = endsOf(text, blocks, asProse(text, offered, words));
  const breaks = [...new Set([...ends, ...lineEnds(text)])].sort((a, b) => a - b);
  return { ends, skipped: skippedOf(text, offered, breaks) };
}

async function findProse(text: string): Promise<Record<'blocks' | 'offered' | 'words', Extent[]>> {
  // The parser is a bundle of its own, since it takes time to load and most runs never meet Markdown.
  const { eventsOf } = await import('./markdown-parser.js');
  const [blocks, offered, words]: Extent[][] = [[], [], []];
  // The parser does not count a byte-order mark.
  const shift = text.startsWith('\ufeff') ? 1 : 0;
  let [inBlocks, inHidden] = [0, 0];
  for (const [step, { type, start, end }] of eventsOf(text)) {
    const change = step === 'enter' ? 1 : -1;
    if (BLOCKS.has(type)) inBlocks += change;
    if (HIDDEN.has(type)) inHidden += change;
    if (step === 'exit' || inBlocks === 0 || inHidden > 0) continue;
    const extent = { start: start.offset + shift, end: end.offset + shift };
    if (BLOCKS.has(type)) blocks.push(extent);
    else if (TEXT.has(type)) offered.push(extent);
    else if (WORDS.has(type)) words.push(extent);
  }
  return { blocks, offered, words };
}

/** A text's prose as a reader sees it, and the offset in the text of each of its units. */
interface Prose {
  text: string;
  offsets: number[];
}

/** Marks are left out, and a piece of code or an address becomes a number, which can stand anywhere in a sentence. */
function asProse(text: string, offered: Extent[], words: Extent[]): Prose {
  const shown = text.replace(/\S/g, '\0').split('');
  for (const { start, end } of offered) for (let at = start; at < end; at++) shown[at] = text[at];
  for (const { start, end } of words) shown.fill('0', start, end);
  const offsets = [...shown.keys()].filter((at) => shown[at] !== '\0');
  return { text: offsets.map((at) => shown[at]).join(''), offsets };
}

function endsOf(text: string, blocks: Extent[], prose: Prose): number[] {
  const lines = lineEnds(text);
  const ends: number[] = [];
  let [line, unit] = [0, 0];
  const unitAt = (offset: number): number => {
    while (prose.offsets[unit] < offset) unit++;
    return unit;
  };
  for (const [k, block] of blocks.entries()) {
    while (lines[line] <= block.start) ends.push(lines[line++]);
    const first = unitAt(block.start);
    const inner = sentenceEndsInParagraph(prose.text.slice(first, unitAt(block.end))).slice(0, -1);
    for (const end of inner) ends.push(prose.offsets[first + end - 1] + 1);
    while (lines[line] < block.end) line++;
    // The cells of a table share a line.
    if (blocks[k + 1]?.start < lines[line]) ends.push(blocks[k + 1].start);
  }
  return ends.concat(lines.slice(line));
}

function skippedOf(text: string, offered: Extent[], breaks: number[]): Extent[] {
  const skipped: Extent[] = [];
  let next = 0;
  for (const run of uncovered(offered, { start: 0, end: text.length })) {
    for (let start = run.start; start < run.end;) {
      while (breaks[next] <= start) next++;
      const end = Math.min(run.end, breaks[next]);
      const piece = text.slice(start, end);
      if (piece.trim() !== '')
        skipped.push({ start: end - piece.trimStart().length, end: start + piece.trimEnd().length });
      start = end;
    }
  }
  return skipped;
}
