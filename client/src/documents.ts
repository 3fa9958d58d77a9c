// Which documents are ours, and how places in them are spelled on the wire.
import { languages, Position, Range, window, type TextDocument, type TextEditor } from 'vscode';
import type * as lsp from 'vscode-languageclient';
import { LANGUAGE_IDS, type Anchor } from '../../server/src/protocol/messages';

export const DOCUMENT_SELECTOR = LANGUAGE_IDS.flatMap((language) =>
  ['file', 'untitled'].map((scheme) => ({ language, scheme })),
);

export function isCorpus(document: TextDocument): boolean {
  return languages.match(DOCUMENT_SELECTOR, document) > 0;
}

/** The editor that a command acts on. Where there is none, the user is told. */
export function requireCorpusEditor(): TextEditor | undefined {
  const editor = window.activeTextEditor;
  if (editor && isCorpus(editor.document)) return editor;
  void window.showInformationMessage('Open a corpus first, or set the language of this file to CoNLL or CoNLL-U.');
  return undefined;
}

export function anchorAtSelection({ document, selection }: TextEditor): Anchor {
  return { uri: document.uri.toString(), version: document.version, range: toProtocolRange(selection) };
}

export function toProtocolRange({ start, end }: Range): lsp.Range {
  return {
    start: { line: start.line, character: start.character },
    end: { line: end.line, character: end.character },
  };
}

export function toRange({ start, end }: lsp.Range): Range {
  return new Range(new Position(start.line, start.character), new Position(end.line, end.character));
}
