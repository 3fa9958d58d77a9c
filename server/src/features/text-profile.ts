// What a project's text says about each word, with or without labels: how it is capitalised, how common it is, and
// which words it behaves like.
import { lower, rule, shortShape } from './defaults';
import type { Rule, CellView } from './rules';
import { exchange, type ContextCounts } from './word-classes';

/** Plain data, since a model holds it. */
export interface TextProfile {
  /** The size of the text. */
  tokens: number;
  words: string[];
  classCounts: number[];
  /** For each word, one character for its capitals, one for its frequency and one for each class. */
  fields: string;
}

interface Word {
  text: string;
  count: number;
  lowerCase: number;
  /** Not counting the start of a sentence. */
  capitalised: number;
  rank: number;
}

/** A word as it was written. */
interface Form {
  word: Word;
  isLowerCase: boolean;
  /** Numbers for its shape, and for its shape and last letter, which stand in for a rare word as a context. */
  shape: number;
  look: number;
}

export const NO_PROFILE: TextProfile = { tokens: 0, words: [], classCounts: [], fields: '' };

const MOST_TOKENS = 400_000;
const MOST_WORDS = 12_000;
const CONTEXT_WORDS = 2000;
const LOOKS = 2000;
const CAPITALS = ['rare', 'first', 'never', 'seldom', 'often', 'mostly', 'always'];
const ZERO = 48;

export function profileText(all: readonly string[][], classCounts: number[]): TextProfile {
  const tokenCount = all.reduce((sum, tokens) => sum + tokens.length, 0);
  const step = Math.ceil(tokenCount / MOST_TOKENS);
  const [words, forms, looks] = [new Map<string, Word>(), new Map<string, Form>(), new Map<string, number>()];
  const numberOf = (look: string): number =>
    looks.get(look) ?? looks.set(look, 1 + (looks.size % (LOOKS - 1))).get(look)!;
  const addForm = (token: string): Form => {
    const text = lower(token);
    const word =
      words.get(text) ?? words.set(text, { text, count: 0, lowerCase: 0, capitalised: 0, rank: Infinity }).get(text)!;
    const shape = shortShape(token).slice(0, 3);
    return forms
      .set(token, {
        word,
        isLowerCase: token === token.toLowerCase(),
        shape: numberOf(shape),
        look: numberOf(`${shape} ${token.at(-1)}`),
      })
      .get(token)!;
  };
  const sentences = all
    .filter((_, index) => index % step === 0)
    .map((tokens) =>
      tokens.map((token, k) => {
        const form = forms.get(token) ?? addForm(token);
        form.word.count++;
        if (form.isLowerCase) form.word.lowerCase++;
        else if (k > 0) form.word.capitalised++;
        return form;
      }),
    );
  // A word seen once must look like one never seen, since that is what the model will meet in new text.
  const common = [...words.values()]
    .filter((word) => word.count > 1)
    .sort((a, b) => b.count - a.count)
    .slice(0, MOST_WORDS);
  common.forEach((word, rank) => (word.rank = rank));
  const contexts = countContexts(sentences, common, (word) => numberOf(`-${word.text.slice(-2)}`));
  const classes = classCounts.map((count) => exchange(contexts, count));
  const fields = common.map((word, rank) => {
    const values = [
      CAPITALS.indexOf(capitalsOf(word)),
      Math.min(4, Math.floor(Math.log2(word.count) / 2)),
      ...classes.map((list) => list[rank]),
    ];
    return String.fromCharCode(...values.map((value) => ZERO + value));
  });
  return { tokens: tokenCount, words: common.map((word) => word.text), classCounts, fields: fields.join('') };
}

export function profileRules({ words, classCounts, fields }: TextProfile, areCharacters: boolean): Rule[] {
  if (words.length === 0) return [];
  const ranks = new Map<string, number>();
  words.forEach((word, rank) => ranks.set(word, rank));
  const field = (word: string, index: number): number | undefined => {
    const rank = ranks.get(lower(word));
    return rank === undefined ? undefined : fields.charCodeAt(rank * (2 + classCounts.length) + index) - ZERO;
  };
  const capitals: CellView = (word) => `${shortShape(word).slice(0, 2)} ${CAPITALS[field(word, 0) ?? 0]}`;
  const frequency: CellView = (word) => `${shortShape(word).slice(0, 2)} ${field(word, 1) ?? 'rare'}`;
  // The fewer the classes, the wider the window that they can fill.
  const windows = [[[-1], [0], [1], [-1, 0], [0, 1]], [[-1], [0], [1]], [[0]]];
  return [
    ...(areCharacters
      ? []
      : [
          ...[[-1], [0], [1]].map((offsets) => rule('capitalised', capitals, offsets)),
          rule('frequency', frequency, [0]),
        ]),
    ...classCounts.flatMap((count, index) => {
      const view: CellView = (word) => String(field(word, 2 + index) ?? 'rare');
      return windows[index].map((offsets) => rule(`class of ${count}`, view, offsets));
    }),
  ];
}

function capitalsOf({ text, lowerCase, capitalised }: Word): string {
  if (text === text.toUpperCase()) return 'rare';
  if (lowerCase === 0) return capitalised === 0 ? 'first' : capitalised === 1 ? 'rare' : 'always';
  const share = capitalised / (capitalised + lowerCase);
  return share === 0 ? 'never' : share > 0.6 ? 'mostly' : share > 0.2 ? 'often' : 'seldom';
}

/** A word's contexts are its two neighbours, its own shapes and its ending. */
function countContexts(sentences: Form[][], words: Word[], endingOf: (word: Word) => number): ContextCounts {
  const side = CONTEXT_WORDS + LOOKS;
  const contextCount = 2 * side + LOOKS;
  const asContext = (form: Form | undefined): number =>
    !form ? CONTEXT_WORDS : form.word.rank < CONTEXT_WORDS ? form.word.rank : CONTEXT_WORDS + form.look;
  const pairs = new Int32Array(words.reduce((sum, word) => sum + 3 * word.count + 1, 0));
  let used = 0;
  for (const forms of sentences) {
    forms.forEach(({ word: { rank }, shape }, k) => {
      if (rank === Infinity) return;
      pairs[used++] = rank * contextCount + asContext(k > 0 ? forms[k - 1] : undefined);
      pairs[used++] = rank * contextCount + side + asContext(forms.at(k + 1));
      if (k > 0) pairs[used++] = rank * contextCount + 2 * side + shape;
    });
  }
  for (const word of words)
    if (word.text.length > 3) pairs[used++] = word.rank * contextCount + 2 * side + endingOf(word);

  const sorted = pairs.subarray(0, used).sort();
  const [starts, contexts, counts] = [words.length + 1, used, used].map((length) => new Int32Array(length));
  let distinct = 0;
  for (let at = 0; at < used; at++) {
    if (at === 0 || sorted[at] !== sorted[at - 1]) contexts[distinct++] = sorted[at] % contextCount;
    counts[distinct - 1]++;
    starts[Math.floor(sorted[at] / contextCount) + 1] = distinct;
  }
  return { starts, contexts, counts: counts.subarray(0, distinct), contextCount };
}
