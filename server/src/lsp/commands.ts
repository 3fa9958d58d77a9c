import { MessageType, type CancellationToken, type ExecuteCommandParams } from 'vscode-languageserver';
import * as z from 'zod';
import { InputError } from '../corpus/input-error';
import { APPLY_LABEL, APPLY_SUGGESTIONS, REFIT } from '../protocol/messages';
import { LABEL_OCCURRENCES, REMOVE_GUESSES, RENAME_LABEL, WRITE_GUESSES, WRITE_MODEL } from '../protocol/projects';
import { CONFIRM_LABEL, FIX_MISTAKE } from '../protocol/review';
import { acceptEdits, labelEdits } from '../workspace/editing/intents';
import { confirmLabel, fixMistake } from './mistakes';
import { progressFor, type Progress } from './progress';
import {
  applyToOccurrences,
  clearGuesses,
  refit,
  rename,
  requireProject,
  writeGuesses,
  writeModel,
} from './project-commands';
import type { Session } from './session';
import { tell } from './wording';

/** It may return something to tell the user. */
type Handler<T> = (session: Session, intent: T, progress: Progress) => Promise<string | void>;

const position = z.object({ line: z.int().min(0), character: z.int().min(0) });
const range = z.object({ start: position, end: position });
const file = z.object({ uri: z.string() });
const anchor = file.extend({ version: z.int(), range, text: z.string().optional() });
const shown = z.object({ version: z.int(), range, suggestions: z.array(z.object({ range, label: z.string() })) });

function command<T>(schema: z.ZodType<T>, handler: Handler<T>): Handler<unknown> {
  return (session, argument, progress) => handler(session, schema.parse(argument), progress);
}

export const COMMANDS: Map<string, Handler<unknown>> = new Map(
  Object.entries({
    [APPLY_LABEL]: command(anchor.extend({ label: z.string().nullable() }), ({ editor }, intent) =>
      editor.apply(intent.uri, 'Label', (member) => labelEdits(member, intent)),
    ),
    [APPLY_SUGGESTIONS]: command(
      anchor.extend({ scope: z.enum(['span', 'sentence', 'selection']), shown: shown.optional() }),
      ({ editor }, intent) => editor.apply(intent.uri, 'Accept Suggestions', (member) => acceptEdits(member, intent)),
    ),
    [REFIT]: command(
      file.extend({ fromScratch: z.boolean().default(false) }),
      async (session, { uri, fromScratch }, progress) =>
        refit(await requireProject(session, uri), fromScratch, progress),
    ),
    [LABEL_OCCURRENCES]: command(
      anchor.extend({ label: z.string(), ids: z.array(z.string()).optional() }),
      applyToOccurrences,
    ),
    [RENAME_LABEL]: command(file.extend({ from: z.string(), to: z.string() }), rename),
    [WRITE_GUESSES]: command(file.extend({ confidence: z.number().min(0).max(1) }), writeGuesses),
    [REMOVE_GUESSES]: command(file, (session, { uri }) => clearGuesses(session, uri)),
    [FIX_MISTAKE]: command(file.extend({ id: z.string() }), fixMistake),
    [CONFIRM_LABEL]: command(file.extend({ id: z.string() }), confirmLabel),
    [WRITE_MODEL]: command(file.extend({ target: z.string() }), writeModel),
  }),
);

/** Answers true if the command was carried out. If it was refused, the user is told why. */
export async function executeCommand(
  session: Session,
  params: ExecuteCommandParams,
  token: CancellationToken,
): Promise<boolean> {
  const handler = COMMANDS.get(params.command);
  if (!handler) throw new Error(`Unknown command ${params.command}.`);
  const { connection } = session;
  try {
    const message = await handler(session, params.arguments?.[0], progressFor(connection, params.workDoneToken, token));
    if (message) tell(connection, MessageType.Info, message);
    return true;
  } catch (error) {
    if (error instanceof InputError) tell(connection, MessageType.Warning, error.message);
    else if ((error as Error).name !== 'AbortError') throw error;
    return false;
  }
}
