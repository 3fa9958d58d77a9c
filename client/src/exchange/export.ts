// "Export…": a file, a folder or, from the palette, the whole project.
import { posix } from 'node:path';
import { FileType, Uri, window, workspace, type Memento } from 'vscode';
import type { ConversionResult, ExportParams, FormatName } from '../../../server/src/protocol/exchange';
import type { Overview } from '../../../server/src/protocol/projects';
import { withProgress } from '../progress';
import type { Server } from '../server';
import type { SideBar } from '../side-bar';
import { say } from '../text';
import { FORMAT_INFO, pickFormat } from './formats';

const LAST_FORMAT = 'exportFormat';

const CONTENTS = [
  { label: 'Reviewed sentences' },
  { label: 'Reviewed sentences, split', description: 'Train, dev and test, by document', isSplit: true },
  { label: 'Everything', description: 'Unreviewed sentences too', includeUnreviewed: true },
  { label: 'Everything, split', description: 'Train, dev and test', includeUnreviewed: true, isSplit: true },
];

export async function exportCorpus(
  server: Server,
  sideBar: SideBar,
  memory: Memento,
  given: unknown,
): Promise<ConversionResult | undefined> {
  const subject = given instanceof Uri ? given : await sideBar.requireSubject();
  if (!subject) return undefined;
  if (subject.scheme === 'untitled') throw new Error('Save this file before you export it.');
  const overview = await server.overview({ uri: subject.toString() });
  const source =
    subject !== given && overview?.projectFile ? Uri.joinPath(Uri.parse(overview.projectFile), '..') : subject;

  const title = `Export ${posix.basename(source.path)}`;
  const to = await pickFormat(title, 'Which format do you want?', memory.get<FormatName>(LAST_FORMAT, 'conll'));
  const contents = to && (await askContents(title));
  const target = contents && (await window.showSaveDialog({ title, defaultUri: await usualTarget(source, to) }));
  if (!target) return undefined;
  await memory.update(LAST_FORMAT, to);
  await saveFiles(source, overview);
  const params = { ...contents, uri: source.toString(), to, target: target.toString() };
  return (
    (await withProgress('Exporting', (job) => server.exportCorpus(params, job))) ??
    void say('The export was cancelled.')
  );
}

async function askContents(title: string): Promise<Pick<ExportParams, 'includeUnreviewed' | 'split'> | undefined> {
  const choice = await window.showQuickPick(CONTENTS, { title, placeHolder: 'What should it hold?' });
  if (!choice) return undefined;
  const { includeUnreviewed, isSplit } = choice;
  if (!isSplit) return { includeUnreviewed };
  const typed = await window.showInputBox({
    title,
    prompt: 'Shares for train, dev and test, or for train and test.',
    value: '80 10 10',
    validateInput: (value) => (sharesIn(value) ? undefined : 'Give two or three numbers above 0, such as 80 10 10.'),
  });
  return typed === undefined ? undefined : { includeUnreviewed, split: sharesIn(typed) };
}

function sharesIn(text: string): number[] | undefined {
  const shares = text.match(/[^\s,/:%]+/g)?.map(Number) ?? [];
  return [2, 3].includes(shares.length) && shares.every((share) => share > 0 && share < Infinity) ? shares : undefined;
}

async function usualTarget(source: Uri, format: FormatName): Promise<Uri> {
  const isFolder = (await workspace.fs.stat(source)).type & FileType.Directory;
  const name = `${posix.parse(source.path).name}-export${FORMAT_INFO[format].extension}`;
  return Uri.joinPath(source, isFolder ? '.' : '..', name);
}

/** The server exports what is on disk. */
async function saveFiles(source: Uri, overview: Overview | null): Promise<void> {
  const uris = [overview?.projectFile ?? [], overview?.files.map(({ uri }) => uri) ?? []].flat();
  const wanted = new Set([source, ...uris.map((uri) => Uri.parse(uri))].map(String));
  for (const document of workspace.textDocuments) {
    if (document.isDirty && wanted.has(document.uri.toString()) && !(await document.save()))
      throw new Error(`Nothing was exported, since ${posix.basename(document.uri.path)} could not be saved.`);
  }
}
