import type { Codec } from './codec';
import { unitsOf } from './document';
import { jsonRecords, recordSink, type JsonObject, type JsonRecord } from './json';
import type { OffsetUnit } from './offsets';
import {
  failInMetadata,
  noteExtras,
  prepareStandoff,
  readStandoff,
  type Decoded,
  type Encodable,
  type SourceSpan,
  type Standoff,
} from './standoff';
import { originIn } from './token-rows';

interface JsonStandoff<Raw> extends Standoff {
  isArray?: boolean;
  keepsPredictionsApart?: boolean;
  isAnswered?(record: JsonObject): boolean;
  decode(record: JsonObject, fail: JsonRecord['fail']): Decoded<Raw>;
  /** `record` is the source's own, or empty. */
  encode(record: JsonObject, content: Encodable<Raw>): JsonObject;
  /** By default the text is the record's `text`. */
  withText?(record: JsonObject, text: string): JsonObject;
}

export function jsonCodec<Raw>(format: JsonStandoff<Raw>): Codec {
  const withText = format.withText ?? ((record: JsonObject, text: string): JsonObject => ({ ...record, text }));
  return {
    keepsPredictionsApart: format.keepsPredictionsApart,
    isAnswered: (document) => format.isAnswered?.(originIn<JsonObject>(document, format.name) ?? {}) ?? false,
    async *read(source, context) {
      for await (const records of jsonRecords(source, true)) {
        for (const place of records) {
          yield readStandoff(
            format,
            format.decode(place.record, place.fail),
            withText(place.record, ''),
            { ...place, name: source.name },
            context,
          );
        }
      }
    },
    writer(context) {
      const sink = recordSink(context, format.isArray ?? false);
      const units = new Set<OffsetUnit>();
      return {
        get readOptions() {
          return { offsets: units.size === 1 ? [...units][0] : undefined };
        },
        write: (document) =>
          sink.add(
            unitsOf(document).map((unit) => {
              const own = originIn<JsonObject>(unit, format.name);
              const content = prepareStandoff(
                format,
                unit,
                own && ((text) => format.decode(withText(own, text), failInMetadata)),
                context,
              );
              const record = withText(own ?? {}, content.text);
              const written = content.isSame ? record : format.encode(record, content);
              units.add(content.unit);
              noteExtras(format, unit, content.unit, () => format.decode(written, failInMetadata), context.notes);
              return written;
            }),
          ),
        end: sink.end,
      };
    },
  };
}

export function textAt(record: JsonObject, key: string, fail: JsonRecord['fail']): string {
  return typeof record[key] === 'string' ? record[key] : fail(`the record has no "${key}"`);
}

/** The offsets are checked against the text later. Some tools number their labels. */
export function spanOf<Raw>(
  raw: Raw,
  [start, end, label, quote]: unknown[],
  fail: JsonRecord['fail'],
  isGuess: boolean = false,
  extra?: string,
): SourceSpan<Raw> {
  const name = typeof label === 'number' ? String(label) : label;
  if (!Number.isInteger(start) || !Number.isInteger(end) || typeof name !== 'string' || name.trim() === '')
    return fail('a span needs a label, and whole numbers for its start and end');
  return {
    start: start as number,
    end: end as number,
    label: name,
    isGuess,
    extra,
    raw,
    quote: typeof quote === 'string' ? quote : undefined,
  };
}
