// The value of a region in Label Studio: {"start", "end", "text", "labels"}. JSON-MIN and CSV exports hold only these.
import { isObject, type JsonObject, type JsonRecord } from '../json';
import { spanOf } from '../json-standoff';
import type { SourceSpan } from '../standoff';

type Region = JsonObject & { start: unknown };

/** Whether it marks a stretch of plain text. A region of HTML or of a dialogue counts from a node instead. */
export function isRegion(value: unknown): value is Region {
  return (
    isObject(value) &&
    'start' in value &&
    !('startOffset' in value) &&
    (Array.isArray(value.labels) || Array.isArray(value.taxonomy))
  );
}

/** Of each path through a taxonomy, the last step is the label. */
export function labelsOfRegion({ labels, taxonomy }: JsonObject): unknown[] {
  return Array.isArray(labels) ? labels : (taxonomy as unknown[]).map((path) => [path].flat().at(-1));
}

/** The keys that give a region this as its first label. */
export function relabelled(region: JsonObject, label: string): JsonObject {
  if (Array.isArray(region.labels)) return { labels: [label, ...(region.labels as unknown[]).slice(1)] };
  const paths = region.taxonomy as unknown[];
  return { taxonomy: labelsOfRegion(region)[0] === label ? paths : [[label], ...paths.slice(1)] };
}


/** Offsets are in code points. A region that was drawn and never given a label is no span. */
export function spansOfRegions(regions: JsonObject[], fail: JsonRecord['fail']): SourceSpan<JsonObject>[] {
  return regions.flatMap((region) =>
    labelsOfRegion(region).map((label) => spanOf(region, [region.start, region.end, label, region.text], fail)),
  );
}
