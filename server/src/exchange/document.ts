// What every format is read into and written from. It is what a .tags file holds, so a trip through one loses nothing.
import { Gap } from '../corpus/gap';
import type { Remedy } from '../corpus/input-error';
import {
  offeredText,
  skippedIn,
  tokenizeMarked,
  type GapMark,
  type MarkedText,
  type TextMark,
  type Tokenized,
} from '../corpus/running/marked-text';
import { sentenceEnds } from '../corpus/running/sentence-ends';
import type { Tokenizer } from '../corpus/running/tokenizer';
import type { WordCuts } from '../corpus/running/word-cuts';
import { byStart, type Annotation, type TextExtent } from '../corpus/sentence';
import { OUTSIDE, type Task } from '../corpus/task';
import type { Counting } from './offsets';

/** What a source said beyond text and labels. Only a writer of the same format understands `data`. */
export interface Origin {
  format: string;
  data: unknown;
}

export interface Mark extends TextMark {
  /** A guess's score. */
  confidence?: number;
  /** The model that made a guess. By default it is known by its file's name. */
  source?: string;
}

/** One sentence, or one blank line. */
export interface Passage extends MarkedText {
  /** In a segmentation, only the words that a model has just guessed. */
  marks: Mark[];
  /** The line break after it, if there is one. */
  ending: string;
  /** Its line in the source, from 0. */
  line: number;
  /** The source's own tokens, and its feature columns. */
  tokens?: TextExtent[];
  features?: string[][];
  /** Its tags break their scheme, so they cannot be written again from its spans. */
  isIrregular?: boolean;
  /** Comment lines of a .tags file. */
  comments?: string[];
  origin?: Origin;
  /** The origin that it had before its text was edited. Its id still holds, but nothing about its tokens does. */
  formerOrigin?: Origin;
  /** What an export has left out just before it, which its offsets still count. */
  leftOut?: Passage[];
}

/** An annotation that a chain of labels cannot hold. It lives on in the origin. */
export interface Extra {
  kind: string;
  detail: string;
  remedy?: Remedy;
}

export interface CorpusDocument {
  /** Whatever the source's format. A run has neither. */
  id?: string;
  /** The record's other metadata. */
  fields?: Record<string, unknown>;
  task: Task;
  tokenizer?: Tokenizer;
  cuts?: WordCuts;
  passages: Passage[];
  /** The source marks no documents here, so each paragraph stands alone. */
  isRun: boolean;
  /** It is a further part of the document before, which was too long to hold. */
  isContinued?: boolean;
  /** `digest` is that of the text that the origin's offsets refer to, and `unit` is theirs if it is unusual. */
  origin?: Origin & { digest?: string; unit?: Counting; extras?: Extra[] };
  /** A model has just made its guesses, which even a format with no mark of its own for them must keep. */
  isPredicted?: boolean;
  /** Comment lines at the end of a .tags file. */
  lastComments?: string[];
}

/** Stands in the text for a token that is empty. */
export const EMPTY_TOKEN = '␀';

/** It has nothing to label. */
export function isBlank(passage: Passage): boolean {
  return passage.marks.length === 0 && !passage.tokens?.length && offeredText(passage).trim() === '';
}

/** The document as a format of tokens holds it, with no trace of the text that is skipped. */
export function withoutSkipped(document: CorpusDocument): CorpusDocument {
  if (!document.passages.some(({ skipped }) => skipped)) return document;
  const passages = document.passages.map((passage) => ({ ...passage, text: offeredText(passage), skipped: undefined }));
  return { ...document, passages };
}

export function textOf(passages: readonly Passage[]): string {
  return passages.map(({ text, ending }) => text + ending).join('');
}

/** The documents that a run stands for, or the document itself. */
export function unitsOf(document: CorpusDocument): CorpusDocument[] {
  if (!document.isRun) return [document];
  const units: CorpusDocument[] = [];
  const later = continued(document.origin);
  let passages: Passage[] = [];
  document.passages.forEach((passage, index) => {
    if (passage.ending === '' && index < document.passages.length - 1) return void passages.push(passage);
    passages.push({ ...passage, ending: '' });
    if (!passages.every(isBlank))
      units.push({ ...document, passages, isRun: false, origin: units.length === 0 ? document.origin : later });
    passages = [];
  });
  return units;
}

/** The origin for the later parts of a run, without what must be said only once. */
export function continued(origin: CorpusDocument['origin']): CorpusDocument['origin'] {
  return origin && { format: origin.format, data: { ...(origin.data as object), lead: undefined } };
}

export function sentenceOf(
  passage: Passage,
  { task, tokenizer = 'auto', cuts }: Pick<CorpusDocument, 'task' | 'tokenizer' | 'cuts'>,
): Tokenized {
  const sentence = tokenizeMarked(passage, task, passage.tokens ?? tokenizer, cuts);
  const [tokens] = sentence.columns;
  if (passage.tokens && passage.text.includes(EMPTY_TOKEN))
    tokens.forEach((token, k) => (tokens[k] = token === EMPTY_TOKEN ? '' : token));
  if (passage.features?.[0]?.length === tokens.length) sentence.columns.push(...passage.features);
  return sentence;
}

/** The labels of a passage's tokens, by character offset. */
export function labelsAt(
  bounds: readonly TextExtent[],
  { spans, guesses, reviewed }: Annotation,
  task: Task,
): Omit<MarkedText, 'text'> {
  const marks: TextMark[] = [];
  for (const list of [spans, guesses]) {
    for (const { start, end, label } of list) {
      if (reviewed && label === OUTSIDE && task !== 'tags') continue;
      marks.push({ start: bounds[start].start, end: bounds[end - 1].end, label, isGuess: list === guesses });
    }
  }
  if (guesses.length > 0) marks.sort(byStart);
  return task === 'segment'
    ? { reviewed, marks: [], gaps: gapsOf(marks, bounds, reviewed) }
    : { reviewed, marks, gaps: [] };
}

/** A passage's labels as spans of characters, which for a segmentation are its whole words. */
export function marksOf(passage: Passage, document: CorpusDocument): Mark[] {
  if (document.task !== 'segment') return passage.marks;
  const { spans, bounds } = sentenceOf(passage, document);
  const words = spans.map(({ start, end, label }) => ({
    start: bounds[start].start,
    end: bounds[end - 1].end,
    label,
    isGuess: false,
  }));
  return passage.marks.length > 0 ? [...words, ...passage.marks].sort(byStart) : words;
}

export function spansOf(document: CorpusDocument): Mark[] {
  const spans: Mark[] = [];
  let offset = 0;
  for (const passage of document.passages) {
    for (const mark of marksOf(passage, document)) spans.push(shifted(mark, offset));
    offset += passage.text.length + passage.ending.length;
  }
  return spans;
}

interface SpanText {
  text: string;
  /** In order, and free of overlaps. */
  marks: Mark[];
  /** All of it, none of it, or these parts. */
  reviewed: boolean | TextExtent[];
  tokens?: TextExtent[];
  /** Where the sentences end, if the text is not plain prose. */
  ends?: number[];
  /** In order. None reaches past its sentence. */
  skipped?: TextExtent[];
}

/** Splits a text into sentences, but never inside a span or a token. */
export function passagesOf(
  { text, marks, reviewed, tokens, ends, skipped }: SpanText,
  task: Task,
  line: number,
): Passage[] {
  const passages: Passage[] = [];
  let [start, nextMark, nextToken, firstMark, firstToken] = [0, 0, 0, 0, 0];
  let nextSkipped = 0;
  for (const end of ends ?? sentenceEnds(text)) {
    const ending = text[end - 1] !== '\n' ? '' : text[end - 2] === '\r' ? '\r\n' : '\n';
    while (nextMark < marks.length && marks[nextMark].start < end) nextMark++;
    while (tokens && nextToken < tokens.length && tokens[nextToken].start < end) nextToken++;
    const reach = Math.max(marks[nextMark - 1]?.end ?? 0, tokens?.[nextToken - 1]?.end ?? 0);
    if (reach > end - ending.length && end < text.length) continue;
    const stop = reach > end - ending.length ? end : end - ending.length;
    const from = start;
    const own = marks.slice(firstMark, nextMark).map((mark) => shifted(mark, -start));
    const passage: Passage = {
      text: text.slice(start, stop),
      ending: text.slice(stop, end),
      line,
      reviewed: false,
      marks: own,
      gaps: [],
    };
    const firstSkipped = nextSkipped;
    while (skipped && skipped[nextSkipped]?.start < end) nextSkipped++;
    if (nextSkipped > firstSkipped)
      passage.skipped = skippedIn(skipped!.slice(firstSkipped, nextSkipped), { start, end: stop });
    if (tokens)
      passage.tokens = tokens
        .slice(firstToken, nextToken)
        .map((token) => ({ start: token.start - from, end: token.end - from }));
    const isChecked =
      typeof reviewed === 'boolean' ? reviewed : reviewed.some((part) => part.start <= from && stop <= part.end);
    passage.reviewed = isChecked && !isBlank(passage) && !own.some((mark) => mark.isGuess);
    if (task === 'segment')
      Object.assign(passage, {
        marks: [],
        gaps: gapsOf(own, sentenceOf({ ...passage, marks: [] }, { task }).bounds, passage.reviewed),
      });
    passages.push(passage);
    [start, firstMark, firstToken] = [end, nextMark, nextToken];
  }
  return passages;
}

/** Gives each passage of a text its own line. */
export function numbered(passages: Passage[], firstLine: number): Passage[] {
  let line = firstLine;
  for (const passage of passages) {
    passage.line = line;
    line += lineBreaksIn(passage);
  }
  return passages;
}

export function lineBreaksIn({ text, ending }: Passage): number {
  return (text + ending).split('\n').length - 1;
}

function shifted({ start, end, label, isGuess, confidence, source }: Mark, by: number): Mark {
  return { start: start + by, end: end + by, label, isGuess, confidence, source };
}

function gapsOf(words: readonly TextMark[], bounds: readonly TextExtent[], reviewed: boolean): GapMark[] {
  const gaps: GapMark[] = [];
  for (let k = 1, next = 0; k < bounds.length; k++) {
    const at = bounds[k].start;
    while (next < words.length && words[next].end <= at) next++;
    if (bounds[k - 1].end !== at) continue;
    const word = words.at(next);
    if (word && word.start < at) {
      if (!reviewed && !word.isGuess) gaps.push({ at, gap: Gap.Join });
      continue;
    }
    const before = next > 0 && words[next - 1].end === at ? words[next - 1] : undefined;
    const after = word?.start === at ? word : undefined;
    const isKnown = before?.isGuess === false || after?.isGuess === false;
    if (before ?? after) gaps.push({ at, gap: isKnown ? Gap.Boundary : Gap.Guess });
  }
  return gaps;
}
