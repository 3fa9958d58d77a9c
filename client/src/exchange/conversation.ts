// Runs an import, an export or a start, and puts the server's questions to the user until it is done.
import { window, type QuickPickItem } from 'vscode';
import type { ConversionResult, Question } from '../../../server/src/protocol';
import { withProgress } from '../connection/progress';
import type { Job } from '../connection/server';
import { say } from '../views/text';
import { pickId, pickText } from './field-picker';

const ACTIVITIES = { import: 'Importing', export: 'Exporting', start: 'Starting', prelabelling: 'Adding guesses' };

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
const ANSWERS: Record<Exclude<Question['needs'], 'textFields' | 'idField'>, (QuickPickItem & { answer?: object })[]> = {
  encoding: ENCODINGS,
  assumeReviewed: [
    {
      label: 'Leave them unreviewed',
      detail: 'Nobody may have looked at them yet.',
      answer: { assumeReviewed: false },
    },
    { label: 'Count them as reviewed', detail: 'They hold nothing to label.', answer: { assumeReviewed: true } },
  ],
  role: [
    {
      label: 'Keep it for testing',
      detail: 'The model is scored on it, and never learns from it.',
      answer: { role: 'test' },
    },
    { label: 'Learn from it', detail: 'Scores on this data will then be too high.', answer: { role: 'train' } },
  ],
  again: [
    { label: 'Cancel' },
    {
      label: 'Import it again',
      detail: 'If the earlier working file is still there, its sentences count twice.',
      answer: { again: true },
    },
  ],
  replace: [{ label: 'Replace', answer: { replace: true } }, { label: 'Cancel' }],
};

export async function converse<Params, Result extends { files: unknown[] } = ConversionResult>(
  kind: keyof typeof ACTIVITIES,
  title: string,
  params: Params,
  send: (params: Params, job: Job) => Promise<Result | Question>,
): Promise<Result | undefined> {
  let reply: Result | Question | undefined;
  // A cancellation can come too late, and then the files have been written.
  await withProgress(ACTIVITIES[kind], async (job) => (reply = await send(params, job)));
  if (!reply) return void say(`The ${kind} was cancelled.`);
  if (!('needs' in reply)) return reply;
  const answer = await ask(title, reply);
  return answer && converse(kind, title, { ...params, ...answer }, send);
}

async function ask(title: string, { needs, question, fields = [] }: Question): Promise<object | undefined> {
  const options = { title, placeHolder: question, matchOnDescription: true, ignoreFocusOut: true };
  if (needs === 'textFields') return pickText(fields, options);
  if (needs === 'idField') return pickId(fields, options);
  return (await window.showQuickPick(ANSWERS[needs], options))?.answer;
}
