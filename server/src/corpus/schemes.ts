// Tag schemes are spellings of spans at the edge of a file. This module reads and writes them.
import { OUTSIDE, type Task } from '../protocol/messages';
import { WORD, type Span } from './sentence';

export const SCHEMES = ['IOB1', 'IOB2', 'BIOES', 'BILOU', 'BMES'] as const;
export type Scheme = (typeof SCHEMES)[number];

/** How a file writes its labels. */
export interface Spelling {
  task: Task;
  scheme: Scheme;
  /** Tags are a prefix alone, such as `B` and `I`. */
  bare: boolean;
}

/** For a file that shows no spelling of its own. */
export function usualSpelling(task: Task): Spelling {
  return { task, scheme: task === 'segment' ? 'BMES' : 'IOB2', bare: task === 'segment' };
}

/** The label of spans whose tags have no type. */
const UNTYPED = 'SPAN';

export type Role = 'begin' | 'inside' | 'end' | 'single' | 'outside';

export interface Tag {
  prefix: string;
  role: Role;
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

const ROLES: Record<string, Role> = {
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
const PREFIXES: Record<Scheme, string> = { IOB1: 'IIII', IOB2: 'BIIB', BIOES: 'BIES', BILOU: 'BILU', BMES: 'BMES' };

const MOST_CACHED_TAGS = 10_000;
const parsedTags = new Map<string, Tag | null>();

/** Returns null for text that is not a span tag. */
export function parseTag(text: string): Tag | null {
  let tag = parsedTags.get(text);
  if (tag === undefined) {
    const match = /^(?:([BIMELSU])(?:[-_](.+))?|(O))$/i.exec(text);
    const prefix = match && (match[1] ?? match[3]).toUpperCase();
    tag = match && prefix ? { prefix, role: ROLES[prefix], type: match[2] ?? '' } : null;
    if (parsedTags.size >= MOST_CACHED_TAGS) parsedTags.clear();
    parsedTags.set(text, tag);
  }
  return tag;
}

/** Reads tags as conlleval does. An undefined tag is unknown. */
export function readTags(texts: readonly (string | undefined)[], spelling: Spelling, problems?: TagProblem[]): Span[] {
  const spans: Span[] = [];
  for (let start = 0, end = 1; start < texts.length; start = end++) {
    const text = texts[start];
    if (text === undefined) continue;
    if (spelling.task === 'tags') {
      spans.push({ start, end, label: text });
      continue;
    }
    const first = parseTag(text);
    if (!first || (first.type === '' && first.role !== 'outside' && !spelling.bare)) {
      const message = `"${text}" is not a tag in ${spelling.scheme}, so the token counts as unlabelled`;
      problems?.push({ token: start, message, unknown: true });
      continue;
    }
    let last = first;
    for (; end < texts.length; end++) {
      const next = texts[end] === undefined ? null : parseTag(texts[end]!);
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
  const prefixes = PREFIXES[spelling.scheme];
  spans.forEach((span, index) => {
    const { start, end, label } = span;
    if (spelling.task === 'tags' || label === OUTSIDE) return void tags.fill(label, start, end);
    const type = spelling.bare && (label === WORD || label === UNTYPED) ? '' : `-${label}`;
    if (end - start > 2) tags.fill(prefixes[1] + type, start, end);
    if (end - start > 1) tags[end - 1] = prefixes[2] + type;
    const separates = spelling.scheme === 'IOB1' && touches(spans[index - 1], span);
    tags[start] = (separates ? 'B' : prefixes[end - start > 1 ? 0 : 3]) + type;
  });
  return tags;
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
