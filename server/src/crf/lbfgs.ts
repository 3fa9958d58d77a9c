// L-BFGS (Nocedal 1980) and, with an L1 penalty, OWL-QN. The two-loop recursion runs on the products of the history
// vectors with each other, so that each iteration reads those long vectors only twice.
import { writeFreedoms } from './anchor';
import { sharedMemory, unlessRefused } from './heap';
import type { Batch } from './batch';
import { Crf } from './crf';
import { Machine } from './machine';
import { CONTROL_SLOTS, Job, SLOTS_PER_SHARE, LbfgsTeam, type SharedWork, type StartTeammate } from './team';

export interface LbfgsOptions {
  c1: number;
  c2: number;
  /** What the penalties measure the distance from: zero, or the weights that the model starts with. */
  origin: 'zero' | 'start';
  mostIterations: number;
  threads: number;
  startTeammate?: StartTeammate;
  /** `publish` copies the present weights to the model. Returning true stops the training. */
  onIteration?(iteration: number, objective: number, publish: () => void): boolean | void;
}

const PAIRS = 6;
const MOST_BACKTRACKS = 20;
const SUFFICIENT_DECREASE = 1e-4;
/** As in CRFsuite: stop when ten iterations have gained less than this share of the objective. */
const [PERIOD, LEAST_GAIN] = [10, 1e-5];
const LEAST_TOKENS_PER_THREAD = 5000;
/** Each thread has a gradient of its own, and together they may take this much. */
const MOST_GRADIENT_BYTES = 2 ** 30;

/** Minimises the negative log-likelihood plus c1 |w|_1 + c2 |w|^2, starting from the model's weights. */
export function fitLbfgs(crf: Crf, batch: Batch, options: LbfgsOptions): { iterations: number; objective: number } {
  const { work, machine } = shareWork(crf, batch, options);
  const parts = (): [Float32Array, Float32Array][] => [
    [crf.weights, machine.floats(work.point, work.weightBytes / 4)],
    [crf.transitions, machine.floats(work.point + work.weightBytes, work.matrixBytes / 4)],
  ];
  const publish = (): void => {
    for (const [own, shared] of parts()) own.set(shared);
    crf.kernels.prepareTransitions();
  };
  for (const [own, shared] of parts()) shared.set(own);
  if (work.anchor) {
    const length = (work.weightBytes + work.matrixBytes) / 4;
    machine.floats(work.anchor.start, length).set(machine.floats(work.point, length));
    writeFreedoms(crf, machine.floats(work.anchor.freedoms, length));
  }
  for (let share = 1; share < work.shares.length; share++) options.startTeammate?.(work);
  const team = new LbfgsTeam(work);
  try {
    const result = minimise(team, options, publish);
    publish();
    return result;
  } finally {
    team.run(Job.Stop);
  }
}

function minimise(
  team: LbfgsTeam,
  { mostIterations, onIteration }: LbfgsOptions,
  publish: () => void,
): { iterations: number; objective: number } {
  const evaluate = (): number => team.run(Job.Differentiate)[0] + team.run(Job.Gather)[0];
  const objectives = [evaluate()];
  const memory = new Curvature();
  while (objectives.length <= mostIterations) {
    const [before, factors, isFirst] = [objectives.at(-1)!, memory.factors(), memory.isEmpty];
    const pair = memory.takePair();
    const [slope, squaredLength] = team.run(Job.Aim, pair, ...factors);
    if (!(slope < 0)) break;
    let [step, after] = [isFirst ? 1 / Math.sqrt(squaredLength) : 1, NaN];
    for (let tries = 0; tries < MOST_BACKTRACKS; tries++, step /= 2) {
      team.run(Job.Move, pair, step);
      after = evaluate();
      if (after <= before + SUFFICIENT_DECREASE * step * slope) break;
    }
    if (!(after < before)) {
      // float32 has no more to give.
      team.run(Job.Move, pair, 0);
      break;
    }
    memory.add(pair, team.run(Job.Remember, pair));
    const iteration = objectives.length;
    objectives.push(after);
    if (onIteration?.(iteration, after, publish) || objectives.at(-1 - PERIOD)! - after < LEAST_GAIN * after) break;
  }
  return { iterations: objectives.length - 1, objective: objectives.at(-1)! };
}

/** The products among the remembered steps s, the changes of gradient y, and the pseudo-gradient g. */
class Curvature {
  /** The pairs in use, oldest first. */
  private pairs: number[] = [];
  /** `withChange[j][2 * i]` is s_i . y_j, and the next is y_i . y_j, for every pair i up to j in age. */
  private readonly withChange: number[][] = [];
  private withGradient: number[] = [];

  get isEmpty(): boolean {
    return this.pairs.length === 0;
  }

  takePair(): number {
    return this.pairs.length === PAIRS
      ? this.pairs.shift()!
      : [...Array(PAIRS).keys()].find((pair) => !this.pairs.includes(pair))!;
  }

  add(pair: number, products: number[]): void {
    this.withChange[pair] = products.filter((_, at) => at % 2 === 0);
    this.withGradient = products.filter((_, at) => at % 2 === 1);
    // A pair without positive curvature would make the next direction point uphill.
    if (this.withChange[pair][2 * pair] > 0) this.pairs.push(pair);
  }

  /** The direction -H g, as a factor for g and for each s and y. */
  factors(): number[] {
    const { pairs, withChange, withGradient } = this;
    const sy = (i: number, j: number): number => withChange[j][2 * i];
    const yy = (i: number, j: number): number =>
      pairs.indexOf(i) <= pairs.indexOf(j) ? withChange[j][2 * i + 1] : withChange[i][2 * j + 1];
    const sum = (list: number[], term: (j: number) => number): number => list.reduce((total, j) => total + term(j), 0);
    const newest = pairs.at(-1);
    const scale = newest === undefined ? 1 : sy(newest, newest) / yy(newest, newest);
    const [alphas, factors] = [[] as number[], Array<number>(2 * PAIRS).fill(0)];
    for (let age = pairs.length - 1; age >= 0; age--) {
      const i = pairs[age];
      alphas[i] = (withGradient[2 * i] - sum(pairs.slice(age + 1), (j) => alphas[j] * sy(i, j))) / sy(i, i);
      factors[2 * i + 1] = scale * alphas[i];
    }
    pairs.forEach((i, age) => {
      const along =
        scale * (withGradient[2 * i + 1] - sum(pairs, (j) => alphas[j] * yy(i, j))) -
        sum(pairs.slice(0, age), (j) => factors[2 * j] * sy(j, i));
      factors[2 * i] = along / sy(i, i) - alphas[i];
    });
    return [-scale, ...factors];
  }
}

/** Everything is allocated here, so that a model that cannot fit is refused before any work. */
function shareWork(
  crf: Crf,
  batch: Batch,
  { c1, c2, origin, threads }: LbfgsOptions,
): { work: SharedWork; machine: Machine } {
  const { labelCount, stride } = crf;
  // Where the system refuses another memory, this thread works alone.
  const shared = unlessRefused(sharedMemory);
  const machine = new Machine(shared);
  const [weightBytes, matrixBytes] = [crf.weights.byteLength, crf.transitions.byteLength];
  const tokens = batch.constraints.length;
  const count = Math.max(
    1,
    Math.floor(Math.min(shared ? threads : 1, tokens / LEAST_TOKENS_PER_THREAD, MOST_GRADIENT_BYTES / weightBytes)),
  );
  // The odd gap keeps the same block of each vector from competing for the same lines of the cache.
  const vectorBytes = Math.ceil((weightBytes + matrixBytes) / 64) * 64 + 64 * 5;
  const { at } = machine.allocate(
    vectorBytes * (2 + 2 * PAIRS + count + Number(c1 > 0) + (origin === 'start' ? 3 : 0)),
  );
  let used = 0;
  const vector = (): number => at + vectorBytes * used++;
  const models = Array.from({ length: count }, () => new Crf(labelCount, crf.allows, crf.learns, machine));
  const loaded = models[0].load(batch);
  const edge = (share: number): number => batch.sentenceStarts.findIndex((start) => start >= (tokens * share) / count);
  const shares = models.map(({ matrices }, share) => ({
    matrices: matrices.at,
    lattice: machine.allocate(loaded.latticeBytes).at,
    gradient: vector(),
    firstSentence: edge(share),
    endSentence: edge(share + 1),
  }));
  const { gradient } = shares[0];
  const x = vector();
  const anchor = origin === 'start' ? { start: vector(), freedoms: vector() } : undefined;
  const control = new Int32Array(new SharedArrayBuffer(4 * CONTROL_SLOTS));
  const work: SharedWork = {
    ...loaded,
    memory: machine.memory,
    labelCount,
    weightBytes,
    matrixBytes,
    learnedBytes: crf.learnedRows * stride * 4,
    c1,
    c2,
    x,
    point: anchor ? vector() : x,
    anchor,
    gradient,
    steepest: c1 > 0 ? vector() : gradient,
    direction: vector(),
    history: Array.from({ length: 2 * PAIRS }, vector),
    shares,
    control,
    numbers: new Float64Array(new SharedArrayBuffer(8 * SLOTS_PER_SHARE * (count + 1))),
  };
  return { work, machine };
}
