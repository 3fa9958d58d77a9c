// A .txt or .md file as one document, or a folder of them.
import { basename, relative, sep } from 'node:path';
import { hasExtension, isMarkdown } from '../../corpus/formats';
import { InputError } from '../../corpus/input-error';
import { cutMarkdown } from '../../corpus/running/markdown';
import { wholeText, type Codec, type ReadContext, type Source } from '../codec';
import { numbered, passagesOf, type CorpusDocument } from '../document';
import { text as plainText } from './running';

type Settings = Pick<ReadContext, 'task' | 'tokenizer' | 'cuts'>;

export const prose: Codec = {
  ...plainText,
  async *read(source, context) {
    for (const { file, id } of await textsIn(source, context)) {
      const text = await wholeText(file);
      if (text.trim() === '') context.notes.skip('Files skipped as empty', file.name);
      else yield await proseDocument(id, text, context);
    }
  },
};

/** `id` is a file's path, whose extension tells Markdown from plain text. */
export async function proseDocument(
  id: string,
  text: string,
  { task = 'spans', tokenizer, cuts }: Settings,
): Promise<CorpusDocument> {
  const layout = isMarkdown(id) ? await cutMarkdown(text) : undefined;
  const passages = numbered(passagesOf({ text, marks: [], reviewed: false, ...layout }, task, 0), 0);
  return { id, task, tokenizer, cuts, passages, isRun: false };
}

/** Why a file of a folder is not read, if it is not. `path` is below that folder. */
export function reasonToSkip(path: string): string | undefined {
  if (/(^|\/)(\.|node_modules\/)/.test(path)) return 'Files skipped as hidden';
  return hasExtension(path, 'prose') ? undefined : 'Files skipped, since they are not .txt or .md';
}

async function textsIn(source: Source, { notes }: ReadContext): Promise<{ file: Source; id: string }[]> {
  const entries = await source.files();
  if (!entries) return [{ file: source, id: basename(source.name) }];
  const texts: { file: Source; id: string }[] = [];
  // Subfolders and pipes are among the entries.
  for (const file of entries.filter((entry) => entry.isRepeatable())) {
    const id = relative(source.name, file.name).replaceAll(sep, '/');
    const reason = reasonToSkip(id);
    if (reason) notes.skip(reason, file.name);
    else texts.push({ file, id });
  }
  if (texts.length === 0) throw new InputError('there is no .txt, .md or .ann file in this folder', source.name);
  return texts;
}
