// Commands and requests about a whole project.
import { InputError } from '../corpus/input-error';
import { namedOf, type Sentence } from '../corpus/sentence';
import { OUTSIDE } from '../protocol/messages';
import type { GuessesIntent, ModelIntent, OccurrencesIntent, Overview, RenameIntent } from '../protocol/projects';
import { counted } from '../protocol/text';
import { topFeatures } from '../tagger/decode/inspection';
import { encodeModel } from '../tagger/model/model-file';
import type { Tagger } from '../tagger/model/tagger';
import { labelOccurrences, prepareGuesses, removeGuesses, renameLabel } from '../workspace/editing/bulk-edits';
import { cleanLabel } from '../workspace/editing/labelling';
import { isTrainable } from '../workspace/learning/refit';
import { nameOfFile, type Member, type Project } from '../workspace/project/project';
import { renameInProjectFile } from '../workspace/project/project-file';
import { WHY_BLIND } from '../workspace/project/status';
import type { Progress } from './progress';
import type { Session } from './session';

/** A model holds only the hashes of its features, so the top ones are found and named in this many sentences. */
const MOST_SENTENCES_NAMED = 2000;
const BY_NAME = new Intl.Collator('en', { numeric: true });

export async function overview({ workspace }: Session, uri: string): Promise<Overview | null> {
  const project = workspace.projectOf(uri);
  if (!project) return null;
  await project.loaded;
  const files = [...project.members.values()].flatMap(({ key, uri: open, role, document: { sentences, counts } }) =>
    role === 'guest' ? [] : { uri: open ?? key, role, sentences: sentences.length, reviewed: counts.reviewed },
  );
  const projectFile = project.members.has(project.key) ? undefined : project.key;
  return {
    projectFile,
    task: project.task,
    labels: project.labels,
    files: files.sort((a, b) => BY_NAME.compare(a.uri, b.uri)),
  };
}

/** Each of these returns what to tell the user. */
export async function applyToOccurrences({ editor }: Session, intent: OccurrencesIntent): Promise<string> {
  const count = await editor.applyPlan('Label All Occurrences', () =>
    labelOccurrences(editor.memberOf(intent.uri), intent),
  );
  return `Labelled ${counted(count, 'occurrence')}.`;
}

export async function rename(session: Session, { uri, from, to: typed }: RenameIntent): Promise<string> {
  const project = await requireProject(session, uri);
  session.workspace.requireSoundProjectFile(uri);
  const to = cleanLabel(typed, project.task, project.labels);
  if (project.task !== 'tags' && (to === OUTSIDE || from === OUTSIDE))
    throw new InputError('O cannot be renamed or merged into.');
  const [unreadable] = project.unreadable.values();
  if (unreadable) throw new InputError(`Nothing was renamed, since a file cannot be read. ${unreadable}`);
  const [conflicted] = project.conflicted;
  if (conflicted) throw new InputError(`Nothing was renamed, since ${nameOfFile(conflicted)} has a merge conflict.`);
  const json = project.members.has(project.key) ? undefined : session.workspace.textOfProjectFile(project.key);
  const renamed = json && renameInProjectFile(json, project.task, from, to);
  const other = json && renamed !== json ? { uri: project.key, before: json, after: renamed! } : undefined;
  if (!isInUse(project, to)) project.palette.shareKey(from, to);
  const count = await session.editor.applyPlan('Rename Label', () => renameLabel(filesOf(project), from, to), other);
  return `Changed ${counted(count, 'label')} from ${from} to ${to}.`;
}

export async function mergeTarget(session: Session, { uri, from, to: typed }: RenameIntent): Promise<string | null> {
  const project = await requireProject(session, uri);
  const to = cleanLabel(typed, project.task, project.labels);
  return to !== from && isInUse(project, to) ? to : null;
}

/** A label that only test files or guesses hold is not among the project's labels, but can be merged into. */
function isInUse(project: Project, name: string): boolean {
  const holds = ({ spans, guesses }: Sentence): boolean =>
    [...namedOf(spans), ...guesses].some(({ label }) => label === name);
  return (
    project.labels.some((label) => label.name === name) ||
    filesOf(project).some(({ document }) => document.sentences.some(holds))
  );
}

function filesOf(project: Project): Member[] {
  return [...project.members.values()].filter((member) => member.role !== 'guest');
}

export async function writeGuesses(
  session: Session,
  { uri, confidence }: GuessesIntent,
  progress: Progress,
): Promise<string> {
  const project = await requireModel(session, uri);
  const members = membersAt(session, project, uri).filter((member) => !member.isBlind);
  if (members.length === 0) throw new InputError(WHY_BLIND);
  const plan = await progress('Pre-annotating', (signal, report) =>
    prepareGuesses(members, confidence, signal, report),
  );
  return `Wrote ${counted(await session.editor.applyPlan('Pre-annotate', plan), 'guess', 'guesses')}.`;
}

export async function clearGuesses(session: Session, uri: string): Promise<string> {
  const members = membersAt(session, await requireProject(session, uri), uri);
  return `Removed ${counted(await session.editor.applyPlan('Clear Guesses', () => removeGuesses(members)), 'guess', 'guesses')}.`;
}

export async function writeModel(session: Session, { uri, target }: ModelIntent, progress: Progress): Promise<string> {
  const project = await requireModel(session, uri);
  if (!/\.crf$/i.test(target)) throw new InputError('The name of a model file ends in .crf.');
  // A fresh fit makes the file a function of the labels alone.
  await refit(project, true, progress);
  const { tagger } = project.learner;
  if (!tagger) throw new InputError('There is no model to save.');
  tagger.topFeatures = topFeaturesOf(project, tagger);
  session.host.write(target, encodeModel(tagger));
  return `Saved a model of ${counted(tagger.tally.sentences, 'sentence')}.`;
}

export function topFeaturesOf(project: Project, tagger: Tagger): Tagger['topFeatures'] {
  const sentences = project.learnedMembers.flatMap(({ document }) => document.sentences.filter(isTrainable));
  const step = Math.ceil(sentences.length / MOST_SENTENCES_NAMED);
  const sample = sentences.filter((_, index) => index % step === 0);
  return topFeatures(tagger, sample);
}

export function refit(project: Project, fromScratch: boolean, progress: Progress): Promise<void> {
  return progress('Retraining', (signal, onProgress) =>
    project.learner.refit({ warm: !fromScratch, signal, onProgress }).catch(failAs('Training')),
  );
}

/** Turns a worker's failure into a message for the user. */
export function failAs(activity: string): (error: Error) => never {
  return (error) => {
    throw error.name === 'AbortError' ? error : new InputError(`${activity} failed: ${error.message}`);
  };
}

export async function requireProject({ workspace }: Session, uri: string): Promise<Project> {
  const project = workspace.projectOf(uri);
  await project?.loaded;
  if (!project?.members.size)
    throw new InputError('There is no project here. Open a corpus, or run "Marginalia: Start Annotating".');
  return project;
}

export async function requireModel(session: Session, uri: string): Promise<Project> {
  const project = await requireProject(session, uri);
  await project.settled();
  if (!project.learner.tagger) throw new InputError('There is no model yet. Label something first.');
  return project;
}

function membersAt({ workspace }: Session, project: Project, uri: string): Member[] {
  const all = workspace.membersAt(project, uri);
  if (all.length === 0)
    throw new InputError('No file of the project is here. Run "Marginalia: Start Annotating" on text files first.');
  const members = all.filter((member) => !project.misfit(member));
  if (members.length === 0) throw new InputError(project.misfit(all[0])!);
  return members;
}
