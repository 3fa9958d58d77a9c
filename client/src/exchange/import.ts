// "Import…": from another tool's corpus to an open working file.
import { posix } from 'node:path';
import { Uri, commands, window, workspace } from 'vscode';
import {
  DETECT_FORMAT,
  IMPORT,
  INPUT_FORMATS,
  type ConversionResult,
  type ImportParams,
} from '../../../server/src/protocol';
import type { Server } from '../connection/server';
import { converse } from './conversation';
import { isFolder, pickSource, saveDocuments } from './files';
import { formatItems } from './formats';

export async function importCorpus(server: Server, given: unknown): Promise<ConversionResult | undefined> {
  const chosen = given instanceof Uri ? given : await pickSource('Import', 'of .txt, .md or brat files');
  const source = chosen?.scheme === 'untitled' ? await workspace.save(chosen) : chosen;
  if (!source) return undefined;
  await saveDocuments((document) => isPartOf(source, document.uri));
  const uri = source.toString();
  const title = `Import ${posix.basename(source.path)}`;
  const detected = await server.request(DETECT_FORMAT, { uri });
  const options = { title, placeHolder: 'Which format is it in?', matchOnDescription: true };
  // The files in a folder show its format.
  const from = (await isFolder(source))
    ? detected
    : (await window.showQuickPick(formatItems(detected, INPUT_FORMATS), options))?.format;
  if (!from) return undefined;

  const result = await converse<ImportParams>('import', title, { uri, from, askFields: true }, (params, job) =>
    server.requestWithProgress(IMPORT, params, job),
  );
  if (result) await commands.executeCommand('vscode.open', Uri.parse(result.files[0]), { preview: false });
  return result;
}

/** The source itself, or a file of a brat pair or of a folder. */
function isPartOf(source: Uri, { path }: Uri): boolean {
  const stem = /^(.*)\.(ann|txt|md|markdown)$/i.exec(path)?.[1];
  if (stem === undefined) return path === source.path;
  return stem === source.path.replace(/\.(ann|txt|md|markdown)$/i, '') || path.startsWith(`${source.path}/`);
}
