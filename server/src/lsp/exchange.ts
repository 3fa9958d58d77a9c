// Import and export for the editor.
import { URI, Utils } from 'vscode-uri';
import { InputError } from '../corpus/input-error';
import { Notes, type ReadContext } from '../exchange/codec';
import { CODECS } from '../exchange/codecs';
import { detectFormat } from '../exchange/detection';
import { convert } from '../host/conversion';
import { fileSource } from '../host/source';
import type { ConversionResult, ExportParams, FormatName, ImportParams } from '../protocol/exchange';
import { findProjectFolder, register } from '../workspace/starting';
import type { Progress } from './progress';
import type { Session } from './session';

const MOST_EXAMPLES = 200;

export function formatOf(uri: string): Promise<FormatName> {
  return detectFormat(fileSource(URI.parse(uri).fsPath));
}

export async function importCorpus(
  { host, workspace }: Session,
  { uri, from, encoding, assumeReviewed }: ImportParams,
  progress: Progress,
): Promise<ConversionResult> {
  const source = URI.parse(uri);
  const reading: ReadContext = { notes: new Notes(MOST_EXAMPLES), assumeReviewed };
  const documents = CODECS[from].read(fileSource(source.fsPath, encoding), { ...reading, notes: new Notes() });
  let task;
  for await (const document of documents) if ((task = document.task)) break;
  if (!task) throw new InputError('There is nothing in this file to import.');
  // A tag for every token is easiest to work on in columns, and CoNLL-U is edited as it is.
  const to = task !== 'tags' ? 'tags' : from === 'conllu' ? 'conllu' : 'conll';
  const place = findProjectFolder(host, Utils.dirname(source), task);
  const stem = Utils.basename(source).replace(/\.[^.]*$/, '');
  let target = Utils.joinPath(place.folder, `${stem}.${to}`);
  for (let copy = 2; host.exists(target.toString()); copy++)
    target = Utils.joinPath(place.folder, `${stem}-${copy}.${to}`);
  const { summary } = await progress('Importing', (signal) =>
    convert({
      inputs: [{ path: source.fsPath, from }],
      encoding,
      reading,
      to,
      output: target.fsPath,
      includeUnreviewed: true,
      signal,
    }),
  );
  const projectFile = register(host, place, task, [], [target.toString()]);
  await workspace.filesChanged([projectFile, target.toString()]);
  return { files: [target.toString()], summary, notes: reading.notes.lines };
}

export async function exportCorpus(
  { workspace }: Session,
  params: ExportParams,
  progress: Progress,
): Promise<ConversionResult> {
  const { uri, target } = params;
  const project = workspace.projectOf(uri);
  await project?.loaded;
  const all = project ? workspace.membersAt(project, uri) : [];
  const members =
    all.length === 1
      ? all
      : all
          .filter((member) => member.role === 'train')
          .sort((a, b) => a.key.localeCompare(b.key, 'en', { numeric: true }));
  const [unreadable] = all.length === 1 ? [] : (project?.unreadable.values() ?? []);
  if (unreadable) throw new InputError(`Nothing was exported, since a file cannot be read. ${unreadable}`);
  if (project?.members.has(URI.parse(target).toString()))
    throw new InputError('That file belongs to the project, and is never written over.');
  const inputs =
    members.length > 0
      ? members.map(({ key, document }) => ({ path: URI.parse(key).fsPath, from: document.formatName }))
      : [{ path: URI.parse(uri).fsPath }];
  const reading: ReadContext = { ...members[0]?.document.options, notes: new Notes(MOST_EXAMPLES) };
  const encoding = project?.setup.file.encoding;
  const { files, summary } = await progress('Exporting', (signal) =>
    convert({ ...params, inputs, encoding, reading, output: URI.parse(target).fsPath, signal }),
  );
  return { files: files.map((path) => URI.file(path).toString()), summary, notes: reading.notes.lines };
}
