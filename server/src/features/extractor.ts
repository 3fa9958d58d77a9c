import { EMPTY, type Region } from '../crf/arena';
import { MISSING, type AttributeTable } from './attribute-table';
import { PIECE, hashed } from './hash';
import { cellInRow, expand, type Macro, type Rule } from './rules';
import { Vocabulary } from './vocabulary';

/** The attributes of many sentences, end to end. See `Batch` for the layout. */
export interface Extracted {
  sentenceStarts: Int32Array;
  tokenStarts: Int32Array;
  attributes: Int32Array;
  values?: Float32Array;
  hasSteps?: boolean;
}

type Column = Pick<Macro, 'column' | 'row'>;

function isSameColumn(a: Column, b: Column): boolean {
  return a.column === b.column && a.row === b.row;
}

/** Rules are applied to this many tokens at a time: enough for tight loops, and few enough to stay in the cache. */
const BLOCK_TOKENS = 128;

/** Applies rules to sentences and numbers the attributes, with integer arithmetic alone. See kernels/extract.ts. */
export class Extractor {
  /** The input columns that are used, and a vocabulary for each. A fixed row is a column that repeats one cell. */
  private readonly columns: Column[] = [];
  private readonly vocabularies: Vocabulary[];
  private readonly reach: number;
  // Addresses in the table's machine: the compiled rules, and the kernel's scratch and results for one block.
  private readonly rulesAt: number;
  private readonly keysAt: number;
  private readonly attributesAt: number;
  private readonly tokenEndsAt: number;
  /** The address of each token's row, then the rows, which include the edges between sentences. */
  private rows: Region = EMPTY;

  constructor(
    readonly rules: Rule[],
    readonly table: AttributeTable,
  ) {
    const macros = rules.flatMap((rule) => rule.macros);
    this.reach = macros.reduce((most, macro) => Math.max(most, Math.abs(macro.offset)), 0);
    for (const macro of macros) if (this.indexOf(macro) < 0) this.columns.push(macro);
    this.vocabularies = this.columns.map((column) => {
      const views = new Set(macros.filter((macro) => isSameColumn(macro, column)).map((macro) => macro.view));
      return new Vocabulary(table.machine, [...views], this.cachedRules(column).length, this.reach);
    });
    this.rulesAt = this.store(rules.flatMap((rule) => this.compile(rule)));
    [this.keysAt, this.attributesAt, this.tokenEndsAt] = [PIECE * rules.length, rules.length, 1].map(
      (integers) => table.machine.allocate(4 * integers * BLOCK_TOKENS).at,
    );
  }

  /** Each sentence is a list of columns. With `add`, new attributes join the table; without it, they are left out. */
  extract(sentences: readonly string[][][], add: boolean): Extracted {
    const sentenceStarts = new Int32Array(sentences.length + 1);
    sentences.forEach((columns, index) => (sentenceStarts[index + 1] = sentenceStarts[index] + columns[0].length));
    const tokenCount = sentenceStarts[sentences.length];
    const tokenStarts = new Int32Array(tokenCount + 1);
    const attributes = new Int32Array(tokenCount * this.rules.length);
    for (let first = 0, last = 0; first < sentences.length; first = last) {
      while (last < sentences.length && sentenceStarts[last] - sentenceStarts[first] < 4 * BLOCK_TOKENS) last++;
      const [start, end] = [sentenceStarts[first], sentenceStarts[last]];
      this.fillRows(sentences.slice(first, last), end - start);
      for (let token = start; token < end; token += BLOCK_TOKENS) {
        const places = this.rows.at + 4 * (token - start);
        this.extractBlock(places, token, Math.min(BLOCK_TOKENS, end - token), { tokenStarts, attributes }, add);
      }
    }
    return { sentenceStarts, tokenStarts, attributes: attributes.subarray(0, tokenStarts[tokenCount]) };
  }

  find(text: string, add: boolean): number {
    const [low, high] = hashed(text);
    return this.table.find(low, high, add);
  }

  /** One token's known attributes, with their text. */
  describe(columns: string[][], position: number): { text: string; attribute: number }[] {
    return this.rules.flatMap((rule) => {
      const text = expand(rule, columns, position);
      if (text === undefined) return [];
      const attribute = this.find(text, false);
      return attribute === MISSING ? [] : [{ text, attribute }];
    });
  }

  private indexOf(macro: Macro): number {
    return this.columns.findIndex((column) => isSameColumn(column, macro));
  }

  /** The rules that read one cell of this column and no other, whose attributes a word's record can keep. */
  private cachedRules(column: Column): Rule[] {
    return this.rules.filter(({ macros }) => macros.length === 1 && isSameColumn(macros[0], column));
  }

  /** Stores the rule's steps, and returns its fields. */
  private compile(rule: Rule): number[] {
    const { texts, macros } = rule;
    const { columns, vocabularies } = this;
    const shiftOf = (macro: Macro): number => 4 * (macro.offset * columns.length + this.indexOf(macro));
    const viewsOf = (macro: Macro): Vocabulary['views'] => vocabularies[this.indexOf(macro)].views;
    const steps = macros.flatMap((macro, index) => [
      ...hashed(texts[index + 1]),
      shiftOf(macro),
      4 * PIECE * viewsOf(macro).indexOf(macro.view),
    ]);
    const stepsAt = this.store(steps);
    const [macro] = macros;
    const cache =
      macros.length === 1
        ? [shiftOf(macro), 4 * (PIECE * viewsOf(macro).length + this.cachedRules(macro).indexOf(rule))]
        : [0, 0];
    return [...hashed(texts[0]), stepsAt, stepsAt + 4 * steps.length, ...cache];
  }

  private store(integers: number[]): number {
    const { machine } = this.table;
    const { at } = machine.allocate(4 * integers.length);
    machine.heap.set(integers, at / 4);
    return at;
  }

  private fillRows(sentences: string[][][], tokenCount: number): void {
    const { machine } = this.table;
    const { reach, columns } = this;
    const rowCount = tokenCount + 2 * reach * sentences.length;
    this.rows = machine.reserve(this.rows, 4 * (tokenCount + rowCount * columns.length));
    const { heap } = machine;
    let place = this.rows.at >>> 2;
    const firstRow = place + tokenCount;
    let row = reach;
    for (const [tokens] of sentences) {
      for (let k = 0; k < tokens.length; k++) heap[place++] = 4 * (firstRow + columns.length * row++);
      row += 2 * reach;
    }
    columns.forEach(({ column, row: fixed }, index) => {
      const cells = sentences.map(({ [column]: own }) =>
        fixed === undefined ? own : own.map(() => cellInRow(own, fixed)),
      );
      this.vocabularies[index].lookUp(cells, tokenCount, firstRow + index, columns.length);
    });
  }

  /** Appends the attributes of `count` tokens from `first` to the lists. */
  private extractBlock(
    places: number,
    first: number,
    count: number,
    { tokenStarts, attributes }: Pick<Extracted, 'tokenStarts' | 'attributes'>,
    add: boolean,
  ): void {
    const { table, rules, rulesAt, keysAt, attributesAt, tokenEndsAt } = this;
    const { machine } = table;
    if (add) table.makeRoom(count * rules.length);
    const start = tokenStarts[first];
    // prettier-ignore
    const written = machine.kernels.extract(
      table.at, rulesAt, rules.length, places, count, add, keysAt, attributesAt, tokenEndsAt, start,
    );
    attributes.set(machine.ints(attributesAt, written), start);
    tokenStarts.set(machine.ints(tokenEndsAt, count), first + 1);
  }
}
