import { isSpanCell } from '../tag-census';

const SPACE = 32;
const TAB = 9;

/** Finds the cells of one row at a time, without building a string for any that is not asked for. */
export class Cells {
  count: number = 0;
  private text: string = '';
  /** The start and end of each cell. */
  private readonly bounds: number[] = [];

  /** Cells end at each tab, and may be empty or hold spaces. Spaces around a cell are not part of it. */
  splitAtTabs(text: string, from: number): this {
    this.reset(text);
    for (let start = from; start <= text.length;) {
      const tab = text.indexOf('\t', start);
      const next = tab < 0 ? text.length : tab;
      let end = next;
      while (end > start && text.charCodeAt(end - 1) === SPACE) end--;
      while (start < end && text.charCodeAt(start) === SPACE) start++;
      this.add(start, end);
      start = next + 1;
    }
    return this;
  }

  /** Cells end at runs of spaces and tabs. Other white space, such as U+3000, can be a token. */
  splitAtSpaces(text: string, from: number): this {
    this.reset(text);
    let start = from;
    for (let at = from; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code !== SPACE && code !== TAB) continue;
      if (at > start) this.add(start, at);
      start = at + 1;
    }
    if (start < text.length) this.add(start, text.length);
    return this;
  }

  /** A row of a tab-separated file. One typed with a space before its label is still understood. */
  splitTabbedRow(text: string, from: number): this {
    if (!text.includes('\t') && this.splitAtSpaces(text, from).count > 1 && isSpanCell(this.at(this.count - 1)))
      return this;
    return this.splitAtTabs(text, from);
  }

  /** Forgets empty cells at the end of the row, down to `least` cells. */
  dropEmptyTail(least: number): this {
    while (this.count > least && this.start(this.count - 1) === this.end(this.count - 1)) this.count--;
    return this;
  }

  start(index: number): number {
    return this.bounds[index * 2];
  }

  end(index: number): number {
    return this.bounds[index * 2 + 1];
  }

  at(index: number): string {
    return this.text.slice(this.bounds[index * 2], this.bounds[index * 2 + 1]);
  }

  /** A label has no white space around it, such as the no-break space that comes with pasted text. */
  labelAt(index: number): string {
    return this.at(index).trim();
  }

  private reset(text: string): void {
    this.text = text;
    this.count = 0;
  }

  private add(start: number, end: number): void {
    this.bounds[this.count * 2] = start;
    this.bounds[this.count++ * 2 + 1] = end;
  }
}
