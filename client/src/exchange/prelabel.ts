// "Add Guesses from a File…": another model's output, added to work in progress.
import { posix } from 'node:path';
import { Uri, commands, window, type FoldingRange } from 'vscode';
import { PRELABEL, type ConversionResult, type PrelabelParams } from '../../../server/src/protocol';
import type { Server } from '../connection/server';
import type { SideBar } from '../views/side-bar';
import { converse } from './conversation';
import { saveDocuments } from './files';

/** A menu passes a file or a folder. The palette means the whole project. */
export async function addGuesses(
  server: Server,
  sideBar: SideBar,
  target: unknown,
): Promise<ConversionResult | undefined> {
  const subject = target instanceof Uri ? target : await sideBar.requireSubject();
  if (!subject) return undefined;
  const [source] = (await window.showOpenDialog({ title: 'Add guesses from another model’s output' })) ?? [];
  if (!source) return undefined;
  await saveDocuments(({ uri }) => uri.path === source.path);
  const params: PrelabelParams = {
    uri: subject.toString(),
    scope: target instanceof Uri ? undefined : 'project',
    predictions: source.toString(),
    askFields: true,
  };
  const result = await converse(
    'prelabelling',
    `Add guesses from ${posix.basename(source.path)}`,
    params,
    (answered, job) => server.requestWithProgress(PRELABEL, answered, job),
  );
  if (result) await foldData(result.files);
  return result;
}

/** The editor folds data by itself only when a file opens. */
async function foldData(files: string[]): Promise<void> {
  const uri = window.activeTextEditor?.document.uri;
  if (!uri || !files.includes(uri.toString())) return;
  const ranges = await commands.executeCommand<FoldingRange[]>('vscode.executeFoldingRangeProvider', uri);
  await commands.executeCommand('editor.fold', { levels: 1, selectionLines: ranges.map(({ start }) => start) });
}
