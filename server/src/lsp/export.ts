// Exports a file, or a project's files in a folder.
import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { URI } from 'vscode-uri';
import { splitLines } from '../corpus/format';
import { InputError } from '../corpus/input-error';
import { pathsOf } from '../exchange/parts';
import type { ConversionInput } from '../host/conversion';
import { refuseOriginal } from '../host/originals';
import type { ConversionResult, ExportParams, ExportQuestion } from '../protocol/exchange';
import { isWithin, type MemberFile } from '../workspace';
import { createNotes, runConversion } from './exchange';
import type { ServerContext } from './server-context';

export async function exportCorpus(
  server: ServerContext,
  { uri: given, to, target, includeUnreviewed, split, seed, replace }: ExportParams,
  signal: AbortSignal,
): Promise<ConversionResult | ExportQuestion> {
  const { host, workspace } = server;
  const source = URI.parse(given);
  const uri = source.toString();
  const project = workspace.projectOf(uri);
  await project?.loaded;
  workspace.requireSoundProjectFile(uri);
  // Reading such a file again says what is wrong with it now.
  for (const key of project?.unreadable.keys() ?? [])
    if (isWithin(key, uri)) refuseUnreadable(server, key, project?.setup.file.encoding);
  const all = project ? workspace.membersAt(project, uri) : [];
  if (all.length === 0 && !host.exists(uri)) throw new InputError('There is no file of a project here to export.');
  all.sort((a, b) => a.key.localeCompare(b.key, 'en', { numeric: true }));

  const notes = createNotes();
  // Test files never mix with training files.
  const tests = all.some(({ role }) => role === 'train') ? all.filter(({ role }) => role === 'test') : [];
  for (const { key } of tests) notes.add('Test files left out, to be exported by themselves', URI.parse(key).fsPath);
  for (const { key, name } of workspace.rootOf(uri)?.missing ?? [])
    if (isWithin(key, uri) && !all.some((member) => member.key === key))
      notes.add('Listed in the project, but not there', name);
  const members = all.filter((member) => !tests.includes(member));

  const output = URI.parse(target);
  const outputs = pathsOf(output.path, to, split).map((path) => output.with({ path }));
  for (const each of outputs) checkTarget(server, each, [...(project?.members.values() ?? [])]);
  const existing = outputs.filter((each) => host.exists(each.toString())).map(({ path }) => posix.basename(path));
  // Whoever names a target knows of that file, but not of the parts of a split.
  if (existing.length > 0 && !(replace ?? !split)) {
    const names = new Intl.ListFormat('en-GB').format(existing);
    return { needs: 'replace', question: `${names} ${existing.length === 1 ? 'is' : 'are'} there already.` };
  }

  return runConversion({
    inputs: members.length > 0 ? members.map(inputOf) : [{ path: source.fsPath }],
    encoding: project?.setup.file.encoding,
    reading: { notes },
    to,
    output: output.fsPath,
    includeUnreviewed,
    labels: members.some(({ role }) => role !== 'guest') ? labelsIn([...project!.members.values()]) : [],
    split,
    seed,
    signal,
    beforeCommit({ sentences, leftOut }) {
      if (sentences === 0)
        throw new InputError(
          `Nothing was exported, since ${leftOut > 0 ? 'no sentence is reviewed' : 'there is no text'}.`,
        );
    },
  });
}

function labelsIn(members: MemberFile[]): Set<string> {
  const labels = new Set<string>();
  for (const { content } of members.filter(({ role }) => role !== 'guest'))
    for (const { spans } of content.sentences) for (const { label } of spans) labels.add(label);
  return labels;
}

function refuseUnreadable({ host }: ServerContext, key: string, encoding: string | undefined): never {
  const reason = 'Nothing was exported, since a file cannot be read.';
  try {
    host.readText(key, encoding);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`${reason} ${error.message}`, undefined, undefined, error.remedy);
  }
  throw new InputError(`Nothing was exported, since ${URI.parse(key).fsPath} has not been read yet. Try again.`);
}

/** An open file is exported as the editor has it, saved or not. */
function inputOf({ key, uri, content }: MemberFile): ConversionInput {
  const reading = { ...content.options, fallback: content.fallback };
  return { path: URI.parse(key).fsPath, from: content.formatName, text: uri && content.source.text, reading };
}

function checkTarget({ host, workspace }: ServerContext, target: URI, members: MemberFile[]): void {
  const key = target.toString();
  const { dir, base, name, ext } = posix.parse(target.path);
  const refuse = (reason: string): never => {
    throw new InputError(`${base} ${reason}`);
  };
  if (members.some((member) => member.key === key)) refuse('belongs to the project, and is never written over.');
  const exists = host.exists(key);
  if (exists) refuseOriginal(target.fsPath);
  if (workspace.rootOf(key)?.roleOf(key))
    refuse('would become a file of the project there, and be learned from. Choose another folder.');
  const open = workspace.member(key)?.content.lines;
  if (open && exists && !isDeepStrictEqual(open, splitLines(host.readText(key))))
    refuse('has unsaved changes, and is never written over.');
  // "Start Annotating" names a working file after its text, and puts it beside that or in a subfolder.
  const isCopy = (member: MemberFile): boolean => {
    const copy = posix.parse(URI.parse(member.key).path);
    return isWithin(copy.dir, dir) && [copy.name, copy.name.replace(/-selection(-\d+)?$/, '')].includes(name);
  };
  if (exists && ext.toLowerCase() === '.txt' && members.some(isCopy))
    refuse('is the text that a working file was made from, and is never written over.');
}
