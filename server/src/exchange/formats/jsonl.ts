// Marginalia's own JSONL: {"text", "spans": [{"start", "end", "label"}]}, with offsets in code points.
import type { Extent } from '../../corpus/sentence';
import { withAdaptedRecords } from '../adapted-records';
import { withOwnSpans } from '../foreign-spans';
import { jsonRecords, listAt, objectsAt, withKeys, type JsonObject } from '../json';
import { jsonCodec, scored, spanOf, textAt } from '../json-standoff';
import { hasScore, scoreOf, unreadKey } from '../span-shapes';

const READ_KEYS = ['spans', 'reviewed'];

const ownRecords = jsonCodec<JsonObject>({
  name: 'jsonl',
  unit: 'code-points',
  marksGuesses: true,
  marksOutside: true,
  marksPartial: true,
  hasOneUnit: true,
  decode(record, fail) {
    const spans = objectsAt(record, 'spans', fail).map((raw) => {
      const span = scored(spanOf(raw, [raw.start, raw.end, raw.label, raw.text], fail, Boolean(raw.guess)), raw);
      return span.isGuess && typeof raw.source === 'string' ? { ...span, source: raw.source } : span;
    });
    const parts = (): Extent[] =>
      listAt(record, 'reviewed', fail).map((part) =>
        Array.isArray(part) && Number.isInteger(part[0]) && Number.isInteger(part[1])
          ? { start: part[0], end: part[1] }
          : fail('"reviewed" is true, false or a list of [start, end]'),
      );
    const unread = record.reviewed === undefined ? unreadKey(record, READ_KEYS, spans) : undefined;
    const byDefault = unread ? false : spans.length === 0 ? undefined : spans.every((span) => !span.isGuess);
    return {
      text: textAt(record, 'text', fail),
      spans,
      unread,
      reviewed:
        record.reviewed === undefined ? byDefault : typeof record.reviewed === 'boolean' ? record.reviewed : parts(),
      task: record.task === 'tags' || record.task === 'segment' ? record.task : undefined,
    };
  },
  encode: (record, { spans, reviewed, task, isPredicted }) => ({
    ...record,
    spans: spans.map(({ raw, start, end, label, isGuess, confidence }) => {
      // A guess that has been accepted would go on reading as one if it kept its score.
      if (!isGuess)
        return withKeys(raw, { start, end, label, guess: undefined, score: undefined, confidence: undefined });
      const isOwnScore = confidence === undefined || (raw && confidence === scoreOf(raw));
      const span = withKeys(raw, { start, end, label, confidence: isOwnScore ? raw?.confidence : confidence });
      return hasScore(span) ? span : { ...span, guess: true };
    }),
    // Spans alone mean "reviewed", so the key is needed only where that would mislead.
    reviewed: Array.isArray(reviewed)
      ? reviewed.map(({ start, end }) => [start, end])
      : reviewed === spans.length > 0 && !isPredicted && !unreadKey(record, READ_KEYS, spans)
        ? undefined
        : reviewed,
    task: task === 'spans' ? undefined : task,
  }),
});

export const jsonl = withAdaptedRecords(ownRecords, async function* (source, context) {
  for await (const records of jsonRecords(source, true))
    yield records.map((place) => withOwnSpans(place, source.name, context));
});
