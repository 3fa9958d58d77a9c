// The text that Start Annotating copies, rightly decoded.
import { splitLines } from '../../corpus/format';
import { InputError } from '../../corpus/input-error';
import type { Host } from '../host';

export interface Encodings {
  /** The project's. */
  usual?: string;
  /** The user's answer. It is for the files that the usual one cannot read, since a folder may hold both kinds. */
  answered?: string;
}

/** Whether it shows the signs of bytes that were read in the wrong encoding. */
export function isMisread(text: string): boolean {
  return text.includes('\ufffd') || text.includes('\0');
}

export function readSource(host: Host, uri: string, { usual, answered }: Encodings): string {
  try {
    return host.readText(uri, usual);
  } catch (error) {
    if (!(error instanceof InputError) || !answered) throw error;
    return host.readText(uri, answered);
  }
}

/** The editor's text or, where the editor has misread the file, the same lines from disk. */
export function mendEditorText(host: Host, uri: string, text: string, encodings: Encodings): string {
  if (!isMisread(text) || !host.exists(uri)) return text;
  const right = readSource(host, uri, encodings);
  const misread = splitLines(new TextDecoder().decode(host.readBytes(uri))).join('\n');
  const rightLines = splitLines(right);
  // The file is sound UTF-8, so those characters are part of its text.
  if (misread === rightLines.join('\n')) return text;
  const lines = splitLines(text);
  if (misread === lines.join('\n')) return right;
  if (lines.at(-1) === '') lines.pop();
  const [whole, part] = [`\n${misread}\n`, `\n${lines.join('\n')}\n`];
  const at = whole.indexOf(part);
  if (at < 0 || at !== whole.lastIndexOf(part)) {
    throw new InputError(
      'The editor has opened this file in the wrong encoding. Reopen it in the right one, and start again.',
    );
  }
  const first = splitLines(whole.slice(0, at)).length - 1;
  return rightLines.slice(first, first + lines.length).join('\n');
}
