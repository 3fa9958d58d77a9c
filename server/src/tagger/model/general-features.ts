// Attributes beyond those of plain rules: the ones that come with the data, and the ones for steps between labels.
import type { SentenceText } from '../../corpus/sentence';
import { AttributeTable } from '../../features/attribute-table';
import { Extractor, type Extracted } from '../../features/extractor';
import { hashed } from '../../features/hash';
import type { Rule } from '../../features/rules';
import type { LabelSet } from './label-set';

/** Past this many keys the table starts again, which keeps memory flat on endless input. */
const MOST_STEP_KEYS = 200_000;

/** Applies the rules for steps. They give keys, not attributes, since each key is yet to be paired with every label. */
export class StepRules {
  private extractor?: Extractor;

  constructor(readonly rules: Rule[]) {}

  /** The `attributes` number the `keys`. */
  extract(sentences: readonly SentenceText[]): Extracted & { keys: Int32Array } {
    if (!this.extractor || this.extractor.table.size > MOST_STEP_KEYS)
      this.extractor = new Extractor(this.rules, new AttributeTable());
    const inputs = sentences.map((sentence) => sentence.columns);
    return { ...this.extractor.extract(inputs, true), keys: this.extractor.table.keys() };
  }
}

/** Returns `extracted` with each sentence's own attributes added, and with the lists for steps if there are any. */
export function addGeneralFeatures(
  extracted: Extracted,
  sentences: readonly SentenceText[],
  model: { stepRules: StepRules; labels: LabelSet; table: AttributeTable },
  add: boolean,
): Extracted {
  const { stepRules, labels, table } = model;
  const hasSteps = stepRules.rules.length > 0 || sentences.some((sentence) => sentence.stepAttributes);
  if (!hasSteps && !sentences.some((sentence) => sentence.attributes)) return extracted;
  const lists = new Lists();
  const eachToken = (visit: (sentence: SentenceText, k: number, token: number) => void): void =>
    sentences.forEach((sentence, index) =>
      sentence.columns[0].forEach((_, k) => visit(sentence, k, extracted.sentenceStarts[index] + k)),
    );

  eachToken(({ attributes }, k, token) => {
    for (let j = extracted.tokenStarts[token]; j < extracted.tokenStarts[token + 1]; j++)
      lists.push(extracted.attributes[j], 1);
    for (const [name, value] of attributes?.[k] ?? []) {
      const [low, high] = hashed(name);
      lists.push(table.find(low, high, add), value);
    }
    lists.close();
  });
  if (hasSteps) {
    const { keys, ...steps } = stepRules.extract(sentences);
    // A step's attribute is keyed by the name of the state that it leaves, so it outlasts a change of label set.
    const salts = Array.from({ length: labels.stateCount }, (_, state) => hashed(`\n${labels.nameOf(state)}`));
    const find = (low: number, high: number, u: number): number =>
      table.find(low ^ salts[u][0], high ^ salts[u][1], add);
    eachToken(({ stepAttributes }, k, token) => {
      const own = (k > 0 ? (stepAttributes?.[k] ?? []) : []).map(([name, value]) => ({ key: hashed(name), value }));
      for (let u = 0; u < labels.stateCount; u++) {
        for (let j = steps.tokenStarts[token]; k > 0 && j < steps.tokenStarts[token + 1]; j++) {
          lists.push(find(keys[2 * steps.attributes[j]], keys[2 * steps.attributes[j] + 1], u), 1);
        }
        for (const { key, value } of own) lists.push(find(key[0], key[1], u), value);
        lists.close();
      }
    });
  }
  return { ...lists.finish(), sentenceStarts: extracted.sentenceStarts, hasSteps };
}

/** Lists of attributes and their values, end to end. */
class Lists {
  private attributes: Int32Array = new Int32Array(1024);
  private values: Float32Array = new Float32Array(1024);
  private readonly starts: number[] = [0];
  private count: number = 0;
  private allAreOne: boolean = true;

  /** A negative attribute is one that the model lacks. */
  push(attribute: number, value: number): void {
    if (attribute < 0 || value === 0) return;
    if (this.count === this.attributes.length) {
      const [attributes, values] = [new Int32Array(2 * this.count), new Float32Array(2 * this.count)];
      attributes.set(this.attributes);
      values.set(this.values);
      [this.attributes, this.values] = [attributes, values];
    }
    this.allAreOne &&= value === 1;
    this.attributes[this.count] = attribute;
    this.values[this.count++] = value;
  }

  close(): void {
    this.starts.push(this.count);
  }

  finish(): Omit<Extracted, 'sentenceStarts'> {
    const { attributes, values, count } = this;
    return {
      tokenStarts: Int32Array.from(this.starts),
      attributes: attributes.subarray(0, count),
      values: this.allAreOne ? undefined : values.subarray(0, count),
    };
  }
}
