// Lets a JSON format read other spellings of its records, by rewriting them before its reader sees them.
import { Notes, type Codec, type JsonRecord, type ReadContext, type Source } from './codec';

type Adapter = (source: Source, context: ReadContext) => AsyncGenerator<JsonRecord[]>;

export function withAdaptedRecords(codec: Codec, adapt: Adapter): Codec {
  return {
    ...codec,
    read: (source, context) => codec.read({ ...source, records: repeatable(adapt, source, context) }, context),
  };
}

/** Only the first pass over the records leaves notes. */
function repeatable(adapt: Adapter, source: Source, context: ReadContext): AsyncIterable<JsonRecord[]> {
  let { notes } = context;
  return {
    [Symbol.asyncIterator]() {
      const pass = adapt(source, { ...context, notes });
      notes = new Notes();
      return pass;
    },
  };
}
