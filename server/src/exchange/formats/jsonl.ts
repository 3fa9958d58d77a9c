// Marginalia's own JSONL: {"text", "spans": [{"start", "end", "label"}]}, with offsets in code points.
import type { Extent } from '../../corpus/sentence';
import { listAt, objectsAt, withKeys, type JsonObject } from '../json';
import { jsonCodec, spanOf, textAt } from '../json-standoff';

function hasScore({ score, confidence }: JsonObject): boolean {
  return (score ?? confidence ?? undefined) !== undefined;
}

export const jsonl = jsonCodec<JsonObject>({
  name: 'jsonl',
  unit: 'code-points',
  marksGuesses: true,
  marksOutside: true,
  marksPartial: true,
  hasOneUnit: true,
  decode(record, fail) {
    const spans = objectsAt(record, 'spans', fail).map((raw) =>
      spanOf(raw, [raw.start, raw.end, raw.label, raw.text], fail, Boolean(raw.guess) || hasScore(raw)),
    );
    const parts = (): Extent[] =>
      listAt(record, 'reviewed', fail).map((part) =>
        Array.isArray(part) && Number.isInteger(part[0]) && Number.isInteger(part[1])
          ? { start: part[0], end: part[1] }
          : fail('"reviewed" is true, false or a list of [start, end]'),
      );
    const byDefault = spans.length === 0 ? undefined : spans.every((span) => !span.isGuess);
    return {
      text: textAt(record, 'text', fail),
      spans,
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
      const span = withKeys(raw, { start, end, label, confidence: confidence ?? raw?.confidence });
      return hasScore(span) ? span : { ...span, guess: true };
    }),
    // Spans alone mean "reviewed", so the key is needed only where that would mislead.
    reviewed: Array.isArray(reviewed)
      ? reviewed.map(({ start, end }) => [start, end])
      : reviewed === spans.length > 0 && !isPredicted
        ? undefined
        : reviewed,
    task: task === 'spans' ? undefined : task,
  }),
});
