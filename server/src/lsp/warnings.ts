// Warnings that depend on more than one sentence.
import { DiagnosticSeverity, type Diagnostic, type Range } from 'vscode-languageserver';
import type { PlacedSentence } from '../corpus/format';
import { METADATA } from '../corpus/running/tags-markup';
import { caseTwins } from '../corpus/schemes';
import { staleDocuments } from '../exchange/formats/tags';
import { rangeOf, rangeOfPlace, type MemberFile } from '../workspace';
import { SOURCE } from './wording';

const MOST_CASE_WARNINGS = 20;

/** Marks the rarer of two labels that differ only in case: in view, and where it first occurs. */
export function caseWarnings({ project, content }: MemberFile, inView: PlacedSentence[]): Diagnostic[] {
  const counts = project.tally.labels;
  return caseTwins(counts.keys()).flatMap((twins) => {
    const [usual, ...others] = twins.sort((a, b) => counts.get(b)! - counts.get(a)!);
    const first = content.sentences.find(({ spans }) => spans.some(({ label }) => others.includes(label)));
    return [...new Set(first ? [first, ...inView] : [])]
      .flatMap((sentence) =>
        sentence.spans.filter(({ label }) => others.includes(label)).map((span) => ({ sentence, span })),
      )
      .slice(0, MOST_CASE_WARNINGS)
      .map(({ sentence, span }) =>
        warning(
          rangeOf(content.locate(sentence), span),
          `The labels ${span.label} and ${usual} differ only in case. "Rename or Merge Label" makes them one.`,
        ),
      );
  });
}

/** Marks imported annotations that ride along as metadata, once the text under them has changed. */
export function staleWarnings(
  { content: { formatName, format, lines } }: MemberFile,
  first: number,
  last: number,
): Diagnostic[] {
  const message =
    'The text of this document has changed, so its imported relations and nested spans no longer fit it. An export will leave them out.';
  const stale = formatName === 'tags' ? staleDocuments(lines, first, last, format.spelling.task === 'segment') : [];
  return stale.map((opening) => {
    // The metadata is folded away, so the mark goes on the document's first word.
    let line = opening;
    while (line < lines.length - 1 && (lines[line].startsWith(METADATA) || lines[line].trim() === '')) line++;
    return warning(rangeOfPlace({ line, start: 0, end: /^(✓ )?\s*\S{0,20}/u.exec(lines[line])![0].length }), message);
  });
}

function warning(range: Range, message: string): Diagnostic {
  return { range, message, severity: DiagnosticSeverity.Warning, source: SOURCE };
}
