import { setTimeout as sleep } from 'node:timers/promises';
import { retracts } from '../../corpus/labelling';
import { tokenCount, type Sentence } from '../../corpus/sentence';
import type { ModelDesign } from '../../tagger/model/design';
import type { Tagger, TaggerState } from '../../tagger/model/tagger';
import type { JobContents } from '../project/refit-jobs';
import { LiveModel, MOST_QUICK_UPDATES } from './live-model';
import type { Refitter } from './refit';
import { Backlog } from './sentence-sets';

const LULL_MS = 50;
const LEAST_REFIT_DELAY_MS = 1000;
/** Growth alone earns a refit at this share of the training tokens. A retraction always does. */
const REFIT_GROWTH = 0.03;
/** When more sentences than this go at once, they count as a retraction unexamined. */
const MOST_COMPARED = 20;
const CLOSED = 'the project was closed or reloaded';

export interface RefitRequest {
  warm?: boolean;
  signal?: AbortSignal;
  onProgress?: (done: number) => void;
}

/**
 * - `stopped`: there is no model, and changes only pile up.
 * - `rebuilding`: the model is missing, rough or too far behind for quick updates, so `settled` waits for this run.
 * - `idle`: no refit is running or planned. A run leads here when it ends, fails or is cancelled.
 * - `due`: the changes have earned a refit, which starts after a pause.
 * - `refitting`: the model keeps up by quick updates while this run makes a better one.
 */
type State = { name: 'stopped' | 'idle' } | { name: 'due'; timer: NodeJS.Timeout } | { name: RunningState; run: Run };

type RunningState = 'rebuilding' | 'refitting';

interface Run {
  controller: AbortController;
  /** What has changed since the job took its copy of the files. */
  since: Backlog;
  /** The value of `tokensSinceRefit` that this run answers for. */
  owed: number;
}

interface Waiter extends RefitRequest {
  resolve(): void;
  reject(reason: unknown): void;
}

/** Keeps one model in step with a changing set of labelled sentences: quick updates at once, and refits behind them. */
export class Learner {
  private endFirstWait: () => void = () => {};
  /** Resolves when there is a first model, however rough, or when none is coming. */
  readonly firstModel: Promise<void> = new Promise((resolve) => (this.endFirstWait = resolve));
  private current: State = { name: 'stopped' };
  private readonly model: LiveModel = new LiveModel(() => this.onChange());
  /** Callers of `refit`. They outlast a run that another replaces. */
  private readonly waiters: Set<Waiter> = new Set();
  /** Runs of changes that are still coming in. */
  private readonly holds: Set<Promise<void>> = new Set();
  /** Resolves when the latest run is over, for whatever reason. */
  private runEnded: Promise<void> = Promise.resolve();
  /** The latest run began before all the files were in, so it only makes a rough model. */
  private isPartial: boolean = false;
  private tokensSinceRefit: number = 0;
  private changes: number = 0;
  private lastRefitMs: number = 0;

  constructor(
    private readonly refitter: Refitter,
    private readonly createJob: (previous: ModelDesign | undefined) => JobContents,
    private readonly onChange: () => void,
  ) {}

  get state(): State['name'] {
    return this.current.name;
  }

  get isTraining(): boolean {
    return this.run !== undefined;
  }

  /** The model, once it has a label to suggest. */
  get tagger(): Tagger | undefined {
    return this.model.tagger?.labels.labels.length ? this.model.tagger : undefined;
  }

  /** Grows with every change to the model. */
  get revision(): number {
    return this.model.revision;
  }

  /** Why the last refit or update failed. */
  get failure(): string | undefined {
    return this.model.failure;
  }

  knows(sentence: Sentence): boolean {
    return this.model.knows(sentence);
  }

  /** Drops the model and trains a new one. */
  restart(): void {
    this.model.drop();
    this.start('rebuilding');
  }

  stop(): void {
    this.model.drop();
    this.enter({ name: 'stopped' });
  }

  dispose(): void {
    this.stop();
    this.endFirstWait();
    for (const waiter of this.takeWaiters()) waiter.reject(new Error(CLOSED));
  }

  update(removed: readonly Sentence[], added: readonly Sentence[]): void {
    if (removed.length + added.length === 0) return;
    this.model.backlog.record(removed, added);
    this.run?.since.record(removed, added);
    if (this.state === 'stopped') return;
    this.tokensSinceRefit += isRetraction(removed, added) ? Infinity : tokenCount(added);
    this.changes++;
    if (this.isFarBehind() && this.holds.size === 0) return void this.holdRefits(() => this.lull());
    this.model.scheduleUpdates(added);
    this.scheduleRefit();
  }

  /** Holds refits back while many files change, or each would start one afresh. */
  async holdRefits(work: () => Promise<void>): Promise<void> {
    const hold = work().finally(() => {
      this.holds.delete(hold);
      this.planNextRun();
    });
    this.holds.add(hold);
    await hold;
  }

  /** Learns the last few changes now, unless a large model has to take on a new label first. */
  catchUp(): void {
    this.model.catchUp();
  }

  /** Resolves when the model has learned every change so far. */
  async settled(): Promise<void> {
    for (;;) {
      if (this.holds.size > 0) await Promise.allSettled(this.holds);
      else if (this.state === 'rebuilding') await this.runEnded;
      else if (this.model.updateSome()) await new Promise(setImmediate);
      else return;
    }
  }

  /**
   * Takes the place of any refit that is running, and resolves when a fully trained model is in use. It rejects if
   * training fails or is cancelled, and the model stays.
   */
  refit(request: RefitRequest): Promise<void> {
    return new Promise((resolve, reject) => {
      request.signal?.throwIfAborted();
      if (this.state === 'stopped') throw new Error(CLOSED);
      const waiter = { ...request, resolve, reject };
      this.waiters.add(waiter);
      request.signal?.addEventListener('abort', () => this.cancel(waiter));
      const isWarm = [...this.waiters].every(({ warm }) => warm);
      const name = this.state === 'rebuilding' || this.isFarBehind() ? 'rebuilding' : 'refitting';
      this.start(name, isWarm ? this.tagger?.toState() : undefined);
    });
  }

  private get run(): Run | undefined {
    return 'run' in this.current ? this.current.run : undefined;
  }

  /** Ends whatever the last state had under way. */
  private enter(next: State): void {
    if (this.current.name === 'due') clearTimeout(this.current.timer);
    this.run?.controller.abort();
    this.current = next;
  }

  private start(name: RunningState, init?: TaggerState): void {
    const owed = this.tokensSinceRefit + (this.run?.owed ?? 0);
    const run = { controller: new AbortController(), since: new Backlog(), owed };
    this.tokensSinceRefit = 0;
    this.enter({ name, run });
    const started = performance.now();
    this.runEnded = this.train(run, init).then(
      () => {
        if (this.run === run) this.finish(performance.now() - started);
      },
      (error: unknown) => {
        if (this.run === run) this.fail(error as Error);
      },
    );
    this.onChange();
  }

  private async train({ controller: { signal }, since }: Run, init?: TaggerState): Promise<void> {
    const isFirst = !this.model.tagger || this.isPartial;
    this.isPartial = isFirst && this.holds.size > 0;
    const job = { ...this.createJob(this.model.tagger?.design), isFirst, isPartial: this.isPartial, init };
    const use = async (state: TaggerState): Promise<void> => {
      await this.model.replace(state, since, signal);
      this.endFirstWait();
      this.onChange();
    };
    let preview: Promise<void> | undefined;
    const onPreview = (state: TaggerState): void => {
      // A preview that cannot be used costs nothing but the wait for the real model.
      preview = use(state).catch(() => {});
    };
    const onProgress = (done: number): void => this.waiters.forEach((waiter) => waiter.onProgress?.(done));
    const state = await this.refitter(job, { onProgress, onPreview }, signal);
    await preview;
    await use(state);
  }

  private finish(milliseconds: number): void {
    this.lastRefitMs = milliseconds;
    // The run is over, so there is nothing for `enter` to end, and its worker may still be writing the cache.
    this.current = { name: 'idle' };
    if (!this.needsRebuilding()) for (const waiter of this.takeWaiters()) waiter.resolve();
    this.planNextRun();
    this.onChange();
  }

  /** The next change tries again. */
  private fail(error: Error): void {
    this.model.failure = error.message;
    this.tokensSinceRefit = Infinity;
    this.enter({ name: 'idle' });
    this.endFirstWait();
    for (const waiter of this.takeWaiters()) waiter.reject(error);
    this.onChange();
  }

  /** The run goes on if another caller wants it, or if the project cannot do without its model. */
  private cancel(waiter: Waiter): void {
    if (!this.waiters.delete(waiter)) return;
    waiter.reject(waiter.signal!.reason);
    if (this.waiters.size > 0 || this.current.name !== 'refitting') return;
    this.tokensSinceRefit += this.current.run.owed;
    this.enter({ name: 'idle' });
    this.planNextRun();
    this.onChange();
  }

  private planNextRun(): void {
    if (this.state === 'stopped' || this.holds.size > 0) return;
    if (this.needsRebuilding()) this.start('rebuilding');
    else this.scheduleRefit();
  }

  /** Refits take at most a fifth of the time, however fast the labels change. */
  private scheduleRefit(): void {
    const isEarned = this.tokensSinceRefit > REFIT_GROWTH * (this.model.tagger?.tally.tokens ?? 0);
    if (!isEarned || this.state !== 'idle' || this.holds.size > 0) return;
    const delay = Math.max(LEAST_REFIT_DELAY_MS, 4 * this.lastRefitMs);
    this.enter({ name: 'due', timer: setTimeout(() => this.start('refitting'), delay) });
  }

  private needsRebuilding(): boolean {
    return this.isPartial || this.isFarBehind();
  }

  private isFarBehind(): boolean {
    const behind = this.current.name === 'rebuilding' ? this.current.run.since : this.model.backlog;
    return behind.size > MOST_QUICK_UPDATES || (!this.model.tagger && !this.run);
  }

  /** One edit of many files arrives a file at a time. */
  private async lull(): Promise<void> {
    for (let seen; seen !== this.changes; await sleep(LULL_MS)) seen = this.changes;
  }

  private takeWaiters(): Waiter[] {
    const waiters = [...this.waiters];
    this.waiters.clear();
    return waiters;
  }
}

function isRetraction(removed: readonly Sentence[], added: readonly Sentence[]): boolean {
  return removed.length > MOST_COMPARED || removed.some((old) => added.every((sentence) => retracts(old, sentence)));
}
