// `token_offsets` in `hf` rows: where each token lies in its document's text, in code points.
import type { Extent, TextExtent } from '../../corpus/sentence';
import { textOf, type CorpusDocument, type Passage } from '../document';
import { isObject } from '../json';
import { Offsets, lengthIn } from '../offsets';

const LONGEST_GAP = 32_000_000;
const LONGEST_BLANK_LINE = 1000;

/** Follows one document's passages, all of them and in order. */
export class Position {
  private start: number = 0;
  private next: number = 0;
  private text: string = '';

  moveTo({ leftOut = [], text, ending }: Passage): void {
    this.start = this.next + lengthIn(textOf(leftOut), 'code-points');
    this.next = this.start + lengthIn(text + ending, 'code-points');
    this.text = text;
  }

  offsetsOf(bounds: readonly TextExtent[]): number[][] {
    const offsets = new Offsets(this.text, 'code-points');
    return bounds.map((bound) => offsets.write(bound)).map(({ start, end }) => [this.start + start, this.start + end]);
  }
}

/** The spaces after each token, and where the sentence lies. Undefined unless the offsets are those of these tokens. */
export function placeOf(tokens: string[], offsets: unknown): (Extent & { spaces: string[] }) | undefined {
  if (!Array.isArray(offsets) || offsets.length !== tokens.length) return undefined;
  const pairs = offsets as number[][];
  const fits = (pair: number[], k: number): boolean =>
    Array.isArray(pair) &&
    Number.isInteger(pair[0]) &&
    pair[0] >= (pairs[k - 1]?.[1] ?? 0) &&
    pair[0] < LONGEST_GAP &&
    pair[1] === pair[0] + lengthIn(tokens[k], 'code-points');
  if (!pairs.every(fits)) return undefined;
  const spaces = pairs.map(([, end], k) => ' '.repeat((pairs[k + 1]?.[0] ?? end) - end));
  return { start: pairs[0][0], end: pairs.at(-1)![1], spaces };
}

/** Puts white space between the sentences, so that each lies where its row says. */
export function spacedOut(document: CorpusDocument): CorpusDocument {
  if (document.isRun) return document;
  const passages: Passage[] = [];
  let at = 0;
  for (const passage of document.passages) {
    const data = passage.origin?.data;
    const [start, end] = isObject(data) && Array.isArray(data.token_offsets) ? (data.token_offsets as number[]) : [];
    if (!(start >= at)) return document;
    const last = passages.at(-1);
    if (last) last.ending = start > at ? '\n' : '';
    for (at += last?.ending.length ?? 0; at < start; at += passages.at(-1)!.text.length + 1) {
      const text = ' '.repeat(Math.min(start - at - 1, LONGEST_BLANK_LINE));
      passages.push({ text, ending: '\n', line: passage.line, reviewed: false, marks: [], gaps: [] });
    }
    passages.push({ ...passage });
    at = end;
  }
  return { ...document, passages };
}
