// The first records of a table or a JSON file, to tell what it holds and to show its fields.
import type { FormatName } from '../corpus/formats';
import type { Source } from './codec';
import { jsonRecords, type JsonObject, type JsonRecord } from './json';

const SAMPLE_RECORDS = 50;

export async function sampleOf(source: Source, format: FormatName): Promise<JsonObject[]> {
  // The CSV parser takes time to load.
  const records = format === 'rows' ? (await import('./table-records')).tableRecords(source) : eachRecord(source);
  const sample: JsonObject[] = [];
  for await (const { record } of records) if (sample.push(record) === SAMPLE_RECORDS) break;
  return sample;
}

async function* eachRecord(source: Source): AsyncGenerator<JsonRecord> {
  for await (const records of jsonRecords(source)) yield* records;
}
