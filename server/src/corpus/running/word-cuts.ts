// Where words must be cut, because spans start or end inside them: before a particle or a case ending, or after a
// clitic. It is learned from the labels.
import { NO_ANNOTATION, annotated, namedOf, onTokens, type Extent, type Sentence, type Span } from '../sentence';
import type { Task } from '../task';

/**
 * Each affix comes after a mark for the stems that it is cut from: `A` for those with a capital, and `a` for the rest.
 * So the ending of `[Merkel](PER)s` cuts no ordinary plural.
 */
export interface WordCuts {
  prefixes: string[];
  suffixes: string[];
}

type Side = keyof WordCuts;

const SIDES: Side[] = ['prefixes', 'suffixes'];
const LONGEST_AFFIX = 12;
/** A needless cut costs little, since a span can hold both pieces. So one span in this many is enough to ask for it. */
const RAREST_CUT = 5;

const affixSets = new WeakMap<WordCuts, Record<Side, Set<string>>>();

/** The offsets inside a word at which it is cut, in order. */
export function cutsIn(word: string, cuts: WordCuts | undefined): number[] {
  if (!cuts) return [];
  if (!affixSets.has(cuts)) affixSets.set(cuts, { prefixes: new Set(cuts.prefixes), suffixes: new Set(cuts.suffixes) });
  const sets = affixSets.get(cuts)!;
  const offsets: number[] = [];
  for (let at = 1; at < word.length; at++) {
    const isCut =
      (at <= LONGEST_AFFIX && sets.prefixes.size > 0 && sets.prefixes.has(affixOf('prefixes', word, at))) ||
      (word.length - at <= LONGEST_AFFIX && sets.suffixes.has(affixOf('suffixes', word, at)));
    if (isCut) offsets.push(at);
  }
  return offsets;
}

/** Undefined if there are none. Only a span can hold both pieces of a needless cut, so other tasks have none. */
export function learnCuts(sentences: readonly Sentence[], task: Task, known?: WordCuts): WordCuts | undefined {
  if (task !== 'spans' || !sentences.some((sentence) => sentence.pieces)) return known;
  const census = new CutCensus();
  for (const sentence of sentences) census.count(sentence, 1);
  return census.cuts(known);
}

/** The affixes that only one of the two has. A word that holds none of them is cut alike by both. */
export function changedAffixes(before: WordCuts | undefined, after: WordCuts | undefined): string[] {
  return SIDES.flatMap((side) => {
    const [old, fresh] = [new Set(before?.[side]), new Set(after?.[side])];
    return [...old, ...fresh].filter((affix) => old.has(affix) !== fresh.has(affix)).map((affix) => affix.slice(1));
  });
}

/** The sentence with its words cut. The cuts that it has already stay. */
export function withCuts<T extends Sentence>(sentence: T, cuts: WordCuts | undefined): T {
  if (!cuts) return sentence;
  const [tokens, pieces, moved] = [[] as string[], [] as number[], [] as number[]];
  for (const { word, first, offsets } of wordsOf(sentence)) {
    const edges = [...new Set([...offsets, ...cutsIn(word, cuts)])].sort((a, b) => a - b);
    edges.forEach((at, k) => {
      if (offsets.includes(at)) moved[first + offsets.indexOf(at)] = tokens.length;
      if (k > 0) pieces.push(tokens.length);
      tokens.push(word.slice(at, edges[k + 1]));
    });
  }
  if (tokens.length === moved.length) return sentence;
  moved.push(tokens.length);
  const [spans, guesses] = [sentence.spans, sentence.guesses].map((list) => moveSpans(list, moved));
  const opinion = sentence.opinion && { ...sentence.opinion, spans: moveSpans(sentence.opinion.spans, moved) };
  return { ...sentence, columns: [tokens], pieces, spans, guesses, opinion };
}

/**
 * The sentence as it would be read with no labels, by a model that has these cuts. `starts` holds the sentence's own
 * token for each of the result's, and for its end.
 */
export function unlabelled(sentence: Sentence, cuts: WordCuts | undefined): { sentence: Sentence; starts: number[] } {
  const [tokens, starts] = [[] as string[], [] as number[]];
  for (const { word, first, offsets } of wordsOf(sentence)) {
    const learned = offsets.length > 1 ? cutsIn(word, cuts) : [];
    const edges = offsets.filter((at) => at === 0 || learned.includes(at));
    tokens.push(...edges.map((at, k) => word.slice(at, edges[k + 1])));
    starts.push(...edges.map((at) => first + offsets.indexOf(at)));
  }
  starts.push(sentence.columns[0].length);
  const extents = tokens.map((_, k) => ({ start: starts[k], end: starts[k + 1] }));
  const opinion = sentence.opinion && onTokens(sentence.opinion, extents);
  return { sentence: annotated({ columns: [tokens], opinion }, NO_ANNOTATION), starts };
}

/** `tokens` holds the new number of each token, and of the sentence's end. */
export function moveSpans<T extends Extent>(spans: readonly T[], tokens: readonly number[]): T[] {
  return spans.map((span) => ({ ...span, start: tokens[span.start], end: tokens[span.end] }));
}

/** What the spans with one character at their edge say. */
interface Evidence {
  /** How often a span cuts each affix off, and how often it holds each word to its edge. */
  cut: Map<string, number>;
  whole: Map<string, number>;
  adopted?: string[];
}

/** Counts the edges of spans. Counts can be taken out again, so an edit costs only its own sentence. */
export class CutCensus {
  private readonly evidence: Record<Side, Map<string, Evidence>> = { prefixes: new Map(), suffixes: new Map() };

  count(sentence: Sentence, change: 1 | -1): void {
    for (const span of namedOf(sentence.spans)) {
      for (const side of SIDES) {
        const { word, at } = edgeOf(sentence, span, side);
        const character = word.at(side === 'prefixes' ? 0 : -1) ?? '';
        const evidence: Evidence = this.evidence[side].get(character) ?? { cut: new Map(), whole: new Map() };
        this.evidence[side].set(character, evidence);
        if (at > 0 && at < word.length) add(evidence.cut, affixOf(side, word, at), change);
        else add(evidence.whole, word, change);
        evidence.adopted = undefined;
      }
    }
  }

  /** Those that the labels ask for, and the `known` ones. Undefined if there are none. */
  cuts(known?: WordCuts): WordCuts | undefined {
    const [prefixes, suffixes] = SIDES.map((side) => {
      const adopted = [...this.evidence[side].values()].flatMap((each) => (each.adopted ??= adopt(side, each)));
      return [...new Set([...adopted, ...(known?.[side] ?? [])])].sort();
    });
    return prefixes.length + suffixes.length > 0 ? { prefixes, suffixes } : undefined;
  }
}

function adopt(side: Side, { cut, whole }: Evidence): string[] {
  return [...cut].flatMap(([affix, count]) => {
    const length = affix.length - 1;
    // In an alphabet with capitals, a single cut between letters is more often a slip than an ending.
    if (length > LONGEST_AFFIX || (count < 2 && /^[\p{Lu}\p{Ll}]+$/u.test(affix))) return [];
    let uncut = 0;
    for (const [word, times] of whole) {
      const at = side === 'prefixes' ? length : word.length - length;
      if (word.length > length && affixOf(side, word, at) === affix) uncut += times;
    }
    return count * RAREST_CUT >= count + uncut ? affix : [];
  });
}

function affixOf(side: Side, word: string, at: number): string {
  const initial = word[side === 'prefixes' ? at : 0];
  const mark = initial === initial.toLowerCase() ? 'a' : 'A';
  return mark + (side === 'prefixes' ? word.slice(0, at) : word.slice(at));
}

/** The word that a span starts or ends in, and where. */
function edgeOf({ columns: [tokens], pieces }: Sentence, span: Span, side: Side): { word: string; at: number } {
  const [edge, token] = side === 'prefixes' ? [span.start, span.start] : [span.end, span.end - 1];
  let [start, end] = [token, token + 1];
  while (pieces?.includes(start)) start--;
  while (pieces?.includes(end)) end++;
  return { word: tokens.slice(start, end).join(''), at: tokens.slice(start, edge).join('').length };
}

/** Each word, with its first token and the offset of each of its tokens. */
function wordsOf({ columns: [tokens], pieces }: Sentence): { word: string; first: number; offsets: number[] }[] {
  const words: ReturnType<typeof wordsOf> = [];
  const isPiece = new Set(pieces);
  tokens.forEach((token, k) => {
    if (!isPiece.has(k)) words.push({ word: '', first: k, offsets: [] });
    const last = words.at(-1)!;
    last.offsets.push(last.word.length);
    last.word += token;
  });
  return words;
}

function add(counts: Map<string, number>, key: string, change: number): void {
  const count = (counts.get(key) ?? 0) + change;
  if (count > 0) counts.set(key, count);
  else counts.delete(key);
}
