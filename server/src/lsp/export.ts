// Exports a file, or a project's files in a folder.
import { posix } from 'node:path';
import { URI } from 'vscode-uri';
import { InputError } from '../corpus/input-error';
import { SPLIT_NAMES, type ConversionResult, type ExportParams } from '../protocol/exchange';
import type { Member } from '../workspace/project';
import { isWithin } from '../workspace/workspace';
import { createNotes, runConversion } from './exchange';
import type { Session } from './session';

export async function exportCorpus(
  session: Session,
  { uri: given, to, target, includeUnreviewed, split, seed }: ExportParams,
  signal: AbortSignal,
): Promise<ConversionResult> {
  const { host, workspace } = session;
  const uri = URI.parse(given).toString();
  const project = workspace.projectOf(uri);
  await project?.loaded;
  const unreadable = [...(project?.unreadable ?? [])].find(([key]) => isWithin(key, uri));
  if (unreadable) throw new InputError(`Nothing was exported, since a file cannot be read. ${unreadable[1]}`);
  const all = project ? workspace.membersAt(project, uri) : [];
  if (all.length === 0 && !host.exists(uri)) throw new InputError('There is no file of a project here to export.');
  all.sort((a, b) => a.key.localeCompare(b.key, 'en', { numeric: true }));

  const notes = createNotes();
  // Test files never mix with training files.
  const tests = all.some(({ role }) => role === 'train') ? all.filter(({ role }) => role === 'test') : [];
  for (const { key } of tests) notes.add('Test files left out, to be exported by themselves', URI.parse(key).fsPath);
  const members = all.filter((member) => !tests.includes(member));
  const output = URI.parse(target);
  const { dir, name, ext } = posix.parse(output.path);
  const paths = split ? SPLIT_NAMES.map((part) => posix.join(dir, `${name}.${part}${ext}`)) : [output.path];
  for (const path of paths) checkTarget(session, output.with({ path }), [...(project?.members.values() ?? [])]);

  const inputs =
    members.length > 0
      ? members.map(({ key, document }) => ({ path: URI.parse(key).fsPath, from: document.formatName }))
      : [{ path: URI.parse(uri).fsPath }];
  const reading = { ...members[0]?.document.options, notes };
  const encoding = project?.setup.file.encoding;
  return runConversion({
    inputs,
    encoding,
    reading,
    to,
    output: output.fsPath,
    includeUnreviewed,
    split,
    seed,
    signal,
  });
}

function checkTarget({ host, workspace }: Session, target: URI, members: Member[]): void {
  const key = target.toString();
  const { dir, base, name } = posix.parse(target.path);
  if (members.some((member) => member.key === key))
    throw new InputError(`${base} belongs to the project, and is never written over.`);
  if (workspace.rootOf(key)?.roleOf(key))
    throw new InputError(
      `${base} would become a file of the project there, and be learned from. Choose another folder.`,
    );
  // A working file is named after its source, and lies beside it or in a subfolder.
  const isCopy = (member: Member): boolean => {
    const copy = posix.parse(URI.parse(member.key).path);
    return isWithin(copy.dir, dir) && [copy.name, copy.name.replace(/(-selection)?(-\d+)?$/, '')].includes(name);
  };
  if (host.exists(key) && members.some(isCopy))
    throw new InputError(`${base} looks like the source of a working file, and is never written over.`);
}
