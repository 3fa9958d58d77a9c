import { Random } from '../crf/random';
import { scoreOf, type Score } from './scoring';

const RESAMPLES = 1000;

/** A 95% percentile interval for F1, from the counts of each document or run. Spans in one of those are not independent. */
export function f1Interval(units: readonly Pick<Score, 'gold' | 'found' | 'correct'>[]): [number, number] {
  if (units.length < 2) return [0, 100];
  const random = new Random(1);
  const scores = Float64Array.from({ length: RESAMPLES }, () => {
    let [gold, found, correct] = [0, 0, 0];
    for (let draw = 0; draw < units.length; draw++) {
      const counts = units[random.below(units.length)];
      gold += counts.gold;
      found += counts.found;
      correct += counts.correct;
    }
    return scoreOf({ gold, found, correct }).f1;
  }).sort();
  const tail = Math.round(0.025 * RESAMPLES);
  // Resampling cannot show a kind of error that never occurred, so the rule of three bounds what the sample may hide.
  const spans = units.reduce((sum, { gold }) => sum + gold, 0);
  const unseen = 100 * (1 - 0.05 ** (1 / Math.max(1, spans)));
  const middle = scores[RESAMPLES / 2];
  const [low, high] = [scores[tail], scores[RESAMPLES - 1 - tail]].map(
    (end) => middle + (end - middle) * widening(units.length),
  );
  return [Math.max(0, Math.min(low, 100 - unseen)), Math.min(100, Math.max(high, unseen))];
}

/** Resampling a few units understates their spread. This is Bessel's correction, times Student's t over the normal's 1.96. */
function widening(units: number): number {
  const freedom = units - 1;
  const t = 1.96 + 2.37 / freedom + 2.82 / freedom ** 2 + 2.56 / freedom ** 3 + 3 / freedom ** 4;
  return (Math.sqrt(units / freedom) * t) / 1.96;
}
