// A model may have learned `PER` or `PER-B`, and `O`, as plain tags. Scoring those as tags would count `O` as a find.
import { readTags, spellTags, usualSpelling, type Spelling } from '../corpus/schemes';
import { lengthOf, type Sentence, type Span } from '../corpus/sentence';
import { TagCensus, UNLABELLED } from '../corpus/tag-census';
import { OUTSIDE } from '../corpus/task';
import type { Tagger } from '../tagger/model/tagger';
import type { Tally } from '../tagger/model/tally';
import { Scorer } from './scoring';

const PLAIN_TAGS = usualSpelling('tags');

/** How the plain tags of a model with this spelling and tally spell entities, if they do. */
export function entitySpelling({ task }: Spelling, tally: Tally, gold: readonly Sentence[]): Spelling | undefined {
  if (task !== 'tags' || !tally.labels.has(OUTSIDE)) return undefined;
  const census = new TagCensus();
  const rows = gold.map((sentence) => spellTags(sentence.spans, lengthOf(sentence), PLAIN_TAGS));
  // The model's own tags join the gold ones, since a small test file shows too little.
  for (const row of [...rows, [...tally.labels.keys()]]) {
    const cells = row.map((tag) => tag ?? UNLABELLED);
    cells.forEach((cell, k) => census.count(cell, cells[k - 1], 1));
  }
  const isMostlyOutside = tally.labels.get(OUTSIDE)! * 2 > tally.spanTokens;
  const found = census.spelling({ task: isMostlyOutside ? 'spans' : undefined });
  return found.scheme === 'IO' || found.suffixed ? found : undefined;
}

/** Plain tags as the entities that they spell, if they do. */
export function asEntities(spans: Span[], length: number, entities: Spelling | undefined): Span[] {
  return entities ? readTags(spellTags(spans, length, PLAIN_TAGS), entities) : spans;
}

/** F1 over the model's own labels, or over the `entities` that they spell. */
export function f1Of(tagger: Tagger, gold: readonly Sentence[], entities?: Spelling): number {
  const scorer = new Scorer((entities ?? tagger.labels).task);
  tagger.tag(gold).forEach((spans, index) => {
    const length = lengthOf(gold[index]);
    scorer.addSpans(asEntities(gold[index].spans, length, entities), asEntities(spans, length, entities));
  });
  return scorer.report().f1;
}
