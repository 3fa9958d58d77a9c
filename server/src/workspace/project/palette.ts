import type { DeclaredLabel, LabelInfo } from './project-file';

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
  /** The two names of each renamed label, either way round, since a rename can be undone. */
  private readonly otherNames: Map<string, string> = new Map();

  /** `places` holds the undeclared labels in order. One that is gone keeps its place until a new one needs it. */
  constructor(
    private readonly places: string[],
    private readonly onNewPlaces: (places: string[]) => void,
  ) {}

  /** Whichever of the two names is left in the files gets the label's key and colour. */
  shareKey(oldName: string, newName: string): void {
    this.otherNames.set(oldName, newName).set(newName, oldName);
  }

  describe(declared: DeclaredLabel[], standard: readonly string[], counts: ReadonlyMap<string, number>): LabelInfo[] {
    const given = new Map(declared.map((label) => [label.name, label]));
    const fixed = new Set([...given.keys(), ...standard]);
    const found = new Set([...counts.keys()].filter((name) => !fixed.has(name)));
    this.place(found);
    const taken = new Set([...given.values()].flatMap(({ key, color }) => [key, color]));
    const colors = COLORS.filter((color) => !taken.has(color));
    const names = [...fixed, ...this.places];
    const keys = names.map((name, index) => {
      const digit = index < 9 ? String(index + 1) : '';
      const wanted = digit + name.toLowerCase().replace(/[^a-z]/g, '') + LETTERS;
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
            ...given.get(name),
            key: keys[index],
            count: counts.get(name) ?? 0,
          },
    );
  }

  private place(found: Set<string>): void {
    const { places } = this;
    const before = places.join('\n');
    for (const [index, name] of places.entries()) {
      const heir = this.otherNames.get(name);
      if (heir === undefined || found.has(name) || !found.has(heir)) continue;
      // A rename arrives a file at a time, so the new name may have been given a later place meanwhile.
      const heirsPlace = places.indexOf(heir);
      if (heirsPlace >= 0 && heirsPlace < index) continue;
      if (heirsPlace >= 0) places[heirsPlace] = name;
      places[index] = heir;
    }
    const placed = new Set(places);
    for (const name of [...found].filter((each) => !placed.has(each)).sort()) {
      // A renamed label must not settle in an earlier place than its own.
      const free = this.otherNames.has(name) ? -1 : places.findIndex((other) => !found.has(other));
      places[free < 0 ? places.length : free] = name;
    }
    if (places.join('\n') !== before) this.onNewPlaces(places);
  }
}
