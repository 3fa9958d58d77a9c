/** Turns a cell into the text that a feature uses. Undefined means that the feature does not apply. */
export type CellView = (cell: string) => string | undefined;

/** A cell relative to the current token, seen through a view. */
export interface Macro {
  offset: number;
  /** A fixed row of the sentence, in place of the offset: 1 is its first, and -1 its last. */
  row?: number;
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

/** The cell in a fixed row. */
export function cellInRow(cells: string[], row: number): string {
  const at = row < 0 ? cells.length + row : row - 1;
  return cells[at] ?? edgeText(at < 0 ? at : at - cells.length + 1);
}

/** The attribute as a string, for people to read. */
export function expand({ texts, macros }: Rule, columns: string[][], position: number): string | undefined {
  let text = texts[0];
  for (const [index, macro] of macros.entries()) {
    const piece = pieceOf(macro, columns[macro.column], position);
    if (piece === undefined) return undefined;
    text += piece + texts[index + 1];
  }
  return text;
}

function pieceOf({ offset, row, view }: Macro, cells: string[], position: number): string | undefined {
  if (row !== undefined) return view(cellInRow(cells, row));
  const at = position + offset;
  return at < 0 ? edgeText(at) : at >= cells.length ? edgeText(at - cells.length + 1) : view(cells[at]);
}
