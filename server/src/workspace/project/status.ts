import { PROJECT_FILE } from '../../corpus/project-files';
import { counted } from '../../corpus/wording';
import { whyNotColumns } from '../../exchange/table-header';
import { nameOfFile, type MemberFile, type Project } from './project';
import type { Workspace } from './workspace';

export interface Status {
  /** The project's open files. */
  uris: string[];
  modelRevision: number;
  /** `empty`: nothing to learn from yet. `training`: a refit is running. */
  state: 'empty' | 'training' | 'ready' | 'error';
  /** A few words, such as "312 sentences" or "No labels yet". */
  summary: string;
  /** Plain text that says why, and what to do next. */
  detail: string;
}

type Wording = Pick<Status, 'state' | 'summary' | 'detail'>;

export const WHY_BLIND = `Test files get no suggestions, because labels accepted from the model would flatter its scores. Set "suggestInTestFiles" in ${PROJECT_FILE} to see them.`;

const WHY_LEFT_OUT =
  'This file is no longer on disk, so the project does not learn from it or export it. Save it to bring it back.';

/** One status for the project's open files, and one more for each file that its model cannot or must not serve. */
export function statusesOf(workspace: Workspace, project: Project): Status[] {
  const modelRevision = project.learner.revision;
  const statuses: Status[] = [{ uris: [], modelRevision, ...describe(workspace, project) }];
  for (const member of project.open) {
    const detail = project.misfit(member);
    if (detail)
      statuses.push({
        uris: [member.uri!],
        modelRevision,
        state: 'error',
        summary: project.conflicted.has(member) ? 'Merge conflict' : 'Does not fit the project',
        detail,
      });
    else if (member.role === 'guest' && member.content.formatName !== 'text')
      statuses.push({
        uris: [member.uri!],
        modelRevision,
        state: 'ready',
        summary: 'Deleted file',
        detail: WHY_LEFT_OUT,
      });
    else if (member.isBlind && statuses[0].state !== 'error')
      statuses.push({ uris: [member.uri!], modelRevision, state: 'ready', summary: 'Test file', detail: WHY_BLIND });
    else statuses[0].uris.push(member.uri!);
  }
  return statuses.filter((status) => status.uris.length > 0);
}

/** A listed spreadsheet would otherwise be passed over in silence until it is opened. */
function firstTable({ members }: Project): MemberFile | undefined {
  for (const member of members.values())
    if (!member.isLearned && member.role !== 'guest' && whyNotColumns(member.content)) return member;
  return undefined;
}

function describe(workspace: Workspace, project: Project): Wording {
  const { learner, tally } = project;
  const root = workspace.rootOf(project.key);
  if (root?.error) return { state: 'error', summary: `Check ${PROJECT_FILE}`, detail: root.error.message };
  if (learner.failure) return { state: 'error', summary: 'Training failed', detail: learner.failure };
  const [unreadable] = project.unreadable.values();
  if (unreadable) return { state: 'error', summary: 'A file was left out', detail: unreadable };
  const [leftOut = firstTable(project)] = project.conflicted;
  if (leftOut)
    return {
      state: 'error',
      summary: 'A file was left out',
      detail: `${nameOfFile(leftOut)}: ${project.misfit(leftOut)}`,
    };

  const alone =
    root && root.key !== project.key
      ? ` No glob in ${PROJECT_FILE} matches this file, so it learns from itself alone.`
      : '';
  const sentences = counted(tally.sentences, 'sentence');
  if (project.members.get(project.key)?.role === 'guest') {
    return {
      state: 'empty',
      summary: 'No model',
      detail: `Plain text needs a model. Put it below a ${PROJECT_FILE}, or open a labelled file first.`,
    };
  }
  if (tally.labels.size === 0 && !learner.tagger) {
    const cause = tally.sentences > 0 ? 'every label so far is O' : 'nothing is labelled yet';
    return {
      state: 'empty',
      summary: 'No labels yet',
      detail: `There are no suggestions because ${cause}. They start after the first label.${alone}`,
    };
  }
  if (learner.isTraining || !learner.tagger) {
    const detail = learner.tagger ? 'Suggestions keep coming meanwhile.' : 'Suggestions start in a moment.';
    return { state: 'training', summary: 'Training', detail: `Training on ${sentences}. ${detail}` };
  }
  return {
    state: 'ready',
    summary: alone ? `${sentences}, outside the project` : sentences,
    detail: `The model has learned ${counted(learner.tagger.labels.labels.length, 'label')} from ${sentences}.${alone}`,
  };
}
