// "Import…": from another tool's corpus to an open working file.
import { posix } from 'node:path';
import { commands, FileType, Uri, window, workspace } from 'vscode';
import type { ConversionResult, ImportParams, ImportQuestion } from '../../../server/src/protocol/exchange';
import { withProgress } from '../progress';
import type { Server } from '../server';
import { say } from '../text';
import { pickFormat } from './formats';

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

const UNTOUCHED = [
  { label: 'Leave them unreviewed', detail: 'Nobody may have looked at them yet.', answer: { assumeReviewed: false } },
  { label: 'Count them as reviewed', detail: 'They hold nothing to label.', answer: { assumeReviewed: true } },
];

export async function importCorpus(server: Server, target: unknown): Promise<ConversionResult | undefined> {
  const source = target instanceof Uri ? target : (await window.showOpenDialog({ title: 'Import' }))?.[0];
  if (!source) return undefined;
  const uri = source.toString();
  const title = `Import ${posix.basename(source.path)}`;
  const detected = await server.detectFormat(uri);
  // Only one format is a folder.
  const isFolder = (await workspace.fs.stat(source)).type & FileType.Directory;
  const from = isFolder ? detected : await pickFormat(title, 'Which format is it in?', detected);
  if (!from) return undefined;

  for (let params: ImportParams = { uri, from }; ;) {
    const result = await withProgress('Importing', (job) => server.importCorpus(params, job));
    if (!result) return void say('The import was cancelled.');
    if ('files' in result) {
      await commands.executeCommand('vscode.open', Uri.parse(result.files[0]), { preview: false });
      return result;
    }
    const answer = await ask(title, result);
    if (!answer) return undefined;
    params = { ...params, ...answer };
  }
}

async function ask(title: string, { needs, question }: ImportQuestion): Promise<Partial<ImportParams> | undefined> {
  const items: { label: string; answer: Partial<ImportParams> }[] = needs === 'encoding' ? ENCODINGS : UNTOUCHED;
  const options = { title, placeHolder: question, matchOnDescription: true, ignoreFocusOut: true };
  return (await window.showQuickPick(items, options))?.answer;
}
