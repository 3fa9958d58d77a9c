// Edits of the lines that hold other models' guesses in a .tags file.
import type { FileContent } from '../../corpus/file-content';
import type { Lines } from '../../corpus/format';
import type { MarkedText } from '../../corpus/running/marked-text';
import { isOpinionLine, opinionLineOf, opinionLines, opinionPlaceOf } from '../../corpus/running/opinions';
import { TagsFormat } from '../../corpus/running/tags';
import type { MemberFile } from '../project/project';
import type { EditPlan } from './bulk-edits';
import { replaceLines, type LinesEdit } from './selection';

/** Gives the sentence on a line these opinions, of which there is at least one. */
export function opinionEdits(lines: Lines, line: number, marked: MarkedText): LinesEdit[] {
  const [fresh] = opinionLines(marked);
  const own = opinionLineOf(lines, line);
  if (own !== undefined) return lines[own] === fresh ? [] : [replaceLines(lines, own, own, [fresh])];
  const above = opinionPlaceOf(lines, line) - 1;
  const end = lines[above].length;
  return [{ line: above, start: end, endLine: above, end, text: `\n${fresh}` }];
}

/** Those that no longer fit their sentence go too. */
export function opinionRemovals({ format, lines }: FileContent): LinesEdit[] {
  if (!(format instanceof TagsFormat)) return [];
  return lines.flatMap((text, line) => {
    if (line === 0 || !isOpinionLine(text)) return [];
    return { line: line - 1, start: lines[line - 1].length, endLine: line, end: text.length, text: '' };
  });
}

export function opinionRenamings({ format, lines, sentences }: FileContent, from: string, to: string): LinesEdit[] {
  if (!(format instanceof TagsFormat) || format.task === 'segment') return [];
  return sentences
    .filter(({ opinion }) => opinion)
    .flatMap(({ line }) => {
      const { marked } = format.readLine(lines, line)!;
      const guesses = marked.opinions!.flatMap(({ spans }) => spans).filter(({ label }) => label === from);
      for (const guess of guesses) guess.label = to;
      return guesses.length > 0 ? opinionEdits(lines, line, marked) : [];
    });
}

export function withOpinionEdits(
  plan: EditPlan,
  members: readonly MemberFile[],
  editsOf: (content: FileContent) => LinesEdit[],
): EditPlan {
  const edits = new Map(plan.edits);
  for (const member of members) {
    const all = [...(edits.get(member) ?? []), ...editsOf(member.content)];
    all.sort((a, b) => a.line - b.line || a.start - b.start);
    if (all.length > 0) edits.set(member, all);
  }
  return { ...plan, edits };
}
