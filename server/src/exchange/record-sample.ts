// The first records of a table or a JSON file, to tell what it holds and to show its fields.
import type { FormatName } from '../corpus/formats';
import type { Source } from './codec';
import { jsonRecords, type JsonObject, type JsonRecord } from './json';

const SAMPLE_RECORDS = 50;

export async function sampleOf(source: Source, format: FormatName): Promise<JsonObject[]> {
  const sample: JsonObject[] = [];
  for await (const records of format === 'rows' ? rowsOf(source) : jsonRecords(source))
    for (const { record } of records) if (sample.push(record) === SAMPLE_RECORDS) return sample;
  return sample;
}

async function* rowsOf(source: Source): AsyncGenerator<JsonRecord[]> {
  // The CSV parser takes time to load.
  const { openRecords, tableRecords } = await import('./table-records');
  yield* tableRecords(await openRecords(source));
}
