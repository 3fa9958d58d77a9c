// Text from a corpus must stay text, wherever it is shown.
import { window, type Disposable } from 'vscode';

let lastMessage: Disposable | undefined;

/** The status bar and pickers draw `$(name)` as an icon. */
export function escapeIcons(text: string): string {
  return text.replace(/\$\([\w~-]+\)/g, '\\$&');
}

/** Notifications draw `[name](address)` as a link, which may run a command. They have no escape for it. */
export function breakLinks(text: string): string {
  return text.replaceAll('](', ']\u200b(');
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

/** A match among its neighbours, for places that can show only plain text. */
export function inContext(before: string, text: string, after: string): string {
  return `${before.trimEnd()} «${text}» ${after.trimStart()}`.trim();
}
