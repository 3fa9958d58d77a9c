// The list of tag names beside an `hf` export, whose places are the tags' numbers.
import { InputError } from '../corpus/input-error';
import { parseAnyTag } from '../corpus/schemes';
import { wholeText, type Source } from './codec';
import { isObject, parseJson } from './json';

export const LABEL_LIST = 'labels.json';

/** Where data sets and models keep the same list. */
const OTHER_LISTS = ['label2id.json', 'id2label.json', 'label.json', 'config.json', 'dataset_info.json'];

/** The names of the numbered tags under `key`, from a file beside the source. */
export async function readLabelList(source: Source, key: string): Promise<string[] | undefined> {
  for (const name of [LABEL_LIST, ...OTHER_LISTS]) {
    const file = source.sibling(name);
    if (!file) continue;
    const names = namesIn(parseJson(await wholeText(file), file.name, 0), key);
    if (names) return names;
    if (name === LABEL_LIST)
      throw new InputError('expected label names: a list, or a map to or from their numbers', file.name);
  }
  return undefined;
}

function namesIn(value: unknown, key: string): string[] | undefined {
  if (Array.isArray(value)) return value.every((name) => typeof name === 'string') ? value : undefined;
  if (!isObject(value)) return undefined;
  const column = isObject(value.features) ? value.features[key] : undefined;
  const inner = value.id2label ?? value.label2id ?? value.feature ?? value.names ?? column;
  if (inner) return namesIn(inner, key);
  const pairs = Object.entries(value).map(([name, id]) => (typeof id === 'number' ? [id, name] : [Number(name), id]));
  // A number that marks padding, such as -100, names no tag.
  const names = new Map(pairs.filter(([id]) => !((id as number) < 0)) as [number, unknown][]);
  return names.size > 0
    ? namesIn(
        Array.from({ length: names.size }, (_, id) => names.get(id)),
        key,
      )
    : undefined;
}

/** The label that a tag spells. */
export function labelInTag(tag: string): string {
  return parseAnyTag(tag)?.type || tag;
}

/** Names that stay keep their numbers. New ones take those of the names that leave, and then the last ones do. */
export function renumbered(earlier: string[], wanted: string[], leaves: (name: string) => boolean): string[] {
  const isGone = (name: string): boolean => !wanted.includes(name) && leaves(name);
  const fresh = wanted.filter((name) => !earlier.includes(name));
  const names = [...earlier.map((name) => (isGone(name) ? fresh.shift() : name)), ...fresh];
  const count = names.filter((name) => name !== undefined).length;
  const last = names.slice(count).filter((name) => name !== undefined);
  return names.slice(0, count).map((name) => name ?? last.shift()!);
}
