/** Turns a cell into the text that a feature uses. Undefined means that the feature does not apply. */
export type CellView = (cell: string) => string | undefined;

/** A cell relative to the current token, seen through a view. */
export interface Macro {
  offset: number;
  column: number;
  view: CellView;
}

/** One attribute for each token: `texts[0] + macros[0] + texts[1] + ...`. There is one more text than macros. */
export interface Rule {
  texts: string[];
  macros: Macro[];
}

export const asWritten: CellView = (cell) => cell;

/** What a macro reads outside the sentence, as in CRF++: `_B-1` just before it, `_B+1` just after. */
export function edgeText(distance: number): string {
  return distance < 0 ? `_B${distance}` : `_B+${distance}`;
}

/** The attribute as a string, for people to read. */
export function expand({ texts, macros }: Rule, columns: string[][], position: number): string | undefined {
  let text = texts[0];
  for (const [index, { offset, column, view }] of macros.entries()) {
    const cells = columns[column];
    const at = position + offset;
    const piece = at < 0 ? edgeText(at) : at >= cells.length ? edgeText(at - cells.length + 1) : view(cells[at]);
    if (piece === undefined) return undefined;
    text += piece + texts[index + 1];
  }
  return text;
}
