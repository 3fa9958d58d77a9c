// Wording that the server and the client share.

/** VS Code's notifications draw `[name](address)` as a link, which may run a command. They have no escape for it. */
export function breakLinks(text: string): string {
  return text.replaceAll('](', ']\u200b(');
}
