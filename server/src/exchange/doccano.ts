// doccano's three shapes: `label` triples, `entities` with `relations`, and the older `annotations` with users.
// Its editor counts offsets in UTF-16 units: https://github.com/doccano/doccano/issues/2290
import { listAt, objectsAt, shown, type JsonObject } from './json';
import { jsonCodec, spanOf, textAt } from './json-standoff';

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
    const spans = items.map((raw) => {
      if (Array.isArray(raw)) return spanOf(raw, raw.slice(0, 3), fail);
      const { start_offset, end_offset, label, user } = (raw ?? {}) as JsonObject;
      const extra = user === firstUser ? undefined : 'spans by a second annotator';
      return spanOf(raw, [start_offset, end_offset, label], fail, false, extra);
    });
    return {
      text: textAt(record, 'text' in record || !('data' in record) ? 'text' : 'data', fail),
      spans,
      reviewed: typeof record.reviewed === 'boolean' ? record.reviewed : spans.length > 0 || undefined,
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
      ({ raw, start, end, label }) => {
        if (!usesObjects) return [start, end, label];
        const base = raw ?? (key === 'entities' ? { id: ++lastId } : { user: sample?.user });
        const name = typeof sample?.label === 'number' && /^\d+$/.test(label) ? Number(label) : label;
        return { ...base, label: name, start_offset: start, end_offset: end };
      },
    );
    const ids = new Set(items.map((item) => (item as JsonObject).id));
    const relations = (record.relations as JsonObject[] | undefined)?.filter(
      ({ from_id, to_id }) => isIntact && ids.has(from_id) && ids.has(to_id),
    );
    return {
      ...record,
      [key]: items,
      relations,
      reviewed: (reviewed === true) === items.length > 0 ? undefined : reviewed === true,
    };
  },
});
