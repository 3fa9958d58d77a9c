// The annotations in a WebAnno file's columns, and which of them are the labels.
import type { Extent } from '../../corpus/sentence';
import type { Task } from '../../corpus/task';
import type { Extra } from '../document';
import type { SourceSpan } from '../standoff';

/** A token, or a part of one. */
export interface Row extends Extent {
  cells: string[];
  line: number;
}

/** `value` is undefined where the feature has not been set. */
interface Annotation extends Extent {
  value?: string;
}

interface Feature {
  name: string;
  column: number;
  annotations: Annotation[];
}

interface Layer {
  /** `SP` for spans, `CH` for chains and `RL` for relations. */
  kind: string;
  name: string;
  /** The feature that names its annotations. */
  feature: Feature;
  features: Feature[];
}

type Fail = (reason: string, line?: number) => never;

const FIRST_COLUMN = 3;
const LAYER = /^#T_(SP|CH|RL)=(.*)/;
/** These layers say something of every token. */
const GRAMMAR = /^(POS|Lemma|Stem|MorphologicalFeatures|SurfaceForm|Token)$/;

export function annotationsOf(
  lines: string[],
  rows: Row[],
  labelColumn: number | undefined,
  fail: Fail,
): { spans: SourceSpan<never>[]; extras: Extra[]; task: Task } {
  const layers = layersOf(lines, rows, fail);
  const chosen = labelColumn === undefined ? usualLayers(layers) : [layerAt(layers, labelColumn, fail)];
  const spans = chosen.flatMap(({ name, feature }) =>
    feature.annotations.map(({ start, end, value = name }) => ({ start, end, label: value, isGuess: false })),
  );
  const extras = layers
    .filter((layer) => !chosen.some(({ features }) => features === layer.features))
    .flatMap(({ kind, name, feature }) =>
      feature.annotations.map(({ start, end, value = name }): Extra => {
        const detail = `${value} from ${start} to ${end}`;
        if (kind !== 'SP') return { kind: kind === 'RL' ? 'relations' : 'links of chains', detail };
        return { kind: `spans of the layer ${name}, in column ${feature.column + 1}`, detail, remedy: 'labelColumn' };
      }),
    );
  return { spans, extras, task: GRAMMAR.test(chosen[0]?.name ?? '') ? 'tags' : 'spans' };
}

/** Named entities, or else the project's own first layer. Layers with no values are one label each, so they go together. */
function usualLayers(layers: Layer[]): Layer[] {
  const used = layers.filter(({ kind, feature }) => kind === 'SP' && feature.annotations.length > 0);
  const own = used.filter(({ name }) => !GRAMMAR.test(name));
  const entities = own.find(({ name }) => name === 'NamedEntity');
  if (entities) return [entities];
  if (own.length === 0) return used.filter(({ name }) => name === 'POS');
  const valued = own.find(({ feature }) => hasValues(feature));
  return valued ? [valued] : own;
}

function layerAt(layers: Layer[], column: number, fail: Fail): Layer {
  for (const layer of layers) {
    const feature = layer.features.find((each) => each.column === column);
    if (feature && layer.kind === 'SP') return { ...layer, feature };
  }
  return fail(`column ${column + 1} is not a feature of a span layer`);
}

function hasValues({ annotations }: Feature): boolean {
  return annotations.some(({ value }) => value !== undefined);
}

function layersOf(lines: string[], rows: Row[], fail: Fail): Layer[] {
  let column = FIRST_COLUMN;
  return lines.flatMap((line) => {
    const match = LAYER.exec(line.trimEnd());
    if (!match) return [];
    const [type, ...names] = match[2].split('|');
    // A layer with no features still has a column.
    const features = (names.length > 0 ? names : ['']).map((name, index) => ({
      name,
      column: column + index,
      annotations: annotationsIn(rows, column + index, fail),
    }));
    column += features.length;
    // The others link to a knowledge base or to other annotations.
    const plain = features.filter(({ name }) => !/^identifier$|^ROLE_|^BT_|\./.test(name));
    const named = plain.filter(({ name }) => /^(value|PosValue|label|type)$/i.test(name));
    const unnamed = { ...features[0], annotations: features[0].annotations.map(({ start, end }) => ({ start, end })) };
    const feature = [...named, ...plain].find(hasValues) ?? plain[0] ?? unnamed;
    return { kind: match[1], name: type.split('.').at(-1)!, feature, features };
  });
}

/** `|` stacks annotations, and the rows of one annotation share the number in its brackets. */
function annotationsIn(rows: Row[], column: number, fail: Fail): Annotation[] {
  const annotations: Annotation[] = [];
  const numbered = new Map<string, Annotation>();
  for (const { start, end, cells, line } of rows) {
    const cell = cells[column] ?? fail(`the header names ${column + 1} columns or more, but this row has fewer`, line);
    for (const entry of cell === '_' ? [] : (cell.match(/(?:\\.|[^\\|])+/g) ?? [])) {
      const [, text, id] = /^((?:\\.|[^\\])*?)(?:\[(\d+)\])?$/s.exec(entry)!;
      const known = numbered.get(id);
      if (known) {
        known.end = Math.max(known.end, end);
        continue;
      }
      const annotation = { start, end, value: text === '*' || text === '' ? undefined : text.replace(/\\(.)/g, '$1') };
      annotations.push(annotation);
      if (id !== undefined) numbered.set(id, annotation);
    }
  }
  return annotations;
}
