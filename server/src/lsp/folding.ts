// Folds the data that an import leaves in a .tags file, which can be many times as long as the text.
import { FoldingRangeKind, type FoldingRange, type FoldingRangeParams } from 'vscode-languageserver';
import type { ServerContext } from './server-context';

function isImportedData(line: string): boolean {
  return /^%% (document|sentences?): \{/.test(line);
}

/** Each run of such lines folds into the line above it. Editors can be set to fold imports when a file opens. */
export function foldingRanges({ workspace }: ServerContext, { textDocument }: FoldingRangeParams): FoldingRange[] {
  const content = workspace.member(textDocument.uri)?.content;
  if (content?.formatName !== 'tags') return [];
  const { lines } = content;
  const ranges: FoldingRange[] = [];
  for (let line = 1; line < lines.length; line++) {
    if (!isImportedData(lines[line])) continue;
    const last = ranges.at(-1);
    if (last?.endLine === line - 1) last.endLine = line;
    else ranges.push({ startLine: line - 1, endLine: line, kind: FoldingRangeKind.Imports });
  }
  return ranges;
}
