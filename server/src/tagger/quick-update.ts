import type { Sentence } from '../corpus/sentence';
import { takeSteps } from '../crf/adagrad';
import { Random } from '../crf/random';
import type { Tagger } from './tagger';
import { addToTally } from './tally';

const OWN_STEPS = 4;
const REPLAY_STEPS = 24;
/** Replay stops at this many tokens, so that an update is short even among very long sentences. */
const MOST_REPLAY_TOKENS = 500;
const RATE = 0.3;
const MOST_UNDOS = 50;

/** How one update changed the rows of its own sentence. */
interface Undo {
  attributes: Int32Array;
  changes: Float32Array;
}

/** Moves a model by one sentence at a time, in a few milliseconds. */
export class QuickUpdater {
  private readonly random: Random = new Random(1);
  private readonly undos: Map<Sentence, Undo> = new Map();

  constructor(readonly tagger: Tagger) {}

  /** Steps on the new sentence, between steps on random `earlier` ones that keep the model from drifting. */
  learn(sentence: Sentence, earlier: readonly Sentence[]): void {
    const { tagger, random } = this;
    addToTally(tagger.tally, sentence, tagger.labels.task, 1);
    if (tagger.labels.stateCount === 0 || sentence.spans.some((span) => !tagger.labels.statesOf(span))) this.finish();
    const sentences = [sentence];
    for (let tokens = 0; earlier.length > 0 && sentences.length <= REPLAY_STEPS && tokens < MOST_REPLAY_TOKENS;) {
      sentences.push(earlier[random.below(earlier.length)]);
      tokens += sentences.at(-1)!.columns[0].length;
    }
    const batch = tagger.batch(sentences, 'training');
    const { crf } = tagger;
    const own = batch.attributes.subarray(0, batch.tokenStarts[batch.sentenceStarts[1]]);
    crf.countReferences(own, 1);
    const order: number[] = [];
    for (let round = 0, next = 1; round < OWN_STEPS; round++) {
      for (; next <= ((round + 1) * (sentences.length - 1)) / OWN_STEPS; next++) order.push(next);
      order.push(0);
    }

    const attributes = Int32Array.from(new Set(own));
    const changes = new Float32Array(attributes.length * crf.stride);
    this.addRows(attributes, changes, -1);
    crf.load(batch);
    takeSteps(crf, batch, { order, rates: [RATE, RATE], c2: tagger.c2, sentenceCount: tagger.tally.sentences });
    this.addRows(attributes, changes, 1);
    this.undos.set(sentence, { attributes, changes });
    if (this.undos.size > MOST_UNDOS) this.undos.delete(this.undos.keys().next().value!);
  }

  /** Resets the rows that only this sentence used, and takes back its update if that was a recent one. */
  forget(sentence: Sentence): void {
    const { attributes } = this.tagger.batch([sentence], 'training');
    const { crf } = this.tagger;
    const undo = this.undos.get(sentence);
    this.undos.delete(sentence);
    const { weights, stride } = crf;
    undo?.attributes.forEach((attribute, row) => {
      for (let v = 0; v < stride; v++) weights[attribute * stride + v] -= undo.changes[row * stride + v];
    });
    crf.countReferences(attributes, -1);
    addToTally(this.tagger.tally, sentence, this.tagger.labels.task, -1);
  }

  /** Drops the labels that no sentence has any more. It comes after a round of updates, since most of them come back. */
  finish(): void {
    const { crf } = this.tagger;
    this.tagger.syncLabels();
    if (this.tagger.crf !== crf) this.undos.clear();
  }

  private addRows(attributes: Int32Array, target: Float32Array, sign: number): void {
    const { weights, stride } = this.tagger.crf;
    attributes.forEach((attribute, row) => {
      for (let v = 0; v < stride; v++) target[row * stride + v] += sign * weights[attribute * stride + v];
    });
  }
}
