// The work of L-BFGS, cut into shares that threads claim over shared memory. Each share has buffers of its own, so the
// result depends on the number of shares and not on which thread ran which.
import { Matrix, type Loaded } from './crf';
import { Machine } from './machine';

/** Where everything lies in the shared memory. A vector is the weights followed by the transitions. */
export interface SharedWork extends Loaded {
  memory: WebAssembly.Memory;
  labelCount: number;
  weightBytes: number;
  matrixBytes: number;
  learnedBytes: number;
  c1: number;
  c2: number;
  /** What is optimised and penalised. */
  x: number;
  /** The model's weights: x itself or, with an anchor, start + freedoms * x. */
  point: number;
  anchor?: { start: number; freedoms: number };
  gradient: number;
  /** The pseudo-gradient, which without L1 is the gradient itself. */
  steepest: number;
  direction: number;
  /** The steps and the changes of gradient that L-BFGS remembers, in turn. */
  history: number[];
  shares: { matrices: number; lattice: number; gradient: number; firstSentence: number; endSentence: number }[];
  control: Int32Array;
  /** The arguments of the current job, then each share's results. */
  numbers: Float64Array;
}

export const enum Job {
  /** Arguments: the pair that holds the old x, and the step. */
  Move,
  /** Result: the negative log-likelihood. */
  Differentiate,
  /** Result: the penalty. */
  Gather,
  /** Argument: the newest pair. Results: each history vector's product with the newest change of gradient and with the pseudo-gradient. */
  Remember,
  /** Arguments: the pair to reuse, and a factor for the pseudo-gradient and for each history vector. Results: d . g and d . d. */
  Aim,
  Stop,
}

/** Starts a thread that calls `LbfgsTeam.serve` with the work. */
export type StartTeammate = (shared: SharedWork) => void;

export const SLOTS_PER_SHARE = 32;
const [ROUND, JOB, NEXT, DONE, FAILED] = [0, 1, 2, 3, 4];
export const CONTROL_SLOTS = 5;
const BLOCK_BYTES = 8192;

export class LbfgsTeam {
  private readonly machine: Machine;

  constructor(private readonly shared: SharedWork) {
    this.machine = new Machine(shared.memory);
    this.machine.kernels.setBatch(...shared.places);
  }

  static serve(shared: SharedWork): void {
    const team = new LbfgsTeam(shared);
    for (let round = 0; Atomics.load(shared.control, JOB) !== Job.Stop;) {
      Atomics.wait(shared.control, ROUND, round);
      round = Atomics.load(shared.control, ROUND);
      team.claimShares();
    }
  }

  /** Returns the sum of each result over the shares. The caller works too, so no other thread is ever needed. */
  run(job: Job, ...args: number[]): number[] {
    const { control, numbers, shares } = this.shared;
    numbers.fill(0).set(args);
    for (const [slot, value] of [
      [JOB, job],
      [DONE, 0],
      [NEXT, 0],
    ])
      Atomics.store(control, slot, value);
    Atomics.add(control, ROUND, 1);
    Atomics.notify(control, ROUND);
    this.claimShares();
    for (let done; (done = Atomics.load(control, DONE)) < shares.length;) Atomics.wait(control, DONE, done);
    if (Atomics.load(control, FAILED)) throw new Error('a training thread failed');
    return Array.from({ length: SLOTS_PER_SHARE }, (_, slot) =>
      shares.reduce((sum, _, share) => sum + numbers[(share + 1) * SLOTS_PER_SHARE + slot], 0),
    );
  }

  private claimShares(): void {
    const { control, shares } = this.shared;
    for (let share; (share = Atomics.add(control, NEXT, 1)) < shares.length;) {
      try {
        this.work(Atomics.load(control, JOB), share);
      } catch {
        Atomics.store(control, FAILED, 1);
      }
      Atomics.add(control, DONE, 1);
      Atomics.notify(control, DONE);
    }
  }

  private work(job: Job, share: number): void {
    const { numbers, weightBytes, matrixBytes, shares } = this.shared;
    const results = numbers.subarray((share + 1) * SLOTS_PER_SHARE);
    if (job === Job.Differentiate) return void (results[0] = this.differentiate(shares[share]));
    const total = weightBytes + matrixBytes;
    const [from, to] = [share, share + 1].map(
      (edge) => Math.ceil((total * edge) / shares.length / BLOCK_BYTES) * BLOCK_BYTES,
    );
    for (let at = from; job !== Job.Stop && at < Math.min(to, total); at += BLOCK_BYTES)
      this.workOnBlock(job, at, Math.min(BLOCK_BYTES, total - at), results);
  }

  private differentiate({
    matrices,
    lattice,
    gradient,
    firstSentence,
    endSentence,
  }: SharedWork['shares'][number]): number {
    const { labelCount, point, weightBytes, matrixBytes, learnedBytes, longest, memory } = this.shared;
    const { kernels } = this.machine;
    const bytes = new Uint8Array(memory.buffer);
    const own = matrices + Matrix.Gradient * matrixBytes;
    bytes.copyWithin(matrices, point + weightBytes, point + weightBytes + matrixBytes).fill(0, own, own + matrixBytes);
    kernels.clear(gradient, weightBytes + matrixBytes);
    kernels.setModel(labelCount, point, 0, matrices);
    kernels.setLattice(lattice, longest);
    kernels.prepareTransitions();
    let loss = 0;
    for (let sentence = firstSentence; sentence < endSentence; sentence++) {
      kernels.scoreSentence(sentence);
      loss += kernels.differentiate();
      kernels.addStateGradient(gradient);
      // Collecting now and then keeps the float32 sums from growing large beside what is added to them.
      if (sentence % 64 === 0 || sentence === endSentence - 1) kernels.collectTransitionGradient();
    }
    bytes.copyWithin(gradient + weightBytes, own, own + learnedBytes);
    return loss;
  }

  private workOnBlock(job: Job, at: number, bytes: number, results: Float64Array): void {
    const { shared } = this;
    const { kernels } = this.machine;
    const { numbers, history, anchor, c1, c2 } = shared;
    const [x, gradient, steepest, direction] = [
      shared.x + at,
      shared.gradient + at,
      shared.steepest + at,
      shared.direction + at,
    ];
    const [step, change] = [history[2 * numbers[0]] + at, history[2 * numbers[0] + 1] + at];
    if (job === Job.Move) {
      kernels.descend(x, step, direction, numbers[1], c1 > 0, bytes);
      if (!anchor) return;
      kernels.multiplyEach(shared.point + at, x, anchor.freedoms + at, bytes);
      kernels.addMultiple(shared.point + at, 1, 1, anchor.start + at, bytes);
    } else if (job === Job.Gather) {
      for (let share = 1; share < shared.shares.length; share++)
        kernels.addMultiple(gradient, 1, 1, shared.shares[share].gradient + at, bytes);
      if (anchor) kernels.multiplyEach(gradient, gradient, anchor.freedoms + at, bytes);
      results[0] += kernels.finishGradient(gradient, steepest, x, c1, c2, bytes);
    } else if (job === Job.Remember) {
      kernels.addMultiple(step, -1, 1, x, bytes);
      kernels.addMultiple(change, -1, 1, gradient, bytes);
      for (let index = 0; index < history.length; index++) {
        results[2 * index] += kernels.dotWithTwo(history[index] + at, change, steepest, bytes);
        results[2 * index + 1] += kernels.otherResult.value;
      }
    } else {
      kernels.addMultiple(direction, 0, numbers[1], steepest, bytes);
      for (let index = 0; index < history.length; index++) {
        if (numbers[2 + index] !== 0) kernels.addMultiple(direction, 1, numbers[2 + index], history[index] + at, bytes);
      }
      if (c1 > 0) kernels.keepDownhill(direction, steepest, bytes);
      results[0] += kernels.dotWithTwo(direction, steepest, direction, bytes);
      results[1] += kernels.otherResult.value;
      // The oldest pair has now been used for the last time, and holds x and the gradient during the line search.
      kernels.addMultiple(step, 0, 1, x, bytes);
      kernels.addMultiple(change, 0, 1, gradient, bytes);
    }
  }
}
