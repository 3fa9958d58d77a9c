// Every message that is not standard LSP, typed once. This folder holds data shapes and names, and no logic.
import type { Position, Range, TextDocumentIdentifier } from 'vscode-languageserver';

/** `marginalia-text` is plain text that is only read: it gets suggestions, but cannot hold labels. */
export const LANGUAGE_IDS = ['conll', 'conllu', 'marginalia-tags', 'marginalia-text'];
export const TEMPLATE_LANGUAGE = 'crf-template';
export const PROJECT_FILE = 'marginalia.json';

/** The label of a token that is known to lie outside every span. */
export const OUTSIDE = 'O';

/** What a label is attached to: a run of tokens, every single token, or the words that characters form. */
export type Task = 'spans' | 'tags' | 'segment';

export interface InitializationOptions {
  /** The client draws suggestions itself, so the server offers no inlay hints. */
  decorations?: boolean;
  /** The client runs `command:` links in hovers. */
  commandLinks?: boolean;
  /** Where models are cached between runs. */
  cacheDirectory?: string;
  /** The URIs of the workspace's folders, if it is not trusted. Nothing outside them is then read or written. */
  untrustedFolders?: string[];
}

/** The `marginalia` section of the editor's settings. */
export interface Settings {
  confidenceThreshold: number;
}

// Client to server: requests.

export const SUGGESTIONS = 'marginalia/suggestions';

export interface SuggestionsParams {
  textDocument: TextDocumentIdentifier;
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

export interface LabelledRange {
  range: Range;
  label: string;
}

export interface Suggestion extends LabelledRange {
  confidence: number;
}

export interface View {
  /** The whole sentences that the answer covers. It is empty while the model's answer is still to come. */
  range: Range;
  task: Task;
  marks: Mark[];
  labels: LabelInfo[];
  /** In running text, the markup around the words, which is drawn quietly. */
  markup: Range[];
  /** In a segmentation of running text, where a boundary is suggested. Words then have no marks. */
  boundaries: Position[];
  /** The sentence at the focus, and the tokens in it whose suggestion the last edit changed. */
  focus?: { range: Range; changed: Range[] };
}

/** One span as it is drawn. A `guess` is written in the file; a `suggestion` is not. */
export interface Mark {
  kind: 'label' | 'guess' | 'suggestion';
  label: string;
  /** The text to highlight. Each range lies within one line. */
  ranges: Range[];
  /** Text to draw that is not in the file, such as `B-PER` beside an empty cell. */
  captions: { position: Position; text: string }[];
}

export interface LabelInfo {
  name: string;
  /** `#rrggbb`. */
  color: string;
  key?: string;
  /** How often the project's files hold this label. */
  count: number;
}

export const CHOICES = 'marginalia/choices';

export interface ChoicesParams {
  textDocument: TextDocumentIdentifier;
  range: Range;
}

/** What the label picker offers. The answer is null where the range holds no token. */
export interface ChoicesResult {
  /** The selected tokens or, for a bare cursor, the span under it. */
  anchor: Anchor;
  /** Every label of the project, the most likely first. */
  choices: { label: string; probability?: number }[];
}

// Server to client.

/**
 * Comes with the parameters of `workspace/applyEdit`. A closed file has no version to protect it, so each is named with
 * the digest of the text that its edits were made for: the SHA-1, in hex, of its lines joined by LF.
 */
export interface ClosedFiles {
  digests?: Record<string, string>;
}

/** Sent when a project's state or model changes, and when a document opens. It is also the cue to repaint. */
export const STATUS = 'marginalia/status';

export interface Status {
  /** The project's open documents. */
  uris: string[];
  modelRevision: number;
  /** `empty`: nothing to learn from yet. `training`: a refit is running. */
  state: 'empty' | 'training' | 'ready' | 'error';
  /** A few words, such as "312 sentences" or "No labels yet". */
  summary: string;
  /** Plain text that says why, and what to do next. */
  detail: string;
}

// Client to server: `workspace/executeCommand`, each with one argument.

/** A place in one version of a document. The server follows it through later edits. */
export interface Anchor {
  uri: string;
  version: number;
  range: Range;
  /** The tokens that the range held, joined by spaces. If they are no longer there, the command is refused. */
  text?: string;
}

export const APPLY_LABEL = 'marginalia.applyLabel';

export interface LabelIntent extends Anchor {
  /** A type without its prefix, `O`, or null to clear the label. */
  label: string | null;
}

export const APPLY_SUGGESTIONS = 'marginalia.applySuggestions';

export interface AcceptIntent extends Anchor {
  scope: 'span' | 'sentence' | 'selection';
  /** What the user saw at this version. It is accepted in place of the model's present view, and nothing else is. */
  shown?: Shown;
}

export interface Shown {
  version: number;
  range: Range;
  suggestions: LabelledRange[];
}

/** A screen on which nothing has been painted yet. */
export const NOTHING_SHOWN: Shown = {
  version: 0,
  range: { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } },
  suggestions: [],
};

/** Reports through work-done progress, can be cancelled, and answers when the new model is in use. */
export const REFIT = 'marginalia.refit';

export interface RefitIntent {
  uri: string;
  fromScratch?: boolean;
}
