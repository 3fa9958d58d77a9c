// The rows of a CSV or TSV file, as records under its header.
import { InputError } from '../corpus/input-error';
import type { Source } from './codec';
import type { JsonRecord } from './json';
import { openTable, type Table } from './table';
import { isEmpty } from './table-dialect';
import { namesCorpusColumns } from './table-header';
import { keyFor } from './text-fields';

/** `names` are fields that the header is expected to have. */
export function openRecords(source: Source, names?: string[]): Promise<Table> {
  return openTable(source, (cells) =>
    names ? names.every((name) => keyFor(name, cells)) : !!keyFor('text', cells) || namesCorpusColumns(cells),
  );
}

export async function* tableRecords(table: Table): AsyncGenerator<JsonRecord[]> {
  const { header, headerLine, name } = table;
  for await (const rows of table.rows('texts')) {
    const filled = rows.filter(({ cells, line }) => line > headerLine && !isEmpty(cells));
    if (filled.length > 0) yield filled.map(({ cells, line }) => recordOf(header, cells, name, line));
  }
}

function recordOf(header: string[], cells: string[], file: string, line: number): JsonRecord {
  const fail = (reason: string): never => {
    throw new InputError(reason, file, line);
  };
  if (!isEmpty(cells.slice(header.length)))
    fail(`expected ${header.length} cells, as in the header, but found ${cells.length}; put quotes around the text`);
  const entries = header.flatMap((name, column): [string, string][] => {
    const cell = cells[column] ?? '';
    if (name !== '' && header.indexOf(name) === column) return [[name, cell]];
    return cell === '' ? [] : [[`${name || 'column'} ${column + 1}`, cell]];
  });
  return { record: Object.fromEntries(entries), line, fail };
}
