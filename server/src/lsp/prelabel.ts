// Adds another model's guesses to working files, in one edit.
import { URI } from 'vscode-uri';
import { resolveFormat } from '../exchange/detection';
import { readPredictions } from '../exchange/predictions';
import { fileSource } from '../host/source';
import type { ConversionResult, PrelabelParams } from '../protocol/exchange';
import { confirmFields, preparePrelabelling } from '../workspace';
import { createNotes } from './exchange';
import type { ServerContext } from './server-context';

export async function addGuesses(
  { workspace, editor }: ServerContext,
  params: PrelabelParams,
  signal: AbortSignal,
): Promise<ConversionResult> {
  const { encoding, textFields, idField, minConfidence } = params;
  const { task, plan } = await preparePrelabelling(workspace, params);
  const file = fileSource(URI.parse(params.predictions).fsPath, encoding);
  const from = await resolveFormat(file, params.from, params);
  await confirmFields(file, from, params);
  const reading = { notes: createNotes(), task, textFields, idField, minConfidence };
  const predictions = await readPredictions(file, from, reading, signal);
  let done: ReturnType<typeof plan>;
  await editor.applyPlan('Add Guesses', () => (done = plan(predictions)));
  const { edits, summary, notes } = done!;
  return {
    files: [...edits.keys()].map(({ uri, key }) => uri ?? key),
    summary,
    notes: [...reading.notes.lines, ...notes],
  };
}
