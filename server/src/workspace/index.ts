// The Project API: all that the language server and the command line may use of a workspace.
export type { Evaluation, Example } from '../evaluation/report';
export type { Host } from './host';
export type { Progress } from './progress';
export { noteKey, restUntilQuiet } from './slices';

export { isProjectFile, isWithin } from './project/keys';
export { overview, type Overview } from './project/overview';

export { nameOfFile, type MemberFile, type Project } from './project/project';
export { parseProjectFile, type LabelInfo } from './project/project-file';
export { Destination, type ListedRole } from './project/destination';
export { confirmFields, type FieldParams } from './project/field-questions';
export { Unanswered, type FieldChoice } from './project/questions';
export { roleMatcher } from './project/roles';
export { startAnnotating, type StartParams, type StartResult } from './project/starting';
export { statusesOf, type Status } from './project/status';
export { refit, saveModel } from './project/training';
export { Workspace } from './project/workspace';

export { doubtsAmong, type Proposal } from './learning/adviser';
export { runAnalysis, type AnalysisJob, type AnalysisResult } from './learning/analysis';
export { runRefit, type RefitJob, type RefitListener } from './learning/refit';

export { act, type ActParams, type ActResult } from './editing/annotating';
export type { EditPlan } from './editing/bulk-edits';
export { prepareClearing, prepareGuesses, preparePrelabelling, type PrelabelTarget } from './editing/guesses';
export { acceptEdits, labelEdits, type AcceptIntent, type LabelIntent } from './editing/intents';
export type { Action, TextSelection } from './editing/navigation';
export {
  findOccurrences,
  labelOccurrences,
  type OccurrencesIntent,
  type OccurrencesResult,
} from './editing/occurrences';
export { prelabel } from './editing/prelabelling';
export { mergeTarget, prepareRename, type RenameIntent } from './editing/renaming';
export { flagNewWords, uncheckEdits } from './editing/review-guard';
export { anchorOf, rangeOf, rangeOfPlace, tokenAt, tokensIn, type Anchor, type Selection } from './editing/selection';
export type { LinesEdit } from './editing/selection';
export { joinEdits, splitEdits } from './editing/sentence-breaks';
export type { Shown } from './editing/shown';
export {
  choices,
  suggestions,
  type ChoicesParams,
  type ChoicesResult,
  type SuggestionsParams,
  type SuggestionsResult,
} from './editing/suggestions';
export { answeredPart, suggestionsIn, viewOf, wholeSentences, type Mark, type View } from './editing/view';

export { Confirmations } from './review/confirmations';
export { DoubtIndex } from './review/doubt-index';
export type { Mistake, PlacedMistake } from './review/mistake-list';
export { findMistakes, mistakesOf, requireMistakes } from './review/mistakes';
export { lattice, report, type LatticeParams, type ProjectReport, type SentenceLattice } from './review/reports';
export { queue, type QueueItem, type QueueResult } from './review/review-queue';
