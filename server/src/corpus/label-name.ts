import { InputError } from './input-error';
import { parseTag } from './schemes';
import { OUTSIDE, type Task } from './task';

const LONGEST_LABEL = 100;

/** Checks a label that the user typed. `B-PER` stands for its type, but `E-MAIL` only where MAIL is a known label. */
export function cleanLabel(typed: string, task: Task, known: readonly { name: string }[] = []): string {
  const text = typed.trim();
  const isKnown = (label: string): boolean => known.some(({ name }) => name === label);
  const tag = task === 'tags' || isKnown(text) ? null : parseTag(text);
  const type = tag && (['B', 'I'].includes(tag.prefix) || isKnown(tag.type)) ? tag.type : '';
  const label = tag?.role === 'outside' ? OUTSIDE : type || text;
  if (
    label === '' ||
    label === '_' ||
    /^\?./.test(label) ||
    /[\s\p{Cc}]/u.test(label) ||
    label.length > LONGEST_LABEL
  ) {
    throw new InputError(
      `"${text}" cannot be a label. A label is one word of up to ${LONGEST_LABEL} characters, other than _, that does not start with ?.`,
    );
  }
  return label;
}
