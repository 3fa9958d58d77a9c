// Requests and commands about a whole project. A `uri` is any file of the project, or a folder at or below its root.
import type { Range } from 'vscode-languageserver';
import type { Anchor, LabelInfo, Task } from './messages';

/** Creates working files and marginalia.json. It fails with a message for the user. */
export const START = 'marginalia/start';

export interface StartParams {
  /** A text file, or a folder of .txt files. An untitled document is given a file name by the client. */
  uri: string;
  /** The editor's text for that file, or the selected part of it. Without it, the file is read from disk. */
  text?: string;
  isSelection?: boolean;
  task: Task;
  labels: string[];
}

export interface StartResult {
  /** The working files, in order. */
  files: { uri: string; /** It was there already, and was left as it is. */ existed: boolean }[];
}

/** The answer is null where there is no project. */
export const OVERVIEW = 'marginalia/overview';

export interface OverviewParams {
  uri: string;
}

export interface Overview {
  /** The URI of marginalia.json. A file that stands alone has none. */
  projectFile?: string;
  task: Task;
  labels: LabelInfo[];
  files: { uri: string; role: 'train' | 'test'; sentences: number; reviewed: number }[];
}

/** The places in the project where the anchor's tokens stand without a label, or as `O`. */
export const OCCURRENCES = 'marginalia/occurrences';

export interface OccurrencesResult {
  text: string;
  /** The label or suggestion that the anchor has, if any. */
  label?: string;
  occurrences: Occurrence[];
}

export interface Occurrence {
  /** It stops matching if the sentence changes. */
  id: string;
  uri: string;
  range: Range;
  /** The words on each side. */
  before: string;
  after: string;
  /** Someone has said that it is `O`, if only by accepting its sentence. */
  isOutside: boolean;
}

// Commands, for `workspace/executeCommand`. Each answers true, or false after telling the user why not. Those that
// change files send one workspace edit, and tell the user how much they changed.

export const LABEL_OCCURRENCES = 'marginalia.applyToOccurrences';

export interface OccurrencesIntent extends Anchor {
  label: string;
  /** Without it, all that are not `O`. */
  ids?: string[];
}

/** If the new name exists, the two labels merge. */
export const RENAME_LABEL = 'marginalia.applyRename';

export interface RenameIntent {
  uri: string;
  from: string;
  to: string;
}

/** Takes a `RenameIntent`, and answers with the label that it would merge into, or null. */
export const MERGE_TARGET = 'marginalia/mergeTarget';

/** On the file, or on the project's files in the folder. It reports progress and can be cancelled. */
export const WRITE_GUESSES = 'marginalia.writeGuesses';

export interface GuessesIntent {
  uri: string;
  confidence: number;
}

/** On the file, or on the project's files in the folder. */
export const REMOVE_GUESSES = 'marginalia.removeGuesses';

export const WRITE_MODEL = 'marginalia.writeModel';

export interface ModelIntent {
  uri: string;
  /** The URI of the .crf file to write. */
  target: string;
}
