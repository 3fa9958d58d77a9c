import { textStart, type Detector, type Lines, type ReadOptions, type Shape } from '../format';
import { parseTag } from '../schemes';
import { TagCensus, UNLABELLED } from '../tag-census';
import { Cells } from './cells';
import { ColumnFormat, isColumnBoundary, mayBeRemark } from './columns';

/** The rows of one width. */
interface Group {
  /** The cells that would be labels if this were the file's width. */
  labels: TagCensus;
  /** How many rows have a span tag just before that cell. */
  afterSpanTag: number;
}

/** Tells a column file's separator, width and scheme from all of its rows. */
export class ColumnDetector implements Detector {
  private tabbedRows: number = 0;
  private spacedRows: number = 0;
  private readonly groups: Group[] = [];
  private readonly cells: Cells = new Cells();

  constructor(private readonly options: ReadOptions) {}

  isBoundary(line: string): boolean {
    return isColumnBoundary(line);
  }

  count(lines: Lines, from: number, to: number, change: 1 | -1): void {
    const { cells, options } = this;
    let previous: string | undefined;
    let previousWidth = 0;
    for (let line = from; line < to; line++) {
      const text = lines[line];
      if (isColumnBoundary(text)) previous = undefined;
      else if (previous !== undefined || !mayBeRemark(lines, line)) {
        const start = textStart(lines, line);
        const isTabbed = text.includes('\t') && cells.splitAtTabs(text, start).dropEmptyTail(1).count > 1;
        if (isTabbed) this.tabbedRows += change;
        else if (cells.splitAtSpaces(text, start).count > 1) this.spacedRows += change;
        const width = Math.min(cells.count, WIDEST_ROW);
        const column = Math.min(options.labelColumn ?? width, width - 1);
        const cell = width > 1 ? cells.at(column) || UNLABELLED : UNLABELLED;
        const group = (this.groups[width] ??= { labels: new TagCensus(), afterSpanTag: 0 });
        group.labels.count(cell, previous === undefined || previousWidth === width ? previous : UNLABELLED, change);
        if (column > 1 && startsLikeTag(text, cells.start(column - 1)) && parseTag(cells.at(column - 1))) {
          group.afterSpanTag += change;
        }
        [previous, previousWidth] = [cell, width];
      }
    }
  }

  hasLabels(): boolean {
    return this.groups[this.width()]?.labels.hasLabels() ?? false;
  }

  hasFewKinds(): boolean {
    return this.groups[this.width()]?.labels.hasFewKinds() ?? false;
  }

  format(fallback?: Shape): ColumnFormat {
    const { options } = this;
    let width = this.width();
    const isUndecided = (): boolean =>
      options.labelColumn === undefined &&
      this.rows(width) > 0 &&
      this.rows(width - 1) === 0 &&
      !this.groups[width].labels.looksLikeLabels();
    if (fallback?.inputCount === width && isUndecided()) width++;
    const labelColumn = options.labelColumn ?? width - 1;
    const { labels, afterSpanTag } = this.groups[width] ?? { labels: new TagCensus(), afterSpanTag: 0 };
    const spelling = labels.spelling(options, fallback?.spelling);
    const endsInSpanTags = spelling.task !== 'tags' && labels.rows > 0 && labelColumn === width - 1;
    return new ColumnFormat(
      {
        // Unlabelled rows of a tab-separated file can hold spaces too, so tabs need no majority.
        tabbed: this.tabbedRows * 4 >= this.spacedRows,
        width,
        labelColumn,
        spelling,
        lowerCaseLabels: spelling.task === 'tags' && labels.hasLowerCaseLabels(),
        plainLastFeature: endsInSpanTags && width > 2 && afterSpanTag * 100 < labels.rows,
      },
      labels.rows > 0,
      options.task === undefined && isUndecided(),
    );
  }

  /** The commonest width, or one more if the commonest rows only lack their label. */
  private width(): number {
    let commonest = 1;
    this.groups.forEach((_, width) => {
      if (this.rows(width) > 0 && this.rows(width) >= this.rows(commonest)) commonest = width;
    });
    const { labelColumn } = this.options;
    const least = Math.max(2, (labelColumn ?? 0) + 1);
    if (commonest < least) return least;
    const [usual, wider] = [this.groups[commonest].labels, this.groups[commonest + 1]?.labels];
    if (!wider?.rows || labelColumn === commonest - 1) return commonest;
    // A few wide rows are mistakes, unless they alone end in labels.
    const isCommon = wider.rows > 2 && wider.rows * 20 > usual.rows;
    return isCommon || (wider.looksLikeLabels() && !usual.looksLikeLabels()) ? commonest + 1 : commonest;
  }

  private rows(width: number): number {
    return this.groups[width]?.labels.rows ?? 0;
  }
}

const WIDEST_ROW = 10_000;

/** A cheap test that spares most cells a lookup. */
function startsLikeTag(text: string, at: number): boolean {
  return text[at] === 'O' || text[at + 1] === '-';
}
