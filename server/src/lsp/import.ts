// Makes a working file from a corpus in any format.
import { URI, Utils } from 'vscode-uri';
import { InputError } from '../corpus/input-error';
import { METADATA } from '../corpus/tags-markup';
import { Notes, type ReadContext } from '../exchange/codec';
import { CODECS } from '../exchange/codecs';
import { detectFormat } from '../exchange/detection';
import { fileSource } from '../host/source';
import type { ConversionResult, FormatName, ImportParams, ImportQuestion } from '../protocol/exchange';
import type { Task } from '../protocol/messages';
import type { Host } from '../workspace/host';
import { findProjectFolder, register } from '../workspace/starting';
import { createNotes, runConversion } from './exchange';
import { isImportedData } from './folding';
import type { Session } from './session';

/** The keys that tell formats apart are ASCII, so one of these finds them in nearly any encoding. */
const PROBING_ENCODINGS = ['latin1', 'utf-16le'];

export async function formatOf(uri: string): Promise<FormatName> {
  for (const encoding of [undefined, ...PROBING_ENCODINGS]) {
    try {
      return await detectFormat(fileSource(URI.parse(uri).fsPath, encoding));
    } catch (error) {
      if (!isEncodingError(error)) throw error;
    }
  }
  throw new InputError('This is not a text file.');
}

export async function importCorpus(
  { host, workspace }: Session,
  params: ImportParams,
  signal: AbortSignal,
): Promise<ConversionResult | ImportQuestion> {
  const { from, encoding, assumeReviewed } = params;
  const source = URI.parse(params.uri);
  const root = workspace.rootOf(source.toString());
  // A copy would be learned twice or, if this is a test file, learned from.
  if (root?.roleOf(source.toString())) throw new InputError('This file is in the project already. Open it as it is.');
  const column = from === 'conll' || from === 'conllu' ? root?.setup.file.labelColumn : undefined;
  const reading: ReadContext = { notes: createNotes(), assumeReviewed, labelColumn: column && column - 1 };
  const task = await survey(params, reading, signal);
  if (typeof task !== 'string') return task;

  // A tag for every token is easiest to work on in columns, and CoNLL-U is edited as it is.
  const to = task !== 'tags' ? 'tags' : from === 'conllu' ? 'conllu' : 'conll';
  const place = findProjectFolder(host, Utils.dirname(source), task);
  const stem = Utils.basename(source).replace(/(?<=.)\.[^.]*$/, '');
  let target = Utils.joinPath(place.folder, `${stem}.${to}`);
  for (let copy = 2; host.exists(target.toString()); copy++)
    target = Utils.joinPath(place.folder, `${stem}-${copy}.${to}`);
  const inputs = [{ path: source.fsPath, from }];
  const output = target.fsPath;
  const result = await runConversion({ inputs, encoding, reading, to, output, includeUnreviewed: true, signal });
  if (to === 'tags') ensureShortFirstLine(host, target.toString(), task);
  const projectFile = register(host, place, task, [], result.files);
  await workspace.filesChanged([projectFile, ...result.files]);
  return result;
}

/** Reads the source through, so that every question is asked before anything is written. */
async function survey(
  { uri, from, encoding }: ImportParams,
  reading: ReadContext,
  signal: AbortSignal,
): Promise<Task | ImportQuestion> {
  const notes = new Notes();
  let task: Task | undefined;
  try {
    for await (const document of CODECS[from].read(fileSource(URI.parse(uri).fsPath, encoding), {
      ...reading,
      notes,
    })) {
      signal.throwIfAborted();
      if (document.passages.some(({ text }) => text.trim() !== '')) task ??= document.task;
    }
  } catch (error) {
    if (!isEncodingError(error)) throw error;
    return { needs: 'encoding', question: `This is not ${encoding ?? 'UTF-8'} text. Which encoding is it in?` };
  }
  if (!task) throw new InputError('There is nothing in this file to import.');
  const untouched = [...notes.kinds].find(([kind]) => kind.includes('--assume-reviewed'))?.[1].count;
  if (!untouched || reading.assumeReviewed !== undefined) return task;
  const records = untouched === 1 ? '1 record has' : `${untouched.toLocaleString('en')} records have`;
  return { needs: 'assumeReviewed', question: `${records} no spans. Do such records count as reviewed?` };
}

/** An editor folds a line into the one above it, so it cannot fold the first. */
function ensureShortFirstLine(host: Host, uri: string, task: Task): void {
  const text = host.readText(uri);
  if (isImportedData(text)) host.write(uri, `${METADATA} task: ${task}\n${text}`);
}

function isEncodingError(error: unknown): boolean {
  return error instanceof InputError && error.reason.includes('--encoding');
}
