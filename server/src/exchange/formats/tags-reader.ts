// Reads a .tags file as documents. tags.ts describes its metadata lines.
import { headerOf, isHeaderData } from '../../corpus/documents';
import { InputError } from '../../corpus/input-error';
import { isOpinionLine, parseOpinions } from '../../corpus/running/opinions';
import { describesLineAbove, digestOf, tokensIn } from '../../corpus/running/source-tokens';
import { TagsDetector } from '../../corpus/running/tags';
import { METADATA, parseLine, parseMetadata } from '../../corpus/running/tags-markup';
import { linesOf, type ReadContext, type Source } from '../codec';
import { continued, isBlank, sentenceOf, type CorpusDocument, type Passage } from '../document';
import { scoreGuesses } from '../guesses';
import { parseDocumentData, parseSentenceData, type SentenceData } from './tags-metadata';

export const NEWLINES: Record<string, string> = { lf: '\n', crlf: '\r\n' };

const MOST_PASSAGES_IN_A_RUN = 2000;
/** How many lines may have been typed between a sentence and its data. */
const MOST_LINES_BETWEEN = 20;
const EMPTY_DIGEST = digestOf('');

type Settings = Pick<CorpusDocument, 'task' | 'tokenizer' | 'cuts'>;

export async function* readTags(source: Source, context: ReadContext): AsyncGenerator<CorpusDocument> {
  let reader: TagsReader | undefined;
  for await (const { lines, firstLine } of linesOf(source)) {
    if (!reader) {
      const detector = new TagsDetector(context);
      detector.count(lines, 0, lines.length, 1);
      const { task, tokenizer } = detector.format();
      reader = new TagsReader({ task, tokenizer, cuts: context.cuts }, source.name, context);
    }
    for (const [index, text] of lines.entries()) reader.read(text, firstLine + index);
    yield* reader.finished.splice(0);
  }
  reader?.end();
  yield* reader?.finished ?? [];
}

class TagsReader {
  readonly finished: CorpusDocument[] = [];
  private document: CorpusDocument;
  private newline: string = '\n';
  private comments: string[] = [];
  /** From a `%% sentence:` line, for the next line of text. */
  private data?: SentenceData;
  /** Whether the last line of text has a check mark. */
  private isChecked: boolean = false;
  /** Where the last line of text has its line of guesses, if it has one. */
  private opinionLine: number = -1;

  constructor(
    private readonly settings: Settings,
    private readonly file: string,
    private readonly context: ReadContext,
  ) {
    this.document = { ...settings, passages: [], isRun: true };
  }

  read(text: string, line: number): void {
    if (text.startsWith(METADATA)) this.readMetadata(text, line);
    else this.readText(text, line);
  }

  end(): void {
    this.document.lastComments = this.comments;
    this.close();
  }

  private readText(text: string, line: number): void {
    const { task } = this.settings;
    const { text: plain, marks, gaps, skipped, reviewed, continues, problem } = parseLine(text, 0, task === 'segment');
    if (problem?.severity === 'error') throw new InputError(problem.message, this.file, line);
    const { isRun, passages, origin } = this.document;
    if (isRun && passages.length >= MOST_PASSAGES_IN_A_RUN && passages.at(-1)!.ending !== '') {
      this.close();
      this.document = { ...this.document, passages: [], origin: continued(origin) };
    }
    const passage: Passage = {
      text: plain,
      marks: marks.map(({ start, end, label, isGuess }) => ({ start, end, label, isGuess })),
      gaps,
      skipped,
      reviewed,
      ending: continues ? '' : this.newline,
      line,
      comments: this.comments,
    };
    this.isChecked = reviewed;
    this.opinionLine = line + 1;
    this.review(passage);
    this.document.passages.push(passage);
    if (this.data) this.restore(passage, this.data);
    [this.data, this.comments] = [undefined, []];
  }

  private readMetadata(text: string, line: number): void {
    const { document, file } = this;
    const { key, value = '' } = parseMetadata(text) ?? {};
    const header = key === 'document' || key === 'sentences' ? headerOf('tags', text) : undefined;
    if (header) {
      if (document.passages.length > 0 || document.origin || document.id !== undefined) this.close();
      const data = value.startsWith('{') ? parseDocumentData(value, file, line) : undefined;
      this.document = { ...this.settings, ...header, ...data, passages: [] };
      this.data = undefined;
      if (header.isRun && !data && value !== '') this.comments.push(`${METADATA} ${value}`);
    } else if (isHeaderData(text)) {
      // Data whose header has been deleted is not that of the document above.
      if (!document.origin && !document.fields && document.passages.every(isBlank))
        Object.assign(document, parseDocumentData(value, file, line));
    } else if (describesLineAbove(text)) this.attach(parseSentenceData(value, file, line), line);
    else if (isOpinionLine(text)) this.readOpinions(text, line);
    else if (key === 'sentence' && value.startsWith('{')) this.data = parseSentenceData(value, file, line);
    else if (key === 'newline') this.newline = NEWLINES[value.toLowerCase()] ?? '\n';
    else if (key !== 'task' && key !== 'tokenizer') this.comments.push(text);
  }

  private readOpinions(text: string, line: number): void {
    const passage = line === this.opinionLine ? this.document.passages.at(-1) : undefined;
    const opinions = passage && parseOpinions(text, passage.text);
    if (!opinions)
      return this.context.notes.add('Lines of guesses that no longer fit their sentence', `${this.file}:${line + 1}`);
    passage.opinions = opinions;
    scoreGuesses(passage.marks, opinions);
  }

  /** Data goes to the line above it, unless that line was typed between the data and its own sentence. */
  private attach(data: SentenceData, line: number): void {
    const { passages } = this.document;
    const last = passages.at(-1);
    const isAbove = last?.line === line - 1;
    if (isAbove) this.opinionLine = line + 1;
    if (isAbove && this.adopt(last, data)) return;
    const own = passages.slice(-MOST_LINES_BETWEEN).findLast(({ text }) => digestOf(text) === data.digest);
    const owner = own ?? (isAbove ? last : undefined);
    if (owner && !owner.tokens) this.noteEdit(owner, data);
  }

  private restore(passage: Passage, data: SentenceData): void {
    if (!this.adopt(passage, data)) this.noteEdit(passage, data);
  }

  /** Gives the last passage its source's tokens, if they are those of its text. */
  private adopt(passage: Passage, data: SentenceData): boolean {
    const tokens = tokensIn(passage.text, data);
    if (!tokens) return false;
    passage.tokens = tokens;
    passage.origin = data.origin;
    passage.features = data.features;
    // The source's tokens may include white space, which needs no tag.
    this.review(passage);
    return true;
  }

  private noteEdit(passage: Passage, { origin }: SentenceData): void {
    passage.formerOrigin = origin;
    this.context.notes.add(
      'Sentences that were edited, and so lost their source columns',
      `${this.file}:${passage.line + 1}`,
    );
  }

  private review(passage: Passage): void {
    passage.reviewed = this.isChecked;
    if (this.settings.task === 'spans') passage.reviewed &&= !passage.marks.some((mark) => mark.isGuess);
    else passage.reviewed &&= sentenceOf(passage, this.settings).reviewed;
  }

  private close(): void {
    const { document } = this;
    const last = document.passages.at(-1);
    // A record whose lines have all been deleted is gone, though its header is left.
    if (!last && !document.lastComments?.length && (document.origin?.digest ?? EMPTY_DIGEST) !== EMPTY_DIGEST) return;
    if (last && !document.isRun) {
      last.ending = '';
      if (last.text === '') document.passages.pop();
    }
    this.finished.push(document);
  }
}
