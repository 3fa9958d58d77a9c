// "Start Annotating": working copies of text files, and the project file that ties them together.
import { posix } from 'node:path';
import { URI, Utils } from 'vscode-uri';
import { formatOfPath } from '../../corpus/detectors';
import { FileContent } from '../../corpus/file-content';
import { splitLines } from '../../corpus/format';
import { FORMAT_INFO, hasExtension, holdsRecords } from '../../corpus/formats';
import { InputError } from '../../corpus/input-error';
import { cleanLabel } from '../../corpus/label-name';
import { OUTSIDE, type Task } from '../../corpus/task';
import { counted } from '../../corpus/wording';
import { Notes, UNTOUCHED } from '../../exchange/codec';
import { reasonToSkip } from '../../exchange/formats/prose';
import { Destination, type ListedRole } from './destination';
import type { FieldParams } from './field-questions';
import { folderOf, keyOf } from './keys';
import { declaredLabels } from './project-file';
import { Unanswered } from './questions';
import { isMisread, mendEditorText, readSource } from './source-text';
import { workingText } from './working-text';
import { Workspace } from './workspace';

export interface StartParams extends FieldParams {
  /** A file of prose or records, or a folder of .txt and .md files. An untitled document is given a file name by the client. */
  uri: string;
  /** The editor's text for that file, or the selected part of it. Without it, the file is read from disk. */
  text?: string;
  isSelection?: boolean;
  task: Task;
  labels: string[];
  /** It is asked for if a text is not in the project's encoding. */
  encoding?: string;
  /** Whether to make damaged working files that have no labels again. It is asked for if there are any. */
  replace?: boolean;
  /** It is asked for if records, or a working file outside the project, look like test data. */
  role?: ListedRole;
}

export interface StartResult {
  /** The working files, in order. */
  files: { uri: string; /** It was there already, and was left as it is. */ existed: boolean }[];
  /** One line that says how much was written. */
  summary: string;
  /** Plain lines that list what needs the user's attention. */
  notes: string[];
}

interface WorkingFile {
  source: string;
  uri: string;
  /** A damaged file was made from text in the wrong encoding. One that is `spoilt` holds work as well. */
  state: 'new' | 'sound' | 'damaged' | 'spoilt';
  /** What it should hold. That is not worked out for a sound file. */
  content?: string;
}

/** Never changes a source, and never writes over a working file unasked. */
export async function startAnnotating(
  workspace: Workspace,
  params: StartParams,
  signal: AbortSignal,
  report: (done: number) => void,
): Promise<StartResult> {
  const { host } = workspace;
  const { text, task, isSelection, replace } = params;
  const uri = keyOf(params.uri);
  const labels = cleanLabels(params);
  const isFolder = text === undefined && !host.exists(uri);
  const folder = isFolder ? uri : folderOf(uri);
  const pathOf = (file: string): string => posix.relative(URI.parse(folder).path, URI.parse(file).path);
  const all = isFolder ? (await host.list(uri, ['**', '**/.*'])).sort() : [uri];
  const found = all.filter((file) => !isFolder || !reasonToSkip(pathOf(file)));
  if (found.length === 0) throw new InputError('There is no .txt or .md file in this folder.');
  const root = workspace.rootOf(uri);
  // A text below another project file would get a working file that is in neither project.
  const sources = found.filter((each) => workspace.rootOf(each) === root && !root?.uses(each));
  if (sources.length === 0) throw new InputError('This is part of a project already. Open it there.');
  const destination = await Destination.find(workspace, URI.parse(folder), task);

  // Everything is read before anything is written, so that a bad file or a question leaves nothing half done.
  const planned: WorkingFile[] = [];
  const notes = new Notes(0);
  for (const source of sources) {
    await new Promise(setImmediate);
    signal.throwIfAborted();
    const convert = (decoded: string): Promise<string> => workingText(pathOf(source), decoded, params, notes);
    planned.push(await planFile(workspace, destination, source, params, convert));
    report(planned.length / sources.length);
  }
  const files = planned.filter(({ content }) => content !== '');
  if (files.length === 0) throw new InputError('There is no text here to annotate.');
  const damaged = files.filter(({ state }) => state === 'damaged');
  if (damaged.length > 0 && replace === undefined) {
    const subject = damaged.length === 1 ? `${nameOf(damaged[0])} has` : `${damaged.length} working files have`;
    throw new Unanswered('replace', `${subject} damaged characters and no labels. Replace with a fresh copy?`);
  }
  const listed = files.map((file): { uri: string; role: ListedRole } => {
    const isStranger = file.state === 'sound' && !destination.isListed(file.uri);
    // Records may bring labels with them.
    const isNewData = file.state === 'new' && holdsRecords(file.source) && !isSelection;
    const isInDoubt = (isStranger || isNewData) && destination.looksHeldOut(file.uri);
    return { uri: file.uri, role: isInDoubt ? destination.chooseRole(file.uri, params.role, file.uri) : 'train' };
  });

  const written = new Set(files.filter(({ state }) => state === 'new' || (state === 'damaged' && replace)));
  for (const file of written) (file.state === 'new' ? host.create : host.write)(file.uri, file.content!);
  if (!isSelection) destination.recordSources([...written].map(({ source }) => source).filter(host.exists));
  await destination.register(listed, labels);
  const kept = files.filter((file) => !written.has(file));
  const others = all.filter((file) => isFolder && reasonToSkip(pathOf(file)) && !isOwnFile(file));
  return {
    files: files.map((file) => ({ uri: file.uri, existed: !written.has(file) })),
    summary: summaryOf(written.size, kept.length, found.length - files.length, others.length),
    notes: kept
      .filter(({ state }) => state !== 'sound')
      .map(
        (file) =>
          `${nameOf(file)} was kept, but has damaged characters. Move it away and start again for a fresh copy.`,
      )
      // Records with no spans are what is expected here.
      .concat(notes.lines.filter((line) => !line.startsWith(UNTOUCHED.reason)).map((line) => `${line}.`)),
  };
}

function cleanLabels({ task, labels }: StartParams): string[] {
  if (task === 'segment') return [];
  return declaredLabels({ labels }, task)
    .map(({ name }) => cleanLabel(name, task))
    .filter((label) => task === 'tags' || label !== OUTSIDE);
}

function isOwnFile(uri: string): boolean {
  return hasExtension(uri, 'tags') || /\/\.?marginalia[^/]*\.jsonl?$/.test(uri);
}

/** Of a.txt, a.md and a.csv side by side, the later ones keep their extension in their working file's name. */
function workingFileOf({ host }: Workspace, destination: Destination, source: string, task: Task): string {
  const extension = posix.extname(source);
  const order = (['prose', 'rows', 'jsonl', 'label-studio'] as const).flatMap((name) => FORMAT_INFO[name].extensions);
  const rivals = order.slice(0, Math.max(0, order.indexOf(extension.toLowerCase())));
  const hasRival = rivals.some((rival) => host.exists(source.slice(0, -extension.length) + rival));
  const suffix = hasRival ? extension : '';
  // Tags may have been worked on in columns.
  const columns = destination.workingFile(source, 'conll', suffix);
  const isInColumns = task === 'tags' && host.exists(columns) && !isMisread(textOnDisk(host, columns));
  return isInColumns ? columns : destination.workingFile(source, 'tags', suffix);
}

function textOnDisk(host: Workspace['host'], uri: string): string {
  return new TextDecoder().decode(host.readBytes(uri));
}

async function planFile(
  workspace: Workspace,
  destination: Destination,
  source: string,
  params: StartParams,
  convert: (text: string) => Promise<string>,
): Promise<WorkingFile> {
  const { host } = workspace;
  const { text, task, isSelection } = params;
  const uri = isSelection
    ? destination.newWorkingFile(source, 'tags', '-selection')
    : workingFileOf(workspace, destination, source, task);
  const earlier = host.exists(uri) ? textOnDisk(host, uri) : undefined;
  if (earlier !== undefined && !isMisread(earlier)) return { source, uri, state: 'sound' };
  const encodings = { usual: workspace.rootOf(source)?.setup.file.encoding, answered: params.encoding };
  const decoded =
    text === undefined ? readSource(host, source, encodings) : mendEditorText(host, source, text, encodings);
  const content = await convert(decoded);
  if (earlier === undefined) return { source, uri, state: 'new', content };
  if (isMisread(content)) return { source, uri, state: 'sound' };
  return { source, uri, state: holdsWork(workspace, uri, earlier) ? 'spoilt' : 'damaged', content };
}

/** Labels, or changes in the editor that are not saved. */
function holdsWork(workspace: Workspace, uri: string, text: string): boolean {
  const open = workspace.member(uri)?.content.source.text;
  if (open !== undefined && open !== splitLines(text).join('\n')) return true;
  const content = new FileContent({ formatName: formatOfPath(uri), options: {}, text }, 0);
  return (
    content.counts.reviewed > 0 || content.sentences.some(({ spans, guesses }) => spans.length + guesses.length > 0)
  );
}

function nameOf({ uri }: WorkingFile): string {
  return Utils.basename(URI.parse(uri));
}

function summaryOf(written: number, kept: number, skipped: number, others: number): string {
  return [
    `Wrote ${counted(written, 'working file')}.`,
    ...(kept > 0 ? [`Kept ${counted(kept, 'that was', 'that were')} there already.`] : []),
    ...(skipped > 0 ? [`Skipped ${counted(skipped, 'file')} as empty or part of a project.`] : []),
    ...(others > 0 ? [`Skipped ${counted(others, 'file')} as hidden, or not .txt or .md.`] : []),
  ].join(' ');
}
