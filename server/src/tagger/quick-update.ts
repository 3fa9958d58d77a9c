import { lengthOf, type Sentence } from '../corpus/sentence';
import { takeSteps } from '../crf/adagrad';
import { FREE, type Batch } from '../crf/batch';
import { Random } from '../crf/random';
import type { Tagger } from './tagger';
import { addToTally, emptyTally } from './tally';
import { bestPaths } from '../crf/lattice';

const OWN_STEPS = 3;
const MOST_REPLAY_STEPS = 24;
const MOST_REPLAY_TOKENS = 400;
/** A large model needs less replay to hold its place, and each step costs more. */
const [LARGE_CORPUS, REPLAY_TOKENS_WHEN_LARGE] = [50_000, 200];
const RATE = 0.15;
/** One attribute in this many sits each step out, so that no single one takes all the credit for a new example. */
const DROP_ONE_IN = 5;
const MOST_INSISTENT_STEPS = 8;
const MOST_UNDOS = 50;
const MOST_CACHED_SENTENCES = 3000;

/** How one update changed the rows of its own sentence. */
interface Undo {
  attributes: Int32Array;
  changes: Float32Array;
}

/** Moves a model by one sentence at a time, in a few milliseconds. */
export class QuickUpdater {
  private readonly random: Random = new Random(1);
  private readonly undos: Map<Sentence, Undo> = new Map();
  /** A sentence keeps the attributes that it was first learned with, as the memory then stood. */
  private readonly extracted: Map<Sentence, Batch> = new Map();
  private relabelling?: Generator<void>;

  constructor(readonly tagger: Tagger) {}

  /** Until this is over, nothing may be learned or forgotten. */
  get isRelabelling(): boolean {
    return this.relabelling !== undefined;
  }

  lacksLabelsOf({ spans }: Sentence): boolean {
    const { labels } = this.tagger;
    return labels.stateCount === 0 || spans.some((span) => !labels.statesOf(span));
  }

  /** Steps on the new sentence, between steps on random `earlier` ones that keep the model from drifting. */
  learn(sentence: Sentence, earlier: readonly Sentence[]): void {
    const { tagger, random } = this;
    addToTally(tagger.tally, sentence, tagger.labels.task, 1);
    tagger.memory.count(sentence, 1);
    if (this.lacksLabelsOf(sentence)) while (!this.relabel());
    const replayed: Sentence[] = [];
    const budget = tagger.tally.tokens > LARGE_CORPUS ? REPLAY_TOKENS_WHEN_LARGE : MOST_REPLAY_TOKENS;
    for (let tokens = 0; earlier.length > 0 && replayed.length < MOST_REPLAY_STEPS && tokens < budget;) {
      tokens += lengthOf(replayed[replayed.push(earlier[random.below(earlier.length)]) - 1]);
    }
    const steps = Array.from({ length: OWN_STEPS }, (_, round) => [
      ...replayed.filter((_, index) => index % OWN_STEPS === round),
      sentence,
    ]).flat();
    // Dropout goes with the default features, whose attributes are plain and overlap a lot.
    const batch = tagger.design.template === undefined ? this.withDropout(steps) : tagger.batch(steps, 'training');
    const { crf } = tagger;
    const own = this.attributesOf(sentence).attributes;
    crf.countReferences(own, 1);

    const attributes = own.toSorted().filter((attribute, at, sorted) => attribute !== sorted[at + 1]);
    const changes = new Float32Array(attributes.length * crf.stride);
    this.addRows(attributes, changes, -1);
    crf.load(batch);
    takeSteps(crf, batch, [...steps.keys()], [RATE, RATE], tagger.objective());
    this.insist(sentence);
    this.addRows(attributes, changes, 1);
    setRecent(this.undos, sentence, { attributes, changes }, MOST_UNDOS);
  }

  /** Resets the rows that only this sentence used, and takes back its update if that was a recent one. */
  forget(sentence: Sentence): void {
    const { tagger } = this;
    const { attributes } = this.attributesOf(sentence);
    const { weights, stride } = tagger.crf;
    const undo = this.undos.get(sentence);
    undo?.attributes.forEach((attribute, row) => {
      for (let v = 0; v < stride; v++) weights[attribute * stride + v] -= undo.changes[row * stride + v];
    });
    this.undos.delete(sentence);
    this.extracted.delete(sentence);
    tagger.crf.countReferences(attributes, -1);
    tagger.memory.count(sentence, -1);
    addToTally(tagger.tally, sentence, tagger.labels.task, -1);
  }

  /**
   * Drops the labels that no sentence has any more, and adds those of the `next` one. That moves every weight, so each
   * call does one slice of it, and says whether it is done.
   */
  relabel(next?: Sentence): boolean {
    const { tagger } = this;
    const [{ crf }, coming] = [tagger, emptyTally()];
    if (next) addToTally(coming, next, tagger.labels.task, 1);
    this.relabelling ??= tagger.relabel([...coming.labels.keys()]);
    if (!this.relabelling.next().done) return false;
    this.relabelling = undefined;
    if (tagger.crf === crf) return true;
    this.undos.clear();
    // The lists for steps are as many as the labels.
    for (const [sentence, batch] of this.extracted) if (batch.hasSteps) this.extracted.delete(sentence);
    return true;
  }

  /** A model that is sure of something else needs longer steps, or the user's fix would not show. */
  private insist(sentence: Sentence): void {
    const { tagger } = this;
    const batch = tagger.constrain([sentence], this.attributesOf(sentence), 'training');
    const free = { ...batch, constraints: batch.constraints.map(() => FREE) };
    for (let step = 1; step <= MOST_INSISTENT_STEPS; step++) {
      const path = bestPaths(tagger.crf, free);
      if (batch.constraints.every((known, k) => known < 0 || known === path[k])) return;
      tagger.crf.load(batch);
      takeSteps(tagger.crf, batch, [0], [RATE * step, RATE * step], tagger.objective());
    }
  }

  private attributesOf(sentence: Sentence): Batch {
    const { tagger } = this;
    const batch =
      this.extracted.get(sentence) ?? tagger.batch([sentence], 'training', tagger.heldOutInputs([sentence]));
    setRecent(this.extracted, sentence, batch, MOST_CACHED_SENTENCES);
    return batch;
  }

  /** One batch of the sentences, with some attributes left out of each token. */
  private withDropout(sentences: Sentence[]): Batch {
    const parts = sentences.map((sentence) => this.attributesOf(sentence));
    const sentenceStarts = new Int32Array(parts.length + 1);
    const tokenStarts = new Int32Array(parts.reduce((sum, part) => sum + part.constraints.length, 1));
    const attributes = new Int32Array(parts.reduce((sum, part) => sum + part.attributes.length, 0));
    let [token, used, noise] = [0, 0, this.random.below(2 ** 30)];
    parts.forEach((part, index) => {
      for (let k = 0, j = 0; k < part.constraints.length; k++) {
        for (; j < part.tokenStarts[k + 1]; j++) {
          // A bare congruential generator, since this runs for every attribute.
          noise = (Math.imul(noise, 1664525) + 1013904223) | 0;
          attributes[used] = part.attributes[j];
          used += Number(noise >>> 16 >= 2 ** 16 / DROP_ONE_IN);
        }
        tokenStarts[++token] = used;
      }
      sentenceStarts[index + 1] = token;
    });
    const values = new Float32Array(used).fill(DROP_ONE_IN / (DROP_ONE_IN - 1));
    return this.tagger.constrain(
      sentences,
      { sentenceStarts, tokenStarts, attributes: attributes.subarray(0, used), values },
      'training',
    );
  }

  private addRows(attributes: Int32Array, target: Float32Array, sign: number): void {
    const { weights, stride } = this.tagger.crf;
    attributes.forEach((attribute, row) => {
      for (let v = 0; v < stride; v++) target[row * stride + v] += sign * weights[attribute * stride + v];
    });
  }
}

/** Past `most` entries, the oldest goes. */
function setRecent<V>(map: Map<Sentence, V>, key: Sentence, value: V, most: number): void {
  if (map.set(key, value).size > most) map.delete(map.keys().next().value!);
}
