// Annotation mode. Each key is one request, and the client sends the next only when it has applied the answer.
import type { Position, TextEdit } from 'vscode-languageserver';
import type { Shown } from './messages';

export const ACT = 'marginalia/act';

export type Action =
  /** Widens the selection to whole tokens. */
  | { kind: 'snap' }
  /** `span` is any label, guess, suggestion or run of capitalised words. `extend` works with `token`, in one sentence. */
  | { kind: 'move'; by: 'token' | 'span' | 'sentence' | 'doubt'; direction: 1 | -1; extend?: boolean }
  /** `O` says "not an entity", and null clears. A bare cursor stands for the span under it. */
  | { kind: 'label'; label: string | null }
  /** Applies the label that has this key, if any. In a segmentation, a digit is the length of the word at the cursor. */
  | { kind: 'key'; key: string }
  /** Shows the sentence's next or previous most likely reading in place of the best. */
  | { kind: 'reading'; direction: 1 | -1 }
  | { kind: 'moveEdge'; edge: 'start' | 'end'; direction: 1 | -1 }
  /** In a segmentation, flips the gap at the cursor as it was shown. Elsewhere, accepts the selected suggestion. */
  | { kind: 'toggle' }
  /** Accepts what was shown, marks the sentence reviewed, and moves to the next one that is not. */
  | { kind: 'accept' }
  /** Moves on in the same way, and changes nothing. */
  | { kind: 'skip' };

export interface TextSelection {
  anchor: Position;
  active: Position;
}

export interface ActParams {
  uri: string;
  /** The version that the selection belongs to. It may be an earlier one. */
  version: number;
  selection: TextSelection;
  action: Action;
  /** What was painted when the key was pressed, for `accept` and `toggle`. A sentence that it lacks is not accepted. */
  shown?: Shown;
}

export interface ActResult {
  /** The version that the edits apply to. If the document has moved on, send the request again. */
  version: number;
  edits: TextEdit[];
  /** Where the selection belongs once the edits are in: on whole tokens or, in a segmentation, empty at a gap. */
  selection: TextSelection;
  /** Plain text for the status bar, such as why nothing happened. */
  message?: string;
  /** The key was `accept`, and its sentence is reviewed once the edits are in. */
  isDone?: boolean;
}
