// Makes a working file from a corpus in any format.
import { URI, Utils } from 'vscode-uri';
import type { FormatName } from '../corpus/formats';
import { InputError } from '../corpus/input-error';
import { counted } from '../corpus/wording';
import { UNTOUCHED, type ReadContext } from '../exchange/codec';
import { CODECS } from '../exchange/codecs';
import { guessFormat, resolveFormat } from '../exchange/detection';
import { isBlank, type CorpusDocument } from '../exchange/document';
import { fileSource } from '../host/source';
import { EncodingError } from '../host/text';
import type { ConversionResult, ImportParams } from '../protocol/exchange';
import { Destination, Unanswered, confirmFields } from '../workspace';
import { createNotes, runConversion } from './exchange';
import type { ServerContext } from './server-context';

/** What tells formats apart is ASCII, so one of these finds it in nearly any encoding. */
const PROBING_ENCODINGS = ['utf-8', 'gb18030', 'latin1', 'utf-16le', 'utf-16be'];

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
  { host, workspace }: ServerContext,
  params: ImportParams,
  signal: AbortSignal,
): Promise<ConversionResult> {
  const { uri, encoding, assumeReviewed, role: answer, again, textFields, idField } = params;
  const source = URI.parse(uri);
  const root = workspace.rootOf(source.toString());
  // A copy would be learned twice or, if this is a test file, learned from.
  if (root?.roleOf(source.toString())) throw new InputError('This file is in the project already. Open it as it is.');
  const opened = new Set<string>();
  const file = fileSource(source.fsPath, encoding, (path) => opened.add(path));
  const from = await resolveFormat(file, params.from, params);
  await confirmFields(file, from, params);
  const { tokenColumn, labelColumn } = ((from === 'conll' || from === 'conllu') && root?.setup.file) || {};
  const reading: ReadContext = {
    notes: createNotes(),
    assumeReviewed,
    asGuesses: params.asGuesses,
    minConfidence: params.minConfidence,
    tokenColumn: tokenColumn && tokenColumn - 1,
    labelColumn: labelColumn && labelColumn - 1,
    textFields,
    idField,
  };
  const reader = untilQuestion(CODECS[from].read(file, reading), reading, signal);
  try {
    const { first, documents } = await findFirstText(reader);
    const { task } = first;
    const to = workingFormatFor(first);
    const destination = await Destination.find(workspace, Utils.dirname(source), task);
    const parts = host.isFolder(uri) ? await host.list(uri, ['**']) : [uri];
    if (!again) await destination.confirmNew(parts);
    const target = destination.newWorkingFile(uri, to);
    const role = destination.looksHeldOut(uri, parts)
      ? destination.chooseRole(target, answer, uri)
      : (answer ?? 'train');
    const result = await runConversion({
      inputs: [{ path: source.fsPath, documents }],
      reading,
      to,
      output: URI.parse(target).fsPath,
      includeUnreviewed: true,
      signal,
      beforeCommit: () => destination.recordSources([...opened].map((path) => URI.file(path).toString())),
    });
    await destination.register(result.files.map((each) => ({ uri: each, role })));
    return result;
  } finally {
    await reader.return(undefined);
  }
}

/** A tag for every token is easiest to work on in columns, but ids and other models' opinions have no place there. */
function workingFormatFor({ task, id, origin, passages }: CorpusDocument): FormatName {
  if (task !== 'tags' || passages.some(({ opinions }) => opinions)) return 'tags';
  if (origin?.format === 'conll' || origin?.format === 'conllu') return origin.format;
  return id === undefined ? 'conll' : 'tags';
}

/** Once there is an untouched record to ask about, the rest is only counted. */
async function* untilQuestion(
  documents: AsyncIterable<CorpusDocument>,
  { notes, assumeReviewed }: ReadContext,
  signal: AbortSignal,
): AsyncGenerator<CorpusDocument> {
  let undecided = 0;
  for await (const document of documents) {
    signal.throwIfAborted();
    // The notes may take a record back, but by then documents have been passed over.
    if (assumeReviewed === undefined) undecided = Math.max(undecided, notes.count(UNTOUCHED));
    if (undecided === 0) yield document;
  }
  if (undecided > 0) {
    const records = counted(undecided, 'record has', 'records have');
    throw new Unanswered('assumeReviewed', `${records} no spans. Do such records count as reviewed?`);
  }
}

/** Reads as far as the first text. `documents` starts again from the top. */
async function findFirstText(
  reader: AsyncGenerator<CorpusDocument>,
): Promise<{ first: CorpusDocument; documents: AsyncIterable<CorpusDocument> }> {
  const head: CorpusDocument[] = [];
  async function* documents(): AsyncGenerator<CorpusDocument> {
    yield* head;
    yield* reader;
  }
  for (let next = await reader.next(); !next.done; next = await reader.next()) {
    head.push(next.value);
    if (!next.value.passages.every(isBlank)) return { first: next.value, documents: documents() };
  }
  throw new InputError('There is nothing in this file to import.');
}
