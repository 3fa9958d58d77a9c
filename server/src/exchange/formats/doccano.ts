// doccano's three shapes: `label` triples, `entities` with `relations`, and the older `annotations` with users.
// Its editor counts offsets in UTF-16 units: https://github.com/doccano/doccano/issues/2290
// It cannot mark a guess, so `tag` lists the edges of its guesses under `guesses`, which doccano keeps as metadata.
import { listAt, objectsAt, shown, type JsonObject } from '../json';
import { jsonCodec, spanOf, textAt } from '../json-standoff';

function keyOf(record: JsonObject): string {
  return ['entities', 'annotations', 'labels'].find((key) => key in record) ?? 'label';
}

export const doccano = jsonCodec<unknown>({
  name: 'doccano',
  unit: 'utf-16',
  marksPartial: true,
  decode(record, fail) {
    const items = listAt(record, keyOf(record), fail);
    const firstUser = (items[0] as JsonObject | undefined)?.user;
    const guesses = new Set(Array.isArray(record.guesses) ? record.guesses.map(String) : []);
    const isGuess = (start: unknown, end: unknown): boolean => guesses.size > 0 && guesses.has(String([start, end]));
    const spans = items.map((raw) => {
      if (Array.isArray(raw)) return spanOf(raw, raw.slice(0, 3), fail, isGuess(raw[0], raw[1]));
      const { start_offset: start, end_offset: end, label, user } = (raw ?? {}) as JsonObject;
      const isGuessed = user === undefined && isGuess(start, end);
      const extra = user === firstUser || isGuessed ? undefined : 'spans by a second annotator';
      return spanOf(raw, [start, end, label], fail, isGuessed, extra);
    });
    return {
      text: textAt(record, 'text' in record || !('data' in record) ? 'text' : 'data', fail),
      spans,
      reviewed:
        typeof record.reviewed === 'boolean' ? record.reviewed : (spans.length > 0 && guesses.size === 0) || undefined,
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
        return { ...base, label: name, start_offset: start, end_offset: end };
      },
    );
    const ids = new Set(items.map((item) => (item as JsonObject).id));
    const relations = (record.relations as JsonObject[] | undefined)?.filter(
      ({ from_id, to_id }) => isIntact && ids.has(from_id) && ids.has(to_id),
    );
    const guesses = spans.filter(({ isGuess }) => isGuess).map(({ start, end }) => [start, end]);
    const isPlain = guesses.length > 0 || (reviewed === true) === items.length > 0;
    return {
      ...record,
      [key]: items,
      relations,
      guesses: guesses.length > 0 ? guesses : undefined,
      reviewed: isPlain ? undefined : reviewed === true,
    };
  },
});
