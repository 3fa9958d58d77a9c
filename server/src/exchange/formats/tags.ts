// .tags as a carrier for any corpus. What a line cannot say rides along in metadata lines:
//
//   %% document: {origin}     opens a document, whose last line has no line break
//   %% sentences: {origin}    opens a run of paragraphs that stand alone, as at the top of a file
//   %% sentence: {...}        the next sentence's own tokens and source lines, which hold while its text is unchanged
import type { Lines } from '../../corpus/format';
import { InputError } from '../../corpus/input-error';
import { tokenizeMarked } from '../../corpus/running/marked-text';
import { TagsDetector, type TagsFormat } from '../../corpus/running/tags';
import { METADATA, parseLine, parseMetadata, renderLine } from '../../corpus/running/tags-markup';
import type { Task } from '../../corpus/task';
import { joinLines, linesOf, type Codec, type WriteContext, type Writer } from '../codec';
import {
  EMPTY_TOKEN,
  continued,
  digestOf,
  passagesOf,
  sentenceOf,
  type CorpusDocument,
  type Passage,
} from '../document';
import { stringifyJson } from '../json';
import { parseDocumentData, parseSentenceData, type SentenceData } from './tags-metadata';

const MOST_PASSAGES_IN_A_RUN = 2000;
const NEWLINES: Record<string, string> = { lf: '\n', crlf: '\r\n' };

export const tags: Codec = {
  keepsAll: true,
  async *read(source, context) {
    const detector = new TagsDetector(context);
    let format: TagsFormat | undefined;
    let document: CorpusDocument | undefined;
    let [newline, comments] = ['\n', [] as string[]];
    let data: SentenceData | undefined;
    for await (const { lines, firstLine } of linesOf(source)) {
      if (!format) detector.count(lines, 0, lines.length, 1);
      format ??= detector.format();
      const { task, tokenizer } = format;
      document ??= { task, tokenizer, cuts: context.cuts, passages: [], isRun: true };
      for (const [index, text] of lines.entries()) {
        const line = firstLine + index;
        const read = format.readLine(lines, index);
        if (read?.problem?.severity === 'error') throw new InputError(read.problem.message, source.name, line);
        if (read) {
          const { text: plain, marks, gaps, reviewed, continues } = read.marked;
          const passage: Passage = {
            text: plain,
            marks: marks.map(({ start, end, label, isGuess }) => ({ start, end, label, isGuess })),
            gaps,
            reviewed,
            ending: continues ? '' : newline,
            line,
            comments,
          };
          passage.reviewed =
            reviewed &&
            (task === 'spans' ? !marks.some((mark) => mark.isGuess) : sentenceOf(passage, document).reviewed);
          if (data && data.digest === digestOf(plain) && (data.tokens.at(-1) ?? 0) <= plain.length)
            restore(passage, data);
          else if (data) {
            passage.formerOrigin = data.origin;
            context.notes.add(
              'Sentences that were edited, and so lost their source columns',
              `${source.name}:${line + 1}`,
            );
          }
          // The source's tokens may include white space, which needs no tag.
          if (task === 'tags' && passage.tokens && reviewed) passage.reviewed = sentenceOf(passage, document).reviewed;
          document.passages.push(passage);
          [data, comments] = [undefined, []];
          if (document.isRun && !continues && document.passages.length >= MOST_PASSAGES_IN_A_RUN) {
            yield document;
            document = { ...document, passages: [], origin: continued(document.origin) };
          }
          continue;
        }
        const { key, value = '' } = parseMetadata(text) ?? {};
        if (key === 'document' || key === 'sentences') {
          if (document.passages.length > 0 || document.origin) yield close(document);
          const origin = value.startsWith('{') ? parseDocumentData(value, source.name, line) : undefined;
          document = { task, tokenizer, cuts: context.cuts, passages: [], isRun: key === 'sentences', origin };
          if (!origin && value !== '') comments.push(`${METADATA} ${value}`);
        } else if (key === 'sentence' && value.startsWith('{')) data = parseSentenceData(value, source.name, line);
        else if (key === 'newline') newline = NEWLINES[value.toLowerCase()] ?? '\n';
        else if (key !== 'task' && key !== 'tokenizer') comments.push(text);
      }
    }
    if (document) yield close({ ...document, lastComments: comments });
  },
  writer: (context) => new TagsWriter(context),
};

/** A .tags file that holds this text, one sentence a line. */
export function tagsOfText(text: string, task: Task): string {
  let file = '';
  const passages = passagesOf({ text, marks: [], reviewed: false }, task, 0);
  new TagsWriter({ emit: (part) => (file += part) }).write({ task, passages, isRun: true });
  return file;
}

/** The `%% document` lines, from `first` up to `last`, whose extras refer to text that has since changed. */
export function staleDocuments(lines: Lines, first: number, last: number, isSegmentation: boolean): number[] {
  const opens = (line: number): boolean => /^%%\s*(document|sentences)\s*:/.test(lines[line]);
  const newlineAt = (at: number): string | undefined =>
    NEWLINES[/^%%\s*newline\s*:\s*(\w+)/.exec(lines[at])?.[1] ?? ''];
  const stale: number[] = [];
  let newline = '\n';
  for (let line = 0; line <= Math.min(last, lines.length - 1); line++) {
    if (!lines[line].startsWith(METADATA)) continue;
    newline = newlineAt(line) ?? newline;
    const digest = opens(line) ? /^[^{]*\{"digest":"([\w-]+)","extras":/.exec(lines[line])?.[1] : undefined;
    let end = line + 1;
    while (digest && end < lines.length && !opens(end)) end++;
    if (!digest || end <= first) continue;
    let [text, ending] = ['', newline];
    for (let at = line + 1; at < end; at++) {
      ending = newlineAt(at) ?? ending;
      const parsed = lines[at].startsWith(METADATA) ? undefined : parseLine(lines[at], 0, isSegmentation);
      if (parsed) text += parsed.text + (parsed.continues ? '' : ending);
    }
    if (digestOf(text) !== digest) stale.push(line);
  }
  return stale;
}

function restore(passage: Passage, { tokens, origin, features }: SentenceData): void {
  passage.tokens = [];
  for (let at = 0; at < tokens.length; at += 2) passage.tokens.push({ start: tokens[at], end: tokens[at + 1] });
  passage.origin = origin;
  passage.features = features;
}

function close(document: CorpusDocument): CorpusDocument {
  const last = document.passages.at(-1);
  if (last && !document.isRun) {
    last.ending = '';
    if (last.text === '') document.passages.pop();
  }
  return document;
}

class TagsWriter implements Writer {
  private newline: string = '\n';
  /** The origin of the run that is open, as it was written. */
  private run: string | undefined = '';
  private isStarted: boolean = false;

  constructor(private readonly context: Pick<WriteContext, 'emit'>) {}

  write(document: CorpusDocument): void {
    const { task, tokenizer = 'auto', passages, isRun } = document;
    const lines: string[] = [];
    const declare = (key: string, value: string): unknown => lines.push(`${METADATA} ${key}: ${value}`.trimEnd());
    if (!this.isStarted && task !== 'spans') declare('task', task);
    if (!this.isStarted && tokenizer !== 'auto') declare('tokenizer', tokenizer);
    // The keys come in this order so that `staleDocuments` need not parse them.
    const { digest, extras, unit, format, data } = document.origin ?? {};
    const origin = document.origin ? stringifyJson({ digest, extras, unit, format, data }) : '';
    if (!isRun || origin !== this.run) declare(isRun ? 'sentences' : 'document', origin);
    this.run = isRun ? origin : undefined;

    passages.forEach((passage, index) => {
      const { ending, comments = [] } = passage;
      if (ending !== '' && ending !== this.newline)
        declare('newline', (this.newline = ending) === '\n' ? 'lf' : 'crlf');
      lines.push(...comments);
      const own = this.dataOf(passage, document);
      if (own) declare('sentence', stringifyJson(own));
      lines.push(renderLine(passage, task === 'segment', ending === '' && (isRun || index < passages.length - 1)));
    });
    if (!isRun && passages.at(-1)?.ending) lines.push('');
    lines.push(...(document.lastComments ?? []));
    // An editor folds imported data into the line above it, so it cannot fold the first.
    if (!this.isStarted && parseMetadata(lines[0] ?? '')?.value.startsWith('{'))
      lines.unshift(`${METADATA} task: ${task}`);
    this.isStarted ||= lines.length > 0;
    this.context.emit(joinLines(lines));
  }

  /** Undefined where the line says it all. */
  private dataOf(passage: Passage, document: CorpusDocument): SentenceData | undefined {
    const { tokens, origin, features, text } = passage;
    if (!tokens) return undefined;
    const usual = tokenizeMarked(passage, document.task, document.tokenizer ?? 'auto').bounds;
    const isUsual =
      usual.length === tokens.length &&
      usual.every(({ start, end }, k) => start === tokens[k].start && end === tokens[k].end);
    // Rows of a bare token and a valid label can be written again from the line alone.
    const rows = origin?.format === 'conll' ? (origin.data as string[]) : undefined;
    const isPlain =
      !origin ||
      (!passage.isIrregular &&
        rows?.length === tokens.length &&
        rows.every((row) => /^\S+[ \t]\S+$/.test(row)) &&
        (passage.reviewed || passage.marks.length === 0));
    if (isUsual && isPlain && !features?.length && !text.includes(EMPTY_TOKEN)) return undefined;
    const source = isPlain && !features?.length ? {} : { origin, features: features?.length ? features : undefined };
    const edges: number[] = [];
    for (const { start, end } of tokens) edges.push(start, end);
    return { digest: digestOf(text), tokens: edges, ...source };
  }
}
