// Text from a corpus must stay text, wherever it is shown.
import { window, type Disposable } from 'vscode';
import { breakLinks } from '../../../server/src/protocol';

let lastMessage: Disposable | undefined;

/**
 * The status bar and a picker's labels draw `$(name)` as an icon. A picker's titles are plain. Its descriptions and
 * details turn into Markdown in their tooltips, so they never get text from a corpus.
 */
export function escapeIcons(text: string): string {
  return text.replace(/\$\([\w~-]+\)/g, '\\$&');
}

/** A decoration's text is copied into a style sheet, where a form feed would end the string and start a new rule. */
export function withoutControls(text: string): string {
  return text.replace(/\p{Cc}/gu, '\ufffd');
}

/** Puts a passing remark in the status bar, in place of the last one. */
export function say(message: string): void {
  lastMessage?.dispose();
  lastMessage = window.setStatusBarMessage(escapeIcons(message), 4000);
}

export function showError(error: unknown): void {
  void window.showErrorMessage(breakLinks(messageOf(error)));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
