import { Random } from '../crf/random';
import { scoreOf, type Score } from './scoring';

const RESAMPLES = 1000;

/** A 95% percentile interval for F1, from the counts of each sentence. Spans in one sentence are not independent. */
export function f1Interval(sentences: readonly Pick<Score, 'gold' | 'found' | 'correct'>[]): [number, number] {
  const random = new Random(1);
  const scores = Float64Array.from({ length: RESAMPLES }, () => {
    let [gold, found, correct] = [0, 0, 0];
    for (let draw = 0; draw < sentences.length; draw++) {
      const counts = sentences[random.below(sentences.length)];
      gold += counts.gold;
      found += counts.found;
      correct += counts.correct;
    }
    return scoreOf({ gold, found, correct }).f1;
  }).sort();
  const tail = Math.round(0.025 * RESAMPLES);
  return [scores[tail], scores[RESAMPLES - 1 - tail]];
}
