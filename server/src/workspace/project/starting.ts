// "Start Annotating": working copies of text files, and the project file that ties them together.
import { posix } from 'node:path';
import { URI, Utils } from 'vscode-uri';
import { InputError } from '../../corpus/input-error';
import { cleanLabel } from '../../corpus/label-name';
import { sentenceEnds } from '../../corpus/running/sentence-ends';
import { tokenize } from '../../corpus/running/tokenizer';
import { OUTSIDE, type Task } from '../../corpus/task';
import { tagsOfText } from '../../exchange/formats/tags';
import { declaredLabels, type ProjectFile } from './project-file';
import { findProjectFolder, register } from './registering';
import { Workspace } from './workspace';

export interface StartParams {
  /** A text file, or a folder of .txt files. An untitled document is given a file name by the client. */
  uri: string;
  /** The editor's text for that file, or the selected part of it. Without it, the file is read from disk. */
  text?: string;
  isSelection?: boolean;
  task: Task;
  labels: string[];
}

export interface StartResult {
  /** The working files, in order. */
  files: { uri: string; /** It was there already, and was left as it is. */ existed: boolean }[];
}

/** Never changes a source, and never writes over a working file. */
export async function startAnnotating(
  workspace: Workspace,
  { uri, text, isSelection, task, labels: typed }: StartParams,
): Promise<StartResult> {
  const { host } = workspace;
  const source = URI.parse(uri);
  const isFolder = text === undefined && !host.exists(uri);
  const sources = isFolder ? (await host.list(uri, ['**/*.[tT][xX][tT]'])).sort() : [source.toString()];
  if (sources.length === 0) throw new InputError('There is no .txt file in this folder.');
  const labels =
    task === 'segment'
      ? []
      : declaredLabels({ labels: typed }, task)
          .map(({ name }) => cleanLabel(name, task))
          .filter((label) => task === 'tags' || label !== OUTSIDE);
  const sourceFolder = isFolder ? source : Utils.dirname(source);
  const place = findProjectFolder(host, sourceFolder, task);
  const { folder, file, encoding } = place;

  // Everything is read before anything is written, so that a bad file leaves nothing half done.
  const planned = sources.map((each) => {
    const stem = posix.relative(sourceFolder.path, URI.parse(each).path).replace(/\.[^./]*$/, '');
    const pathOf = (suffix: string): string => `${stem}${suffix}.${task === 'tags' ? 'conll' : 'tags'}`;
    const exists = (path: string): boolean => host.exists(Utils.joinPath(folder, path).toString());
    let path = pathOf(isSelection ? '-selection' : '');
    for (let copy = 2; isSelection && exists(path); copy++) path = pathOf(`-selection-${copy}`);
    const content = exists(path) ? undefined : workingText(text ?? host.readText(each, encoding), task, file);
    return { uri: Utils.joinPath(folder, path).toString(), content };
  });
  if (planned.every(({ content }) => content === '')) throw new InputError('There is no text here to annotate.');
  const files = planned.filter(({ content }) => content !== '');
  for (const { uri: target, content } of files) if (content !== undefined) host.create(target, content);

  const uris = files.map((each) => each.uri);
  await workspace.filesChanged([register(host, place, task, labels, uris), ...uris]);
  return { files: files.map(({ uri: target, content }) => ({ uri: target, existed: content === undefined })) };
}

function workingText(text: string, task: Task, file: ProjectFile | undefined): string {
  if (text.trim() === '') return '';
  if (task !== 'tags') return tagsOfText(text, task);
  return sentenceEnds(text)
    .map((end, index, ends) => text.slice(ends[index - 1] ?? 0, end))
    .map((sentence) =>
      tokenize(sentence, file?.tokenizer ?? 'auto')
        .map(({ start, end }) => `${sentence.slice(start, end).trim()}\t_\n`)
        .join(''),
    )
    .filter((rows) => rows !== '')
    .join('\n');
}
