import { ShowMessageNotification, type Connection, type MessageType } from 'vscode-languageserver';
import type { PlacedSentence } from '../corpus/format';
import type { Extent, Span } from '../corpus/sentence';
import { OUTSIDE, type Task } from '../corpus/task';
import { readable } from '../corpus/wording';
import { breakLinks } from '../protocol/text';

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
  return printable(characters.length > LONGEST_QUOTE ? `${characters.slice(0, LONGEST_QUOTE - 1).join('')}…` : text);
}

export function quote(sentence: PlacedSentence, extent: Extent): string {
  return `“${shorten(readable(sentence, extent))}”`;
}

export function nameOf({ label }: Pick<Span, 'label'>, task: Task): string {
  if (task === 'segment') return 'a word';
  return task === 'spans' && label === OUTSIDE ? 'O (outside)' : printable(label);
}

/** What can start markup inside a line, and the marks that make a bare address a link. */
const MARKUP = /[\\`*_~[\]<>&|$@]|(?<=\])\(|:(?=\S)|(?<=www)\./gi;

/** Makes text inert in Markdown, anywhere but at the start of a line. Some editors show the backslashes, so they are few. */
export function escapeMarkdown(text: string): string {
  return printable(text).replace(MARKUP, '\\$&');
}

/** Needs no backslashes, unless the text could end the span or pass for a link or a tag. Not for tables. */
export function codeSpan(text: string): string {
  return /[`<]|\]\(/.test(text) ? escapeMarkdown(text) : `\`${printable(text)}\``;
}

export function inertMessage(text: string): string {
  return breakLinks(printable(text));
}

export function tell(connection: Connection, type: MessageType, message: string): void {
  void connection.sendNotification(ShowMessageNotification.type, { type, message: inertMessage(message) });
}

/** An editor that runs in a terminal may pass control characters on to it. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]/gu, '\ufffd');
}

/** A reason, such as that of an input error, as a sentence. */
export function asSentence(reason: string): string {
  return `${reason[0].toUpperCase()}${reason.slice(1)}.`;
}
