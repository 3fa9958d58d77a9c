import type { LabelInfo } from '../protocol/messages';
import type { ProjectFile } from './project-file';

// Hues that stay apart from each other, and from the text, on light and dark backgrounds.
// prettier-ignore
const COLORS = [
  '#3b8eea', '#e8842c', '#35a854', '#c05cd8', '#e5534b', '#1fb3b3', '#c9a400', '#ec6cb0', '#7c7cf0', '#8aa832',
  '#b07850', '#5aa0b8', '#f08c78', '#a080c0', '#40c090', '#d0486c', '#909090', '#60b8f0', '#b8a060', '#508878',
];

/** Gives each label a colour and, for the first nine, a digit. A label keeps both for as long as it exists. */
export class Palette {
  private order: string[] = [];

  describe(
    declared: ProjectFile['labels'] = [],
    standard: readonly string[],
    counts: ReadonlyMap<string, number>,
  ): LabelInfo[] {
    const given = new Map(
      declared.map((label) => (typeof label === 'string' ? [label, { name: label }] : [label.name, label])),
    );
    const found = [...this.order.filter((name) => counts.has(name)), ...[...counts.keys()].sort()];
    this.order = [...new Set([...given.keys(), ...standard, ...found])];
    const taken = new Set([...given.values()].flatMap((label) => Object.values(label)));
    const colors = COLORS.filter((color) => !taken.has(color));
    return this.order.map((name, index) => ({
      name,
      color: colors[index % colors.length] ?? COLORS[0],
      key: index < 9 && !taken.has(String(index + 1)) ? String(index + 1) : undefined,
      ...given.get(name),
      count: counts.get(name) ?? 0,
    }));
  }
}
