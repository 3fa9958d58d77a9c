// CoNLL-U's last column, whose entries hold guesses and, in many treebanks, entities.
import { TagCensus, UNLABELLED, isSpanCell } from '../tag-census';

export const MISC = 9;
export const GUESS = 'Guess=';
export const USUAL_KEY = 'NER=';

const ENTITY_KEY = /^(ner?|name|entity|ner_?tag)=$/i;

export function entriesOf(misc: string): string[] {
  return misc.split('|').filter((entry) => entry !== UNLABELLED && entry !== '');
}

/** A key includes its `=`. That of a bare tag is empty. */
export function keyOf(entry: string): string {
  return entry.slice(0, entry.indexOf('=') + 1);
}

export function entryOf(key: string, value: string): string {
  return key + value.replaceAll('|', '\\p');
}

export function valueIn(misc: string, key: string): string | undefined {
  const entry = entriesOf(misc).find((each) => keyOf(each) === key);
  return entry?.slice(key.length).replaceAll('\\p', '|').trim() || undefined;
}

/** Counts the tags under each key, to tell which one holds the entities. */
export class MiscCensus {
  private readonly keys: Map<string, TagCensus> = new Map();

  /** `above` is the MISC of the word before, if the sentence has one. */
  count(misc: string, above: string | undefined, change: 1 | -1): void {
    for (const key of entriesOf(misc).map(keyOf)) {
      const value = valueIn(misc, key);
      if (key === GUESS || value === undefined || !(ENTITY_KEY.test(key) || isSpanCell(value))) continue;
      const census = this.keys.get(key) ?? new TagCensus();
      census.count(value, above === undefined ? undefined : (valueIn(above, key) ?? UNLABELLED), change);
      if (census.rows > 0) this.keys.set(key, census);
      else this.keys.delete(key);
    }
  }

  /** A key that is named for entities goes first, then the commonest. Others count only if they open a span. */
  entities(): { key: string; labels: TagCensus } {
    const rank = (key: string): number => Number(ENTITY_KEY.test(key));
    const [best] = [...this.keys]
      .filter(([key, census]) => ENTITY_KEY.test(key) || census.hasOutside() || census.opensWithB())
      .sort(([a, first], [b, second]) => rank(b) - rank(a) || second.rows - first.rows || (a < b ? -1 : 1));
    return best ? { key: best[0], labels: best[1] } : { key: USUAL_KEY, labels: new TagCensus() };
  }
}
