// Runs an import or an export, and puts the server's questions to the user until it is done.
import { window, type QuickPickItem } from 'vscode';
import type { ConversionResult, ExportQuestion, ImportQuestion } from '../../../server/src/protocol';
import { withProgress } from '../connection/progress';
import type { Job } from '../connection/server';
import { say } from '../views/text';

type Question = ImportQuestion | ExportQuestion;

const ENCODINGS = Object.entries({
  gb18030: 'Simplified Chinese (GBK)',
  big5: 'Traditional Chinese',
  'windows-1252': 'Western European (Latin-1)',
  'utf-16le': 'Unicode, as Windows saves it',
  'utf-16be': 'Unicode, big-endian',
  shift_jis: 'Japanese',
  'euc-jp': 'Japanese',
  'euc-kr': 'Korean',
  'windows-1250': 'Central European',
  'iso-8859-2': 'Central European (Latin-2)',
  'windows-1251': 'Cyrillic',
  'koi8-r': 'Cyrillic',
  'windows-1253': 'Greek',
  'windows-1254': 'Turkish',
  'windows-1255': 'Hebrew',
  'windows-1256': 'Arabic',
  'windows-874': 'Thai',
}).map(([encoding, description]) => ({ label: encoding, description, answer: { encoding } }));

/** An item without an answer gives up. */
const ANSWERS: Record<Question['needs'], (QuickPickItem & { answer?: object })[]> = {
  encoding: ENCODINGS,
  assumeReviewed: [
    {
      label: 'Leave them unreviewed',
      detail: 'Nobody may have looked at them yet.',
      answer: { assumeReviewed: false },
    },
    { label: 'Count them as reviewed', detail: 'They hold nothing to label.', answer: { assumeReviewed: true } },
  ],
  replace: [{ label: 'Replace', answer: { replace: true } }, { label: 'Cancel' }],
};

export async function converse<Params>(
  kind: 'import' | 'export',
  title: string,
  params: Params,
  send: (params: Params, job: Job) => Promise<ConversionResult | Question>,
): Promise<ConversionResult | undefined> {
  let reply: ConversionResult | Question | undefined;
  // A cancellation can come too late, and then the files have been written.
  await withProgress(kind === 'import' ? 'Importing' : 'Exporting', async (job) => (reply = await send(params, job)));
  if (!reply) return void say(`The ${kind} was cancelled.`);
  if ('files' in reply) return reply;
  const options = { title, placeHolder: reply.question, matchOnDescription: true, ignoreFocusOut: true };
  const answer = (await window.showQuickPick(ANSWERS[reply.needs], options))?.answer;
  return answer && converse(kind, title, { ...params, ...answer }, send);
}
