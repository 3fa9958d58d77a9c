// The features that need no set-up. Saved models depend on these names and views.
import { asWritten, type Macro, type Rule, type CellView } from './rules';

/** Views are taken of one word after another, and several start from the same answer. */
function rememberingLast(view: (word: string) => string): (word: string) => string {
  let [last, answer] = ['', view('')];
  return (word) => {
    if (word !== last) answer = view(word);
    last = word;
    return answer;
  };
}

/** An accent may be written as one character or as two. */
function composed(word: string): string {
  return /[\u0300-\uffff]/.test(word) ? word.normalize() : word;
}

export const lower = rememberingLast((word) => composed(word).toLowerCase());

/** Each kind of character as one letter: "McDonald's" gives "XxXxxxxx'x". */
function spellShape(word: string): string {
  let shape = '';
  for (const character of word) shape += kindOf(character);
  return shape;
}

function kindOf(character: string): string {
  if (character >= 'a' && character <= 'z') return 'x';
  if (character >= 'A' && character <= 'Z') return 'X';
  if (character >= '0' && character <= '9') return 'd';
  if (character < '\x80') return character;
  return KINDS.find(([pattern]) => pattern.test(character))?.[1] ?? character;
}

const KINDS: [RegExp, string][] = [
  [/[〇零一二三四五六七八九十百千万萬亿億两兩]/, 'n'],
  [/\p{Script=Han}/u, 'h'],
  [/\p{Script=Hiragana}/u, 'i'],
  [/\p{Script=Katakana}/u, 'k'],
  [/\p{Lu}/u, 'X'],
  [/[\p{L}\p{M}]/u, 'x'],
  [/\p{N}/u, 'd'],
  [/\p{Extended_Pictographic}/u, 'e'],
];

export const shortShape = rememberingLast((word) => {
  let shape = '';
  let last = '';
  for (const character of word) {
    const kind = kindOf(character);
    if (kind !== last) shape += kind;
    last = kind;
  }
  return shape;
});

const longShape: CellView = (word) => (word.length > 1 ? spellShape(composed(word).slice(0, 8)) : undefined);

function prefix(length: number): CellView {
  return (word) => (lower(word).length > length ? lower(word).slice(0, length) : undefined);
}

function suffix(length: number): CellView {
  return (word) => (lower(word).length > length ? lower(word).slice(-length) : undefined);
}

const suffix3 = suffix(3);

/** A rule named like `word[-1,0]=`, over one view of one column. */
export function rule(name: string, view: CellView, offsets: number[], column: number = 0): Rule {
  const place = offsets.length === 1 && offsets[0] === 0 ? '' : `[${offsets.map((at) => (at > 0 ? `+${at}` : at))}]`;
  return mixedRule(
    name + place,
    offsets.map((offset) => ({ offset, column, view })),
  );
}

export function mixedRule(name: string, macros: Macro[]): Rule {
  return { texts: [`${name}=`, ...macros.map((_, index) => (index < macros.length - 1 ? ' ' : ''))], macros };
}

const WINDOW = [[-2], [-1], [0], [1], [2]];
const PAIRS = [
  [-1, 0],
  [0, 1],
];

const WIDE_PAIRS = [
  [-2, -1],
  [1, 2],
];

/** `featureColumns` are the input columns to use besides the token. A character has no affixes, and needs more context. */
export function defaultRules(featureColumns: number[], areCharacters: boolean = false): Rule[] {
  const spelling = [
    ...[1, 2, 3, 4].map((length) => rule('prefix', prefix(length), [0])),
    ...[1, 2, 3, 4].map((length) => rule('suffix', suffix(length), [0])),
    ...[[-1], [1]].map((offsets) => rule('suffix', suffix3, offsets)),
    rule('long shape', longShape, [0]),
  ];
  return [
    { texts: ['bias'], macros: [] },
    rule('exact word', composed, [0]),
    ...[...WINDOW, ...PAIRS].map((offsets) => rule('word', lower, offsets)),
    ...(areCharacters ? [...WIDE_PAIRS, [-1, 1]].map((offsets) => rule('word', lower, offsets)) : spelling),
    ...[...WINDOW, ...PAIRS, [-1, 0, 1]].map((offsets) => rule('shape', shortShape, offsets)),
    ...featureColumns.flatMap((column) =>
      [...WINDOW, ...PAIRS, ...WIDE_PAIRS, [-2, -1, 0], [-1, 0, 1], [0, 1, 2]].map((offsets) =>
        rule(`column ${column + 1}`, asWritten, offsets, column),
      ),
    ),
  ];
}

const unlessEmpty: CellView = (cell) => cell || undefined;

/** A rule over a derived column, where an empty cell means that there is nothing to say. */
export function columnRule(name: string, offsets: number[], column: number): Rule {
  return rule(name, unlessEmpty, offsets, column);
}
