// Which documents are ours, and how places in them are spelled on the wire.
import {
  Disposable,
  Position,
  Range,
  Selection,
  languages,
  window,
  workspace,
  type TextDocument,
  type TextEditor,
} from 'vscode';
import type * as lsp from 'vscode-languageclient';
import { LANGUAGE_IDS, type Anchor, type TextSelection } from '../../../server/src/protocol';

/** Plain text that gets suggestions, but cannot hold labels. */
export const PLAIN_TEXT = 'marginalia-text';

export const DOCUMENT_SELECTOR = LANGUAGE_IDS.flatMap((language) =>
  ['file', 'untitled'].map((scheme) => ({ language, scheme })),
);

export function isCorpus(document: TextDocument): boolean {
  return languages.match(DOCUMENT_SELECTOR, document) > 0;
}

export function holdsLabels(document: TextDocument): boolean {
  return isCorpus(document) && document.languageId !== PLAIN_TEXT;
}

/** Whether a sentence runs along a line, as opposed to down a column. */
export function isRunningText({ languageId }: TextDocument): boolean {
  return languageId === 'marginalia-tags' || languageId === PLAIN_TEXT;
}

/** Tells of another active editor, and of a change of language, which arrives as a newly opened document. */
export function onDidChangeActiveDocument(listener: () => void): Disposable {
  return Disposable.from(window.onDidChangeActiveTextEditor(listener), workspace.onDidOpenTextDocument(listener));
}

/** The editor that a command acts on. Where there is none, the user is told. */
export function requireCorpusEditor(): TextEditor | undefined {
  const editor = window.activeTextEditor;
  if (editor && isCorpus(editor.document)) return editor;
  void window.showInformationMessage(
    'Open a .tags or column file first, or run "Marginalia: Start Annotating" on a text.',
  );
  return undefined;
}

export function anchorAtSelection({ document, selection }: TextEditor): Anchor {
  return { uri: document.uri.toString(), version: document.version, range: toProtocolRange(selection) };
}

export function toProtocolPosition({ line, character }: Position): lsp.Position {
  return { line, character };
}

export function toProtocolRange({ start, end }: Range): lsp.Range {
  return { start: toProtocolPosition(start), end: toProtocolPosition(end) };
}

export function toProtocolSelection({ anchor, active }: Selection): TextSelection {
  return { anchor: toProtocolPosition(anchor), active: toProtocolPosition(active) };
}

export function toPosition({ line, character }: lsp.Position): Position {
  return new Position(line, character);
}

export function toRange({ start, end }: lsp.Range): Range {
  return new Range(toPosition(start), toPosition(end));
}

export function toSelection({ anchor, active }: TextSelection): Selection {
  return new Selection(toPosition(anchor), toPosition(active));
}
