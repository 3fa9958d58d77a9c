import { setTimeout as sleep } from 'node:timers/promises';
import { lengthOf, type Sentence } from '../corpus/sentence';
import type { Design } from '../tagger/design';
import { QuickUpdater } from '../tagger/quick-update';
import { Tagger, type TaggerState } from '../tagger/tagger';
import { retracts } from './labelling';
import type { Refitter } from './refit';
import type { JobContents } from './refit-jobs';
import { Backlog, Pool } from './sentence-sets';
import { SLICE_MS, rest } from './slices';

/** Past this many changed sentences, a refit is quicker than an update for each. */
const MOST_QUICK_UPDATES = 300;
const MOST_URGENT_UPDATES = 6;
const MOST_URGENT_RELABELLING_MS = 15;
const UPDATE_DELAY_MS = 10;
/** A label that the model lacks may still be half typed, and adding one moves every weight. */
const NEW_LABEL_DELAY_MS = 400;
const LULL_MS = 50;
const LEAST_REFIT_DELAY_MS = 1000;
/** Growth alone earns a refit at this share of the training tokens. A retraction always does. */
const REFIT_GROWTH = 0.03;

export interface RefitRequest {
  warm?: boolean;
  signal?: AbortSignal;
  onProgress?: (done: number) => void;
}

interface Run {
  controller: AbortController;
  /** What has changed since the job took its copy of the files. */
  since: Backlog;
  /** The model is too far behind for quick updates, so `settled` waits for this run. */
  isAwaited: boolean;
  done: Promise<void>;
}

/** Keeps one model in step with a changing set of labelled sentences: quick updates at once, and refits behind them. */
export class Learner {
  private endFirstWait: () => void = () => {};
  /** Grows with every change to the model. */
  revision: number = 0;
  /** Why the last refit or update failed. */
  failure?: string;
  /** Resolves when there is a first model, however rough, or when none is coming. */
  readonly firstModel: Promise<void> = new Promise((resolve) => (this.endFirstWait = resolve));
  private updater?: QuickUpdater;
  private readonly learned: Pool<Sentence> = new Pool();
  private backlog: Backlog = new Backlog();
  private run?: Run;
  private tokensSinceRefit: number = 0;
  private changes: number = 0;
  private lastRefitMs: number = 0;
  private updateTimer?: NodeJS.Timeout;
  private refitTimer?: NodeJS.Timeout;
  private isStopped: boolean = true;
  /** Runs of changes that are still coming in. */
  private readonly holds: Set<Promise<void>> = new Set();
  /** The last refit began before all the files were in. */
  private isPartial: boolean = false;

  constructor(
    private readonly refitter: Refitter,
    private readonly createJob: (previous: Design | undefined) => JobContents,
    private readonly onChange: () => void,
  ) {}

  /** The model, once it has a label to suggest. */
  get tagger(): Tagger | undefined {
    return this.updater?.tagger.labels.labels.length ? this.updater.tagger : undefined;
  }

  get isTraining(): boolean {
    return this.run !== undefined;
  }

  knows(sentence: Sentence): boolean {
    return this.learned.has(sentence);
  }

  /** Drops the model and trains a new one. Until this is first called, changes only pile up. */
  restart(): void {
    this.isStopped = false;
    this.updater = undefined;
    this.revision++;
    this.refitInBackground(true);
  }

  stop(): void {
    this.isStopped = true;
    this.updater = undefined;
    this.run?.controller.abort();
    clearTimeout(this.updateTimer);
    this.cancelRefitTimer();
  }

  dispose(): void {
    this.stop();
    this.endFirstWait();
  }

  update(removed: readonly Sentence[], added: readonly Sentence[]): void {
    if (removed.length + added.length === 0) return;
    this.backlog.record(removed, added);
    this.run?.since.record(removed, added);
    if (this.isStopped) return;
    const isRetraction =
      removed.length > 20 || removed.some((old) => added.every((sentence) => retracts(old, sentence)));
    for (const sentence of added) this.tokensSinceRefit += lengthOf(sentence);
    if (isRetraction) this.tokensSinceRefit = Infinity;

    this.changes++;
    if (this.isFarBehind() && this.holds.size === 0) return void this.holdRefits(() => this.lull());
    const hasNewLabel = added.some((sentence) => this.updater?.lacksLabelsOf(sentence));
    this.scheduleUpdates(hasNewLabel ? NEW_LABEL_DELAY_MS : UPDATE_DELAY_MS);
    this.scheduleRefit();
  }

  /** Holds refits back while many files change, or each would start one afresh. */
  async holdRefits(work: () => Promise<void>): Promise<void> {
    const hold = work().finally(() => {
      this.holds.delete(hold);
      if (this.isStopped || this.holds.size > 0) return;
      if (this.isPartial || (this.isFarBehind() && this.backlog.size > 0)) this.refitInBackground(true);
      else this.scheduleRefit();
    });
    this.holds.add(hold);
    await hold;
  }

  /** Learns the last few changes now, unless a large model has to take on a new label first. */
  catchUp(): void {
    const deadline = performance.now() + MOST_URGENT_RELABELLING_MS;
    while (this.backlog.size <= MOST_URGENT_UPDATES && this.updateSome())
      if (this.updater?.isRelabelling && performance.now() > deadline) return;
  }

  /** Resolves when the model has learned every change so far. */
  async settled(): Promise<void> {
    for (;;) {
      if (this.holds.size > 0) await Promise.allSettled(this.holds);
      else if (this.run?.isAwaited) await this.run.done.catch(() => {});
      else if (this.updateSome()) await new Promise(setImmediate);
      else return;
    }
  }

  /** Takes the place of any refit that is running. It rejects if it fails or is cancelled, and the model stays. */
  refit({ warm, signal, onProgress = () => {} }: RefitRequest, isAwaited: boolean = false): Promise<void> {
    const controller = new AbortController();
    signal?.addEventListener('abort', () => controller.abort());
    const run: Run = {
      controller,
      since: new Backlog(),
      isAwaited: isAwaited || !!this.run?.isAwaited,
      done: Promise.resolve(),
    };
    this.run?.controller.abort();
    this.run = run;
    this.cancelRefitTimer();
    const owed = this.tokensSinceRefit;
    this.tokensSinceRefit = 0;
    const started = performance.now();
    const work = async (): Promise<void> => {
      try {
        const isFirst = !this.updater || this.isPartial;
        this.isPartial = isFirst && this.holds.size > 0;
        const job = {
          ...this.createJob(this.updater?.tagger.design),
          isFirst,
          isPartial: this.isPartial,
          init: warm ? this.tagger?.toState() : undefined,
        };
        let preview: Promise<void> | undefined;
        const onPreview = (state: TaggerState): void => void (preview = this.swap(state, run));
        const state = await this.refitter(job, { onProgress, onPreview }, controller.signal);
        await preview;
        await this.swap(state, run);
        controller.signal.throwIfAborted();
        this.lastRefitMs = performance.now() - started;
      } catch (error) {
        this.tokensSinceRefit += owed;
        if (!controller.signal.aborted) this.failure = (error as Error).message;
        throw error;
      } finally {
        if (this.run === run) this.run = undefined;
        if (!this.run) this.endFirstWait();
        this.onChange();
      }
      this.scheduleRefit();
    };
    run.done = work();
    this.onChange();
    return run.done;
  }

  /** One edit of many files arrives a file at a time. */
  private async lull(): Promise<void> {
    for (let seen; seen !== this.changes; await sleep(LULL_MS)) seen = this.changes;
  }

  private isFarBehind(): boolean {
    const behind = this.run?.isAwaited ? this.run.since : this.backlog;
    return behind.size > MOST_QUICK_UPDATES || (!this.updater && !this.run);
  }

  private refitInBackground(isAwaited: boolean): void {
    // A failure is kept in `failure`, and the next change tries again.
    this.refit({}, isAwaited).catch(() => {});
  }

  /** Puts a refit's model in use, after it has caught up with the changes that it missed. */
  private async swap(state: TaggerState, run: Run): Promise<void> {
    const updater = new QuickUpdater(await Tagger.fromState(state));
    // The old model serves requests while the new one catches up.
    const applied = new Backlog();
    for (
      let missed = run.since.without(applied);
      missed.size > 0 && run.since.size <= MOST_QUICK_UPDATES;
      missed = run.since.without(applied)
    ) {
      if (run.controller.signal.aborted) return;
      applied.record(...this.work(updater, missed));
      if (missed.size > 0) await rest();
    }
    if (run.controller.signal.aborted) return;
    this.updater = updater;
    for (const sentence of this.backlog.removed) this.learned.delete(sentence);
    for (const sentence of this.backlog.added) this.learned.add(sentence);
    this.backlog = run.since.without(applied);
    for (const sentence of this.backlog.added) this.learned.delete(sentence);
    if (!updater.relabel() || this.backlog.size > 0) this.scheduleUpdates(UPDATE_DELAY_MS);
    this.endFirstWait();
    this.failure = undefined;
    this.revision++;
    this.onChange();
  }

  private scheduleUpdates(delay: number): void {
    clearTimeout(this.updateTimer);
    this.updateTimer = setTimeout(() => this.updateSome() && this.scheduleUpdates(2 * SLICE_MS), delay);
  }

  /** Works for one slice of time, and says whether more is waiting. */
  private updateSome(): boolean {
    const { updater, backlog } = this;
    const isDue = (): boolean => backlog.size > 0 || !!updater?.isRelabelling;
    if (!updater || !isDue() || backlog.size > MOST_QUICK_UPDATES) return false;
    const before = { size: backlog.size, crf: updater.tagger.crf };
    try {
      this.work(updater, backlog);
      // Unused labels go after a round of updates, since most of them come back within it.
      if (!isDue()) updater.relabel();
      if (backlog.size === before.size && updater.tagger.crf === before.crf) return isDue();
    } catch (error) {
      this.failure = (error as Error).message;
      this.updater = undefined;
    }
    this.revision++;
    this.onChange();
    return isDue();
  }

  /** Takes one slice's worth of changes off the backlog, and returns those that were removed and added. */
  private work(updater: QuickUpdater, backlog: Backlog): [Sentence[], Sentence[]] {
    if (updater.isRelabelling && !updater.relabel()) return [[], []];
    const deadline = performance.now() + SLICE_MS;
    const [removed, added] = [[...backlog.removed], [] as Sentence[]];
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
      if (added.push(sentence) && performance.now() > deadline) break;
    }
    return [removed, added];
  }

  /** Refits take at most a fifth of the time, however fast the labels change. */
  private scheduleRefit(): void {
    const isDue = this.tokensSinceRefit > REFIT_GROWTH * (this.updater?.tagger.tally.tokens ?? 0);
    if (!isDue || this.run || this.refitTimer || this.holds.size > 0) return;
    this.refitTimer = setTimeout(
      () => this.refitInBackground(false),
      Math.max(LEAST_REFIT_DELAY_MS, 4 * this.lastRefitMs),
    );
  }

  private cancelRefitTimer(): void {
    clearTimeout(this.refitTimer);
    this.refitTimer = undefined;
  }
}
