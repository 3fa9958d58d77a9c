/** The status bar and pickers draw `$(name)` as an icon. Text from a corpus must stay text. */
export function escapeIcons(text: string): string {
  return text.replace(/\$\([\w~-]+\)/g, '\\$&');
}
