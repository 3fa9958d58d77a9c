// "Start Annotating": from raw text to a working file that is open in annotation mode.
import { Uri, commands, window, workspace, type QuickPickItem } from 'vscode';
import {
  DETECT_FORMAT,
  OVERVIEW,
  START,
  breakLinks,
  holdsRecords,
  type LabelInfo,
  type StartParams,
  type StartResult,
  type Task,
} from '../../../server/src/protocol';
import type { AnnotationMode } from '../annotator/mode';
import { holdsLabels } from '../connection/documents';
import type { Server } from '../connection/server';
import { converse } from '../exchange/conversation';
import { isFolder, pickSource } from '../exchange/files';
import { escapeIcons, say } from '../views/text';

type Source = Pick<StartParams, 'text' | 'isSelection'> & { uri: Uri };

const TITLE = 'Start Annotating';

const EXTENSIONS = ['txt', 'md', 'markdown', 'csv', 'tsv', 'json', 'jsonl', 'ndjson'];

const TASKS: (QuickPickItem & { task: Task })[] = [
  {
    task: 'spans',
    label: 'Spans',
    description: 'Named entities, terms or chunks',
    detail: '[Bob](PER) drank coffee at [Starbucks](ORG).',
  },
  {
    task: 'tags',
    label: 'A tag for every token',
    description: 'Parts of speech',
    detail: 'Bob/PROPN drank/VERB coffee/NOUN at/ADP Starbucks/PROPN',
  },
  { task: 'segment', label: 'Word segmentation', description: 'Chinese, Japanese or Thai', detail: '南京市|长江|大桥' },
];

const PRESETS = {
  spans: {
    'People, organisations and places': 'PER ORG LOC',
    'CoNLL-2003 entities': 'PER ORG LOC MISC',
    'OntoNotes entities':
      'PERSON ORG GPE LOC DATE TIME MONEY NORP PRODUCT EVENT FAC WORK_OF_ART LAW LANGUAGE PERCENT QUANTITY ORDINAL CARDINAL',
    'Phrase chunks': 'NP VP PP ADJP ADVP SBAR PRT',
  },
  tags: {
    'Universal parts of speech': 'NOUN VERB PROPN ADJ ADV PRON DET ADP PUNCT AUX CCONJ SCONJ NUM PART INTJ SYM X',
  },
};

export async function startAnnotating(server: Server, mode: AnnotationMode, target: unknown): Promise<void> {
  const editor = window.activeTextEditor;
  const uri =
    target instanceof Uri
      ? target
      : (editor?.document.uri ?? (await pickSource(TITLE, 'of .txt or .md files', { Texts: EXTENSIONS })));
  if (!uri) return;
  const document = workspace.textDocuments.find((open) => open.uri.toString() === uri.toString());
  if (document && holdsLabels(document)) return mode.enter(uri);
  const isOnFolder = !document && (await isFolder(uri));
  // Starting afresh on its texts would leave their labels behind.
  if (isOnFolder && (await server.request(DETECT_FORMAT, { uri: uri.toString() })) === 'brat')
    return commands.executeCommand('marginalia.import', uri);
  const selection = editor?.document === document && !editor?.selection.isEmpty ? editor?.selection : undefined;
  const text = document?.getText(selection);
  // The server reads a file that the editor has misread from disk, and asks for its encoding.
  // It reads records from there too, since the editor changes the line breaks in their cells.
  const isSaved = uri.scheme === 'file' && !selection && !document?.isDirty;
  const isFromDisk = isSaved && (holdsRecords(uri.path) || text?.includes('\ufffd'));
  const source: Source = { uri, text: isFromDisk ? undefined : text, isSelection: selection !== undefined };

  const project = await server.request(OVERVIEW, { uri: uri.toString() });
  const task = await askTask(project?.task);
  const labels = task && (await askLabels(task, task === project?.task ? project.labels : []));
  const named = labels && (await withFileName(source));
  if (!named) return;
  const params = { ...named, uri: named.uri.toString(), task, labels, askFields: true };
  const result = await converse<StartParams, StartResult>('start', TITLE, params, (next, job) =>
    server.requestWithProgress(START, next, job),
  );
  if (!result) return;
  const { files, summary, notes } = result;
  const first = files.find(({ existed }) => !existed) ?? files[0];
  await mode.enter(Uri.parse(first.uri));
  if (notes.length > 0) void window.showWarningMessage(breakLinks(notes.join(' ')));
  else if (files.length > 1 || isOnFolder) say(summary);
  else if (first.existed) say('This text already has a working file, which was left as it is.');
}

/** Where the text lies in a project, Enter takes that project's task, and then its labels. */
async function askTask(usual: Task | undefined): Promise<Task | undefined> {
  const items = TASKS.toSorted((a, b) => Number(b.task === usual) - Number(a.task === usual));
  return (await window.showQuickPick(items, { title: TITLE, placeHolder: 'What do you want to mark?' }))?.task;
}

async function askLabels(task: Task, inUse: LabelInfo[]): Promise<string[] | undefined> {
  if (task === 'segment') return [];
  // A label with a space in it can come in with data, but cannot be declared.
  const names = inUse.map(({ name }) => name).filter((name) => !/\s/.test(name));
  const items: (QuickPickItem & { labels?: string[] })[] = [
    ...(names.length > 0 ? [{ label: escapeIcons(`This project’s labels: ${names.join(' ')}`), labels: names }] : []),
    ...Object.entries(PRESETS[task]).map(([label, detail]) => ({ label, detail, labels: splitLabels(detail) })),
    { label: 'Your own labels…', alwaysShow: true },
  ];
  const preset = await window.showQuickPick(items, {
    title: TITLE,
    placeHolder: 'Which labels? You can add more at any time.',
  });
  if (!preset || preset.labels) return preset?.labels;
  const text = await window.showInputBox({
    title: TITLE,
    prompt: 'Labels, with spaces or commas between them. The first nine get the keys 1 to 9, and the rest get letters.',
    placeHolder: 'DRUG DOSE SYMPTOM',
    validateInput: (value) => (splitLabels(value).length > 0 ? undefined : 'Give at least one label.'),
  });
  return text === undefined ? undefined : splitLabels(text);
}

function splitLabels(text: string): string[] {
  return [...new Set(text.match(/[^\s,，、]+/g))];
}

/** The working file goes beside its source and is named after it, so text that was never saved needs a name. */
async function withFileName(source: Source): Promise<Source | undefined> {
  if (source.uri.scheme === 'file') return source;
  const folder = workspace.workspaceFolders?.[0].uri;
  const uri = await window.showSaveDialog({
    title: 'Choose a folder and a name for the working file',
    defaultUri: folder && Uri.joinPath(folder, 'untitled'),
  });
  return uri && { uri, text: source.text };
}
