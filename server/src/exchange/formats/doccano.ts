// doccano's three shapes: `label` triples, `entities` with `relations`, and the older `annotations` with users.
// Its editor counts offsets in UTF-16 units: https://github.com/doccano/doccano/issues/2290
// It cannot mark a guess, so `tag` lists the edges of its guesses under `guesses`, which doccano keeps as metadata.
import { listAt, objectsAt, shown, type JsonObject } from '../json';
import { jsonCodec, scored, spanOf, textAt } from '../json-standoff';
import { hasScore, unreadKey } from '../span-shapes';
import { withAllColumns } from './doccano-columns';

function keyOf(record: JsonObject): string {
  return ['entities', 'annotations', 'labels'].find((key) => key in record) ?? 'label';
}

function readKeys(record: JsonObject): string[] {
  return [keyOf(record), 'relations', 'guesses'];
}

export const doccano = jsonCodec<unknown>({
  name: 'doccano',
  unit: 'utf-16',
  marksPartial: true,
  finish: withAllColumns,
  decode(record, fail) {
    const items = listAt(record, keyOf(record), fail);
    const firstUser = (items[0] as JsonObject | undefined)?.user;
    const guesses = new Set(Array.isArray(record.guesses) ? record.guesses.map(String) : []);
    const isGuess = (start: unknown, end: unknown): boolean => guesses.size > 0 && guesses.has(String([start, end]));
    const spans = items.map((raw) => {
      if (Array.isArray(raw)) {
        const score: unknown = typeof raw[3] === 'number' ? raw[3] : undefined;
        return scored(spanOf(raw, raw.slice(0, 3), fail, isGuess(raw[0], raw[1])), { score });
      }
      const { start_offset: start, end_offset: end, label, user } = (raw ?? {}) as JsonObject;
      const isGuessed = user === undefined && isGuess(start, end);
      const extra = user === firstUser || isGuessed ? undefined : 'spans by a second annotator';
      const span = spanOf(raw, [start, end, label], fail, isGuessed, extra);
      return user === undefined ? scored(span, raw as JsonObject) : span;
    });
    const unread = typeof record.reviewed === 'boolean' ? undefined : unreadKey(record, readKeys(record), spans);
    const hasGuesses = guesses.size > 0 || spans.some((span) => span.isGuess);
    const isScored = guesses.size === 0 && hasGuesses;
    const byDefault = unread || isScored ? false : (spans.length > 0 && !hasGuesses) || undefined;
    return {
      text: textAt(record, 'text' in record || !('data' in record) ? 'text' : 'data', fail),
      spans,
      unread,
      reviewed: typeof record.reviewed === 'boolean' ? record.reviewed : byDefault,
      extras: objectsAt(record, 'relations', fail).map(({ type, from_id, to_id }) => ({
        kind: 'relations',
        detail: `${shown(type)} from ${shown(from_id)} to ${shown(to_id)}`,
      })),
    };
  },
  withText: (record, text) => ({ ...record, ['data' in record && !('text' in record) ? 'data' : 'text']: text }),
  encode(record, { spans, reviewed, isIntact }) {
    const key = keyOf(record);
    const [sample] = (record[key] ?? []) as JsonObject[];
    const usesObjects = sample ? !Array.isArray(sample) : key === 'entities' || key === 'annotations';
    let lastId = ((record[key] ?? []) as JsonObject[]).reduce((most, { id }) => Math.max(most, Number(id) || 0), 0);
    // The annotator of the first span is the one who is read, so the chain goes first.
    const chain = spans.filter(({ extra }) => !extra);
    const items = [...chain, ...spans.filter(({ extra }) => extra && chain.length > 0)].map(
      ({ raw, start, end, label, isGuess }) => {
        if (!usesObjects) return [start, end, label];
        const base = raw ?? (key === 'entities' ? { id: ++lastId } : { user: isGuess ? undefined : sample?.user });
        const name = typeof sample?.label === 'number' && /^\d+$/.test(label) ? Number(label) : label;
        // A guess that has been accepted would go on reading as one if it kept its score.
        const unscored = !isGuess && hasScore(base as JsonObject) && { score: undefined, confidence: undefined };
        return { ...base, ...unscored, label: name, start_offset: start, end_offset: end };
      },
    );
    const ids = new Set(items.map((item) => (item as JsonObject).id));
    const relations = (record.relations as JsonObject[] | undefined)?.filter(
      ({ from_id, to_id }) => isIntact && ids.has(from_id) && ids.has(to_id),
    );
    const guesses = spans.filter(({ isGuess }) => isGuess).map(({ start, end }) => [start, end]);
    const isPlain =
      guesses.length > 0 || ((reviewed === true) === items.length > 0 && !unreadKey(record, readKeys(record), spans));
    return {
      ...record,
      [key]: items,
      relations,
      guesses: guesses.length > 0 ? guesses : undefined,
      reviewed: isPlain ? undefined : reviewed === true,
    };
  },
});
