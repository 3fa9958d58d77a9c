import type { ReadOptions } from '../corpus/format';
import type { ModelDesign } from '../tagger/model/design';

type Columns = Pick<ReadOptions, 'tokenColumn' | 'labelColumn' | 'inputCount'>;

/** Where a model expects its columns in a file of this format. What the user gives comes first. */
export function columnsFor(format: string, given: Columns, model: ModelDesign | undefined): Columns {
  const trained = model?.source?.format === format ? model.source : undefined;
  const tokenColumn = given.tokenColumn ?? trained?.tokenColumn;
  if (!model || format !== 'conll') return { tokenColumn, labelColumn: given.labelColumn ?? trained?.labelColumn };
  const { inputCount } = model;
  const skipped = (trained?.labelColumn ?? inputCount) - inputCount;
  // A label that came right after the inputs does so in any file, whether or not its rows are numbered.
  const follows = skipped === 0 || skipped === (trained?.tokenColumn ?? 1);
  // A model that does not say otherwise may have learned from row numbers, as its first of several inputs.
  const startsAtFirst = trained && trained.inputCount === undefined && skipped === 0 && inputCount > 1;
  return {
    tokenColumn: tokenColumn ?? (startsAtFirst ? 0 : undefined),
    labelColumn: given.labelColumn ?? (follows ? undefined : trained?.labelColumn),
    inputCount,
  };
}
