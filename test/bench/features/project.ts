import { FileContent } from '../../../server/src/corpus/file-content';
import { renderLine } from '../../../server/src/corpus/running/tags-markup';
import { readCorpus, scratch } from '../../support/files';

const TOKENS_IN_A_FILE = 2000;

/**
 * CoNLL-2000's chunks as .tags files, the first half of each reviewed. Each pass over the corpus respells a third of its
 * words, so the vocabulary grows with the project. `all.conll` and `reviewed.conll` hold the same sentences as columns.
 */
export function createProject(fileCount) {
  const text = readCorpus('conll2000/train.txt').replace(/ \S+ /g, ' ');
  const { sentences, lines } = new FileContent({ formatName: 'conll', options: {}, text });
  const disk = scratch({ 'project/marginalia.json': '{"unlabelled": "*.tags"}' });
  const [names, all, reviewed] = [[], [], []];
  for (let file = 0, next = 0, tokenCount = 0; file < fileCount; file++) {
    const rows = [];
    for (; tokenCount < (file + 1) * TOKENS_IN_A_FILE; next++) {
      const { columns, spans, line } = sentences[next % sentences.length];
      const tokens = columns[0].map((word) => respell(word, Math.floor(next / sentences.length)));
      const isReviewed = tokenCount < (file + 0.5) * TOKENS_IN_A_FILE;
      const table = tokens.map((token, k) => `${token} ${lines[line + k].split(' ')[1]}\n`).join('');
      for (const list of isReviewed ? [all, reviewed] : [all]) list.push(table);
      rows.push(tagsLine(tokens, isReviewed ? spans : undefined));
      tokenCount += tokens.length;
    }
    names.push(`project/${file + 1}.tags`);
    disk.write(names.at(-1), `${rows.join('\n')}\n`);
  }
  disk.write('all.conll', all.join('\n'));
  disk.write('reviewed.conll', reviewed.join('\n'));
  return { disk, names };
}

/** A .tags line, which is reviewed if it is given spans. */
export function tagsLine(tokens, spans) {
  const offset = (token) => tokens.slice(0, token).reduce((sum, each) => sum + each.length + 1, 0);
  const marks = (spans ?? [])
    .filter(({ label }) => label !== 'O')
    .map(({ start, end, label }) => ({ start: offset(start), end: offset(end) - 1, label }));
  return renderLine({ text: tokens.join(' '), reviewed: spans !== undefined, marks, gaps: [] }, false);
}

function respell(word, pass) {
  const hash = [...word].reduce((sum, character) => (sum * 31 + character.charCodeAt(0)) % 65521, 0);
  return pass > 0 && hash % 3 === 0 && /^[a-z]+$/i.test(word) ? word + String.fromCharCode(96 + pass) : word;
}
