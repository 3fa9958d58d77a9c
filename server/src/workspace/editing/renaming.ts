// Rename or Merge Label.
import { hasError } from '../../corpus/format';
import { InputError } from '../../corpus/input-error';
import { cleanLabel } from '../../corpus/label-name';
import { namedOf, type Sentence, type Span } from '../../corpus/sentence';
import { OUTSIDE } from '../../corpus/task';
import { Project, nameOfFile, type MemberFile } from '../project/project';
import { renameInProjectFile } from '../project/project-file';
import { Workspace } from '../project/workspace';
import { planEdits, type EditPlan } from './bulk-edits';
import { opinionRenamings, withOpinionEdits } from './opinion-edits';

export interface RenameIntent {
  uri: string;
  from: string;
  to: string;
}

/** `to` is the new name as it will be written. */
export async function prepareRename(
  workspace: Workspace,
  { uri, from, to: typed }: RenameIntent,
): Promise<{ to: string; plan: () => EditPlan }> {
  const project = await workspace.requireProject(uri);
  workspace.requireSoundProjectFile(uri);
  const to = cleanLabel(typed, project.task, project.labels);
  if (project.task !== 'tags' && (to === OUTSIDE || from === OUTSIDE))
    throw new InputError('O cannot be renamed or merged into.');
  const [unreadable] = project.unreadable.values();
  if (unreadable) throw new InputError(`Nothing was renamed, since a file cannot be read. ${unreadable}`);
  const [conflicted] = project.conflicted;
  if (conflicted) throw new InputError(`Nothing was renamed, since ${nameOfFile(conflicted)} has a merge conflict.`);
  const json = project.members.has(project.key) ? undefined : workspace.textOfProjectFile(project.key);
  const renamed = json && renameInProjectFile(json, project.task, from, to);
  const other = json && renamed !== json ? { uri: project.key, before: json, after: renamed! } : undefined;
  if (!isInUse(project, to)) project.palette.shareKey(from, to);
  return { to, plan: () => ({ ...renameLabel(filesOf(project), from, to), other }) };
}

export async function mergeTarget(
  workspace: Workspace,
  { uri, from, to: typed }: RenameIntent,
): Promise<string | null> {
  const project = await workspace.requireProject(uri);
  const to = cleanLabel(typed, project.task, project.labels);
  return to !== from && isInUse(project, to) ? to : null;
}

/** Renames labels and guesses in every file, test files too. */
function renameLabel(members: MemberFile[], from: string, to: string): EditPlan {
  const rename = (spans: Span[]): Span[] => spans.map((span) => (span.label === from ? { ...span, label: to } : span));
  const plan = planEdits(members, (sentence, member) => {
    const count = [...sentence.spans, ...sentence.guesses].filter((span) => span.label === from).length;
    if (count > 0 && hasError(sentence)) {
      throw new InputError(`The sentence at line ${sentence.line + 1} of ${nameOfFile(member)} needs fixing first.`);
    }
    if (count === 0 || member.content.format.spelling.task === 'segment') return undefined;
    return { next: { ...sentence, spans: rename(sentence.spans), guesses: rename(sentence.guesses) }, count };
  });
  return withOpinionEdits(plan, members, (content) => opinionRenamings(content, from, to));
}

/** A label that only test files or guesses hold is not among the project's labels, but can be merged into. */
function isInUse(project: Project, name: string): boolean {
  const holds = ({ spans, guesses }: Sentence): boolean =>
    [...namedOf(spans), ...guesses].some(({ label }) => label === name);
  return (
    project.labels.some((label) => label.name === name) ||
    filesOf(project).some(({ content }) => content.sentences.some(holds))
  );
}

function filesOf(project: Project): MemberFile[] {
  return [...project.members.values()].filter((member) => member.role !== 'guest');
}
