// A file's documents, for the Outline and the breadcrumbs.
import {
  SymbolKind,
  type CancellationToken,
  type DocumentSymbol,
  type DocumentSymbolParams,
} from 'vscode-languageserver';
import type { FileDocument } from '../corpus/documents';
import { rangeOfPlace, restUntilQuiet } from '../workspace';
import type { ServerContext } from './server-context';
import { printable } from './wording';

export async function outline(
  { workspace }: ServerContext,
  { textDocument }: DocumentSymbolParams,
  cancellation: CancellationToken,
): Promise<DocumentSymbol[]> {
  // Editors ask after every edit, and the answer walks the whole file.
  await restUntilQuiet();
  const content = workspace.member(textDocument.uri)?.content;
  if (!content || cancellation.isCancellationRequested) return [];
  const documents = content.documents.filter(({ isRun }) => !isRun);
  return documents.map((document, index) => symbolOf(document, index, content.lines));
}

function symbolOf({ id, line, sentences }: FileDocument, index: number, lines: readonly string[]): DocumentSymbol {
  const wholeLine = (at: number): DocumentSymbol['range'] =>
    rangeOfPlace({ line: at, start: 0, end: lines[at].length });
  const header = wholeLine(line ?? sentences[0].line);
  const last = sentences.at(-1);
  const reviewed = sentences.filter((sentence) => sentence.reviewed).length;
  return {
    name: printable(id ?? '').trim() || `Document ${index + 1}`,
    detail: `${reviewed.toLocaleString('en')} of ${sentences.length.toLocaleString('en')} reviewed`,
    kind: SymbolKind.File,
    range: { start: header.start, end: last ? wholeLine(last.line + last.lineCount - 1).end : header.end },
    selectionRange: header,
  };
}
