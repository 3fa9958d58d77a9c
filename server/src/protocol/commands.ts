// The commands of `workspace/executeCommand`. Each answers true, or false after telling the user why not. Those that
// change files send one workspace edit.
import type { AcceptIntent, Anchor, LabelIntent, OccurrencesIntent, RenameIntent } from '../workspace';
import type { Subject } from './requests';

export const APPLY_LABEL = 'marginalia.applyLabel';
export const APPLY_SUGGESTIONS = 'marginalia.applySuggestions';
export const LABEL_OCCURRENCES = 'marginalia.applyToOccurrences';
export const APPLY_JOIN = 'marginalia.applyJoin';
export const APPLY_SPLIT = 'marginalia.applySplit';
export const RENAME_LABEL = 'marginalia.applyRename';
export const WRITE_GUESSES = 'marginalia.writeGuesses';
export const REMOVE_GUESSES = 'marginalia.removeGuesses';
export const REFIT = 'marginalia.refit';
export const WRITE_MODEL = 'marginalia.writeModel';
export const FIX_MISTAKE = 'marginalia.applyMistakeFix';
export const CONFIRM_LABEL = 'marginalia.confirmLabel';

/** The one argument of each command. */
export interface Intents {
  [APPLY_LABEL]: LabelIntent;
  [APPLY_SUGGESTIONS]: AcceptIntent;
  [LABEL_OCCURRENCES]: OccurrencesIntent;
  /** These two act at the start of the range. */
  [APPLY_JOIN]: Anchor;
  [APPLY_SPLIT]: Anchor;
  /** If the new name exists, the two labels merge. */
  [RENAME_LABEL]: RenameIntent;
  /** These two act on the file, or on the project's files in the folder. */
  [WRITE_GUESSES]: Subject & { confidence: number };
  [REMOVE_GUESSES]: Subject;
  /** It answers when the new model is in use. */
  [REFIT]: Subject & { fromScratch?: boolean };
  /** `target` is the URI of a .crf file. */
  [WRITE_MODEL]: Subject & { target: string };
  [FIX_MISTAKE]: Subject & { id: string };
  /** "This is right". It is kept in the project's files, so the place is not reported again. */
  [CONFIRM_LABEL]: Subject & { id: string };
}
