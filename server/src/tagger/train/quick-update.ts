import { lengthOf, type Sentence } from '../../corpus/sentence';
import { takeSteps, type Objective } from '../../crf/adagrad';
import { estimateSquares } from '../../crf/anchor';
import { FREE, type Batch } from '../../crf/batch';
import { SPARE_BITS } from '../../crf/crf';
import { Journal } from '../../crf/journal';
import { bestPaths } from '../../crf/lattice';
import { Random } from '../../crf/random';
import { canBranch } from '../model/new-labels';
import type { Tagger } from '../model/tagger';
import { addToTally, emptyTally } from '../model/tally';

const OWN_STEPS = 3;
const MOST_REPLAY_STEPS = 24;
const MOST_REPLAY_TOKENS = 400;
/** A large model needs less replay to hold its place, and each step costs more. */
const [LARGE_CORPUS, REPLAY_TOKENS_WHEN_LARGE] = [50_000, 200];
const RATE = 0.15;
/** One attribute in this many sits each step out, so that no single one takes all the credit for a new example. */
const DROP_ONE_IN = 5;
const MOST_INSISTENT_STEPS = 8;
/** Each insistent step is this much less stiff than the one before. */
const LOOSENING = 8;
const MOST_CACHED_SENTENCES = 3000;

/** Moves a model by one sentence at a time, in a few milliseconds. */
export class QuickUpdater {
  private readonly random: Random = new Random(1);
  private journal: Journal<Sentence>;
  /** A sentence keeps the attributes that it was first learned with, as the memory then stood. */
  private readonly extracted: Map<Sentence, Batch> = new Map();
  /** The sentence whose new labels have just branched off. */
  private branchedFor?: Sentence;
  private relabelling?: Generator<void>;

  constructor(readonly tagger: Tagger) {
    estimateSquares(tagger.crf);
    this.journal = new Journal(tagger.crf);
  }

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
    const { tagger } = this;
    if (this.lacksLabelsOf(sentence)) while (!this.relabel(sentence));
    // A label that has just branched off needs no steps, and replay would only wear it down.
    const hasBranched = this.branchedFor === sentence;
    this.branchedFor = undefined;
    addToTally(tagger.tally, sentence, tagger.labels.task, 1);
    tagger.remember(sentence, 1);
    const batch = hasBranched ? undefined : this.withReplay(sentence, earlier);
    const own = this.attributesOf(sentence).attributes;
    tagger.crf.countReferences(own, 1);
    const objective = tagger.objective(earlier.length + 1);
    this.journal.record(sentence, own, batch?.attributes ?? own, () => {
      if (batch) this.step(batch, RATE, objective);
      this.insist(sentence, objective);
    });
  }

  /** Resets the rows that only this sentence used, and takes back its update if that was a recent one. */
  forget(sentence: Sentence): void {
    const { tagger } = this;
    const { attributes } = this.attributesOf(sentence);
    this.journal.revert(sentence);
    this.extracted.delete(sentence);
    tagger.crf.countReferences(attributes, -1);
    tagger.remember(sentence, -1);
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
    if (next && !this.relabelling && canBranch(tagger)) this.branchedFor = next;
    this.relabelling ??= tagger.relabel([...coming.labels.keys()], next ? [next] : []);
    if (!this.relabelling.next().done) return false;
    this.relabelling = undefined;
    if (tagger.crf === crf) return true;
    this.journal = new Journal(tagger.crf);
    // The lists for steps are as many as the labels.
    for (const [sentence, batch] of this.extracted) if (batch.hasSteps) this.extracted.delete(sentence);
    return true;
  }

  /** The sentence a few times over, each time after some earlier ones. */
  private withReplay(sentence: Sentence, earlier: readonly Sentence[]): Batch {
    const { tagger, random } = this;
    const replayed: Sentence[] = [];
    const budget = tagger.tally.tokens > LARGE_CORPUS ? REPLAY_TOKENS_WHEN_LARGE : MOST_REPLAY_TOKENS;
    for (let tokens = 0; earlier.length > 0 && replayed.length < MOST_REPLAY_STEPS && tokens < budget;) {
      const other = earlier[random.below(earlier.length)];
      replayed.push(other);
      tokens += lengthOf(other);
    }
    const steps = Array.from({ length: OWN_STEPS }, (_, round) => [
      ...replayed.filter((_, index) => index % OWN_STEPS === round),
      sentence,
    ]).flat();
    return tagger.design.training.dropout
      ? this.withDropout(steps)
      : tagger.batch(steps, 'training', tagger.heldOutInputs(steps));
  }

  private step(batch: Batch, rate: number, objective: Objective): void {
    const { tagger } = this;
    const order = [...batch.sentenceStarts.subarray(1).keys()];
    tagger.crf.load(batch);
    takeSteps(tagger.crf, batch, order, [rate, rate], objective, SPARE_BITS);
  }

  /** A model that is sure of something else needs longer steps, or the user's fix would not show. */
  private insist(sentence: Sentence, objective: Objective): void {
    const { tagger } = this;
    const batch = tagger.constrain([sentence], this.attributesOf(sentence), 'training');
    const free = { ...batch, constraints: batch.constraints.map(() => FREE) };
    for (let step = 1; step <= MOST_INSISTENT_STEPS; step++) {
      const path = bestPaths(tagger.crf, free);
      if (batch.constraints.every((known, k) => known < 0 || known === path[k])) return;
      this.step(batch, RATE * step, { ...objective, stiffness: (objective.stiffness ?? 0) / LOOSENING ** step });
    }
  }

  private attributesOf(sentence: Sentence): Batch {
    const { tagger } = this;
    const batch =
      this.extracted.get(sentence) ?? tagger.batch([sentence], 'training', tagger.heldOutInputs([sentence]));
    this.extracted.delete(sentence);
    this.extracted.set(sentence, batch);
    if (this.extracted.size > MOST_CACHED_SENTENCES) this.extracted.delete(this.extracted.keys().next().value!);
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
}
