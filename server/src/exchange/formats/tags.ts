// .tags as a carrier for any corpus. What a line cannot say rides along in metadata lines:
//
//   %% document: ID     opens a document, whose last line has no line break
//   %% sentences:       opens a run of paragraphs that stand alone, as at the top of a file
//   %% data: {...}      the fields and origin of the header above it
//   %% tokens: {...}    the own tokens and source lines of the sentence above it, which hold while its text is unchanged
//   %% guesses: {...}   what other models said of that sentence, which holds likewise
import { headerOf, tagsHeader } from '../../corpus/documents';
import type { Lines } from '../../corpus/format';
import { tokenizeMarked } from '../../corpus/running/marked-text';
import { opinionLines } from '../../corpus/running/opinions';
import { digestOf } from '../../corpus/running/source-tokens';
import { METADATA, parseLine, renderLine } from '../../corpus/running/tags-markup';
import { joinLines, type Codec, type WriteContext, type Writer } from '../codec';
import { EMPTY_TOKEN, type CorpusDocument, type Passage } from '../document';
import { identityOf } from '../identity';
import { stringifyJson } from '../json';
import type { SentenceData } from './tags-metadata';
import { NEWLINES, readTags } from './tags-reader';

export const tags: Codec = {
  keepsAll: true,
  holdsOpinions: true,
  read: readTags,
  writer: (context) => new TagsWriter(context),
};

/** A .tags file that holds these documents. */
export function tagsOf(documents: CorpusDocument[]): string {
  let file = '';
  const writer = new TagsWriter({ emit: (part) => (file += part) });
  for (const document of documents) writer.write(document);
  return file;
}

/** The lines of documents' data, from `first` up to `last`, whose extras refer to text that has since changed. */
export function staleDocuments(lines: Lines, first: number, last: number, isSegmentation: boolean): number[] {
  const opens = (line: number): boolean => headerOf('tags', lines[line]) !== undefined;
  const newlineAt = (at: number): string | undefined =>
    NEWLINES[/^%%\s*newline\s*:\s*(\w+)/.exec(lines[at])?.[1] ?? ''];
  const stale: number[] = [];
  let newline = '\n';
  for (let line = 0; line <= Math.min(last, lines.length - 1); line++) {
    if (!lines[line].startsWith(METADATA)) continue;
    newline = newlineAt(line) ?? newline;
    const digest = /^[^{]*\{"digest":"([\w-]+)","extras":/.exec(lines[line])?.[1];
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
    const { fields } = document;
    const isImplied = !fields || stringifyJson(fields) === stringifyJson(identityOf(document.origin).fields ?? {});
    const origin =
      document.origin || !isImplied
        ? stringifyJson({ digest, extras, unit, format, data, fields: isImplied ? undefined : fields })
        : '';
    if (!isRun || origin !== this.run) {
      lines.push(tagsHeader(document));
      if (origin) declare('data', origin);
    }
    this.run = isRun ? origin : undefined;

    passages.forEach((passage, index) => {
      const { ending, comments = [] } = passage;
      if (ending !== '' && ending !== this.newline)
        declare('newline', (this.newline = ending) === '\n' ? 'lf' : 'crlf');
      lines.push(...comments);
      lines.push(renderLine(passage, task === 'segment', ending === '' && (isRun || index < passages.length - 1)));
      const own = this.dataOf(passage, document);
      if (own) declare('tokens', stringifyJson(own));
      lines.push(...opinionLines(passage));
    });
    if (!isRun && passages.at(-1)?.ending) lines.push('');
    lines.push(...(document.lastComments ?? []));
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
