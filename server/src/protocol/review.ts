// Deciding what to look at next: the review queue and the mistake finder. A `uri` is any file or folder of a project.
import type { Range } from 'vscode-languageserver';

export const QUEUE = 'marginalia/queue';

export interface QueueParams {
  uri: string;
  count: number;
}

/** Unreviewed sentences, the most informative first. Test files are left out. */
export interface QueueResult {
  items: QueueItem[];
  /** How many unreviewed sentences the project has. */
  remaining: number;
}

export interface QueueItem {
  uri: string;
  /** From the first token to the last. */
  range: Range;
  text: string;
  /** A random one keeps the data representative. */
  reason: 'uncertain' | 'random';
  /** How many wrong suggestions the model expects here. */
  expectedFixes?: number;
}

/**
 * `{uri, workDoneToken?}`. It cross-validates, reports progress and can be cancelled. In open files, each mistake is
 * then also a diagnostic with quick fixes.
 */
export const FIND_MISTAKES = 'marginalia/findMistakes';

/** `{uri}`. The mistakes of the last search that still stand, where they are now. */
export const MISTAKES = 'marginalia/mistakes';

/** Both requests above answer with a ranked list of up to 1,000. As those are settled, later ones move up into it. */
export interface Mistake {
  id: string;
  uri: string;
  range: Range;
  text: string;
  before: string;
  after: string;
  /** What the file says, which is `O` for a missed span. */
  label: string;
  suggested: string;
  /** The tokens of the suggestion, where its edges differ. */
  suggestedText?: string;
  score: number;
  /** `inconsistent`: the same string mostly has the suggested label elsewhere. */
  kind: 'unlikely' | 'inconsistent';
  /** How many stand in the project, including those that the list has no room for. */
  total: number;
}

/** The code of a mistake's diagnostic, whose `data` is the mistake's id. */
export const LIKELY_MISTAKE = 'likely-mistake';

/** Holds the answers to `CONFIRM_LABEL`. It lies beside marginalia.json, or beside a file that stands alone. */
export const CONFIRMED_FILE = 'marginalia-confirmed.jsonl';

// Commands, for `workspace/executeCommand`.

export const FIX_MISTAKE = 'marginalia.applyMistakeFix';
/** "This is right". It is kept in the project's files, so the place is not reported again. */
export const CONFIRM_LABEL = 'marginalia.confirmLabel';

export interface MistakeIntent {
  uri: string;
  id: string;
}
