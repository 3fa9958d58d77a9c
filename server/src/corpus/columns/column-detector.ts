import { textStart, type Detector, type Format, type Lines, type ReadOptions, type Shape } from '../format';
import { parseTag } from '../schemes';
import { TagCensus, UNLABELLED, isSpanCell } from '../tag-census';
import { Cells } from './cells';
import { ColumnFormat, inputsFrom, isColumnBoundary, mayBeRemark } from './columns';
import { ConlluDetector, UPOS, WIDTH as CONLLU_WIDTH } from './conllu';
import { MOST, Numbering, columnNamesIn } from './numbering';

/** The rows of one width. */
interface Group {
  /** The cells that would be labels if this were the file's width, and its rows were not numbered. */
  labels: TagCensus;
  /** How many rows have a span tag just before that cell. */
  afterSpanTag: number;
  /** For numbered rows, by column: every cell where a label or UPOS is expected, and elsewhere only the span tags. */
  columns: TagCensus[];
  /** How many such rows there are, and how many of them have a span tag in each column. */
  numberedRows: number;
  spanCells: number[];
}

/** Which column is which. */
interface Roles {
  width: number;
  tokenColumn: number;
  labelColumn: number;
  /** Whether the label's column is only the last one, for want of any other sign. */
  isPresumed: boolean;
  isNumbered: boolean;
  labels: TagCensus;
}

const WIDEST_ROW = 10_000;
const HEAD = 6;

/** Tells a column file's separator, columns and scheme from all of its rows. */
export class ColumnDetector implements Detector {
  private tabbedRows: number = 0;
  private spacedRows: number = 0;
  private readonly groups: Group[] = [];
  private readonly cells: Cells = new Cells();
  private readonly numbering: Numbering = new Numbering();
  /** Those of a CoNLL-U Plus file. */
  private names?: string[];
  /** It sees the sentences that have a row of CoNLL-U, which is often kept under another name. */
  private readonly conllu: ConlluDetector;
  private conlluRows: number = 0;

  constructor(private readonly options: ReadOptions) {
    this.conllu = new ConlluDetector(options);
  }

  isBoundary(line: string): boolean {
    return isColumnBoundary(line);
  }

  count(lines: Lines, from: number, to: number, change: 1 | -1): void {
    const names = from === 0 && to > 0 ? columnNamesIn(lines[0]) : undefined;
    if (names) this.names = change > 0 ? names : undefined;
    for (let start = from, end = from; start < to; start = ++end) {
      while (end < to && !isColumnBoundary(lines[end])) end++;
      const before = this.conlluRows;
      this.countSentence(lines, firstRow(lines, start, end), end, change);
      if (this.conlluRows !== before) this.conllu.count(lines, start, end, change);
    }
  }

  hasLabels(): boolean {
    return this.isConllu() ? this.conllu.hasLabels() : this.roles().labels.hasLabels();
  }

  hasFewKinds(): boolean {
    const { labels } = this.roles();
    return labels.rows > 0 && labels.hasFewKinds();
  }

  format(fallback?: Shape): Format {
    if (this.isConllu()) return this.conllu.format(fallback);
    const { options } = this;
    let roles = this.roles();
    const isUndecided = ({ isPresumed, width, labels }: Roles): boolean =>
      isPresumed && this.rows(width) > 0 && this.rows(width - 1) === 0 && !labels.looksLikeLabels();
    if (fallback?.inputCount === roles.width - roles.tokenColumn && isUndecided(roles))
      roles = { ...roles, width: roles.width + 1, labelColumn: roles.width, labels: this.labelsOf(roles.width + 1) };
    const { width, tokenColumn, labelColumn, isNumbered, labels } = roles;
    const spelling = labels.spelling(options, fallback?.spelling);
    const endsInSpanTags = spelling.task !== 'tags' && labels.rows > 0 && labelColumn === width - 1;
    // As in CoNLL-U, the other annotations would give the answer away.
    const features = options.featureColumns?.filter((column) => column !== labelColumn && column !== tokenColumn);
    const inputs = this.declared() ? [tokenColumn, ...(features ?? [])] : inputsFrom(tokenColumn, labelColumn);
    return new ColumnFormat(
      {
        // Unlabelled rows of a tab-separated file can hold spaces too, so tabs need no majority.
        tabbed: this.tabbedRows * 4 >= this.spacedRows,
        width,
        labelColumn,
        ...((tokenColumn > 0 || this.declared()) && { inputs, isNumbered }),
        spelling,
        lowerCaseLabels: spelling.task === 'tags' && labels.hasLowerCaseLabels(),
        plainLastFeature:
          endsInSpanTags && width - tokenColumn > 2 && this.groups[width].afterSpanTag * 100 < labels.rows,
      },
      labels.rows > 0,
      options.task === undefined && isUndecided(roles),
    );
  }

  private countSentence(lines: Lines, from: number, to: number, change: 1 | -1): void {
    const { cells } = this;
    const given = this.givenLabelColumn(this.options.tokenColumn ?? 0);
    let previous: string | undefined;
    let previousWidth = 0;
    let above: string[] = [];
    this.numbering.startSentence();
    for (let line = from; line < to; line++) {
      const text = lines[line];
      const start = textStart(lines, line);
      const isTabbed = text.includes('\t') && cells.splitAtTabs(text, start).dropEmptyTail(1).count > 1;
      if (isTabbed) this.tabbedRows += change;
      else if (cells.splitAtSpaces(text, start).count > 1) this.spacedRows += change;
      const width = Math.min(cells.count, WIDEST_ROW);
      const column = Math.min(given ?? width, width - 1);
      const cell = width > 1 ? cells.labelAt(column) || UNLABELLED : UNLABELLED;
      const group = (this.groups[width] ??= {
        labels: new TagCensus(),
        afterSpanTag: 0,
        columns: [],
        numberedRows: 0,
        spanCells: [],
      });
      group.labels.count(cell, previous === undefined || previousWidth === width ? previous : UNLABELLED, change);
      if (column > 1 && startsLikeTag(text, cells.start(column - 1)) && parseTag(cells.at(column - 1))) {
        group.afterSpanTag += change;
      }
      if (this.numbering.count(text, cells, change)) above = this.countNumberedRow(group, width, above, change);
      [previous, previousWidth] = [cell, width];
    }
  }

  /** Returns the row's cells. */
  private countNumberedRow(group: Group, width: number, above: string[], change: 1 | -1): string[] {
    const { cells } = this;
    const { columns, spanCells } = group;
    const row: string[] = [];
    group.numberedRows += change;
    if (width === CONLLU_WIDTH && /^(\d+|_)$/.test(cells.at(HEAD)) && !/^(O|[BI]-\w+)$/.test(cells.at(width - 1)))
      this.conlluRows += change;
    const expected = this.givenLabelColumn(this.options.tokenColumn ?? 1) ?? width - 1;
    for (let column = 2; column < width; column++) {
      const cell = (row[column] = cells.labelAt(column) || UNLABELLED);
      const isSpan = isSpanCell(cell);
      if (isSpan) spanCells[column] = (spanCells[column] ?? 0) + change;
      if (isSpan || column === expected || column <= UPOS)
        (columns[column] ??= new TagCensus()).count(cell, above[column], change);
    }
    return row;
  }

  private givenLabelColumn(tokenColumn: number): number | undefined {
    const { labelColumn, inputCount } = this.options;
    return labelColumn ?? (inputCount === undefined ? undefined : tokenColumn + inputCount);
  }

  /** The columns' names, unless the user or a model has put the token elsewhere. */
  private declared(): string[] | undefined {
    const form = this.names?.indexOf('FORM') ?? -1;
    return form >= 0 && (this.options.tokenColumn ?? form) === form ? this.names : undefined;
  }

  private isConllu(): boolean {
    const { conlluRows, names } = this;
    if (conlluRows === 0 || (this.options.tokenColumn ?? 1) !== 1 || (names && names[HEAD] !== 'HEAD')) return false;
    return this.commonest() === CONLLU_WIDTH && conlluRows * 2 > this.rows(CONLLU_WIDTH);
  }

  private isNumbered(): boolean {
    const { tokenColumn, labelColumn = 2, inputCount = 1 } = this.options;
    if (tokenColumn === 0 || labelColumn < 2) return false;
    if (this.declared()) return this.names![0] === 'ID';
    const width = this.commonest();
    if (!this.numbering.isEvident() || width <= inputCount) return false;
    // A number and its label make a whole row.
    return width > 2 || !this.labelsOf(width).looksLikeLabels();
  }

  private roles(): Roles {
    const names = this.declared();
    const isNumbered = this.isNumbered();
    const tokenColumn = this.options.tokenColumn ?? names?.indexOf('FORM') ?? Number(isNumbered);
    const given = names ? (this.options.labelColumn ?? defaultColumn(names)) : this.givenLabelColumn(tokenColumn);
    const width = Math.max(names?.length ?? this.width(given), (given ?? tokenColumn + 1) + 1, tokenColumn + 1);
    const found = given ?? (isNumbered && !this.options.endsInLabel ? this.spanColumn(width, tokenColumn) : undefined);
    const labelColumn = found ?? width - 1;
    const counted = isNumbered ? this.groups[width]?.columns[labelColumn] : this.groups[width]?.labels;
    const labels = counted ?? new TagCensus();
    return { width, tokenColumn, labelColumn, isPresumed: found === undefined && !names, isNumbered, labels };
  }

  /**
   * The last column of span tags, or the one before it if it adds no kind of its own. Then it holds nested spans, as in
   * GermEval, or an earlier annotation, as in Universal NER.
   */
  private spanColumn(width: number, tokenColumn: number): number | undefined {
    const { columns = [], spanCells = [], numberedRows = 0 } = this.groups[width] ?? {};
    const holdsSpans = (column: number): boolean =>
      column > tokenColumn && spanCells[column] >= numberedRows * MOST && !!columns[column]?.hasTags();
    const isNested = (column: number): boolean => {
      const [outer, inner] = [columns[column - 1].types(), columns[column].types()];
      return inner.length === 0 || inner.some((type) => outer.includes(type));
    };
    let column = columns.findLastIndex((_, index) => holdsSpans(index));
    while (holdsSpans(column - 1) && isNested(column)) column--;
    return column < 0 ? undefined : column;
  }

  private commonest(): number {
    let commonest = 1;
    this.groups.forEach((_, width) => {
      if (this.rows(width) > 0 && this.rows(width) >= this.rows(commonest)) commonest = width;
    });
    return commonest;
  }

  /** The commonest width, or one more if the commonest rows only lack their label. */
  private width(labelColumn: number | undefined): number {
    const commonest = this.commonest();
    const [usual, wider] = [this.labelsOf(commonest), this.labelsOf(commonest + 1)];
    if (!wider.rows || (labelColumn ?? 0) >= commonest || labelColumn === commonest - 1) return commonest;
    // A word after a span tag is the rest of a label that holds a space.
    const isSpaced = this.groups[commonest + 1].afterSpanTag === wider.rows && !wider.looksLikeLabels();
    if (isSpaced && this.tabbedRows === 0 && usual.looksLikeLabels()) return commonest;
    // A few wide rows are mistakes, unless they alone end in labels.
    const isCommon = wider.rows > 2 && wider.rows * 20 > usual.rows;
    return isCommon || (wider.looksLikeLabels() && !usual.looksLikeLabels()) ? commonest + 1 : commonest;
  }

  private labelsOf(width: number): TagCensus {
    return this.groups[width]?.labels ?? new TagCensus();
  }

  private rows(width: number): number {
    return this.groups[width]?.labels.rows ?? 0;
  }
}

/** The first line of a sentence that is surely no comment. Before a numbered row, any line with a `#` first may be one. */
function firstRow(lines: Lines, from: number, to: number): number {
  let line = from;
  while (line < to && lines[line][textStart(lines, line)] === '#') line++;
  if (line > from && line < to && /^\d+\t[^\t]+\t/.test(lines[line])) return line;
  line = from;
  while (line < to && mayBeRemark(lines, line)) line++;
  return line;
}

/** A CoNLL-U Plus file that adds no column of its own is labelled in UPOS, as CoNLL-U is. */
function defaultColumn(names: string[]): number | undefined {
  const isStandard = names.every((name) => /^(ID|FORM|LEMMA|[UX]POS|FEATS|HEAD|DEPREL|DEPS|MISC)$/.test(name));
  return isStandard && names.includes('UPOS') ? names.indexOf('UPOS') : undefined;
}

/** A cheap test that spares most cells a lookup. */
function startsLikeTag(text: string, at: number): boolean {
  return text[at] === 'O' || text[at + 1] === '-';
}
