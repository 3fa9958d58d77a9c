// The list of tag names beside an `hf` export, whose places are the tags' numbers.
import { parseAnyTag } from '../corpus/schemes';

export const LABEL_LIST = 'labels.json';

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
