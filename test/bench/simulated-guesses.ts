// Another model's output, made by spoiling gold spans. Half of the mistakes recur wherever their string does.
import { createHash } from 'node:crypto';
import { byStart, namedOf, overlaps } from '../../server/src/corpus/sentence';

const draw = (...keys) => createHash('md5').update(keys.join('\n')).digest().readUInt32LE() / 2 ** 32;
export const same = (a, b) => a.start === b.start && a.end === b.end && a.label === b.label;

function spoil(sentences, rate) {
  const golds = sentences.map(({ spans }) => namedOf(spans));
  const labels = [...new Set(golds.flat().map(({ label }) => label))].sort();
  // False alarms fall on words that look like names: capitals, or in a script without them, any pair of characters.
  const isTempting = (token) => /^[\p{Lu}\p{Lo}]../u.test(token) || /^\p{Lo}$/u.test(token);
  const tempting = sentences.map(({ columns: [tokens] }, index) =>
    tokens
      .map((token, start) => ({ start, end: start + (token.length === 1 ? 2 : 1) }))
      .filter((span) => span.end <= tokens.length && isTempting(tokens[span.start]))
      .filter((span) => !golds[index].some((gold) => overlaps(gold, span))),
  );
  const alarmRate = (0.35 * rate * golds.flat().length) / tempting.flat().length;
  return sentences.map(({ columns: [tokens] }, index) => {
    /** Undefined for no mistake, and otherwise a number below 1 that picks its kind. */
    const mistake = ({ start, end }, chance) =>
      [draw(tokens.slice(start, end).join(' ')), draw(index, start)]
        .map((value) => value / (chance / 2))
        .find((value) => value < 1);
    const guesses = [];
    const add = (span, isRight) => {
      const fits = span.start >= 0 && span.end <= tokens.length && span.start < span.end;
      // Wrong guesses score lower on the whole, but the ranges overlap.
      const score = Number((1 - 0.5 * draw('score', index, span.start) ** (isRight ? 2.5 : 1.2)).toFixed(2));
      if (fits && !guesses.some((other) => overlaps(other, span))) guesses.push({ ...span, score });
    };
    for (const { start, end, label } of golds[index]) {
      const kind = mistake({ start, end }, rate);
      const confused = labels[(labels.indexOf(label) + 1) % labels.length];
      if (kind === undefined) add({ start, end, label }, true);
      else if (kind < 0.35) add({ start, end, label: confused }, false);
      else if (kind < 0.5) add({ start: start - 1, end, label }, false);
      else if (kind < 0.65) add({ start, end: end - start > 1 ? end - 1 : end + 1, label }, false);
    }
    for (const span of tempting[index]) {
      const kind = mistake(span, alarmRate);
      if (kind !== undefined) add({ ...span, label: labels[Math.floor(kind * labels.length)] }, false);
    }
    return guesses.sort(byStart);
  });
}

function f1Of(sentences, guesses) {
  const golds = sentences.map(({ spans }) => namedOf(spans));
  const right = guesses.flatMap((list, index) => list.filter((span) => golds[index].some((gold) => same(gold, span))));
  return (200 * right.length) / (golds.flat().length + guesses.flat().length);
}

/** Guesses for each sentence, whose F1 is close to the target. */
export function simulateGuesses(sentences, target) {
  let [low, high, guesses] = [0, 1, []];
  for (let step = 0; step < 9; step++) {
    const rate = (low + high) / 2;
    guesses = spoil(sentences, rate);
    if (f1Of(sentences, guesses) > target) low = rate;
    else high = rate;
  }
  return { guesses, f1: f1Of(sentences, guesses) };
}
