// Rows that hold a text with its labels. Each becomes a record of the JSON format that says the same.
import { itemsOf, tagsIn } from '../cell-lists';
import type { ReadContext, Source } from '../codec';
import type { CorpusDocument } from '../document';
import type { JsonObject, JsonRecord } from '../json';
import type { Table } from '../table';
import { columnsNamed } from '../table-header';
import { looksLikeSpans, type LabelledColumns } from '../table-kind';
import { tableRecords } from '../table-records';
import { FieldReader, keyFor } from '../text-fields';
import { hf } from './hf';
import { jsonl } from './jsonl';
import { isRegion, spansOfRegions } from './label-studio-regions';

export function readLabelledRows(
  source: Source,
  table: Table,
  { kind, text, label }: LabelledColumns,
  context: ReadContext,
): AsyncIterable<CorpusDocument> {
  const { header } = table;
  const [document] = columnsNamed('document', header);
  const idField = context.idField ?? (kind === 'tags' ? header[document] : undefined) ?? keyFor('id', header);
  // The sentences of a document share its id, so a repeat is nothing to note.
  const idKey = kind === 'tags' && idField ? keyFor(idField, header) : undefined;
  const reader = new FieldReader(source, { ...context, textFields: [header[text]], idField: idKey ? '' : idField });
  const recordOf = (place: JsonRecord): JsonRecord[] => {
    const { [header[label]]: cell = '', ...record } = place.record;
    const read = reader.read({ ...place, record });
    reader.requireFields();
    if (!read) return [];
    const fail = (reason: string): never => place.fail(`the "${header[label]}" cell ${reason}`);
    const labels = (kind === 'tags' ? taggedTokens : spannedText)(read.text, String(cell), fail);
    // Label Studio leaves the cell empty where an annotator found nothing.
    if (kind === 'spans' && record.annotation_id && !cell) labels.reviewed = true;
    const others = Object.entries(read.others).filter(([key]) => key !== (idKey === 'id' ? 'source_id' : idKey));
    const fields = Object.fromEntries(
      others.map(([key, value]) => [RESERVED.test(key) ? `source_${key}` : key, value]),
    );
    return [{ ...place, record: { id: idKey ? record[idKey] || undefined : read.id, ...fields, ...labels } }];
  };
  async function* records(): AsyncGenerator<JsonRecord[]> {
    for await (const batch of tableRecords(table)) yield batch.flatMap(recordOf);
  }
  const codec = kind === 'tags' ? hf : jsonl;
  return codec.read({ ...source, isRepeatable: () => false, records: records() }, context);
}

/** Keys that those formats would read as their own. */
const RESERVED = /^(tokens|words|tags|labels?|ner|\w+_tags|upos|token_offsets|spans|reviewed|task)$/;

function taggedTokens(text: string, cell: string, fail: (reason: string) => never): JsonObject {
  const words = itemsOf(text);
  const tags = tagsIn(cell);
  // Chinese and Japanese are tagged by the character.
  const isByCharacter = words.length === 1 && /\p{Lo}/u.test(text) && [...words[0]].length === tags.length;
  const tokens = isByCharacter ? [...words[0]] : words;
  if (tags.length > 0 && tags.length !== tokens.length) fail(`has ${tags.length} tags for ${tokens.length} tokens`);
  return { tokens, ner_tags: tokens.map((_, k) => (/^-?\d+$/.test(tags[k]) ? Number(tags[k]) : (tags[k] ?? null))) };
}

function spannedText(text: string, cell: string, fail: (reason: string) => never): JsonObject {
  if (/^\s*(\[\s*\])?\s*$/.test(cell)) return { text, spans: [] };
  let list: unknown[];
  try {
    list = looksLikeSpans(cell) ? JSON.parse(cell) : fail('');
  } catch {
    return fail('is not a list of spans in JSON');
  }
  if (list.every(isRegion)) {
    const regions = spansOfRegions(list, fail);
    return {
      text,
      spans: regions.map(({ start, end, label, quote }) => ({ start, end, label, text: quote })),
      reviewed: true,
    };
  }
  return {
    text,
    spans: list.map((span) => (Array.isArray(span) ? { start: span[0], end: span[1], label: span[2] } : span)),
  };
}
