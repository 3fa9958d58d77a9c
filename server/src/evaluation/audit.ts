// Finds labels that are probably wrong, by asking models that have not seen them.
import { InputError } from '../corpus/input-error';
import { released } from '../corpus/labelling';
import {
  byStart,
  isLabelled,
  lengthOf,
  namedOf,
  overlaps,
  textKey,
  tokenCount,
  withOutside,
  type Extent,
  type Sentence,
  type Span,
} from '../corpus/sentence';
import type { Task } from '../corpus/task';
import { scoreLabels } from '../tagger/decode/reading';
import type { Tagger } from '../tagger/model/tagger';
import { labelsWithin, type Correction } from './corrections';
import { splitFolds, trainerFor, type Recipe, type UnitKeys } from './folds';
import { StringCensus } from './string-census';

export interface Finding extends Correction {
  score: number;
  /** `inconsistent`: the same string mostly has the suggested label elsewhere. */
  kind: 'unlikely' | 'inconsistent';
  /** The sentence's place among those that were audited. */
  index: number;
}

const FOLDS = 4;
/** A model of less than this is no judge. Copies count once, and a few long sentences do as well as more short ones. */
const [LEAST_SENTENCES, LEAST_TOKENS] = [10, 200];
/** Half of a corpus this large trains a good enough judge, and two folds take half the time of four. */
const LEAST_TOKENS_TO_HALVE = 100_000;
/** A string has a usual label if its other occurrences have it this often, and in this share of cases. */
const [LEAST_USUAL_COUNT, LEAST_USUAL_SHARE] = [2, 0.75];
/** Without a floor, a label that a fold's model lacks would outrank everything. */
const LEAST_PROBABILITY = 1e-9;
const LEAST_DOUBT = 1e-4;
/** People seldom get several things wrong in one place, and models often do. */
const COMPOUND_SLIP_ODDS = 0.05;

/** The likeliest mistakes first. */
export function audit(
  sentences: readonly Sentence[],
  { documents = new Map(), ...recipe }: Recipe & { documents?: UnitKeys },
  onProgress: (done: number) => void,
): Finding[] {
  const { task } = recipe.design.spelling;
  const indexes = new Map(sentences.map((sentence, index) => [sentence, index]));
  const labelled = sentences.filter(isLabelled);
  requireEnoughToAudit(labelled);
  const census = new StringCensus(labelled, task);
  const fit = trainerFor(recipe);
  const { folds } = splitFolds(labelled, documents, tokenCount(labelled) >= LEAST_TOKENS_TO_HALVE ? 2 : FOLDS);
  const findings = folds.flatMap(({ training, heldOut }, fold) => {
    const tagger = fit(training, (done) => onProgress((fold + done) / folds.length));
    if (tagger.labels.labels.length === 0) return [];
    return tagger.tag(heldOut).flatMap((predicted, at) => {
      const sentence = heldOut[at];
      const unusual = inconsistencies(sentence, census);
      const unlikely = disagreements(sentence, predicted, task);
      const kept: Finding[] = [];
      const candidates = [...unusual, ...unlikely].map((correction): Finding => ({
        ...correction,
        index: indexes.get(sentence)!,
        kind: unusual.includes(correction) ? 'inconsistent' : 'unlikely',
        score: weigh(tagger, census, sentence, correction),
      }));
      for (const finding of candidates.sort((a, b) => b.score - a.score)) {
        // Words often have several plain tags, so there the string alone is no reason for doubt.
        const isDoubtful = finding.score > 0.5 || (finding.kind === 'inconsistent' && task === 'spans');
        if (isDoubtful && !kept.some((other) => overlaps(other, finding))) kept.push(finding);
      }
      return kept;
    });
  });
  return findings.sort((a, b) => b.score - a.score || a.index - b.index || a.start - b.start);
}

/** A search of too little would find nothing, and pass for a clean result. */
export function requireEnoughToAudit(labelled: readonly Sentence[]): void {
  const texts = new Set<string>();
  let tokens = 0;
  for (const sentence of labelled) {
    const text = textKey(sentence);
    if (!texts.has(text)) tokens += lengthOf(sentence);
    texts.add(text);
    if (texts.size >= LEAST_SENTENCES || (texts.size > 1 && tokens >= LEAST_TOKENS)) return;
  }
  throw new InputError(
    `Too little is labelled to check for mistakes. Label at least ${LEAST_SENTENCES} different sentences.`,
  );
}

/** Each run of overlapping spans on which the file and the model differ. Unlabelled tokens are never wrong. */
function disagreements(sentence: Sentence, predicted: Span[], task: Task): Correction[] {
  const known = task === 'spans' ? namedOf(sentence.spans) : sentence.spans;
  const lacking = (spans: Span[], others: Span[]): Span[] => {
    const starts = new Map(others.map((span) => [span.start, span]));
    return spans.filter(
      ({ start, end, label }) => starts.get(start)?.end !== end || starts.get(start)?.label !== label,
    );
  };
  const runs: Extent[] = [];
  for (const { start, end } of [...lacking(known, predicted), ...lacking(predicted, known)].sort(byStart)) {
    const last = runs.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else runs.push({ start, end });
  }
  return runs
    .filter((run) => sentence.spans.some((span) => overlaps(span, run)))
    .map((run) => ({
      ...run,
      replacement: withOutside(
        predicted.filter((span) => overlaps(span, run)),
        run,
      ),
    }));
}

function inconsistencies(sentence: Sentence, census: StringCensus): Correction[] {
  return census.occurrences(sentence).flatMap(({ start, end, label: own }) => {
    const counts = [...census.labelsOf(sentence, { start, end })];
    const others = counts.reduce((sum, [, count]) => sum + count, -1);
    const usual = counts.find(
      ([label, count]) => label !== own && count >= Math.max(LEAST_USUAL_COUNT, LEAST_USUAL_SHARE * others),
    );
    return usual ? { start, end, replacement: [{ start, end, label: usual[0] }] } : [];
  });
}

/** From 0 to 1: the product of the model's odds for the correction, those of its strings, and those of such a slip. */
function weigh(tagger: Tagger, census: StringCensus, sentence: Sentence, correction: Correction): number {
  const { start, end, replacement } = correction;
  const present = labelsWithin(sentence, correction);
  const scored = scoreLabels(tagger, released(sentence, correction), [...present, ...replacement]);
  const [kept, changed] = [scored.slice(0, present.length), scored.slice(present.length)].map((spans) =>
    spans.reduce((least, { confidence }) => Math.min(least, confidence), 1),
  );
  // A long span of an unfamiliar kind is improbable token after token, which is not that many reasons to doubt it.
  const surprise = Math.max(kept, LEAST_PROBABILITY) ** (-1 / Math.sqrt(end - start));
  const conviction = changed / Math.sqrt(Math.max(1 - changed, LEAST_DOUBT));
  const occurrences = (spans: Span[]): number =>
    (namedOf(spans).length > 0 ? namedOf(spans) : spans).reduce(
      (least, span) => Math.min(least, census.labelsOf(sentence, span).get(span.label) ?? 0),
      Infinity,
    );
  // This occurrence counts for both sides.
  const precedent = Math.sqrt(occurrences(replacement) + 1) / Math.max(1, occurrences(present));
  const odds =
    surprise * conviction * precedent * (isOneSlip(namedOf(present), namedOf(replacement)) ? 1 : COMPOUND_SLIP_ODDS);
  return odds / (1 + odds);
}

/** Whether they differ by one span, one type or one edge. */
function isOneSlip(a: Span[], b: Span[]): boolean {
  if (a.length !== 1 || b.length !== 1) return a.length + b.length === 1;
  return (['start', 'end', 'label'] as const).filter((key) => a[0][key] !== b[0][key]).length === 1;
}
