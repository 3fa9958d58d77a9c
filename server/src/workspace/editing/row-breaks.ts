// Joins and splits the sentences of column files and CoNLL-U.
import { isDeepStrictEqual } from 'node:util';
import { ConlluFormat } from '../../corpus/columns/conllu';
import { isBlank } from '../../corpus/columns/table';
import type { FileContent } from '../../corpus/file-content';
import { applyEdits, hasError, textStart, type PlacedSentence } from '../../corpus/format';
import { InputError } from '../../corpus/input-error';
import { lengthOf, wholeOf, without, type Annotation, type Span } from '../../corpus/sentence';
import { OUTSIDE } from '../../corpus/task';
import { isSpaceAfter, renumbered, rowOpening, surfaceForms } from './conllu-rows';
import { replaceLines, type LinesEdit } from './selection';

const TEXT = /^#\s*text\s*=\s?/;
const ID = /^#\s*sent_id\s*=/;

/** A sentence's lines. */
interface Block {
  comments: string[];
  rows: string[];
}

export function joinRows(content: FileContent, first: PlacedSentence, second: PlacedSentence): LinesEdit {
  const [head, tail] = [blockOf(content, first), blockOf(content, second)];
  const between = content.lines.slice(first.line + first.lineCount, second.line).filter((line) => !isBlank(line));
  const isConllu = holdsConllu(content);
  const space = !isConllu || isSpaceAfter(head.rows) ? ' ' : '';
  const rest = tail.comments.find((line) => TEXT.test(line))?.replace(TEXT, '');
  const comments = [
    ...head.comments.flatMap((line) => (!TEXT.test(line) ? line : rest === undefined ? [] : line + space + rest)),
    // The joined sentence has the first one's id and paragraph.
    ...[...between, ...tail.comments].filter(
      (line) => !TEXT.test(line) && !ID.test(line) && !/^#\s*newpar\b/.test(line),
    ),
  ];
  const rows = isConllu ? renumbered([head.rows, tail.rows]) : [...head.rows, ...tail.rows];
  const shift = lengthOf(first);
  const labels = {
    spans: [...first.spans, ...shifted(second.spans, shift)],
    guesses: [...first.guesses, ...shifted(second.guesses, shift)],
    reviewed: first.reviewed && second.reviewed,
  };
  const lines = labelled(content, [...comments, ...rows], labels, shift + lengthOf(second));
  return replaceLines(content.lines, first.line, second.line + second.lineCount - 1, lines);
}

export function splitRows(content: FileContent, sentence: PlacedSentence, token: number): LinesEdit {
  const { comments, rows } = blockOf(content, sentence);
  const isConllu = holdsConllu(content);
  const row = content.locate(sentence)[token].line - sentence.line - comments.length;
  const cut = isConllu ? rowOpening(rows, row) : row;
  const halves = [rows.slice(0, cut), rows.slice(cut)].map((half) => (isConllu ? renumbered([half]) : half));
  const forms = isConllu ? surfaceForms(halves[0]) : sentence.columns[0].slice(0, token);
  const headComments = comments.map((line) => (TEXT.test(line) ? splitText(line, forms)[0] : line));
  const tailComments = comments.flatMap((line) => {
    if (TEXT.test(line)) return splitText(line, forms)[1];
    return ID.test(line) ? unusedId(content, line) : [];
  });
  const length = lengthOf(sentence);
  const part = (start: number, end: number, lines: string[]): string[] => {
    const own = (spans: Span[]): Span[] =>
      shifted(without(without(spans, { start: 0, end: start }), { start: end, end: length }), -start);
    const labels = { spans: own(sentence.spans), guesses: own(sentence.guesses), reviewed: sentence.reviewed };
    return labelled(content, lines, labels, end - start);
  };
  return replaceLines(content.lines, sentence.line, sentence.line + sentence.lineCount - 1, [
    ...part(0, token, [...headComments, ...halves[0]]),
    '',
    ...part(token, length, [...tailComments, ...halves[1]]),
  ]);
}

function holdsConllu({ formatName, format }: FileContent): boolean {
  return formatName === 'conllu' || format instanceof ConlluFormat;
}

function blockOf(content: FileContent, sentence: PlacedSentence): Block {
  const lines = content.lines.slice(sentence.line, sentence.line + sentence.lineCount);
  lines[0] = lines[0].slice(textStart(content.lines, sentence.line));
  const first = holdsConllu(content)
    ? lines.findIndex((line) => !line.startsWith('#'))
    : content.locate(sentence)[0].line - sentence.line;
  return { comments: lines.slice(0, first), rows: lines.slice(first) };
}

/** Cuts a `# text` comment after these words. */
function splitText(comment: string, forms: string[]): string[] {
  const [lead] = TEXT.exec(comment)!;
  let at = lead.length;
  for (let left = forms.join('').replace(/\s/g, '').length; left > 0 && at < comment.length; at++)
    if (/\S/.test(comment[at])) left--;
  return [comment.slice(0, at), lead + comment.slice(at).trimStart()];
}

function unusedId({ lines }: FileContent, comment: string): string {
  let number = 2;
  while (lines.includes(`${comment.trimEnd()}-${number}`)) number++;
  return `${comment.trimEnd()}-${number}`;
}

function shifted(spans: Span[], by: number): Span[] {
  return spans.map(({ start, end, label }) => ({ start: start + by, end: end + by, label }));
}

/** In some schemes a tag's meaning depends on its neighbour, so the tags at the seam may need writing again. */
function labelled({ format }: FileContent, lines: string[], labels: Annotation, length: number): string[] {
  const read = (): PlacedSentence => {
    const [sentence] = format.parse(lines, 0, lines.length);
    if (sentence && lengthOf(sentence) === length && !hasError(sentence)) return sentence;
    throw new InputError('The rows would no longer be read as the same tokens, so nothing was changed.');
  };
  const sentence = read();
  if (isSame(sentence, labels)) return lines;
  applyEdits(lines, format.write(lines, sentence, labels, wholeOf(sentence)));
  if (isSame(read(), labels)) return lines;
  throw new InputError("Two labels would become one, since this file's tags cannot keep them apart.");
}

/** Runs of `O` are compared token by token, since they merge. */
function isSame(a: Annotation, b: Annotation): boolean {
  const facts = ({ start, end, label }: Span): unknown[] =>
    label === OUTSIDE ? Array.from({ length: end - start }, (_, k) => start + k) : [[start, end, label]];
  const [first, second] = [a, b].map(({ spans, guesses }) => [spans.flatMap(facts), guesses.flatMap(facts)]);
  return isDeepStrictEqual(first, second);
}
