// What stands in an export for the sentences that it leaves out of a document.
import type { Notes } from './codec';
import type { CorpusDocument, Passage } from './document';
import { lengthIn, type OffsetUnit } from './offsets';

/** Spaces take their place, so that every offset is the source's, and no unreviewed word passes for one with no label. */
export function withBlanks(document: CorpusDocument, unit: OffsetUnit, notes: Notes): CorpusDocument {
  if (!document.passages.some(({ leftOut }) => leftOut)) return document;
  notes.add('Documents with spaces in place of their unreviewed sentences, so that offsets hold', document.id);
  const blank = ({ text, ending, line }: Passage): Passage => ({
    text: text.replace(/[^\r\n]+/g, (part) => ' '.repeat(lengthIn(part, unit))),
    ending,
    line,
    reviewed: false,
    marks: [],
    gaps: [],
  });
  return {
    ...document,
    passages: document.passages.flatMap((passage) => [...(passage.leftOut ?? []).map(blank), passage]),
  };
}
