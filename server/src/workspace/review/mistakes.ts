// The search for likely mistakes, and the answers to its findings.
import { InputError } from '../../corpus/input-error';
import { requireEnoughToAudit } from '../../evaluation/audit';
import { isTrainable } from '../learning/refit';
import { failAs, type Progress } from '../progress';
import { Project } from '../project/project';
import { Workspace } from '../project/workspace';
import { Confirmations } from './confirmations';
import { MistakeList, type Mistake } from './mistake-list';
import { copyOf, hasLabels } from './reports';

const searches = new WeakMap<Project, MistakeList>();

export function findMistakes(workspace: Workspace, uri: string, progress: Progress): Promise<Mistake[]> {
  return progress('Finding likely mistakes', async (signal, onProgress) => {
    const project = await workspace.requireModel(uri);
    const { learnedMembers: members, learner, setup } = project;
    const audited = members.flatMap((member) =>
      member.content.sentences.filter(isTrainable).map((sentence) => ({ member, sentence })),
    );
    requireEnoughToAudit(audited.map(({ sentence }) => sentence));
    const job = {
      kind: 'audit' as const,
      training: members.filter(hasLabels).map(copyOf),
      design: learner.tagger!.design,
      c2: setup.file.c2,
    };
    const findings = await workspace.host.analyse(job, onProgress, signal).catch(failAs('The search'));
    const confirmations = new Confirmations(workspace.host, project.key);
    const mistakes = new MistakeList(findings, audited, confirmations, () => project.announce());
    searches.set(project, mistakes);
    project.followers.set('mistakes', mistakes);
    project.announce();
    return mistakes.list();
  });
}

/** The result of the project's last search. */
export function mistakesOf(project: Project | undefined): MistakeList | undefined {
  return project && searches.get(project);
}

export async function requireMistakes(workspace: Workspace, uri: string): Promise<MistakeList> {
  const mistakes = mistakesOf(await workspace.requireProject(uri));
  if (!mistakes) throw new InputError('The project has changed since the search. Run "Find Likely Mistakes" again.');
  return mistakes;
}
