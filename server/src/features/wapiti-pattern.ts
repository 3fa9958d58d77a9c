// Wapiti's regular expressions: `.`, the classes \d \a \w \l \u \p \s and their upper-case complements, `^`, `$`, `?`
// and a `*` that takes as little as it can. There are no groups, so one table gives every match, in time bounded by the
// length of the pattern times the length of the text.

interface Item {
  matches(character: string): boolean;
  repeat: '' | '?' | '*';
}

const CLASSES: Record<string, RegExp> = {
  d: /\p{Nd}/u,
  a: /\p{L}/u,
  w: /[\p{L}\p{N}]/u,
  l: /\p{Ll}/u,
  u: /\p{Lu}/u,
  p: /[\p{P}\p{S}]/u,
  s: /\s/,
};
const LONGEST_PATTERN = 200;

/** Returns a function that gives the first match in a text, or a message that says what is wrong with the pattern. */
export function compilePattern(pattern: string): ((text: string) => string | undefined) | string {
  if (pattern.length > LONGEST_PATTERN) return `a pattern has at most ${LONGEST_PATTERN} characters`;
  const pieces: string[] = pattern.match(/\\.|./gsu) ?? [];
  const fromStart = pieces[0] === '^' && !!pieces.shift();
  const toEnd = pieces.at(-1) === '$' && !!pieces.pop();
  const items: Item[] = [];
  for (const piece of pieces) {
    if (piece !== '*' && piece !== '?') items.push({ matches: matcherOf(piece), repeat: '' });
    else if (items.at(-1)?.repeat === '') items.at(-1)!.repeat = piece;
    else return `${piece} must follow a character or a class`;
  }
  return (text) => {
    const characters = [...text];
    // ends[k] is where the rest of the pattern ends if it starts at character k, or -1. It is built from the last item.
    let ends = Array.from({ length: characters.length + 1 }, (_, k) => (toEnd && k < characters.length ? -1 : k));
    for (const { matches, repeat } of items.toReversed()) {
      const rest = ends;
      ends = [...rest];
      for (let k = characters.length; k >= 0; k--) {
        const taken = k < characters.length && matches(characters[k]) ? (repeat === '*' ? ends : rest)[k + 1] : -1;
        ends[k] =
          repeat === '' ? taken : repeat === '?' ? (taken < 0 ? rest[k] : taken) : rest[k] < 0 ? taken : rest[k];
      }
    }
    const start = ends.findIndex((end, k) => end >= 0 && (k === 0 || !fromStart));
    return start < 0 ? undefined : characters.slice(start, ends[start]).join('');
  };
}

function matcherOf(piece: string): Item['matches'] {
  if (piece === '.') return () => true;
  const [literal, kind] =
    piece.length > 1 && piece[0] === '\\' ? [piece.slice(1), CLASSES[piece[1].toLowerCase()]] : [piece];
  return kind
    ? (character) => kind.test(character) === (literal === literal.toLowerCase())
    : (character) => character === literal;
}
