import type { Codec } from './codec';
import { unitsOf } from './document';
import { jsonRecords, recordSink, type JsonObject, type JsonRecord } from './json';
import {
  prepareStandoff,
  readStandoff,
  type Decoded,
  type Encodable,
  type SourceSpan,
  type Standoff,
} from './standoff';
import { originIn } from './token-rows';

export interface JsonStandoff<Raw> extends Standoff {
  isArray?: boolean;
  decode(record: JsonObject, fail: JsonRecord['fail']): Decoded<Raw>;
  /** `record` is the source's own, or empty. */
  encode(record: JsonObject, content: Encodable<Raw>): JsonObject;
  /** By default the text is the record's `text`. */
  withText?(record: JsonObject, text: string): JsonObject;
}

export function jsonCodec<Raw>(format: JsonStandoff<Raw>): Codec {
  const withText = format.withText ?? ((record: JsonObject, text: string): JsonObject => ({ ...record, text }));
  const fail = (reason: string): never => {
    throw new Error(`The metadata of a document is damaged: ${reason}`);
  };
  return {
    async *read(source, context) {
      for await (const records of jsonRecords(source)) {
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
      return {
        write: (document) =>
          sink.add(
            unitsOf(document).map((unit) => {
              const own = originIn<JsonObject>(unit, format.name);
              const content = prepareStandoff(
                format,
                unit,
                own && ((text) => format.decode(withText(own, text), fail)),
                context,
              );
              const record = withText(own ?? {}, content.text);
              return content.isSame ? record : format.encode(record, content);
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

/** The values are checked later, along with the offsets. Some tools number their labels. */
export function spanOf<Raw>(raw: Raw, start: unknown, end: unknown, label: unknown, quote?: unknown): SourceSpan<Raw> {
  const name = (typeof label === 'number' ? String(label) : label) as string;
  return {
    start: start as number,
    end: end as number,
    label: name,
    isGuess: false,
    raw,
    quote: typeof quote === 'string' ? quote : undefined,
  };
}
