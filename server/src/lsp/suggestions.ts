// The requests that show the model's view: decorations, inlay hints and the label picker.
import { InlayHintKind, type InlayHint, type InlayHintParams } from 'vscode-languageserver';
import { compare, isEmpty } from '../corpus/changes';
import {
  OUTSIDE,
  type ChoicesParams,
  type ChoicesResult,
  type SuggestionsParams,
  type SuggestionsResult,
} from '../protocol/messages';
import { anchorOf, tokensIn } from '../workspace/editing/selection';
import { answeredPart, suggestionsIn, viewOf, wholeSentences } from '../workspace/editing/view';
import type { Session } from './session';
import { printable } from './wording';

export async function suggestions({ workspace }: Session, params: SuggestionsParams): Promise<SuggestionsResult> {
  let member = workspace.member(params.textDocument.uri);
  // The file may move to another project while this waits.
  for (let waited; member !== waited; member = workspace.member(params.textDocument.uri)) {
    waited = member;
    if (params.settled) await member?.project.settled();
    // Painted before the model has started, a sentence would seem to hold nothing, and Enter would accept that.
    else if (params.focus) await member?.project.learner.firstModel;
  }
  if (!member) return { version: -1, modelRevision: 0, suggestions: [] };
  const range = params.view ? wholeSentences(member, params.range) : params.range;
  const [focused] =
    params.focus && !member.project.misfit(member)
      ? member.document.sentencesOn(params.focus.line, params.focus.line)
      : [];
  const changed = params.view || params.focus ? member.adviser.hold(member, focused) : [];
  const view = params.view ? viewOf(member, range, focused && { sentence: focused, changed }) : undefined;
  return {
    version: member.document.version,
    modelRevision: member.project.learner.revision,
    suggestions: suggestionsIn(member, range),
    view: view && { ...view, range: answeredPart(member, range) },
  };
}

export function inlayHints({ workspace }: Session, { textDocument, range }: InlayHintParams): InlayHint[] {
  const member = workspace.member(textDocument.uri);
  const { marks = [], boundaries = [] } = member ? viewOf(member, range) : {};
  return [...marks.flatMap((mark) => mark.captions), ...boundaries.map((position) => ({ position, text: '¦' }))]
    .filter(({ position }) => compare(range.start, position) <= 0 && compare(position, range.end) <= 0)
    .map(({ position, text }) => ({ position, label: printable(text), kind: InlayHintKind.Type, paddingLeft: true }));
}

export function choices({ workspace }: Session, { textDocument: { uri }, range }: ChoicesParams): ChoicesResult | null {
  const member = workspace.member(uri);
  const selections = member ? tokensIn(member.document, range) : [];
  if (!member || selections.length === 0) return null;
  const { document, project } = member;
  const [{ sentence, ...selected }] = selections;
  const fits = !project.misfit(member);
  const extent = isEmpty(range) && fits ? member.adviser.spanUnder(sentence, selected.start) : selected;
  const { task } = document.format.spelling;
  const names = [...project.labels.map((label) => label.name), ...(task === 'spans' ? [OUTSIDE] : [])];
  const scores =
    fits && selections.length === 1
      ? member.adviser.score(
          sentence,
          names.map((label) => ({ ...extent, label })),
        )
      : undefined;
  return {
    anchor:
      selections.length > 1
        ? { uri, version: document.version, range }
        : anchorOf(uri, document, { ...extent, sentence }),
    choices: names
      .map((label, index) => ({ label, probability: scores?.[index].confidence }))
      .sort((a, b) => (b.probability ?? 0) - (a.probability ?? 0)),
  };
}
