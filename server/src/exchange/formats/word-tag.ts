// Lines of word/tag pairs. People's Daily adds an id to each line and groups such as [中央/n 电台/n]nt, which are the
// labels with --task spans.
import { InputError } from '../../corpus/input-error';
import { tokenize } from '../../corpus/running/tokenizer';
import { spellTags, type Spelling } from '../../corpus/schemes';
import { withOutside, type Extent, type Span } from '../../corpus/sentence';
import { UNLABELLED } from '../../corpus/tag-census';
import { WORD } from '../../corpus/task';
import { joinLines, linesOf, type Codec } from '../codec';
import { EMPTY_TOKEN, isBlank, type Extra } from '../document';
import { failInMetadata } from '../standoff';
import { RowReader, asCell, originIn, rowOf, spellingFor, spellingOf, unusual, type TokenRow } from '../token-rows';

interface Scanned {
  words: string[];
  /** Where each tag lies in the line. */
  tags: Extent[];
  groups: Span[];
}

const LINE_ID = /^\s*(?:\d+\t+|\d{8}-\d\d-\d{3}-\d{3}\/m\s)/;
const SPAN_CELL = /^\??([BIMESLU](-|$)|[O_]$)/;

export const wordTag: Codec = {
  async *read(source, context) {
    const reader = new RowReader(source, context);
    let namesSpans: boolean | undefined;
    for await (const { lines, firstLine } of linesOf(source)) {
      const extras: Extra[] = [];
      const scanned = lines.map((text, index) => {
        const line = firstLine + index;
        const { words, tags, groups } = scan(text, (reason) => new InputError(reason, source.name, line));
        const cells = tags.map(({ start, end }) => text.slice(start, end) || UNLABELLED);
        return { text, line, words, groups, cells };
      });
      // One line cannot tell `Ada/PER` from a word and its part of speech, but many can.
      namesSpans ??= context.scheme === 'IO' || spellingOf(scanned, {}).task === 'spans';
      const rows = scanned.flatMap(({ text, line, words, groups, cells }): TokenRow[] => {
        if (words.length === 0) return [];
        const isTagged =
          cells.every((cell) => SPAN_CELL.test(cell)) ||
          (context.task === 'spans' && groups.length === 0 && namesSpans);
        if (context.task === 'segment' && !isTagged) return [{ ...asCharacters(words), line }];
        if (context.task === 'spans' && !isTagged) {
          const spans = withOutside(groups, { start: 0, end: words.length });
          return [
            {
              tokens: words,
              cells: spellTags(spans, words.length, spellingFor('spans', 'IOB2')) as string[],
              features: [cells],
              line,
            },
          ];
        }
        extras.push(
          ...groups.map(({ start, end, label }) => ({
            kind: 'groups of words',
            remedy: 'spansTask' as const,
            detail: `${label} ${words.slice(start, end).join(' ')}`,
          })),
        );
        const isPlain = text === words.map((word, k) => `${word}/${cells[k]}`).join(' ');
        return [{ tokens: words, cells, line, origin: isPlain ? undefined : { format: 'word-tag', data: text } }];
      });
      if (rows.length === 0) continue;
      const content = reader.read(rows);
      const spelling = unusual(reader.spelling);
      const origin = { format: 'word-tag', data: { spelling }, extras: extras.length > 0 ? extras : undefined };
      yield { ...content, isRun: true, origin: (spelling ?? origin.extras) && origin };
    }
  },
  writer: (context) => ({
    write(document) {
      const original = originIn<{ spelling?: Spelling }>(document, 'word-tag')?.spelling;
      const lines = document.passages
        .filter((passage) => !isBlank(passage))
        .map((passage) => {
          const {
            columns: [words],
            cells,
          } = rowOf(passage, document, spellingFor(document.task, context.scheme, original), context);
          const own = originIn<string>(passage, 'word-tag');
          const tags = own === undefined ? [] : scan(own, failInMetadata).tags;
          if (tags.length !== cells.length)
            return words.map((word, k) => `${asCell(word, false, context) || EMPTY_TOKEN}/${cells[k]}`).join(' ');
          return tags.reduceRight((line, { start, end }, k) => {
            if (start === end && cells[k] === UNLABELLED) return line;
            return line.slice(0, start) + (line[start - 1] === '/' ? '' : '/') + cells[k] + line.slice(end);
          }, own!);
        });
      context.emit(joinLines(lines));
    },
  }),
};

/** The tag follows the last slash. Some corpora put a space before that slash, or leave a word without a tag. */
function scan(text: string, error: (reason: string) => Error): Scanned {
  const { words, tags, groups }: Scanned = { words: [], tags: [], groups: [] };
  const pieces = /[^ \t]+/g;
  pieces.lastIndex = LINE_ID.exec(text)?.[0].length ?? 0;
  let opened = -1;
  for (const { 0: piece, index } of text.matchAll(pieces)) {
    const closing = (opened >= 0 || piece[0] === '[') && /(?<=.)(\/[^/\]]+)\]\/?([A-Za-z]+)$/s.exec(piece);
    const [body, group] = closing ? [piece.slice(0, closing.index + closing[1].length), closing[2]] : [piece];
    const [slash, end] = [body.lastIndexOf('/'), index + body.length];
    const tag = { start: slash < 0 ? end : index + slash + 1, end };
    if (slash === 0 && body.length > 1 && tags.length > 0 && tags.at(-1)!.start === tags.at(-1)!.end) {
      tags[tags.length - 1] = tag;
      continue;
    }
    const word = slash > 0 ? body.slice(0, slash) : body;
    if (word.length > 1 && word[0] === '[' && !word.endsWith(']')) opened = words.length;
    words.push(word);
    tags.push(slash === 0 ? { start: end, end } : tag);
    if (group && opened >= 0) {
      words[opened] = words[opened].slice(1);
      groups.push({ start: opened, end: words.length, label: group });
      opened = -1;
    }
  }
  if (words.length > 0 && tags.every(({ start, end }) => start === end))
    throw error(`expected word/tag, but found "${words[0].slice(0, 40)}"`);
  return { words, tags, groups };
}

function asCharacters(words: string[]): Pick<TokenRow, 'tokens' | 'cells'> {
  const tokens: string[] = [];
  const spans = words.map((word) => ({
    start: tokens.length,
    end: tokens.push(...tokenize(word, 'characters').map(({ start, end }) => word.slice(start, end))),
    label: WORD,
  }));
  return {
    tokens,
    cells: spellTags(
      spans.filter(({ start, end }) => start < end),
      tokens.length,
      spellingFor('segment', 'BMES'),
    ) as string[],
  };
}
