// The requests behind the dashboard and "Explain Sentence".
import { hasError } from '../corpus/format';
import { contains, lengthOf } from '../corpus/sentence';
import type { LatticeParams, ProjectReport, SentenceLattice } from '../protocol/reports';
import { latticeOf, transitionsOf } from '../tagger/decode/inspection';
import { rangeOfPlace, tokenAt } from '../workspace/editing/selection';
import type { FileCopy } from '../workspace/learning/analysis';
import type { Member } from '../workspace/project/project';
import type { Progress } from './progress';
import { failAs, requireProject, topFeaturesOf } from './project-commands';
import type { Session } from './session';

const MOST_LATTICE_TOKENS = 80;

export async function report(session: Session, uri: string, progress: Progress): Promise<ProjectReport> {
  const project = await requireProject(session, uri);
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
    const evaluation = await session.host.analyse(job, onProgress, signal).catch(failAs('Scoring'));
    return { ...basics, ...weights, evaluation };
  });
}

export function lattice({ workspace }: Session, { uri, position }: LatticeParams): SentenceLattice | null {
  const member = workspace.member(uri);
  if (!member || member.isBlind || member.project.misfit(member)) return null;
  const { document, project } = member;
  const selection = tokenAt(document, position);
  project.learner.catchUp();
  const { tagger } = project.learner;
  if (!tagger || !selection || hasError(selection.sentence)) return null;
  const { sentence } = selection;
  const start = Math.max(
    0,
    Math.min(selection.start - MOST_LATTICE_TOKENS / 2, lengthOf(sentence) - MOST_LATTICE_TOKENS),
  );
  const end = Math.min(lengthOf(sentence), start + MOST_LATTICE_TOKENS);
  const tokens = document
    .locate(sentence)
    .slice(start, end)
    .map((place, k) => ({
      text: sentence.columns[0][start + k],
      range: rangeOfPlace(place),
      isKnown: sentence.spans.some((span) => contains(span, start + k)),
    }));
  return { tokens, labels: project.labels, ...latticeOf(tagger, sentence, { start, end }) };
}

export function hasLabels({ document }: Member): boolean {
  return document.counts.labelled > 0;
}

export function copyOf({ uri, key, document }: Member): FileCopy {
  return { uri: uri ?? key, source: document.source };
}

function progressOf(members: Member[]): ProjectReport['progress'] {
  const progress = { sentences: 0, reviewed: 0, tokens: 0, reviewedTokens: 0 };
  for (const sentence of members.flatMap(({ document }) => document.sentences)) {
    progress.sentences++;
    progress.tokens += lengthOf(sentence);
    if (!sentence.reviewed) continue;
    progress.reviewed++;
    progress.reviewedTokens += lengthOf(sentence);
  }
  return progress;
}
