import type { PlacedSentence } from '../corpus/format';
import type { Extent, Span } from '../corpus/sentence';
import { OUTSIDE, type Task } from '../protocol/messages';
import { readable } from '../workspace/excerpts';

/** Names the server in its diagnostics. */
export const SOURCE = 'marginalia';
const LONGEST_QUOTE = 40;

export function percent(probability: number): string {
  // Rounding must not promise certainty.
  if (probability > 0.999) return '>99.9%';
  if (probability < 0.001) return '<0.1%';
  return `${(100 * probability).toFixed(probability > 0.99 || probability < 0.1 ? 1 : 0)}%`;
}

export function shorten(text: string): string {
  const characters = [...text.slice(0, 4 * LONGEST_QUOTE)];
  return characters.length > LONGEST_QUOTE ? `${characters.slice(0, LONGEST_QUOTE - 1).join('')}…` : text;
}

export function quote(sentence: PlacedSentence, extent: Extent): string {
  return `“${shorten(readable(sentence, extent))}”`;
}

export function nameOf({ label }: Pick<Span, 'label'>, task: Task): string {
  if (task === 'segment') return 'a word';
  return task === 'spans' && label === OUTSIDE ? 'O (outside)' : label;
}

/** Makes text inert in Markdown, by escaping every ASCII punctuation mark. */
export function escapeMarkdown(text: string): string {
  return text.replace(/[!-/:-@[-`{-~]/g, '\\$&').replace(/[\p{Cc}\u2028\u2029]/gu, '\ufffd');
}

/** Messages in VS Code turn `[text](command:...)` into a link, and a token could spell that. */
export function inertMessage(text: string): string {
  return text.replaceAll('](', ']\u200b(');
}
