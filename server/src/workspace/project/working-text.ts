// What Start Annotating writes for a source, read by the code that Import and the command line use.
import { posix } from 'node:path';
import { holdsRecords } from '../../corpus/formats';
import { InputError } from '../../corpus/input-error';
import type { Task } from '../../corpus/task';
import { textSource, type Notes } from '../../exchange/codec';
import type { CorpusDocument } from '../../exchange/document';
import { proseDocument } from '../../exchange/formats/prose';
import { tagsOf } from '../../exchange/formats/tags';
import { RECORD_FORMATS, confirmFields, type FieldParams } from './field-questions';

interface Reading extends FieldParams {
  task: Task;
  isSelection?: boolean;
}

/** `path` is below the folder that was chosen. The result is empty where there is no text. */
export async function workingText(path: string, text: string, reading: Reading, notes: Notes): Promise<string> {
  const { task, isSelection } = reading;
  if (text.trim() === '') return '';
  if (holdsRecords(path) && !isSelection) return tagsOf(await recordsIn(path, text, reading, notes));
  // A selection's offsets are not those of its file, so it has a name of its own.
  const { name, ext } = posix.parse(path);
  return tagsOf([await proseDocument(isSelection ? `${name}-selection${ext}` : path, text, { task })]);
}

async function recordsIn(path: string, text: string, reading: Reading, notes: Notes): Promise<CorpusDocument[]> {
  const { CODECS } = await import('../../exchange/codecs');
  const { resolveFormat } = await import('../../exchange/detection');
  const { task, textFields, idField } = reading;
  const source = textSource(path, text);
  const found = await resolveFormat(source, undefined, reading);
  // Only a table of short texts would be started on, and not imported, though it looks like columns.
  const format = found === 'conll' ? 'rows' : found;
  if (!RECORD_FORMATS.includes(format))
    throw new InputError('This file is a corpus in the format of another tool. Run "Marginalia: Import…" on it.');
  await confirmFields(source, format, reading);
  const documents: CorpusDocument[] = [];
  for await (const document of CODECS[format].read(source, { task, textFields, idField, notes }))
    documents.push(document);
  return documents;
}
