// Pre-annotate, Add Guesses and Clear Guesses.
import type { PlacedSentence } from '../../corpus/format';
import { Gap, isOpen } from '../../corpus/gap';
import { changeGaps } from '../../corpus/gaps';
import { InputError } from '../../corpus/input-error';
import { TagsFormat } from '../../corpus/running/tags';
import { byStart, wholeOf } from '../../corpus/sentence';
import { OUTSIDE, type Task } from '../../corpus/task';
import type { Predictions } from '../../exchange/predictions';
import type { Progress } from '../progress';
import { Project, type MemberFile } from '../project/project';
import { WHY_BLIND } from '../project/status';
import { Workspace } from '../project/workspace';
import { inSlices } from '../slices';
import { planEdits, type EditPlan, type Rewrite } from './bulk-edits';
import { opinionRemovals, withOpinionEdits } from './opinion-edits';
import { prelabel, type Prelabelled } from './prelabelling';

export async function prepareClearing(workspace: Workspace, uri: string): Promise<() => EditPlan> {
  const members = servedAt(workspace, await workspace.requireProject(uri), uri);
  return () => withOpinionEdits(removeGuesses(members), members, opinionRemovals);
}

function removeGuesses(members: MemberFile[]): EditPlan {
  return planEdits(members, (sentence) => {
    const count = sentence.guesses.length + (sentence.gaps?.filter((gap) => gap === Gap.Guess).length ?? 0);
    const gaps = sentence.gaps?.map((gap) => (gap === Gap.Guess ? Gap.Unknown : gap));
    return count > 0 ? { next: { ...sentence, guesses: [], gaps }, count } : undefined;
  });
}

/** Decodes between requests. The result makes the plan, for the sentences that have not changed since. */
export async function prepareGuesses(
  workspace: Workspace,
  uri: string,
  confidence: number,
  progress: Progress,
): Promise<() => EditPlan> {
  const members = servedAt(workspace, await workspace.requireModel(uri), uri).filter((member) => !member.isBlind);
  if (members.length === 0) throw new InputError(WHY_BLIND);
  const work = members.flatMap((member) =>
    member.content.sentences.filter((sentence) => !sentence.reviewed).map((sentence) => ({ member, sentence })),
  );
  const rewrites = new Map<PlacedSentence, ReturnType<Rewrite>>();
  const decode = ({ member, sentence }: (typeof work)[number]): unknown =>
    rewrites.set(sentence, guessesFor(member, sentence, confidence));
  await progress('Pre-annotating', (signal, onProgress) => inSlices(work, signal, onProgress, decode));
  return () => planEdits(members, (sentence) => rewrites.get(sentence));
}

export interface PrelabelTarget {
  /** A file, or a folder that stands for the project's files in it. */
  uri: string;
  /** With `project`, it stands for all of its project's files. */
  scope?: 'project';
}

/** Test files get none, since guesses would sway the labels that judge the model. */
export async function preparePrelabelling(
  workspace: Workspace,
  { uri, scope }: PrelabelTarget,
): Promise<{ task: Task; plan: (predictions: Predictions) => EditPlan & Omit<Prelabelled, 'edits'> }> {
  const project = await workspace.requireProject(uri);
  const served = scope
    ? [...project.members.values()].filter((member) => member.role !== 'guest' && !project.misfit(member))
    : servedAt(workspace, project, uri);
  const members = served.filter(({ isBlind, content }) => !isBlind && content.format instanceof TagsFormat);
  if (served.length > 0 && served.every(({ isBlind }) => isBlind)) throw new InputError(WHY_BLIND);
  if (members.length === 0) throw new InputError('Guesses are added to .tags files, and there is none here.');
  const plan = (predictions: Predictions): EditPlan & Omit<Prelabelled, 'edits'> => {
    const files = members.map(({ content: { format, lines } }) => ({ format: format as TagsFormat, lines }));
    const { edits, summary, notes } = prelabel(files, predictions);
    const changed = members.flatMap((member, k) => (edits[k].length > 0 ? [[member, edits[k]] as const] : []));
    const others = served.length - members.length;
    if (others > 0) notes.push(`Files left alone, since they are test files or not .tags: ${others}`);
    return { edits: new Map(changed), count: changed.length, summary, notes };
  };
  return { task: members[0].content.format.spelling.task, plan };
}

function servedAt(workspace: Workspace, project: Project, uri: string): MemberFile[] {
  const all = workspace.membersAt(project, uri);
  if (all.length === 0)
    throw new InputError('No file of the project is here. Run "Marginalia: Start Annotating" on text files first.');
  const members = all.filter((member) => !project.misfit(member));
  if (members.length === 0) throw new InputError(project.misfit(all[0])!);
  return members;
}

function guessesFor(
  { adviser, content }: MemberFile,
  sentence: PlacedSentence,
  confidence: number,
): ReturnType<Rewrite> {
  const sure = adviser
    .proposals(sentence)
    .filter(
      (span) =>
        !span.isWritten &&
        span.confidence >= confidence &&
        (span.label !== OUTSIDE || content.format.spelling.task === 'tags'),
    );
  if (sure.length === 0) return undefined;
  if (!sentence.gaps)
    return { next: { ...sentence, guesses: [...sentence.guesses, ...sure].sort(byStart) }, count: sure.length };
  const edges = new Set(sure.flatMap(({ start, end }) => [start, end]));
  const gaps = changeGaps(sentence.gaps, wholeOf(sentence), (gap, at) =>
    isOpen(gap) && edges.has(at) ? Gap.Guess : gap,
  );
  return { next: { ...sentence, gaps }, count: gaps.filter((gap, at) => gap !== sentence.gaps![at]).length };
}
