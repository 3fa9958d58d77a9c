import {
  MessageType,
  ShowMessageNotification,
  type CancellationToken,
  type ExecuteCommandParams,
  type WorkDoneProgressReporter,
} from 'vscode-languageserver';
import * as z from 'zod';
import { InputError } from '../corpus/input-error';
import {
  APPLY_LABEL,
  APPLY_SUGGESTIONS,
  REFIT,
  type AcceptIntent,
  type LabelIntent,
  type RefitIntent,
} from '../protocol/messages';
import { acceptEdits, labelEdits } from '../workspace/intents';
import type { Editor } from './editing';
import type { Session } from './session';
import { inertMessage } from './wording';

export const COMMANDS = [APPLY_LABEL, APPLY_SUGGESTIONS, REFIT];

const position = z.object({ line: z.int().min(0), character: z.int().min(0) });
const range = z.object({ start: position, end: position });
const anchor = z.object({ uri: z.string(), version: z.int(), range, text: z.string().optional() });
const shown = z.object({ version: z.int(), range, suggestions: z.array(z.object({ range, label: z.string() })) });
const labelIntent: z.ZodType<LabelIntent> = anchor.extend({ label: z.string().nullable() });
const acceptIntent: z.ZodType<AcceptIntent> = anchor.extend({
  scope: z.enum(['span', 'sentence', 'selection']),
  shown: shown.optional(),
});
const refitIntent: z.ZodType<RefitIntent> = z.object({ uri: z.string(), fromScratch: z.boolean().optional() });

/** Answers true if the command was carried out. If it was refused, the user is told why. */
export async function executeCommand(
  session: Session,
  editor: Editor,
  params: ExecuteCommandParams,
  token: CancellationToken,
  progress: WorkDoneProgressReporter | undefined,
): Promise<boolean> {
  const argument: unknown = params.arguments?.[0];
  try {
    if (params.command === APPLY_LABEL) {
      const intent = labelIntent.parse(argument);
      await editor.apply(intent.uri, 'Label', (member) => labelEdits(member, intent));
    } else if (params.command === APPLY_SUGGESTIONS) {
      const intent = acceptIntent.parse(argument);
      await editor.apply(intent.uri, 'Accept Suggestions', (member) => acceptEdits(member, intent));
    } else if (params.command === REFIT) {
      return await refit(session, refitIntent.parse(argument), token, progress);
    } else {
      throw new Error(`Unknown command ${params.command}.`);
    }
    return true;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    await session.connection.sendNotification(ShowMessageNotification.type, {
      type: MessageType.Warning,
      message: inertMessage(error.message),
    });
    return false;
  }
}

async function refit(
  { connection, workspace }: Session,
  { uri, fromScratch }: RefitIntent,
  token: CancellationToken,
  given: WorkDoneProgressReporter | undefined,
): Promise<boolean> {
  const project = workspace.member(uri)?.project;
  if (!project) throw new InputError('Open a file of the project to retrain its model.');
  await project.loaded;
  const controller = new AbortController();
  const created = given ? undefined : await connection.window.createWorkDoneProgress();
  for (const source of [token, created?.token]) source?.onCancellationRequested(() => controller.abort());
  const progress = given ?? created!;
  progress.begin('Retraining', 0, undefined, true);
  try {
    const onProgress = (done: number): void => progress.report(Math.round(100 * done));
    await project.learner.refit({ warm: !fromScratch, signal: controller.signal, onProgress });
    return true;
  } catch (error) {
    if ((error as Error).name === 'AbortError') return false;
    throw new InputError(`Training failed: ${(error as Error).message}`);
  } finally {
    progress.done();
  }
}
