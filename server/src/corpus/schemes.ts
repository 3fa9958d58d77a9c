// Tag schemes are spellings of spans at the edge of a file. This module reads and writes them.
import { InputError } from './input-error';
import type { Span } from './sentence';
import { OUTSIDE, WORD, type Task } from './task';

export const SCHEMES = ['IOB1', 'IOB2', 'BIOES', 'BILOU', 'BMES', 'IO'] as const;
export type Scheme = (typeof SCHEMES)[number];

/** How a file writes its labels. */
export interface Spelling {
  task: Task;
  scheme: Scheme;
  /** Tags are a prefix alone, such as `B` and `I`. */
  bare: boolean;
  /** The prefix is written after the type, as in `PER-B`. */
  suffixed?: boolean;
}

/** For a file that shows no spelling of its own. */
export function usualSpelling(task: Task): Spelling {
  return { task, scheme: task === 'segment' ? 'BMES' : 'IOB2', bare: task === 'segment' };
}

/** The label of spans whose tags have no type. */
const UNTYPED = 'SPAN';

export type TagRole = 'begin' | 'inside' | 'end' | 'single' | 'outside';

export interface Tag {
  prefix: string;
  role: TagRole;
  /** Empty for `O` and for a bare prefix. */
  type: string;
}

/** A tag that breaks its scheme. If it is `unknown`, its span was left out. */
export interface TagProblem {
  token: number;
  message: string;
  unknown: boolean;
  /** The span that it was read as. */
  span?: Span;
}

const ROLES: Record<string, TagRole> = {
  B: 'begin',
  I: 'inside',
  M: 'inside',
  E: 'end',
  L: 'end',
  S: 'single',
  U: 'single',
  O: 'outside',
};

/** The prefixes for a span's first, middle and last token, and for a span of one. */
const PREFIXES: Record<Exclude<Scheme, 'IO'>, string> = {
  IOB1: 'IIII',
  IOB2: 'BIIB',
  BIOES: 'BIES',
  BILOU: 'BILU',
  BMES: 'BMES',
};

const MOST_CACHED_TAGS = 10_000;

/** Returns null for text that is not a span tag. */
export type TagParser = (text: string) => Tag | null;

/** Reads `B-PER`, `B` and `O`. */
export const parseTag: TagParser = parserFor(/^(?:(?<prefix>[BIMELSU])(?:[-_](?<type>.+))?|O)$/i);

/** Reads `PER-B` and `O`. */
export const parseSuffixedTag: TagParser = parserFor(/^(?:(?<type>.+)[-_](?<prefix>[BIMELSU])|[Oo])$/);

/** For a cell whose file's spelling is not known yet. */
export function parseAnyTag(text: string): Tag | null {
  return parseTag(text) ?? parseSuffixedTag(text);
}

function parseIoTag(text: string): Tag {
  return text === OUTSIDE ? parseTag(text)! : { prefix: 'I', role: 'inside', type: text };
}

function parserFor(pattern: RegExp): TagParser {
  const parsed = new Map<string, Tag | null>();
  return (text) => {
    let tag = parsed.get(text);
    if (tag === undefined) {
      const groups = pattern.exec(text)?.groups;
      const prefix = (groups?.prefix ?? 'O').toUpperCase();
      tag = groups ? { prefix, role: ROLES[prefix], type: groups.type ?? '' } : null;
      if (parsed.size >= MOST_CACHED_TAGS) parsed.clear();
      parsed.set(text, tag);
    }
    return tag;
  };
}

/** Reads tags as conlleval does. An undefined tag is unknown. */
export function readTags(texts: readonly (string | undefined)[], spelling: Spelling, problems?: TagProblem[]): Span[] {
  const spans: Span[] = [];
  const parse = spelling.scheme === 'IO' ? parseIoTag : spelling.suffixed ? parseSuffixedTag : parseTag;
  for (let start = 0, end = 1; start < texts.length; start = end++) {
    const text = texts[start];
    if (text === undefined) continue;
    if (spelling.task === 'tags') {
      spans.push({ start, end, label: text });
      continue;
    }
    const first = parse(text);
    if (!first || (first.type === '' && first.role !== 'outside' && !spelling.bare)) {
      const message = `"${text}" is not a tag in ${spelling.scheme}${spelling.suffixed ? ' with suffixes' : ''}, so the token counts as unlabelled`;
      problems?.push({ token: start, message, unknown: true });
      continue;
    }
    let last = first;
    for (; end < texts.length; end++) {
      const next = texts[end] === undefined ? null : parse(texts[end]!);
      if (!next || !continues(last, next)) break;
      last = next;
    }
    if (first.role === 'outside') {
      spans.push({ start, end, label: OUTSIDE });
      continue;
    }
    const span = { start, end, label: first.type || (spelling.task === 'segment' ? WORD : UNTYPED) };
    const problem = problems && check(span, first, last, texts, spelling.scheme, spans.at(-1));
    if (problem) problems.push({ ...problem, span });
    if (!problem?.unknown) spans.push(span);
  }
  return spans;
}

/** One tag for each token, undefined where no span covers it. */
export function spellTags(spans: readonly Span[], length: number, spelling: Spelling): (string | undefined)[] {
  const tags = new Array<string | undefined>(length).fill(undefined);
  const { task, scheme, bare, suffixed } = spelling;
  spans.forEach((span, index) => {
    const { start, end, label } = span;
    if (task === 'tags' || scheme === 'IO' || label === OUTSIDE) return void tags.fill(label, start, end);
    const prefixes = PREFIXES[scheme];
    const isBare = bare && (label === WORD || label === UNTYPED);
    const tagOf = (prefix: string): string =>
      isBare ? prefix : suffixed ? `${label}-${prefix}` : `${prefix}-${label}`;
    if (end - start > 2) tags.fill(tagOf(prefixes[1]), start, end);
    if (end - start > 1) tags[end - 1] = tagOf(prefixes[2]);
    const separates = scheme === 'IOB1' && touches(spans[index - 1], span);
    tags[start] = tagOf(separates ? 'B' : prefixes[end - start > 1 ? 0 : 3]);
  });
  return tags;
}

/** The spans as they would read back. IO makes one span of two that touch and have one label. */
export function asWritten(spans: Span[], spelling: Spelling): Span[] {
  if (firstJoined(spans, spelling) < 0) return spans;
  return readTags(spellTags(spans, spans.at(-1)!.end, spelling), spelling);
}

/** The index of the first span that would run into the one before it when written, or -1. */
export function firstJoined(spans: readonly Span[], { task, scheme }: Spelling): number {
  if (scheme !== 'IO' || task === 'tags') return -1;
  return spans.findIndex((span, index) => span.label !== OUTSIDE && touches(spans[index - 1], span));
}

/** Whoever writes labels calls this first, so that the edge between two spans is never lost. */
export function refuseJoinedSpans(spans: readonly Span[], tokens: readonly string[], spelling: Spelling): void {
  const index = firstJoined(spans, spelling);
  if (index < 0) return;
  const [first, second] = [spans[index - 1], spans[index]].map(({ start, end }) => tokens.slice(start, end).join(' '));
  throw new InputError(
    `IO tags cannot keep the ${spans[index].label} spans "${first}" and "${second}" apart. Label them as one span, or convert to IOB2.`,
  );
}

/** The tags that spans of this label can have. */
export function tagsOf(label: string, spelling: Spelling): string[] {
  const spans = [
    { start: 0, end: 3, label },
    { start: 3, end: 4, label },
  ];
  return spellTags(spans, 4, spelling) as string[];
}

export function continues(last: Tag, next: Tag): boolean {
  if (last.role === 'outside') return next.role === 'outside';
  const isOpen = last.role === 'begin' || last.role === 'inside';
  return isOpen && next.type === last.type && (next.role === 'inside' || next.role === 'end');
}

function touches(previous: Span | undefined, span: Span): boolean {
  return previous?.end === span.start && previous.label === span.label;
}

function check(
  span: Span,
  first: Tag,
  last: Tag,
  texts: readonly (string | undefined)[],
  scheme: Scheme,
  previous: Span | undefined,
): TagProblem | undefined {
  if (scheme === 'IO') return undefined;
  const { start, end } = span;
  const marksEnds = scheme !== 'IOB1' && scheme !== 'IOB2';
  const unknownBefore = start > 0 && texts[start - 1] === undefined;
  const unknownAfter = end < texts.length && texts[end] === undefined;
  const opensBadly = scheme !== 'IOB1' && first.role !== 'begin' && first.role !== 'single';
  const closesBadly = marksEnds && last.role !== 'end' && last.role !== 'single';
  let token = start;
  let cause: string;
  if (closesBadly && (unknownAfter || !opensBadly)) [token, cause] = [end - 1, 'cannot close a span'];
  else if (opensBadly) cause = 'cannot open a span';
  else if (!marksEnds && (last.role === 'end' || last.role === 'single')) [token, cause] = [end - 1, 'is not used'];
  else if (scheme === 'IOB1' && first.role === 'begin' && !unknownBefore && !touches(previous, span)) {
    cause = 'only follows a span of the same type';
  } else return undefined;
  const unknown = (opensBadly && unknownBefore) || (closesBadly && unknownAfter);
  const outcome = unknown ? 'it counts as unlabelled until the span is whole' : `it is read as a ${span.label} span`;
  return { token, message: `${texts[token]} ${cause} in ${scheme}; ${outcome}`, unknown };
}

/** The groups of labels that differ only in case, which is usually a slip. */
export function caseTwins(labels: Iterable<string>): string[][] {
  const groups = new Map<string, string[]>();
  for (const label of labels) groups.set(label.toLowerCase(), [...(groups.get(label.toLowerCase()) ?? []), label]);
  return [...groups.values()].filter((group) => group.length > 1);
}
