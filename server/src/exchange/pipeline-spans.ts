// The output of a Hugging Face token-classification pipeline: groups with `entity_group`, or word pieces with `entity`.
import { parseAnyTag } from '../corpus/schemes';
import { OUTSIDE } from '../corpus/task';
import { shown, type JsonObject } from './json';
import { Offsets } from './offsets';
import { isInsideWord } from './quoted-spans';
import { scoreOf, type LooseSpan } from './span-shapes';

interface Group {
  label: string;
  pieces: JsonObject[];
  /** In UTF-16 units. A slow tokenizer gives none. */
  place?: { start: number; end: number };
}

/** Pieces are joined into whole words, which take their first piece's label. A span's score is the mean of its pieces'. */
export function pipelineSpans(text: string, pieces: JsonObject[]): LooseSpan[] {
  const offsets = new Offsets(text, 'code-points');
  const groups: Group[] = [];
  for (const piece of pieces) {
    const name = shown(piece.entity_group ?? piece.entity);
    const tag = 'entity_group' in piece ? null : parseAnyTag(name);
    const label = tag?.type || name;
    const { start, end } = piece;
    const place =
      typeof start === 'number' && typeof end === 'number' ? wholeWords(text, offsets.read({ start, end })) : undefined;
    if (place && place.start === place.end) continue;
    const last = groups.at(-1);
    const isSameWord = place && last?.place ? place.start < last.place.end : shown(piece.word).startsWith('##');
    const mayContinue = !('entity_group' in piece) && (!tag || /^[IELM]$/.test(tag.prefix));
    if (last && (isSameWord || (mayContinue && label === last.label && follows(text, last, piece, place)))) {
      last.pieces.push(piece);
      if (last.place && place) last.place.end = Math.max(last.place.end, place.end);
    } else groups.push({ label, pieces: [piece], place });
  }
  return groups
    .filter(({ label }) => label !== OUTSIDE)
    .map(({ label, pieces: own, place }) => {
      const scores = own.flatMap((piece) => scoreOf(piece) ?? []);
      const score = scores.length > 0 ? scores.reduce((sum, each) => sum + each) / scores.length : undefined;
      return { label, score, ...(place ? offsets.write(place) : { quote: joined(own) }) };
    });
}

/** Some tokenizers count the space before a word as part of it. Offsets outside the text are left to be refused. */
function wholeWords(text: string, { start, end }: NonNullable<Group['place']>): Group['place'] {
  while (start < end && /\s/.test(text.charAt(start))) start++;
  while (start < end && /\s/.test(text.charAt(end - 1))) end--;
  if (start === end) return { start, end };
  while (isInsideWord(text, start)) start--;
  while (isInsideWord(text, end)) end++;
  return { start, end };
}

function follows(text: string, last: Group, piece: JsonObject, place: Group['place']): boolean {
  if (place && last.place) return text.slice(last.place.end, place.start).trim() === '';
  return piece.index === Number(last.pieces.at(-1)!.index) + 1;
}

function joined(pieces: JsonObject[]): string {
  const words = pieces.map(({ word }) => shown(word));
  if (words.some((word) => /^[▁Ġ]/.test(word))) return words.join('').replace(/[▁Ġ]/g, ' ');
  return words.join(' ').replace(/(^| )##/g, '');
}
