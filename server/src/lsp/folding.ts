// Folds the data that an import leaves in a .tags file, which can be many times as long as the text.
import { FoldingRangeKind, type FoldingRange, type FoldingRangeParams } from 'vscode-languageserver';
import { headerOf, isHeaderData } from '../corpus/documents';
import { opinionLineOf } from '../corpus/running/opinions';
import { describesLineAbove } from '../corpus/running/source-tokens';
import { METADATA } from '../corpus/running/tags-markup';
import type { ServerContext } from './server-context';

/**
 * Data folds only into the header or the sentence that it belongs to, since deleting a folded line deletes all that it
 * hides. Editors can be set to fold imports when a file opens.
 */
export function foldingRanges({ workspace }: ServerContext, { textDocument }: FoldingRangeParams): FoldingRange[] {
  const content = workspace.member(textDocument.uri)?.content;
  if (content?.formatName !== 'tags') return [];
  const { lines } = content;
  const ranges: FoldingRange[] = [];
  for (let line = 1; line < lines.length; line++) {
    const above = lines[line - 1];
    const isText = !above.startsWith(METADATA);
    const belongs = isHeaderData(lines[line]) ? headerOf('tags', above) : isText && describesLineAbove(lines[line]);
    const endLine = (isText ? opinionLineOf(lines, line - 1) : undefined) ?? (belongs ? line : undefined);
    if (endLine !== undefined) ranges.push({ startLine: line - 1, endLine, kind: FoldingRangeKind.Imports });
  }
  return ranges;
}
