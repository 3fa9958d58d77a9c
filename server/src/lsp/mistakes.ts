// How the findings of a search for mistakes show in a file.
import {
  CodeActionKind,
  DiagnosticSeverity,
  type CodeAction,
  type CodeActionParams,
  type Diagnostic,
} from 'vscode-languageserver';
import { CONFIRM_LABEL, FIX_MISTAKE, type Intents } from '../protocol/commands';
import { mistakesOf, type MemberFile, type PlacedMistake } from '../workspace';
import type { ServerContext } from './server-context';
import { SOURCE, nameOf, shorten } from './wording';

/** The code of a mistake's diagnostic, whose `data` is the mistake's id. */
const LIKELY_MISTAKE = 'likely-mistake';
const MOST_DIAGNOSTICS = 100;

export function mistakeDiagnostics(member: MemberFile): Diagnostic[] {
  return (mistakesOf(member.project)?.inFile(member, MOST_DIAGNOSTICS) ?? []).map((mistake) => {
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
  { workspace }: ServerContext,
  { textDocument: { uri }, range, context }: CodeActionParams,
): CodeAction[] {
  const member = workspace.member(uri);
  const [sentence] = member?.content.sentencesOn(range.start.line, range.end.line) ?? [];
  const mistakes = mistakesOf(member?.project);
  if (!member || !mistakes || !sentence) return [];
  const { cell } = member.content.locate(sentence)[0];
  return mistakes.on(member, sentence).flatMap((mistake) => {
    const { start, end } = mistake.range;
    // In a table, a token's whole row counts.
    const axis = cell ? 'line' : 'character';
    if (range.end[axis] < start[axis] || range.start[axis] > end[axis]) return [];
    const action = (title: string, command: string): CodeAction => ({
      title,
      kind: CodeActionKind.QuickFix,
      diagnostics: context.diagnostics.filter(({ data }) => data === mistake.id),
      command: { title, command, arguments: [{ uri, id: mistake.id } satisfies Intents[typeof FIX_MISTAKE]] },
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

function suggestionOf({ project: { task } }: MemberFile, { suggested, suggestedText }: PlacedMistake): string {
  const name = nameOf({ label: suggested }, task);
  if (suggestedText === undefined) return name;
  return `“${shorten(suggestedText)}”${task === 'segment' ? '' : ` as ${name}`}`;
}
