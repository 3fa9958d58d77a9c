// The kernels against the definition: a sum or a maximum over every path.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { FREE, IMPOSSIBLE, penaltyRow } from '../../server/src/crf/batch';
import { Crf } from '../../server/src/crf/crf';
import { Lattice, NoPath, bestFew } from '../../server/src/crf/lattice';
import { Random } from '../../server/src/crf/random';

const ATTRIBUTES = 5;

/** A random model and sentence. Label 0 can always follow itself, so some path exists without constraints. */
function problem({ seed, labels, length, scale, constrained, banned = false, hasSteps = false }) {
  const random = new Random(seed);
  const real = () => ((random.below(20001) - 10000) / 10000) * scale;
  const bans = new Set(
    Array.from(
      { length: banned ? labels : 0 },
      () => `${random.below(labels + 1) - 1} ${random.below(labels + 1) - 1}`,
    ),
  );
  // As inside a span, some labels lead only to their own group of four, and some are reached only from it.
  const crosses = (u, v) => banned && seed % 3 > 0 && u >> 2 !== v >> 2 && (u % 4 === 1 || v % 4 === 2);
  const allows = (u, v) => (u <= 0 && v <= 0) || !(bans.has(`${u} ${v}`) || crosses(u, v));
  const crf = new Crf(labels, allows);
  crf.growAttributes(ATTRIBUTES);
  for (const matrix of [crf.weights, crf.transitions])
    matrix.forEach((_, at) => (matrix[at] = at % crf.stride < labels ? real() : 0));
  crf.kernels.prepareTransitions();
  const penalties = [0, 1].map(() => Array.from({ length: labels }, () => [0, -1, IMPOSSIBLE][random.below(3)]));
  const constraint = () =>
    [FREE, random.below(labels), penaltyRow(random.below(2))][
      constrained === 'all' ? 1 : constrained ? random.below(3) : 0
    ];
  // Each token has two attributes, and so has each step into it from each label.
  const lists = hasSteps ? length * (1 + labels) : length;
  const batch = {
    hasSteps,
    sentenceStarts: Int32Array.of(0, length),
    tokenStarts: Int32Array.from({ length: lists + 1 }, (_, k) => 2 * k),
    attributes: Int32Array.from({ length: 2 * lists }, () => random.below(ATTRIBUTES)),
    values: seed % 2 ? Float32Array.from({ length: 2 * lists }, () => real() / scale) : undefined,
    constraints: Int32Array.from({ length }, constraint),
    penalties,
  };
  return { crf, batch, allows, labels, length };
}

/** Every possible path with its score. */
function enumerate({ crf, batch, allows, labels, length }, constrained = true) {
  const { weights, transitions, stride } = crf;
  const paths = [];
  for (let code = 0; code < labels ** length; code++) {
    const path = Array.from({ length }, (_, k) => Math.floor(code / labels ** k) % labels);
    let score = allows(path.at(-1), -1) ? transitions[(labels + 1) * stride + path.at(-1)] : IMPOSSIBLE;
    path.forEach((v, k) => {
      score += allows(path[k - 1] ?? -1, v) ? transitions[(path[k - 1] ?? labels) * stride + v] : IMPOSSIBLE;
      const lists = batch.hasSteps && k > 0 ? [k, length + k * labels + path[k - 1]] : [k];
      for (const j of lists.flatMap((list) => [2 * list, 2 * list + 1]))
        score += (batch.values?.[j] ?? 1) * weights[batch.attributes[j] * stride + v];
      const constraint = constrained ? batch.constraints[k] : FREE;
      if (constraint >= 0 && constraint !== v) score += IMPOSSIBLE;
      if (constraint < FREE) score += batch.penalties[-2 - constraint][v];
    });
    if (score > IMPOSSIBLE / 2) paths.push({ path, score });
  }
  const best = paths.reduce((most, { score }) => Math.max(most, score), -Infinity);
  return { paths, best, logZ: best + Math.log(paths.reduce((sum, { score }) => sum + Math.exp(score - best), 0)) };
}

const problems = (scales, constrained) =>
  fc
    .record({
      seed: fc.nat(),
      labels: fc.oneof(fc.integer({ min: 1, max: 6 }), fc.integer({ min: 7, max: 45 })),
      length: fc.integer({ min: 1, max: 5 }),
      scale: fc.constantFrom(...scales),
      constrained: fc.constantFrom(...constrained),
      banned: fc.boolean(),
      hasSteps: fc.boolean(),
    })
    .map((shape) => ({ ...shape, length: shape.labels > 6 ? Math.min(2, shape.length) : shape.length }));

describe('the lattice', () => {
  it('agrees with enumeration on Z, the best paths, and token, pair and span marginals', () => {
    const property = fc.property(problems([0.5, 3, 14, 60, 200], [false, true]), (shape) => {
      const given = problem(shape);
      const { paths, best, logZ } = enumerate(given);
      if (paths.length === 0) return void expect(() => new Lattice(given.crf, given.batch)).toThrow(NoPath);
      const lattice = new Lattice(given.crf, given.batch);
      const tolerance = 2e-5 + shape.scale * 3e-6;
      expect(Math.abs(lattice.logZ - logZ)).toBeLessThan(tolerance);
      expect(Math.abs(lattice.pathScore - best)).toBeLessThan(tolerance);
      expect(best - paths.find(({ path }) => path.join() === lattice.path.join()).score).toBeLessThan(tolerance);
      const runs = new Map();
      for (const { path, score } of paths) {
        for (let start = 0; start < shape.length; start++) {
          for (let end = start + 1; end <= Math.min(shape.length, start + 3); end++) {
            const key = [start, ...path.slice(start, end)].join();
            runs.set(key, (runs.get(key) ?? 0) + Math.exp(score - logZ));
          }
        }
      }
      let worst = 0;
      for (const [key, probability] of runs) {
        const [start, ...labels] = key.split(',').map(Number);
        worst = Math.max(worst, Math.abs(lattice.runMarginal(start, labels) - probability));
      }
      expect(worst).toBeLessThan(tolerance);

      const few = bestFew(given.crf, given.batch, 8);
      const scores = new Map(paths.map(({ path, score }) => [path.join(), score]));
      const wanted = [...scores.values()].sort((a, b) => b - a).slice(0, 8);
      expect(new Set(few.map(({ path }) => path.join())).size).toBe(wanted.length);
      few.forEach(({ path, probability }, rank) => {
        expect(Math.abs(scores.get(path.join()) - wanted[rank])).toBeLessThan(2 * tolerance);
        expect(Math.abs(probability - Math.exp(wanted[rank] - logZ))).toBeLessThan(2 * tolerance);
      });
    });
    fc.assert(property, { seed: 1, numRuns: 600 });
  });

  it('has the gradient that finite differences give, with full and partial labels', () => {
    const small = problems([1, 5, 40], ['all', true]).filter(({ labels }) => labels <= 12);
    const property = fc.property(small, (shape) => {
      const given = problem({ ...shape, banned: shape.banned && shape.constrained !== 'all' });
      const { crf, batch } = given;
      const logLikelihood = () => enumerate(given).logZ - enumerate(given, false).logZ;
      fc.pre(Number.isFinite(logLikelihood()));
      crf.load(batch);
      const target = crf.machine.allocate(crf.weights.byteLength);
      crf.kernels.scoreSentence(0);
      expect(crf.kernels.differentiate()).toBeCloseTo(-logLikelihood(), 3);
      crf.kernels.addStateGradient(target.at);
      crf.kernels.collectTransitionGradient();
      const pairs = [
        [crf.weights, crf.machine.floats(target.at, crf.weights.length)],
        [crf.transitions, crf.transitionGradient],
      ];
      for (const [weights, gradient] of pairs) {
        for (let at = shape.seed % 3; at < weights.length; at += 3) {
          const original = weights[at];
          const [up, down] = [2 ** -7, -(2 ** -7)].map((step) => ((weights[at] = original + step), logLikelihood()));
          weights[at] = original;
          expect(Math.abs(gradient[at] - (up - down) * 2 ** 6)).toBeLessThan(3e-3);
        }
      }
    });
    fc.assert(property, { seed: 2, numRuns: 80 });
  });

  it.each([
    { labels: 9, length: 10_000, scale: 2 },
    { labels: 9, length: 10_000, scale: 200 },
    { labels: 1, length: 10_000, scale: 200 },
    { labels: 23, length: 1, scale: 200 },
  ])('keeps marginals finite and summing to 1 with %o', (shape) => {
    for (const forbidsLikely of [false, true]) {
      const { crf, batch } = problem({ ...shape, seed: 4, constrained: false });
      if (forbidsLikely && shape.labels > 1) {
        const free = new Lattice(crf, batch);
        const all = Array.from({ length: shape.labels }, (_, v) => v);
        const unlikeliest = (k) =>
          all.reduce((least, v) => (free.marginal(k, v) < free.marginal(k, least) ? v : least));
        batch.constraints = batch.constraints.map((_, k) => (k % 3 === 2 ? FREE : unlikeliest(k)));
      }
      const lattice = new Lattice(crf, batch);
      expect(Number.isFinite(lattice.logZ)).toBe(true);
      let worst = 0;
      for (let k = 0; k < shape.length; k++) {
        let sum = 0;
        for (let v = 0; v < shape.labels; v++) sum += lattice.marginal(k, v);
        worst = Math.max(worst, Math.abs(sum - 1));
      }
      expect(worst).toBeLessThan(1e-5);
    }
  });
});
