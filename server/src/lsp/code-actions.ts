import { CodeActionKind, type CodeAction, type CodeActionParams } from 'vscode-languageserver';
import { hasError } from '../corpus/format';
import { spanAt } from '../corpus/labelling';
import { contains, wholeOf, type Span } from '../corpus/sentence';
import { APPLY_LABEL, APPLY_SUGGESTIONS } from '../protocol/commands';
import {
  anchorOf,
  answeredPart,
  suggestionsIn,
  tokensIn,
  wholeSentences,
  type AcceptIntent,
  type LabelIntent,
  type Selection,
} from '../workspace';
import { LOW_CONFIDENCE } from './file-diagnostics';
import type { ServerContext } from './server-context';
import { nameOf, percent, quote } from './wording';

const MOST_ALTERNATIVES = 5;

/** Each action is a command, not an edit, so that it is worked out against the file as it is when chosen. */
export function codeActions(
  { workspace }: ServerContext,
  { textDocument: { uri }, range, context }: CodeActionParams,
): CodeAction[] {
  const member = workspace.member(uri);
  if (!member || member.role === 'guest' || member.project.misfit(member)) return [];
  const { content } = member;
  const selections = tokensIn(content, {
    start: range.start,
    end: range.end.line > range.start.line + 1000 ? range.start : range.end,
  });
  if (selections.length === 0 || hasError(selections[0].sentence)) return [];
  const [{ sentence, start: token, end }] = selections;
  const { task } = content.format.spelling;
  const diagnostics = context.diagnostics.filter((diagnostic) => diagnostic.code === LOW_CONFIDENCE);
  const action = (title: string, command: string, intent: LabelIntent | AcceptIntent): CodeAction => ({
    title,
    kind: CodeActionKind.QuickFix,
    diagnostics,
    command: { title, command, arguments: [intent] },
  });
  const anchor = (extent: Omit<Selection, 'sentence'>): ReturnType<typeof anchorOf> =>
    anchorOf(uri, content, { ...extent, sentence });
  const label = (verb: string, span: Span & { confidence: number }): CodeAction =>
    action(`${verb} ${quote(sentence, span)} as ${nameOf(span, task)} (${percent(span.confidence)})`, APPLY_LABEL, {
      ...anchor(span),
      label: span.label,
    });

  const actions: CodeAction[] = [];
  const known = spanAt(sentence.spans, token);
  const proposal = member.adviser.proposals(sentence).find((span) => contains(span, token));
  if (proposal) actions.push({ ...label('Accept', proposal), isPreferred: true });
  const explanation = member.adviser.explain(sentence, token);
  if (explanation) {
    const runnersUp = explanation.marginals.slice(0, 2).map((row) => row.span);
    const listed = new Set([known ?? proposal].map(keyOf));
    const others = [explanation.best, ...explanation.alternatives, ...runnersUp].filter(
      (span) => !listed.has(keyOf(span)) && listed.add(keyOf(span)),
    );
    actions.push(...others.slice(0, MOST_ALTERNATIVES).map((span) => label('Label', span)));
  }
  if (known)
    actions.push(
      action(`Clear the label of ${quote(sentence, known)}`, APPLY_LABEL, { ...anchor(known), label: null }),
    );
  if (!sentence.reviewed && (explanation || sentence.guesses.length > 0)) {
    const drawn = wholeSentences(member, { start: range.start, end: range.start });
    const shown = {
      version: content.version,
      range: answeredPart(member, drawn),
      suggestions: suggestionsIn(member, drawn),
    };
    actions.push(
      action('Accept the sentence', APPLY_SUGGESTIONS, {
        ...anchor(wholeOf(sentence)),
        scope: 'sentence',
        shown,
      }),
    );
    if (selections.length > 1 || end - token > 1) {
      actions.push(
        action('Accept the selection', APPLY_SUGGESTIONS, {
          uri,
          version: content.version,
          range,
          scope: 'selection',
          shown: selections.length === 1 ? shown : undefined,
        }),
      );
    }
  }
  return actions;
}

function keyOf(span: Span | undefined): string {
  return `${span?.start} ${span?.end} ${span?.label}`;
}
