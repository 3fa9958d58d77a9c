import { MISSING, type AttributeTable } from './attribute-table';
import { PIECE, hashed } from './hash';
import { expand, type Rule, type View } from './rules';
import { Vocabulary } from './vocabulary';

/** The attributes of many sentences, end to end. See `Batch` for the layout. */
export interface Extracted {
  sentenceStarts: Int32Array;
  tokenStarts: Int32Array;
  attributes: Int32Array;
  values?: Float32Array;
  hasSteps?: boolean;
}

/** A macro, and the text that follows it. */
interface Step {
  vocabulary: Vocabulary;
  offset: number;
  /** Where the macro's view lies in a word's record. */
  piece: number;
  after: Int32Array;
}

interface CompiledRule {
  before: Int32Array;
  steps: Step[];
  /** For a rule that reads one cell, where a word's record keeps the attribute. */
  cache: number;
}

/** Rules are applied to this many tokens at a time: enough for tight loops, and few enough to stay in the cache. */
const BLOCK_TOKENS = 512;
const NO_CACHE = -1;
// In a word's cache, 0 is "not looked up", id + 1 is an attribute, and -1 - size is "missing at that table size".
const NEVER_APPLIES = -0x40000000;

/** Applies rules to sentences and numbers the attributes, with integer arithmetic alone. */
export class Extractor {
  private readonly compiled: CompiledRule[];
  /** One for each input column that is used. */
  private readonly vocabularies: Map<number, Vocabulary> = new Map();
  private readonly reach: number;
  /** The row of each token of the block. Rows include the edges between sentences. */
  private places: Int32Array = new Int32Array(0);
  private keys: Int32Array = new Int32Array(0);
  /** The attribute for each rule and token of the block, or a negative number. */
  private found: Int32Array = new Int32Array(0);

  constructor(
    readonly rules: Rule[],
    readonly table: AttributeTable,
  ) {
    const macros = rules.flatMap((rule) => rule.macros);
    this.reach = macros.reduce((most, macro) => Math.max(most, Math.abs(macro.offset)), 0);
    const viewsOf = (column: number): View[] => [
      ...new Set(macros.filter((macro) => macro.column === column).map((macro) => macro.view)),
    ];
    const cachedRules = (column: number): Rule[] =>
      rules.filter((rule) => rule.macros.length === 1 && rule.macros[0].column === column);
    for (const column of new Set(macros.map((macro) => macro.column))) {
      this.vocabularies.set(column, new Vocabulary(viewsOf(column), cachedRules(column).length, this.reach));
    }
    this.compiled = rules.map((rule) => {
      const steps = rule.macros.map(({ column, offset, view }, index) => {
        const vocabulary = this.vocabularies.get(column)!;
        return {
          vocabulary,
          offset,
          piece: vocabulary.views.indexOf(view) * PIECE,
          after: hashed(rule.texts[index + 1]),
        };
      });
      const cache =
        steps.length === 1
          ? steps[0].vocabulary.views.length * PIECE + cachedRules(rule.macros[0].column).indexOf(rule)
          : NO_CACHE;
      return { before: hashed(rule.texts[0]), steps, cache };
    });
  }

  /** Each sentence is a list of columns. With `add`, new attributes join the table; without it, they are left out. */
  extract(sentences: readonly string[][][], add: boolean): Extracted {
    const sentenceStarts = new Int32Array(sentences.length + 1);
    sentences.forEach((columns, index) => (sentenceStarts[index + 1] = sentenceStarts[index] + columns[0].length));
    const tokenCount = sentenceStarts[sentences.length];
    const tokenStarts = new Int32Array(tokenCount + 1);
    const attributes = new Int32Array(tokenCount * this.rules.length);
    for (let first = 0, last = 0; first < sentences.length; first = last) {
      while (last < sentences.length && sentenceStarts[last] - sentenceStarts[first] < BLOCK_TOKENS) last++;
      const count = sentenceStarts[last] - sentenceStarts[first];
      this.lookUpWords(sentences.slice(first, last), count);
      this.compiled.forEach((rule, index) => {
        if (rule.cache === NO_CACHE) this.applyRule(rule, count, index * count, add);
        else this.applyCachedRule(rule, count, index * count, add);
      });
      this.collect(count, tokenStarts, sentenceStarts[first], attributes);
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

  private lookUpWords(sentences: string[][][], count: number): void {
    if (this.places.length < count) {
      [this.places, this.keys, this.found] = [2, 4, 2 * this.rules.length].map((size) => new Int32Array(size * count));
    }
    const { places, reach } = this;
    let [token, row] = [0, reach];
    for (const columns of sentences) {
      for (let k = 0; k < columns[0].length; k++) places[token++] = row++;
      row += 2 * reach;
    }
    for (const [column, vocabulary] of this.vocabularies)
      vocabulary.lookUp(
        sentences.map((columns) => columns[column]),
        row - reach,
      );
  }

  private applyRule({ before, steps }: CompiledRule, count: number, at: number, add: boolean): void {
    const { keys, places, found } = this;
    found.fill(0, at, at + count);
    for (let k = 0; k < count; k++) {
      keys[2 * k] = before[0];
      keys[2 * k + 1] = before[1];
    }
    for (let step = 0; step < steps.length; step++) appendStep(steps[step], places, count, keys, found, at);
    this.table.findAll(keys, count, found, at, add);
  }

  private applyCachedRule({ before, steps, cache }: CompiledRule, count: number, at: number, add: boolean): void {
    const { places, found, table } = this;
    const [{ vocabulary, offset, piece, after }] = steps;
    const { rows, records } = vocabulary;
    const missing = add ? NEVER_APPLIES : -1 - table.size;
    for (let k = 0; k < count; k++) {
      const record = rows[places[k] + offset];
      let cached = records[record + cache];
      if (cached <= 0 && cached !== missing && cached !== NEVER_APPLIES) {
        const from = record + piece;
        if (records[from + 2] === 0) cached = NEVER_APPLIES;
        else
          cached =
            table.find(extend(before[0], records, from, after, 0), extend(before[1], records, from, after, 1), add) +
              1 || missing;
        records[record + cache] = cached;
      }
      found[at + k] = cached - 1;
    }
  }

  /** Moves the block's attributes from rule order to token order. */
  private collect(count: number, tokenStarts: Int32Array, firstToken: number, attributes: Int32Array): void {
    const { found } = this;
    const end = count * this.rules.length;
    let next = tokenStarts[firstToken];
    for (let k = 0; k < count; k++) {
      for (let at = k; at < end; at += count) {
        const attribute = (attributes[next] = found[at]);
        next += ~attribute >>> 31;
      }
      tokenStarts[firstToken + k + 1] = next;
    }
  }
}

/** One half of the hash of a key followed by a word's piece and a fixed text. */
function extend(key: number, records: Int32Array, piece: number, after: Int32Array, half: number): number {
  return (
    (Math.imul(Math.imul(key, records[piece + 2 + half]) + records[piece + half], after[2 + half]) + after[half]) | 0
  );
}

/** Extends each token's key by one macro. It is a function of its own so that its loop is compiled on its own. */
function appendStep(
  { vocabulary, offset, piece, after }: Step,
  places: Int32Array,
  count: number,
  keys: Int32Array,
  found: Int32Array,
  at: number,
): void {
  const { rows, records } = vocabulary;
  for (let k = 0; k < count; k++) {
    const from = rows[places[k] + offset] + piece;
    if (records[from + 2] === 0) found[at + k] = NEVER_APPLIES;
    keys[2 * k] = extend(keys[2 * k], records, from, after, 0);
    keys[2 * k + 1] = extend(keys[2 * k + 1], records, from, after, 1);
  }
}
