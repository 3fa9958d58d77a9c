// Column files: one token a line, then its features, then its label.
import { textStart, type Edit, type Lines, type TokenPlace } from '../format';
import type { Cause } from '../input-error';
import { parseAnyTag, type Spelling } from '../schemes';
import { UNLABELLED, cellOf, guessIn, isSpanCell } from '../tag-census';
import { Cells } from './cells';
import { isWord } from './numbering';
import { TableFormat, isBlank, type Rows } from './table';

export interface ColumnLayout {
  tabbed: boolean;
  /** The cells in a row that has its label. */
  width: number;
  labelColumn: number;
  /** The token's column and those of its features, where they are not simply all before the label. */
  inputs?: number[];
  /** The first column counts the rows, so any row that starts with `#` is a comment. */
  isNumbered?: boolean;
  spelling: Spelling;
  lowerCaseLabels: boolean;
  /** The labels are span tags and the feature before them is not, so a short row that ends in a tag lacks a feature. */
  plainLastFeature: boolean;
}

const HEADER =
  /^\ufeff?((id|index|no)[ \t]+)?(word|token|form|text)s?([ \t]+\w+)*?[ \t]+(tag|label|pos|upos|ner|ner_tag|chunk|iob|bio)s?[ \t]*$/i;

export function isDocumentMark(line: string): boolean {
  return line.length >= 10 && (line[0] === '-' || line[0] === '\ufeff') && /^\ufeff?-DOCSTART-([ \t]|$)/i.test(line);
}

export function isColumnBoundary(line: string): boolean {
  return isBlank(line) || isDocumentMark(line);
}

/** Whether the line names the columns, or starts as a comment does. `#` is also a token, so that is not yet proof. */
export function mayBeRemark(lines: Lines, line: number): boolean {
  const text = lines[line];
  if (line === 0 && HEADER.test(text)) return true;
  if (!text.startsWith('# ', textStart(lines, line))) return false;
  return !/\t\S/.test(text) || (!/^\ufeff?# +\t/.test(text) && !isSpanCell(text.trimEnd().split('\t').at(-1)!));
}

/** The token's column, and those between it and the label. */
export function inputsFrom(tokenColumn: number, labelColumn: number): number[] {
  if (tokenColumn === labelColumn) return [tokenColumn + 1];
  return Array.from({ length: Math.max(1, labelColumn - tokenColumn) }, (_, index) => tokenColumn + index);
}

export class ColumnFormat extends TableFormat {
  readonly spelling: Spelling;
  readonly inputCount: number;
  readonly labelColumn: number;
  readonly signature: string;
  readonly separator: string;
  addLabelColumn?: (lines: Lines) => Edit[];
  private readonly inputs: number[];
  private readonly cells: Cells = new Cells();

  constructor(
    readonly layout: ColumnLayout,
    /** Whether any row has a cell for its label. */
    readonly hasLabelCells: boolean,
    lastMayBeFeature: boolean,
  ) {
    super();
    this.spelling = layout.spelling;
    this.labelColumn = layout.labelColumn;
    this.inputs = layout.inputs ?? inputsFrom(0, layout.labelColumn);
    this.inputCount = this.inputs.length;
    this.signature = JSON.stringify(layout);
    this.separator = layout.tabbed ? '\t' : ' ';
    if (lastMayBeFeature) this.addLabelColumn = (lines) => this.appendBlankCells(lines);
  }

  /** Why the last column is probably not the label, although it is read as plain tags. */
  doubtAboutLabels(lines: Lines): Cause | undefined {
    if (this.spelling.task !== 'tags') return undefined;
    const sample = lines
      .slice(0, 2000)
      .filter((line) => !isColumnBoundary(line))
      .map((line) => {
        const cells = this.split([line], 0);
        return Array.from({ length: cells.count }, (_, column) => cells.at(column));
      });
    const share = (matches: (row: string[]) => unknown): number => sample.filter(matches).length / sample.length;
    if (share((row) => /^".+"$/.test(row.at(-1)!)) > 0.9)
      return { reason: 'the labels are in quotation marks, which a column file does not use' };
    const column = Array.from({ length: this.labelColumn }, (_, index) => index).findLast(
      (index) =>
        share((row) => parseAnyTag(row[index] ?? '')) > 0.9 && share((row) => parseAnyTag(row[index] ?? '')?.type) > 0,
    );
    return column === undefined
      ? undefined
      : { reason: `column ${column + 1} holds span tags and the last one does not`, remedy: 'labelColumn' };
  }

  /** Whether the row has a cell for its label. */
  isFull(lines: Lines, line: number): boolean {
    return this.split(lines, line).count === this.layout.width;
  }

  protected isBoundary(line: string): boolean {
    return isColumnBoundary(line);
  }

  protected isToken(lines: Lines, line: number, isFirst: boolean): boolean {
    if (this.layout.isNumbered) return isWord(lines, line) && !(line === 0 && HEADER.test(lines[0]));
    if (!isFirst || !mayBeRemark(lines, line)) return true;
    const { tabbed, width, labelColumn, lowerCaseLabels } = this.layout;
    if (HEADER.test(lines[line])) return false;
    if (/\t\S/.test(lines[line])) return this.isTabbedToken(lines, line);
    const cells = this.cells.splitAtSpaces(lines[line], textStart(lines, line));
    if (cells.count === 1) return true;
    if (cells.count !== width && (tabbed || cells.count !== width - 1)) return false;
    const last = cells.at(Math.min(labelColumn, cells.count - 1));
    if (last === UNLABELLED || parseAnyTag(guessIn(last) ?? last)) return true;
    // What is left is a row of plain tags or features, or a comment with as many words. Comments are in lower case.
    const holdsPlainCell = this.spelling.task === 'tags' || this.spelling.scheme === 'IO' || cells.count < width;
    return !tabbed && holdsPlainCell && !lines[line].includes(' = ') && (lowerCaseLabels || !/\p{Ll}/u.test(last));
  }

  protected readRow(lines: Lines, line: number, { columns, tags, guesses }: Rows): string | undefined {
    const { width, labelColumn } = this.layout;
    const cells = this.split(lines, line);
    const isFull = cells.count === width;
    for (let column = 0; column < columns.length; column++) {
      const index = this.cellOfInput(column, isFull);
      columns[column].push(index < cells.count ? cells.at(index) : '');
    }
    const cell = isFull ? cells.labelAt(labelColumn) : '';
    const guess = guessIn(cell);
    if (guess !== undefined) guesses[tags.length] = guess;
    tags.push(cell === '' || cell === UNLABELLED || guess !== undefined ? undefined : cell);
    if (isFull || cells.count === width - 1) return this.checkRow(isFull, cell);
    const label = cells.count > width && !this.layout.tabbed && labelColumn === width - 1 ? cells.at(labelColumn) : '';
    if (parseAnyTag(label)?.type && !isSpanCell(cells.at(cells.count - 1)))
      return spacedLabel(lines[line].slice(cells.start(labelColumn)).trim());
    return `expected ${width} columns, or ${width - 1} without the label, but found ${cells.count}`;
  }

  protected placeRow(lines: Lines, line: number): TokenPlace {
    const { width, labelColumn } = this.layout;
    const cells = this.split(lines, line);
    const isFull = cells.count === width;
    const token = Math.min(this.cellOfInput(0, isFull), cells.count - 1);
    const gap = labelColumn === 0 ? cells.start(0) : cells.end(Math.min(labelColumn, cells.count) - 1);
    const cell = isFull
      ? { line, start: cells.start(labelColumn), end: cells.end(labelColumn) }
      : { line, start: gap, end: gap };
    return { line, start: cells.start(token), end: cells.end(token), cell };
  }

  protected writeRow(lines: Lines, line: number, tag: string | undefined, guess: string | undefined): Edit[] {
    const cell = this.placeRow(lines, line).cell!;
    const text = cellOf(tag, guess);
    if (text === UNLABELLED && cell.start === cell.end) return [];
    if (this.isFull(lines, line)) return [{ ...cell, text }];
    return [{ ...cell, text: this.labelColumn === 0 ? text + this.separator : this.separator + text }];
  }

  /** In a row that lacks its label, what follows the label has moved up. */
  private cellOfInput(input: number, isFull: boolean): number {
    const column = this.inputs[input];
    return isFull || column < this.labelColumn ? column : column - 1;
  }

  /** For a line with tabs that starts as a comment does, and does not end in a span tag. A token may hold spaces. */
  private isTabbedToken(lines: Lines, line: number): boolean {
    const { tabbed, width, labelColumn } = this.layout;
    const cells = this.split(lines, line);
    if (!tabbed || lines[line].includes('=')) return false;
    if (cells.count !== width) return width > 2 && cells.count === width - 1;
    return this.spelling.task !== 'spans' || this.spelling.scheme === 'IO' || !!parseAnyTag(cells.at(labelColumn));
  }

  /** A row can have the right width by accident. */
  private checkRow(isFull: boolean, label: string): string | undefined {
    if (isFull) return label.includes(' ') ? spacedLabel(label) : undefined;
    const { cells } = this;
    const last = cells.at(cells.count - 1);
    const endsWithLabel = this.layout.plainLastFeature && (last === 'O' || parseAnyTag(last)?.type);
    return endsWithLabel
      ? `expected ${cells.count + 1} columns but found ${cells.count}: a cell is missing before "${last}"`
      : undefined;
  }

  private split(lines: Lines, line: number): Cells {
    const from = textStart(lines, line);
    if (!this.layout.tabbed) return this.cells.splitAtSpaces(lines[line], from);
    return this.cells.splitTabbedRow(lines[line], from).dropEmptyTail(this.layout.width);
  }

  private appendBlankCells(lines: Lines): Edit[] {
    return this.parse(lines, 0, lines.length)
      .flatMap((sentence) => this.locate(lines, sentence))
      .map(({ line, cell }) => ({ line, start: cell!.end, end: cell!.end, text: this.separator + UNLABELLED }));
  }
}

function spacedLabel(label: string): string {
  return `the label "${label}" holds a space; write it as ${label.replace(/\s+/g, '_')}`;
}
