// The model's view of a file: what is drawn in it, and what the label picker offers.
import { isEmpty, type Position, type Range } from '../../corpus/changes';
import { OUTSIDE } from '../../corpus/task';
import { Workspace } from '../project/workspace';
import { anchorOf, tokensIn, type Anchor } from './selection';
import { answeredPart, suggestionsIn, viewOf, wholeSentences, type Suggestion, type View } from './view';

export interface SuggestionsParams {
  textDocument: { uri: string };
  range: Range;
  /** Wait until the model has learned every edit so far. */
  settled?: boolean;
  /** Also return what to draw. */
  view?: boolean;
  /**
   * The cursor, in annotation mode. Its sentence is decoded with all that has been learned so far, and then held:
   * only an edit to that sentence changes its suggestions. The answer waits for the project's first model.
   */
  focus?: Position;
}

export interface SuggestionsResult {
  version: number;
  modelRevision: number;
  suggestions: Suggestion[];
  view?: View;
}

export interface ChoicesParams {
  textDocument: { uri: string };
  range: Range;
}

/** What the label picker offers. The answer is null where the range holds no token. */
export interface ChoicesResult {
  /** The selected tokens or, for a bare cursor, the span under it. */
  anchor: Anchor;
  /** Every label of the project, the most likely first. */
  choices: { label: string; probability?: number }[];
}

export async function suggestions(workspace: Workspace, params: SuggestionsParams): Promise<SuggestionsResult> {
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
      ? member.content.sentencesOn(params.focus.line, params.focus.line)
      : [];
  const changed = params.view || params.focus ? member.adviser.hold(member, focused) : [];
  const view = params.view ? viewOf(member, range, focused && { sentence: focused, changed }) : undefined;
  return {
    version: member.content.version,
    modelRevision: member.project.learner.revision,
    suggestions: suggestionsIn(member, range),
    view: view && { ...view, range: answeredPart(member, range) },
  };
}

export function choices(workspace: Workspace, { textDocument: { uri }, range }: ChoicesParams): ChoicesResult | null {
  const member = workspace.member(uri);
  const selections = member ? tokensIn(member.content, range) : [];
  if (!member || selections.length === 0) return null;
  const { content, project } = member;
  const [{ sentence, ...selected }] = selections;
  const fits = !project.misfit(member);
  const extent = isEmpty(range) && fits ? member.adviser.spanUnder(sentence, selected.start) : selected;
  const { task } = content.format.spelling;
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
        ? { uri, version: content.version, range }
        : anchorOf(uri, content, { ...extent, sentence }),
    choices: names
      .map((label, index) => ({ label, probability: scores?.[index].confidence }))
      .sort((a, b) => (b.probability ?? 0) - (a.probability ?? 0)),
  };
}
