/** Wraps one paragraph as an editor does: each line takes as many words as fit. */
export function wrap(paragraph, width, indent = '') {
  const lines = [];
  for (const word of paragraph.split(' ')) {
    if (lines.length > 0 && lines.at(-1).length + 1 + word.length <= width) lines[lines.length - 1] += ` ${word}`;
    else lines.push(indent + word);
  }
  return lines.join('\n');
}
