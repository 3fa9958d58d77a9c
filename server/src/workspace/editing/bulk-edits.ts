// Edits of many sentences or files at once.
import { hasError, type Edit, type PlacedSentence } from '../../corpus/format';
import type { Annotation, Extent } from '../../corpus/sentence';
import type { MemberFile } from '../project/project';

export interface EditPlan {
  edits: Map<MemberFile, Edit[]>;
  /** How many spans the edits change. */
  count: number;
  /** A change to a file that is not a corpus. */
  other?: { uri: string; before: string; after: string };
}

/** A sentence's new labels and how many spans that changes, or undefined to leave it alone. */
export type Rewrite = (sentence: PlacedSentence, member: MemberFile) => { next: Annotation; count: number } | undefined;

const NOTHING: Extent = { start: 0, end: 0 };

export function planEdits(members: MemberFile[], rewrite: Rewrite): EditPlan {
  const result: EditPlan = { edits: new Map(), count: 0 };
  for (const member of members) {
    const { format, lines, sentences } = member.content;
    const edits = sentences.flatMap((sentence) => {
      const change = rewrite(sentence, member);
      if (!change || hasError(sentence)) return [];
      result.count += change.count;
      return format.write(lines, sentence, change.next, NOTHING);
    });
    if (edits.length > 0) result.edits.set(member, edits);
  }
  return result;
}
