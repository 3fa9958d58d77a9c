import type { FormatName } from '../corpus/formats';

export function partsOf(split: readonly number[]): string[] {
  return split.length === 2 ? ['train', 'test'] : ['train', 'dev', 'test'];
}

/** What an export to this path writes. The name of each part of a split goes before the extension, if it is a file's. */
export function pathsOf(target: string, to: FormatName, split: readonly number[] | undefined): string[] {
  const extension = to === 'brat' ? '' : (/(?<=[^/\\])\.[^./\\]*$/.exec(target)?.[0] ?? '');
  const stem = target.slice(0, target.length - extension.length).replace(/[/\\]+$/, '');
  return split ? partsOf(split).map((part) => `${stem}.${part}${extension}`) : [target];
}
