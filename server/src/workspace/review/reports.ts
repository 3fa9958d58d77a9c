// The requests behind the dashboard and "Explain Sentence".
import type { Position, Range } from '../../corpus/changes';
import { hasError } from '../../corpus/format';
import { contains, lengthOf } from '../../corpus/sentence';
import type { Task } from '../../corpus/task';
import type { Evaluation } from '../../evaluation/report';
import { latticeOf, transitionsOf, type LatticeView, type Transition } from '../../tagger/decode/inspection';
import type { TopFeatures } from '../../tagger/model/tagger';
import { rangeOfPlace, tokenAt } from '../editing/selection';
import type { FileCopy } from '../learning/analysis';
import { failAs, type Progress } from '../progress';
import type { MemberFile } from '../project/project';
import type { LabelInfo } from '../project/project-file';
import { topFeaturesOf } from '../project/training';
import { Workspace } from '../project/workspace';

export interface ProjectReport {
  task: Task;
  labels: LabelInfo[];
  progress: { sentences: number; reviewed: number; tokens: number; reviewedTokens: number };
  /** Missing while too little is labelled to score. */
  evaluation?: Evaluation;
  transitions: Transition[];
  topFeatures: TopFeatures[];
}

export interface LatticeParams {
  uri: string;
  position: Position;
}

export interface SentenceLattice extends LatticeView {
  /** A long sentence is cut to the tokens around the position. */
  tokens: { text: string; range: Range; /** Its label is in the file. */ isKnown: boolean }[];
  labels: LabelInfo[];
}

const MOST_LATTICE_TOKENS = 80;

export async function report(workspace: Workspace, uri: string, progress: Progress): Promise<ProjectReport> {
  const project = await workspace.requireProject(uri);
  return progress('Scoring', async (signal, onProgress) => {
    await project.settled();
    const { task, labels, learnedMembers, learner, setup } = project;
    const { tagger } = learner;
    const basics = { task, labels, progress: progressOf(learnedMembers) };
    if (!tagger) return { ...basics, transitions: [], topFeatures: [] };
    const test = [...project.members.values()].filter((member) => member.role === 'test' && !project.misfit(member));
    const files = { training: learnedMembers.filter(hasLabels).map(copyOf), test: test.map(copyOf) };
    const weights = { transitions: transitionsOf(tagger), topFeatures: topFeaturesOf(project, tagger) };
    const job = { kind: 'report' as const, ...files, design: tagger.design, c2: setup.file.c2 };
    const evaluation = await workspace.host.analyse(job, onProgress, signal).catch(failAs('Scoring'));
    return { ...basics, ...weights, evaluation };
  });
}

export function lattice(workspace: Workspace, { uri, position }: LatticeParams): SentenceLattice | null {
  const member = workspace.member(uri);
  if (!member || member.isBlind || member.project.misfit(member)) return null;
  const { content, project } = member;
  const selection = tokenAt(content, position);
  project.learner.catchUp();
  const { tagger } = project.learner;
  if (!tagger || !selection || hasError(selection.sentence)) return null;
  const { sentence } = selection;
  const start = Math.max(
    0,
    Math.min(selection.start - MOST_LATTICE_TOKENS / 2, lengthOf(sentence) - MOST_LATTICE_TOKENS),
  );
  const end = Math.min(lengthOf(sentence), start + MOST_LATTICE_TOKENS);
  const tokens = content
    .locate(sentence)
    .slice(start, end)
    .map((place, k) => ({
      text: sentence.columns[0][start + k],
      range: rangeOfPlace(place),
      isKnown: sentence.spans.some((span) => contains(span, start + k)),
    }));
  return { tokens, labels: project.labels, ...latticeOf(tagger, sentence, { start, end }) };
}

export function hasLabels({ content }: MemberFile): boolean {
  return content.counts.labelled > 0;
}

export function copyOf({ uri, key, content }: MemberFile): FileCopy {
  return { uri: uri ?? key, source: content.source };
}

function progressOf(members: MemberFile[]): ProjectReport['progress'] {
  const progress = { sentences: 0, reviewed: 0, tokens: 0, reviewedTokens: 0 };
  for (const sentence of members.flatMap(({ content }) => content.sentences)) {
    progress.sentences++;
    progress.tokens += lengthOf(sentence);
    if (!sentence.reviewed) continue;
    progress.reviewed++;
    progress.reviewedTokens += lengthOf(sentence);
  }
  return progress;
}
