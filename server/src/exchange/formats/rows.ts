// A CSV or TSV file with one text a row.
import { asId } from '../../corpus/documents';
import { InputError } from '../../corpus/input-error';
import type { Codec, ReadContext, Source } from '../codec';
import { passagesOf, type CorpusDocument } from '../document';
import type { Table } from '../table';
import { holdsSpanTags, labelledColumnsOf, looksLikeSpans } from '../table-kind';
import { openRecords, tableRecords } from '../table-records';
import { FieldReader } from '../text-fields';
import { readLabelledRows } from './labelled-rows';
import { text as plainText } from './running';

export const rows: Codec = {
  ...plainText,
  async *read(source, context) {
    const table = await openRecords(source, context.textFields);
    const { header, sample } = table;
    const missing = [context.tokenColumn, context.labelColumn].find((column = -1) => column >= header.length);
    if (missing !== undefined) throw new InputError(`there is no column ${missing + 1}`, source.name, table.headerLine);
    const columns = labelledColumnsOf(table, context);
    header.forEach((name, column) => {
      if (column === columns?.label) return;
      if (holdsSpanTags(table, column) || sample.some((row) => looksLikeSpans(row[column] ?? '')))
        context.notes.add({ reason: 'Columns of labels that were not read', remedy: 'labelColumn' }, `"${name}"`);
    });
    yield* columns ? readLabelledRows(source, table, columns, context) : readTexts(source, table, context);
  },
};

async function* readTexts(source: Source, table: Table, context: ReadContext): AsyncGenerator<CorpusDocument> {
  const { task = 'spans', tokenizer, cuts, tokenColumn } = context;
  const textFields = tokenColumn === undefined ? context.textFields : [table.header[tokenColumn]];
  const reader = new FieldReader(source, { ...context, textFields });
  for await (const records of tableRecords(table)) {
    for (const place of records) {
      const read = reader.read(place);
      // Every row has the header's fields, so the first shows whether one is missing.
      reader.requireFields();
      if (!read) continue;
      const { text, id, others } = read;
      const passages = passagesOf({ text, marks: [], reviewed: false }, task, place.line);
      const fields = Object.keys(others).length > 0 ? others : undefined;
      yield { id: asId(id), fields, task, tokenizer, cuts, passages, isRun: false };
    }
  }
}
