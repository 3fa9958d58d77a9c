// "Import…": from another tool's corpus to an open working file.
import { posix } from 'node:path';
import { Uri, commands, window, workspace } from 'vscode';
import {
  DETECT_FORMAT,
  IMPORT,
  INPUT_FORMATS,
  type ConversionResult,
  type FormatName,
  type ImportParams,
} from '../../../server/src/protocol';
import type { Server } from '../connection/server';
import { converse } from './conversation';
import { isFolder, pickSource, saveDocuments } from './files';
import { formatItems } from './formats';

type Reading = Pick<ImportParams, 'asGuesses'>;

const AS_GUESSES = { label: '$(sparkle) Its labels are guesses…', description: 'From another model, to be reviewed' };

export async function importCorpus(
  server: Server,
  given: unknown,
  reading: Reading = {},
): Promise<ConversionResult | undefined> {
  const chosen = given instanceof Uri ? given : await pickSource('Import', 'of .txt, .md or brat files');
  const source = chosen?.scheme === 'untitled' ? await workspace.save(chosen) : chosen;
  if (!source) return undefined;
  await saveDocuments((document) => isPartOf(source, document.uri));
  const uri = source.toString();
  const title = `Import ${posix.basename(source.path)}`;
  const detected = await server.request(DETECT_FORMAT, { uri });
  // The files in a folder show its format.
  const how = (await isFolder(source)) ? { ...reading, from: detected } : await pickFormat(title, detected, reading);
  if (!how) return undefined;

  const result = await converse<ImportParams>('import', title, { uri, ...how, askFields: true }, (params, job) =>
    server.requestWithProgress(IMPORT, params, job),
  );
  if (result) await commands.executeCommand('vscode.open', Uri.parse(result.files[0]), { preview: false });
  return result;
}

/** Guesses are an item among the formats, so that people who import their own labels are asked nothing more. */
async function pickFormat(
  title: string,
  detected: FormatName,
  reading: Reading,
): Promise<(Reading & { from: FormatName }) | undefined> {
  const [likely, ...others] = formatItems(detected, INPUT_FORMATS);
  const items = [likely, ...(reading.asGuesses ? [] : [AS_GUESSES]), ...others];
  const placeHolder = reading.asGuesses ? 'Which format are the guesses in?' : 'Which format is it in?';
  const item = await window.showQuickPick(items, { title, placeHolder, matchOnDescription: true });
  if (!item) return undefined;
  return 'format' in item
    ? { ...reading, from: item.format as FormatName }
    : pickFormat(title, detected, { asGuesses: true });
}

/** The source itself, or a file of a brat pair or of a folder. */
function isPartOf(source: Uri, { path }: Uri): boolean {
  const stem = /^(.*)\.(ann|txt|md|markdown)$/i.exec(path)?.[1];
  if (stem === undefined) return path === source.path;
  return stem === source.path.replace(/\.(ann|txt|md|markdown)$/i, '') || path.startsWith(`${source.path}/`);
}
