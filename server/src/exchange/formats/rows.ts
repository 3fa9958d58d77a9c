// A CSV or TSV file with one text a row.
import { asId } from '../../corpus/documents';
import type { Codec } from '../codec';
import { passagesOf } from '../document';
import { tableRecords } from '../table-records';
import { FieldReader } from '../text-fields';
import { text as plainText } from './running';

export const rows: Codec = {
  ...plainText,
  async *read(source, context) {
    const { task = 'spans', tokenizer, cuts } = context;
    const reader = new FieldReader(source, context);
    for await (const place of tableRecords(source, context.textFields)) {
      const read = reader.read(place);
      // Every row has the header's fields, so the first shows whether one is missing.
      reader.requireFields();
      if (!read) continue;
      const { text, id, others } = read;
      const passages = passagesOf({ text, marks: [], reviewed: false }, task, place.line);
      const fields = Object.keys(others).length > 0 ? others : undefined;
      yield { id: asId(id), fields, task, tokenizer, cuts, passages, isRun: false };
    }
  },
};
