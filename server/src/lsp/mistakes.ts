// The mistake finder: its requests and commands, and how its findings show in a file.
import {
  CodeActionKind,
  DiagnosticSeverity,
  type CodeAction,
  type CodeActionParams,
  type Diagnostic,
} from 'vscode-languageserver';
import { InputError } from '../corpus/input-error';
import { requireEnoughToAudit } from '../evaluation/audit';
import { CONFIRM_LABEL, FIX_MISTAKE, LIKELY_MISTAKE, type Mistake, type MistakeIntent } from '../protocol/review';
import { isTrainable } from '../workspace/learning/refit';
import type { Member } from '../workspace/project/project';
import { Confirmations } from '../workspace/review/confirmations';
import { MistakeList, type PlacedMistake } from '../workspace/review/mistake-list';
import type { Progress } from './progress';
import { failAs, requireModel, requireProject } from './project-commands';
import { copyOf, hasLabels } from './reports';
import type { Session } from './session';
import { SOURCE, nameOf, shorten } from './wording';

const MOST_DIAGNOSTICS = 100;

export function findMistakes(session: Session, uri: string, progress: Progress): Promise<Mistake[]> {
  return progress('Finding likely mistakes', async (signal, onProgress) => {
    const project = await requireModel(session, uri);
    const { learnedMembers: members, learner, setup } = project;
    const audited = members.flatMap((member) =>
      member.document.sentences.filter(isTrainable).map((sentence) => ({ member, sentence })),
    );
    requireEnoughToAudit(audited.map(({ sentence }) => sentence));
    const job = {
      kind: 'audit' as const,
      training: members.filter(hasLabels).map(copyOf),
      design: learner.tagger!.design,
      c2: setup.file.c2,
    };
    const findings = await session.host.analyse(job, onProgress, signal).catch(failAs('The search'));
    project.mistakes = new MistakeList(findings, audited, new Confirmations(session.host, project.key));
    project.announce();
    return project.mistakes.list();
  });
}

/** Null if the project has not been searched. */
export function standingMistakes({ workspace }: Session, uri: string): Mistake[] | null {
  return workspace.projectOf(uri)?.mistakes?.list() ?? null;
}

export async function fixMistake(session: Session, { uri, id }: MistakeIntent): Promise<void> {
  const mistakes = requireSearch((await requireProject(session, uri)).mistakes);
  const open = mistakes.memberOf(id).uri;
  if (open === undefined || (await session.editor.confirmLabelColumn(open)))
    await session.editor.applyPlan('Fix Mistake', () => mistakes.fix(id));
}

export async function confirmLabel(session: Session, { uri, id }: MistakeIntent): Promise<void> {
  const project = await requireProject(session, uri);
  requireSearch(project.mistakes).confirm(id);
  project.announce();
}

export function mistakeDiagnostics(member: Member): Diagnostic[] {
  return (member.project.mistakes?.inFile(member, MOST_DIAGNOSTICS) ?? []).map((mistake) => {
    const { range, text, label, kind } = mistake;
    const reason = kind === 'inconsistent' ? 'elsewhere it is mostly' : 'the other labels point to';
    return {
      range,
      message: `Likely mistake: “${shorten(text)}” is ${nameOf({ label }, member.project.task)}, but ${reason} ${suggestionOf(member, mistake)}.`,
      severity: DiagnosticSeverity.Warning,
      source: SOURCE,
      code: LIKELY_MISTAKE,
      data: mistake.id,
    };
  });
}

export function mistakeActions(
  { workspace }: Session,
  { textDocument: { uri }, range, context }: CodeActionParams,
): CodeAction[] {
  const member = workspace.member(uri);
  const [sentence] = member?.document.sentencesOn(range.start.line, range.end.line) ?? [];
  if (!member?.project.mistakes || !sentence) return [];
  const { cell } = member.document.locate(sentence)[0];
  return member.project.mistakes.on(member, sentence).flatMap((mistake) => {
    const { start, end } = mistake.range;
    // In a table, a token's whole row counts.
    const axis = cell ? 'line' : 'character';
    if (range.end[axis] < start[axis] || range.start[axis] > end[axis]) return [];
    const action = (title: string, command: string): CodeAction => ({
      title,
      kind: CodeActionKind.QuickFix,
      diagnostics: context.diagnostics.filter(({ data }) => data === mistake.id),
      command: { title, command, arguments: [{ uri, id: mistake.id } satisfies MistakeIntent] },
    });
    return [
      {
        ...action(`Change “${shorten(mistake.text)}” to ${suggestionOf(member, mistake)}`, FIX_MISTAKE),
        isPreferred: true,
      },
      action('This is right', CONFIRM_LABEL),
    ];
  });
}

function suggestionOf({ project: { task } }: Member, { suggested, suggestedText }: PlacedMistake): string {
  const name = nameOf({ label: suggested }, task);
  if (suggestedText === undefined) return name;
  return `“${shorten(suggestedText)}”${task === 'segment' ? '' : ` as ${name}`}`;
}

function requireSearch(mistakes: MistakeList | undefined): MistakeList {
  if (!mistakes) throw new InputError('The project has changed since the search. Run "Find Likely Mistakes" again.');
  return mistakes;
}
