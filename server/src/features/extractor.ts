import { MISSING, type AttributeTable } from './attribute-table';
import { PIECE, hashPiece } from './hash';
import { expand, type Rule, type View } from './rules';
import { Vocabulary } from './vocabulary';

/** The attributes of many sentences, end to end. See `Batch` for the layout. */
export interface Extracted {
  sentenceStarts: Int32Array;
  tokenStarts: Int32Array;
  attributes: Int32Array;
}

/** A macro is compiled to: its column, its row offset, its view's place in a record, and the text after it. */
const STEP = 3 + PIECE;
/** A rule is compiled to: the hash of its first text, its first and last step, and its place in a word's cache. */
const HEAD = 5;
const NOT_CACHED = -1;
/** In a word's cache, 0 is "not looked up", id + 1 is an attribute, and -1 - size is "missing at that table size". */
const NEVER_APPLIES = -0x40000000;

/** Applies rules to sentences and numbers the attributes, with integer arithmetic alone. */
export class Extractor {
  private readonly heads: Int32Array;
  private readonly steps: Int32Array;
  private readonly vocabularies: Vocabulary[] = [];
  /** The input column behind each vocabulary. */
  private readonly columns: number[];
  private readonly reach: number;
  /** For each vocabulary in turn, the record of each row of the current sentence. */
  private rows: Int32Array = new Int32Array(0);

  constructor(
    readonly rules: Rule[],
    readonly table: AttributeTable,
  ) {
    const macros = rules.flatMap((rule) => rule.macros);
    this.columns = [...new Set(macros.map((macro) => macro.column))];
    this.reach = Math.max(0, ...macros.map((macro) => Math.abs(macro.offset)));
    const views: View[][] = this.columns.map((column) => [
      ...new Set(macros.filter((macro) => macro.column === column).map((macro) => macro.view)),
    ]);
    const cacheSizes = this.columns.map(() => 0);
    this.heads = new Int32Array(rules.length * HEAD);
    this.steps = new Int32Array(macros.length * STEP);
    let step = 0;
    rules.forEach((rule, index) => {
      const head = index * HEAD;
      hashPiece(rule.texts[0], this.heads, head);
      this.heads[head + 2] = step;
      this.heads[head + 4] = NOT_CACHED;
      rule.macros.forEach(({ column, offset, view }, place) => {
        const source = this.columns.indexOf(column);
        this.steps.set([source, offset + this.reach, views[source].indexOf(view) * PIECE], step);
        hashPiece(rule.texts[place + 1], this.steps, step + 3);
        step += STEP;
        if (rule.macros.length === 1) this.heads[head + 4] = views[source].length * PIECE + cacheSizes[source]++;
      });
      this.heads[head + 3] = step;
    });
    this.vocabularies = views.map((list, source) => new Vocabulary(list, cacheSizes[source], this.reach));
  }

  /** Each sentence is a list of columns. With `add`, new attributes join the table; without it, they are left out. */
  extract(sentences: readonly string[][][], add: boolean): Extracted {
    const sentenceStarts = new Int32Array(sentences.length + 1);
    sentences.forEach((columns, index) => (sentenceStarts[index + 1] = sentenceStarts[index] + columns[0].length));
    const tokenCount = sentenceStarts[sentences.length];
    const tokenStarts = new Int32Array(tokenCount + 1);
    const attributes = new Int32Array(tokenCount * this.rules.length);
    sentences.forEach((columns, index) =>
      this.extractSentence(columns, add, tokenStarts, sentenceStarts[index], attributes),
    );
    return { sentenceStarts, tokenStarts, attributes: attributes.subarray(0, tokenStarts[tokenCount]) };
  }

  /** One token's known attributes, with their text. */
  describe(columns: string[][], position: number): { text: string; attribute: number }[] {
    const key = new Int32Array(PIECE);
    return this.rules.flatMap((rule) => {
      const text = expand(rule, columns, position);
      if (text === undefined) return [];
      hashPiece(text, key, 0);
      const attribute = this.table.find(key[0], key[1], false);
      return attribute === MISSING ? [] : [{ text, attribute }];
    });
  }

  private extractSentence(
    columns: string[][],
    add: boolean,
    tokenStarts: Int32Array,
    firstToken: number,
    attributes: Int32Array,
  ): void {
    const { heads, steps, vocabularies, table } = this;
    const length = columns[0].length;
    const height = length + 2 * this.reach;
    if (this.rows.length < height * vocabularies.length) this.rows = new Int32Array(2 * height * vocabularies.length);
    const { rows } = this;
    vocabularies.forEach((vocabulary, source) =>
      vocabulary.lookUp(columns[this.columns[source]], rows, source * height),
    );
    let next = tokenStarts[firstToken];
    for (let k = 0; k < length; k++) {
      for (let head = 0; head < heads.length; head += HEAD) {
        let attribute: number;
        if (heads[head + 4] === NOT_CACHED) {
          attribute = this.findAttribute(head, k, height, add);
        } else {
          const step = heads[head + 2];
          const { records } = vocabularies[steps[step]];
          const cache = rows[steps[step] * height + k + steps[step + 1]] + heads[head + 4];
          const cached = records[cache];
          if (cached > 0) {
            attribute = cached - 1;
          } else if (cached === NEVER_APPLIES || (!add && cached === -1 - table.size)) {
            continue;
          } else {
            attribute = this.findAttribute(head, k, height, add);
            records[cache] = attribute >= 0 ? attribute + 1 : attribute === MISSING ? -1 - table.size : NEVER_APPLIES;
          }
        }
        if (attribute >= 0) attributes[next++] = attribute;
      }
      tokenStarts[firstToken + k + 1] = next;
    }
  }

  /** Returns the attribute, MISSING, or NEVER_APPLIES. */
  private findAttribute(head: number, k: number, height: number, add: boolean): number {
    const { heads, steps, rows } = this;
    let low = heads[head];
    let high = heads[head + 1];
    for (let step = heads[head + 2]; step < heads[head + 3]; step += STEP) {
      const { records } = this.vocabularies[steps[step]];
      const piece = rows[steps[step] * height + k + steps[step + 1]] + steps[step + 2];
      if (records[piece + 2] === 0) return NEVER_APPLIES;
      low = (Math.imul(Math.imul(low, records[piece + 2]) + records[piece], steps[step + 5]) + steps[step + 3]) | 0;
      high =
        (Math.imul(Math.imul(high, records[piece + 3]) + records[piece + 1], steps[step + 6]) + steps[step + 4]) | 0;
    }
    return this.table.find(low, high, add);
  }
}
