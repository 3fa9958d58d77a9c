import type { Sentence } from '../../corpus/sentence';
import { Tagger, type TaggerState } from '../../tagger/model/tagger';
import { QuickUpdater } from '../../tagger/train/quick-update';
import { SLICE_MS, rest } from '../slices';
import { Backlog, Pool } from './sentence-sets';

/** Past this many changed sentences, a refit is quicker than an update for each. */
export const MOST_QUICK_UPDATES = 300;
const MOST_URGENT_UPDATES = 6;
const MOST_URGENT_RELABELLING_MS = 15;
const UPDATE_DELAY_MS = 10;
/** A label that the model lacks may still be half typed, and adding one moves every weight. */
const NEW_LABEL_DELAY_MS = 400;

/** The model in use, and the quick updates that keep it in step between refits. */
export class LiveModel {
  /** Grows with every change to the model. */
  revision: number = 0;
  /** Why the last refit or update failed. The next refit's model clears it. */
  failure?: string;
  /** The changes that the model has yet to learn. */
  backlog: Backlog = new Backlog();
  private updater?: QuickUpdater;
  private readonly learned: Pool<Sentence> = new Pool();
  private timer?: NodeJS.Timeout;

  constructor(private readonly onUpdate: () => void) {}

  get tagger(): Tagger | undefined {
    return this.updater?.tagger;
  }

  knows(sentence: Sentence): boolean {
    return this.learned.has(sentence);
  }

  drop(): void {
    clearTimeout(this.timer);
    this.updater = undefined;
    this.revision++;
  }

  /** Puts a refit's model in use, after it has caught up with `since`, the changes that it missed. */
  async replace(state: TaggerState, since: Backlog, signal: AbortSignal): Promise<void> {
    const updater = new QuickUpdater(await Tagger.fromState(state));
    // The old model serves requests while the new one catches up.
    const applied = new Backlog();
    signal.throwIfAborted();
    while (since.size <= MOST_QUICK_UPDATES) {
      const missed = since.without(applied);
      if (missed.size === 0) break;
      applied.record(...this.learnSlice(updater, missed));
      if (missed.size > 0) await rest();
      signal.throwIfAborted();
    }
    this.updater = updater;
    for (const sentence of this.backlog.removed) this.learned.delete(sentence);
    for (const sentence of this.backlog.added) this.learned.add(sentence);
    this.backlog = since.without(applied);
    for (const sentence of this.backlog.added) this.learned.delete(sentence);
    const hasItsLabels = updater.relabel();
    if (!hasItsLabels || this.backlog.size > 0) this.updateAfter(UPDATE_DELAY_MS);
    this.failure = undefined;
    this.revision++;
  }

  /** Starts on the backlog shortly. `added` holds its newest sentences. */
  scheduleUpdates(added: readonly Sentence[]): void {
    const hasNewLabel = added.some((sentence) => this.updater?.lacksLabelsOf(sentence));
    this.updateAfter(hasNewLabel ? NEW_LABEL_DELAY_MS : UPDATE_DELAY_MS);
  }

  /** Learns the last few changes now, unless a large model has to take on a new label first. */
  catchUp(): void {
    const deadline = performance.now() + MOST_URGENT_RELABELLING_MS;
    while (this.backlog.size <= MOST_URGENT_UPDATES && this.updateSome())
      if (this.updater?.isRelabelling && performance.now() > deadline) return;
  }

  /** Works for one slice of time, and says whether more is waiting. */
  updateSome(): boolean {
    const { updater, backlog } = this;
    const isDue = (): boolean => backlog.size > 0 || !!updater?.isRelabelling;
    if (!updater || !isDue() || backlog.size > MOST_QUICK_UPDATES) return false;
    const before = { size: backlog.size, crf: updater.tagger.crf };
    try {
      this.learnSlice(updater, backlog);
      // Unused labels go after a round of updates, since most of them come back within it.
      if (!isDue()) updater.relabel();
      if (backlog.size === before.size && updater.tagger.crf === before.crf) return isDue();
    } catch (error) {
      this.failure = (error as Error).message;
      this.updater = undefined;
    }
    this.revision++;
    this.onUpdate();
    return isDue();
  }

  private updateAfter(delay: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      if (this.updateSome()) this.updateAfter(2 * SLICE_MS);
    }, delay);
  }

  /** Takes one slice's worth of changes off the backlog, and returns those that were removed and added. */
  private learnSlice(updater: QuickUpdater, backlog: Backlog): [Sentence[], Sentence[]] {
    if (updater.isRelabelling && !updater.relabel()) return [[], []];
    const deadline = performance.now() + SLICE_MS;
    const removed = [...backlog.removed];
    const added: Sentence[] = [];
    backlog.removed.clear();
    for (const sentence of removed) {
      this.learned.delete(sentence);
      updater.forget(sentence);
    }
    for (const sentence of backlog.added) {
      if (updater.lacksLabelsOf(sentence) && !updater.relabel(sentence)) break;
      backlog.added.delete(sentence);
      updater.learn(sentence, this.learned.items);
      this.learned.add(sentence);
      added.push(sentence);
      if (performance.now() > deadline) break;
    }
    return [removed, added];
  }
}
