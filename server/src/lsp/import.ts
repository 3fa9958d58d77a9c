// Makes a working file from a corpus in any format.
import { dirname } from 'node:path';
import { URI, Utils } from 'vscode-uri';
import type { FormatName } from '../corpus/formats';
import { InputError } from '../corpus/input-error';
import type { Task } from '../corpus/task';
import { counted } from '../corpus/wording';
import { UNTOUCHED, type ReadContext } from '../exchange/codec';
import { CODECS } from '../exchange/codecs';
import { guessFormat } from '../exchange/detection';
import { isBlank, type CorpusDocument } from '../exchange/document';
import { recordSources } from '../host/originals';
import { fileSource } from '../host/source';
import { EncodingError } from '../host/text';
import type { ConversionResult, ImportParams, ImportQuestion } from '../protocol/exchange';
import { findProjectFolder, register } from '../workspace';
import { createNotes, runConversion } from './exchange';
import type { ServerContext } from './server-context';

/** What tells formats apart is ASCII, so one of these finds it in nearly any encoding. */
const PROBING_ENCODINGS = ['utf-8', 'gb18030', 'latin1', 'utf-16le', 'utf-16be'];

/** Stops an import that has to ask about its untouched records. */
class UntouchedRecords extends Error {
  constructor(count: number) {
    super(`${counted(count, 'record has', 'records have')} no spans. Do such records count as reviewed?`);
  }
}

export async function formatOf(uri: string): Promise<FormatName> {
  for (const encoding of PROBING_ENCODINGS) {
    try {
      return await guessFormat(fileSource(URI.parse(uri).fsPath, encoding));
    } catch (error) {
      if (!(error instanceof EncodingError)) throw error;
    }
  }
  throw new InputError('This is not a text file.');
}

export async function importCorpus(
  server: ServerContext,
  params: ImportParams,
  signal: AbortSignal,
): Promise<ConversionResult | ImportQuestion> {
  try {
    return await makeWorkingFile(server, params, signal);
  } catch (error) {
    if (error instanceof UntouchedRecords) return { needs: 'assumeReviewed', question: error.message };
    if (!(error instanceof EncodingError)) throw error;
    return { needs: 'encoding', question: `This is not ${params.encoding ?? 'UTF-8'} text. Which encoding is it in?` };
  }
}

async function makeWorkingFile(
  { host, workspace }: ServerContext,
  { uri, from, encoding, assumeReviewed }: ImportParams,
  signal: AbortSignal,
): Promise<ConversionResult> {
  const source = URI.parse(uri);
  const root = workspace.rootOf(source.toString());
  // A copy would be learned twice or, if this is a test file, learned from.
  if (root?.roleOf(source.toString())) throw new InputError('This file is in the project already. Open it as it is.');
  const column = from === 'conll' || from === 'conllu' ? root?.setup.file.labelColumn : undefined;
  const reading: ReadContext = { notes: createNotes(), assumeReviewed, labelColumn: column && column - 1 };
  const opened = new Set<string>();
  const file = fileSource(source.fsPath, encoding, (path) => opened.add(path));
  const reader = untilQuestion(CODECS[from].read(file, reading), reading, signal);
  try {
    const { task, documents } = await findTask(reader);
    // A tag for every token is easiest to work on in columns, and CoNLL-U is edited as it is.
    const to = task !== 'tags' ? 'tags' : from === 'conllu' ? 'conllu' : 'conll';
    const place = findProjectFolder(host, Utils.dirname(source), task);
    const stem = Utils.basename(source).replace(/(?<=.)\.[^.]*$/, '');
    let target = Utils.joinPath(place.folder, `${stem}.${to}`);
    for (let copy = 2; host.exists(target.toString()); copy++)
      target = Utils.joinPath(place.folder, `${stem}-${copy}.${to}`);
    const result = await runConversion({
      inputs: [{ path: source.fsPath, documents }],
      reading,
      to,
      output: target.fsPath,
      includeUnreviewed: true,
      signal,
      beforeCommit: () => recordSources(dirname(source.fsPath), opened),
    });
    await workspace.filesChanged([register(host, place, task, [], result.files), ...result.files]);
    return result;
  } finally {
    await reader.return(undefined);
  }
}

/** Once there is an untouched record to ask about, the rest is only counted. */
async function* untilQuestion(
  documents: AsyncIterable<CorpusDocument>,
  { notes, assumeReviewed }: ReadContext,
  signal: AbortSignal,
): AsyncGenerator<CorpusDocument> {
  const undecided = (): number => (assumeReviewed === undefined ? notes.count(UNTOUCHED) : 0);
  for await (const document of documents) {
    signal.throwIfAborted();
    if (undecided() === 0) yield document;
  }
  if (undecided() > 0) throw new UntouchedRecords(undecided());
}

/** Reads as far as the first text. `documents` starts again from the top. */
async function findTask(
  reader: AsyncGenerator<CorpusDocument>,
): Promise<{ task: Task; documents: AsyncIterable<CorpusDocument> }> {
  const head: CorpusDocument[] = [];
  async function* documents(): AsyncGenerator<CorpusDocument> {
    yield* head;
    yield* reader;
  }
  for (let next = await reader.next(); !next.done; next = await reader.next()) {
    head.push(next.value);
    if (!next.value.passages.every(isBlank)) return { task: next.value.task, documents: documents() };
  }
  throw new InputError('There is nothing in this file to import.');
}
