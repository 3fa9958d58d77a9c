// Column files and CoNLL-U. A sentence that came from one keeps its own lines, and only its label cells are rewritten.
import { ColumnFormat, inputsFrom, mayBeRemark, type ColumnLayout } from '../../corpus/columns/columns';
import { ConlluFormat, UNIVERSAL_TAGS, UPOS, type MiscLabels } from '../../corpus/columns/conllu';
import { GUESS, MISC, USUAL_KEY, entryOf } from '../../corpus/columns/misc';
import { TableFormat, isBlank as isBlankLine } from '../../corpus/columns/table';
import { COLUMN_HEADER, conlluHeader, headerOf } from '../../corpus/documents';
import { applyEdits, type ReadOptions } from '../../corpus/format';
import type { Spelling } from '../../corpus/schemes';
import { UNLABELLED, guessIn } from '../../corpus/tag-census';
import type { Codec, ReadContext, Source, WriteContext, Writer } from '../codec';
import { EMPTY_TOKEN, isBlank, sentenceOf, type CorpusDocument, type Passage } from '../document';
import { shown } from '../json';
import { readChunks } from '../line-chunks';
import { MOST_PASSAGES } from '../row-documents';
import { SharedShape } from '../shared-shape';
import { asCell, formerOriginIn, isSameSpelling, originIn, passageOfTokens, rowOf, spellingFor } from '../token-rows';

type Name = 'conll' | 'conllu';

interface TableOrigin {
  layout: Pick<ColumnLayout, 'spelling' | 'labelColumn'> & Partial<ColumnLayout> & { misc?: MiscLabels };
  /** The lines before the first sentence, such as `-DOCSTART-`. */
  lead?: string[];
}

type RowLayout = Omit<TableOrigin['layout'], 'spelling'>;

const XPOS = 4;
const FIELD = /^# meta::(\S+) = (.*)$/;
const PLAIN_WORD = /^\d+\t/;

/** Labels that were read and not touched since, so that their lines can be written as they are. */
const untouched = new WeakSet<Passage['marks']>();

export const conll: Codec = {
  read: (source, context) => read('conll', source, context),
  writer: (context) => new TableWriter('conll', context),
};
export const conllu: Codec = {
  readsAsReviewed: ({ task }) => task === 'segment',
  read: (source, context) => read('conllu', source, context),
  writer: (context) => new TableWriter('conllu', context),
};

async function* read(given: Name, source: Source, context: ReadContext): AsyncGenerator<CorpusDocument> {
  let document: CorpusDocument | undefined;
  let hasDocuments = false;
  const finished: CorpusDocument[] = [];
  for await (const { format, lines, firstLine, sentences } of readChunks(source, given, context)) {
    const name = format instanceof ConlluFormat ? 'conllu' : given;
    const misc = format instanceof ConlluFormat && format.labelColumn === MISC ? format.misc : undefined;
    const { spelling, labelColumn = 0 } = format;
    const layout = format instanceof ColumnFormat ? format.layout : { spelling, labelColumn, misc };
    const headerIn = (some: string[]): string | undefined => some.findLast((line) => headerOf(name, line));
    hasDocuments ||= headerIn(lines) !== undefined;
    const open = (lead: string[], header: string | undefined = headerIn(lead)): CorpusDocument => {
      const id = header === undefined ? document?.id : headerOf(name, header)!.id;
      const isContinued = document?.isRun === false && header === undefined;
      if (document) finished.push(document);
      const data: TableOrigin = { layout, lead: lead.length > 0 ? lead : undefined };
      const origin = format instanceof TableFormat ? { format: name, data } : undefined;
      return (document = {
        id,
        task: spelling.task,
        passages: [],
        isRun: !hasDocuments,
        origin,
        ...(isContinued && { isContinued }),
      });
    };
    const leadOf = (from: number, to: number): string[] => lines.slice(from, to).filter((line) => !isBlankLine(line));
    let done = 0;
    for (const sentence of sentences) {
      const lead = leadOf(done, sentence.line);
      const own = lines.slice(sentence.line, (done = sentence.line + sentence.lineCount));
      const header = headerIn(own);
      const isNew = lead.length > 0 || header !== undefined;
      const [tokens, ...features] = sentence.columns;
      const origin = format instanceof TableFormat ? { format: name, data: own } : undefined;
      const spaces = name === 'conllu' && origin ? spacesOf(own) : undefined;
      const passage = passageOfTokens(
        { tokens, features, spaces, origin, line: firstLine + sentence.line },
        sentence,
        spelling.task,
      );
      passage.isIrregular = sentence.problems.length > 0;
      untouched.add(passage.marks);
      (!document || isNew || document.passages.length >= MOST_PASSAGES ? open(lead, header) : document).passages.push(
        passage,
      );
      if (header !== undefined) document!.fields = fieldsIn(own);
    }
    const tail = leadOf(done, lines.length);
    if (tail.length > 0) open(tail);
    yield* finished.splice(0).map(withoutLastBreak);
  }
  if (document) yield withoutLastBreak(document);
}

function fieldsIn(lines: string[]): CorpusDocument['fields'] {
  const entries = lines.flatMap((line) => (FIELD.test(line) ? [FIELD.exec(line)!.slice(1)] : []));
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function conlluLead({ id, fields = {} }: CorpusDocument): string[] {
  const lineOf = ([name, value]: [string, unknown]): string =>
    `# meta::${name.replace(/[\s=]/g, '_')} = ${shown(value).replace(/\s+/g, ' ')}`;
  return [conlluHeader(id), ...Object.entries(fields).map(lineOf)];
}

function withoutLastBreak(document: CorpusDocument): CorpusDocument {
  if (!document.isRun && document.passages.length > 0) document.passages.at(-1)!.ending = '';
  return document;
}

/** The words of a multiword token touch if they spell it, as in "don't". */
function spacesOf(lines: string[]): string[] {
  const spaces: string[] = [];
  let group = { last: 0, rest: '', space: '' };
  for (const line of lines) {
    const space = line.includes('SpaceAfter=No') ? '' : ' ';
    if (group.last === 0 && PLAIN_WORD.test(line)) {
      spaces.push(space);
      continue;
    }
    const [id, form = ''] = line.trimStart().split('\t', 2);
    if (/^\d+-\d+$/.test(id)) group = { last: Number(id.split('-')[1]), rest: form, space };
    if (!/^\d+(?![-.\d])/.test(id)) continue;
    const number = parseInt(id);
    const spellsIt = number < group.last && group.rest.startsWith(form);
    spaces.push(number > group.last ? space : number === group.last ? group.space : spellsIt ? '' : ' ');
    group.rest = spellsIt ? group.rest.slice(form.length) : '';
    if (number >= group.last) group.last = 0;
  }
  return spaces.fill('', -1);
}

class TableWriter implements Writer {
  readonly readOptions: ReadOptions = {};
  private sentenceCount: number = 0;
  /** After one mark, a document with none would pass for a part of the one before. */
  private hasMarks: boolean = false;
  private isStarted: boolean = false;
  private spelling?: Spelling;
  private readonly shape: SharedShape;

  constructor(
    private readonly name: Name,
    private readonly context: WriteContext,
  ) {
    this.shape = context.shape ?? new SharedShape();
  }

  write(document: CorpusDocument): void {
    const { name, context } = this;
    const given = originIn<TableOrigin>(document, name);
    const passages = document.passages.filter((passage) => !isBlank(passage));
    const inputCount = 1 + passages.reduce((most, { features = [] }) => Math.max(most, features.length), 0);
    const common = name === 'conll' ? this.commonLayout(passages, inputCount, given) : undefined;
    const origin = common ? undefined : given;
    // One export has one spelling, whatever its sources had.
    const own = spellingFor(document.task, context.scheme, given?.layout.spelling);
    if (passages.length > 0) this.spelling ??= this.shape.first('spelling', own);
    const spelling = this.spelling ?? own;
    this.readOptions.labelColumn ??=
      (common ?? origin?.layout)?.labelColumn ?? (name === 'conllu' ? this.labelColumnFor(document) : undefined);
    this.readOptions.tokenColumn ??= name === 'conll' ? (origin?.layout.inputs?.[0] ?? 0) : undefined;
    const marksDocument =
      !origin &&
      !document.isRun &&
      !document.isContinued &&
      name === 'conll' &&
      passages.length > (given || this.hasMarks ? 0 : 1);
    this.hasMarks ||= marksDocument;
    const lead = origin?.lead ?? (marksDocument ? [COLUMN_HEADER] : []);
    const blocks = lead.map((line) => [line]);
    for (const passage of passages) {
      const lines = origin && this.ownLines(passage, document, origin, spelling);
      if (lines) blocks.push(lines);
      else if (name === 'conll') blocks.push(this.columnLines(passage, document, spelling, common ?? origin?.layout));
      else blocks.push(this.conlluLines(passage, document, spelling, origin?.layout.misc?.key));
    }
    // A source's own header goes with its first sentence, if that is left out.
    const needsHeader =
      name === 'conllu' &&
      passages.length > 0 &&
      !document.isRun &&
      !document.isContinued &&
      (!origin || document.id !== undefined) &&
      !blocks.slice(0, lead.length + 1).some((lines) => lines.some((line) => headerOf(name, line)));
    if (needsHeader) blocks[lead.length] = [...conlluLead(document), ...blocks[lead.length]];
    // At the top of a file, this row would be taken for a header or a byte-order mark.
    const isAmbiguous =
      !this.isStarted &&
      !origin &&
      name === 'conll' &&
      blocks.length > 0 &&
      (mayBeRemark(blocks[0], 0) || blocks[0][0][0] === '\ufeff');
    if (isAmbiguous) context.emit('\n');
    this.isStarted ||= blocks.length > 0;
    context.emit(blocks.map((lines) => `${lines.join('\n')}\n\n`).join(''));
  }

  /** Where the sources' rows differ in shape, all take the widest, with the label last. */
  private commonLayout(
    passages: Passage[],
    inputCount: number,
    origin: TableOrigin | undefined,
  ): RowLayout | undefined {
    const { labelColumn = inputCount, tabbed = true, width = 0, inputs: [token] = [0] } = origin?.layout ?? {};
    if (passages.length > 0) {
      this.shape.add('rows', `${labelColumn} ${Math.max(width, labelColumn + 1)} ${tabbed} ${token}`);
      this.shape.add('inputs', String(inputCount));
    }
    if (this.shape.all('rows').size < 2) return undefined;
    if (width > inputCount + 1)
      this.context.notes.add('Sentences that lost the columns after their labels', undefined, passages.length);
    const most = Math.max(...[...this.shape.all('inputs')].map(Number));
    return { width: most + 1, labelColumn: most, tabbed: true };
  }

  /** Undefined if the passage has no lines of its own, or if its tokens are no longer theirs. */
  private ownLines(
    passage: Passage,
    document: CorpusDocument,
    { layout }: TableOrigin,
    spelling: Spelling,
  ): string[] | undefined {
    const given = originIn<string[]>(passage, this.name);
    const keepsScheme = isSameSpelling(spelling, layout.spelling);
    if (!given || (keepsScheme && untouched.has(passage.marks))) return given;
    const format =
      this.name === 'conll'
        ? new ColumnFormat({ ...(layout as ColumnLayout), spelling }, true, false)
        : new ConlluFormat(spelling, layout.labelColumn, [], layout.misc);
    // A blank line goes first, since the first line of a file may be a header.
    const lines = ['', ...given];
    const [old] = format.parse(lines, 0, lines.length, true);
    const next = sentenceOf(passage, document);
    if (old?.columns[0].join('\n') !== next.columns[0].join('\n')) {
      this.context.notes.add(
        'Sentences whose tokens changed, and so lost their source columns',
        `line ${passage.line + 1}`,
      );
      return undefined;
    }
    applyEdits(lines, format.write(lines, old, next, { start: 0, end: keepsScheme ? 0 : next.bounds.length }));
    return lines.slice(1);
  }

  /** Among a source's own rows, a new one takes their shape, with `_` for the cells that it lacks. */
  private columnLines(passage: Passage, document: CorpusDocument, spelling: Spelling, layout?: RowLayout): string[] {
    const { columns, cells } = rowOf(passage, document, spelling, this.context);
    const { width = columns.length + 1, labelColumn = columns.length, tabbed = true } = layout ?? {};
    const inputs = layout?.inputs ?? inputsFrom(0, labelColumn);
    const sources = Array.from({ length: width }, (_, column) => inputs.indexOf(column));
    const separator = tabbed ? '\t' : ' ';
    return cells.map((cell, k) => {
      let row = '';
      for (let column = 0; column < width; column++) {
        const input = columns[sources[column]]?.[k] ?? (column === 0 && layout?.isNumbered ? `${k + 1}` : UNLABELLED);
        const text = column === labelColumn ? cell : asCell(input, tabbed, this.context) || (tabbed ? '' : EMPTY_TOKEN);
        row += column === 0 ? text : separator + text;
      }
      return row;
    });
  }

  private conlluLines(
    passage: Passage,
    document: CorpusDocument,
    spelling: Spelling,
    key: string = USUAL_KEY,
  ): string[] {
    let {
      columns: [forms],
      cells,
      bounds,
    } = rowOf(passage, document, spelling, this.context);
    if (document.task === 'segment') {
      const starts = cells.flatMap((cell, k) => (k === 0 || !/^\??[MIEL]/.test(cell) ? k : []));
      bounds = starts.map((start, word) => ({
        start: bounds[start].start,
        end: bounds[(starts[word + 1] ?? cells.length) - 1].end,
      }));
      [forms, cells] = [bounds.map(({ start, end }) => passage.text.slice(start, end)), bounds.map(() => UNLABELLED)];
    }
    const labelColumn = this.readOptions.labelColumn!;
    const isInMisc = labelColumn === MISC;
    const column = isInMisc ? UPOS : labelColumn;
    const [before, after] = [column - 2, 8 - column].map((count) => '\t_'.repeat(Math.max(0, count)));
    const rows = forms.map((form, k) => {
      const guess = guessIn(cells[k]);
      const space = bounds[k + 1]?.start === bounds[k].end ? 'SpaceAfter=No' : '';
      const entry = guess ? entryOf(GUESS, guess) : isInMisc && cells[k] !== UNLABELLED ? entryOf(key, cells[k]) : '';
      const misc = entry && space ? `${entry}|${space}` : entry || space || UNLABELLED;
      return `${k + 1}\t${asCell(form, true, this.context) || EMPTY_TOKEN}${before}\t${entry ? UNLABELLED : cells[k]}${after}\t${misc}`;
    });
    const former = originIn<string[]>(passage, 'conllu') ?? formerOriginIn<string[]>(passage, 'conllu') ?? [];
    const comments = former.filter((line) => /^#(?!\s*text\s*=)/.test(line));
    this.sentenceCount++;
    if (!comments.some((line) => /^#\s*sent_id\b/.test(line))) comments.push(`# sent_id = ${this.sentenceCount}`);
    return [...comments, `# text = ${passage.text.replace(/\s+/g, ' ').trim()}`, ...rows];
  }

  /** UPOS may hold only the universal tags. */
  private labelColumnFor({ task, passages }: CorpusDocument): number {
    if (
      task === 'segment' ||
      (task === 'tags' && passages.every(({ marks }) => marks.every(({ label }) => UNIVERSAL_TAGS.includes(label))))
    )
      return UPOS;
    this.context.notes.add({ reason: 'Files whose labels are in XPOS', remedy: 'xpos' });
    return XPOS;
  }
}
