import type { LabelInfo } from '../protocol/messages';
import type { DeclaredLabel } from './project-file';

// Hues that stay apart from each other, and from the text, on light and dark backgrounds.
// prettier-ignore
const COLORS = [
  '#3b8eea', '#e8842c', '#35a854', '#c05cd8', '#e5534b', '#1fb3b3', '#c9a400', '#ec6cb0', '#7c7cf0', '#8aa832',
  '#b07850', '#5aa0b8', '#f08c78', '#a080c0', '#40c090', '#d0486c', '#909090', '#60b8f0', '#b8a060', '#508878',
];

const LETTERS = 'abcdefghijklmnopqrstuvwxyz';

/**
 * Gives each label a colour and a key: a digit for the first nine, and then a letter, from its name if one is free.
 * A label keeps both when others go.
 */
export class Palette {
  /** `places` holds the undeclared labels in order. One that is gone keeps its place until a new one needs it. */
  constructor(
    private readonly places: string[],
    private readonly onNewPlaces: (places: string[]) => void,
  ) {}

  describe(declared: DeclaredLabel[], standard: readonly string[], counts: ReadonlyMap<string, number>): LabelInfo[] {
    const given = new Map(declared.map((label) => [label.name, label]));
    const fixed = new Set([...given.keys(), ...standard]);
    const found = new Set([...counts.keys()].filter((name) => !fixed.has(name)));
    this.place(found);
    const taken = new Set([...given.values()].flatMap(({ key, color }) => [key, color]));
    const colors = COLORS.filter((color) => !taken.has(color));
    const names = [...fixed, ...this.places];
    const keys = names.map((name, index) => {
      const wanted = index < 9 ? String(index + 1) : name.toLowerCase().replace(/[^a-z]/g, '') + LETTERS;
      const key = given.get(name)?.key ?? [...wanted].find((each) => !taken.has(each));
      taken.add(key);
      return key;
    });
    return names.flatMap((name, index) =>
      index >= fixed.size && !found.delete(name)
        ? []
        : {
            name,
            color: colors[index % colors.length] ?? COLORS[0],
            key: keys[index],
            ...given.get(name),
            count: counts.get(name) ?? 0,
          },
    );
  }

  private place(found: Set<string>): void {
    const { places } = this;
    const placed = new Set(places);
    const fresh = [...found].filter((name) => !placed.has(name)).sort();
    for (const name of fresh) {
      const free = places.findIndex((other) => !found.has(other));
      places[free < 0 ? places.length : free] = name;
    }
    if (fresh.length > 0) this.onNewPlaces(places);
  }
}
