import { MessageType, type CancellationToken, type ExecuteCommandParams } from 'vscode-languageserver';
import * as z from 'zod';
import { InputError } from '../corpus/input-error';
import { counted } from '../corpus/wording';
import {
  APPLY_JOIN,
  APPLY_LABEL,
  APPLY_SPLIT,
  APPLY_SUGGESTIONS,
  CONFIRM_LABEL,
  FIX_MISTAKE,
  LABEL_OCCURRENCES,
  REFIT,
  REMOVE_GUESSES,
  RENAME_LABEL,
  WRITE_GUESSES,
  WRITE_MODEL,
  type Intents,
} from '../protocol/commands';
import {
  acceptEdits,
  joinEdits,
  labelEdits,
  labelOccurrences,
  prepareClearing,
  prepareGuesses,
  prepareRename,
  refit,
  requireMistakes,
  saveModel,
  splitEdits,
  type EditPlan,
  type Progress,
} from '../workspace';
import { progressFor } from './progress';
import type { ServerContext } from './server-context';
import { tell } from './wording';

/** It may return something to tell the user. */
type Handler<T> = (server: ServerContext, intent: T, progress: Progress) => Promise<string | void>;

interface Command<T> {
  schema: z.ZodType<T>;
  run: Handler<unknown>;
}

const position = z.object({ line: z.int().min(0), character: z.int().min(0) });
const range = z.object({ start: position, end: position });
const file = z.object({ uri: z.string() });
const anchor = file.extend({ version: z.int(), range, text: z.string().optional() });
const shown = z.object({ version: z.int(), range, suggestions: z.array(z.object({ range, label: z.string() })) });

function command<T>(schema: z.ZodType<T>, handler: Handler<T>): Command<T> {
  return { schema, run: (context, argument, progress) => handler(context, schema.parse(argument), progress) };
}

const COMMANDS: { [Name in keyof Intents]: Command<Intents[Name]> } = {
  [APPLY_LABEL]: command(anchor.extend({ label: z.string().nullable() }), ({ editor }, intent) =>
    editor.apply(intent.uri, 'Label', (member) => labelEdits(member, intent)),
  ),
  [APPLY_SUGGESTIONS]: command(
    anchor.extend({ scope: z.enum(['span', 'sentence', 'selection']), shown: shown.nullish() }),
    ({ editor }, intent) => editor.apply(intent.uri, 'Accept Suggestions', (member) => acceptEdits(member, intent)),
  ),
  [LABEL_OCCURRENCES]: command(
    anchor.extend({ label: z.string(), ids: z.array(z.string()).optional() }),
    async ({ editor }, intent) => {
      const plan = (): EditPlan => labelOccurrences(editor.memberOf(intent.uri), intent);
      return `Labelled ${counted(await editor.applyPlan('Label All Occurrences', plan), 'occurrence')}.`;
    },
  ),
  [APPLY_JOIN]: command(anchor, ({ editor }, intent) =>
    editor.apply(intent.uri, 'Join Sentences', (member) => joinEdits(member, intent)),
  ),
  [APPLY_SPLIT]: command(anchor, ({ editor }, intent) =>
    editor.apply(intent.uri, 'Split Sentence', (member) => splitEdits(member, intent)),
  ),
  [RENAME_LABEL]: command(file.extend({ from: z.string(), to: z.string() }), async ({ workspace, editor }, intent) => {
    const { to, plan } = await prepareRename(workspace, intent);
    return `Changed ${counted(await editor.applyPlan('Rename Label', plan), 'label')} from ${intent.from} to ${to}.`;
  }),
  [WRITE_GUESSES]: command(
    file.extend({ confidence: z.number().min(0).max(1) }),
    async ({ workspace, editor }, { uri, confidence }, progress) => {
      const plan = await prepareGuesses(workspace, uri, confidence, progress);
      return `Wrote ${counted(await editor.applyPlan('Pre-annotate', plan), 'guess', 'guesses')}.`;
    },
  ),
  [REMOVE_GUESSES]: command(file, async ({ workspace, editor }, { uri }) => {
    const plan = await prepareClearing(workspace, uri);
    return `Removed ${counted(await editor.applyPlan('Clear Guesses', plan), 'guess', 'guesses')}.`;
  }),
  [REFIT]: command(file.extend({ fromScratch: z.boolean().optional() }), async ({ workspace }, intent, progress) =>
    refit(await workspace.requireProject(intent.uri), { warm: !intent.fromScratch }, progress),
  ),
  [WRITE_MODEL]: command(file.extend({ target: z.string() }), async ({ workspace }, { uri, target }, progress) => {
    const sentences = await saveModel(workspace, uri, target, progress);
    return `Saved a model of ${counted(sentences, 'sentence')}.`;
  }),
  [FIX_MISTAKE]: command(file.extend({ id: z.string() }), async ({ workspace, editor }, { uri, id }) => {
    const mistakes = await requireMistakes(workspace, uri);
    const open = mistakes.memberOf(id).uri;
    if (open === undefined || (await editor.confirmLabelColumn(open)))
      await editor.applyPlan('Fix Mistake', () => mistakes.fix(id));
  }),
  [CONFIRM_LABEL]: command(file.extend({ id: z.string() }), async ({ workspace }, { uri, id }) =>
    (await requireMistakes(workspace, uri)).confirm(id),
  ),
};

export const COMMAND_NAMES: string[] = Object.keys(COMMANDS);

/** Answers true if the command was carried out. If it was refused, the user is told why. */
export async function executeCommand(
  server: ServerContext,
  params: ExecuteCommandParams,
  token: CancellationToken,
): Promise<boolean> {
  if (!COMMAND_NAMES.includes(params.command)) throw new Error(`Unknown command ${params.command}.`);
  const { connection } = server;
  try {
    const { run } = COMMANDS[params.command as keyof Intents];
    const message = await run(server, params.arguments?.[0], progressFor(connection, params.workDoneToken, token));
    if (message) tell(connection, MessageType.Info, message);
    return true;
  } catch (error) {
    if (error instanceof InputError) tell(connection, MessageType.Warning, error.message);
    else if ((error as Error).name !== 'AbortError') throw error;
    return false;
  }
}
