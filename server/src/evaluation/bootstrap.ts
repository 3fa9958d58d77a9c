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
  // Resampling cannot show a kind of error that never occurred, so the rule of three bounds what the sample may hide.
  const spans = sentences.reduce((sum, { gold }) => sum + gold, 0);
  const unseen = 100 * (1 - 0.05 ** (1 / Math.max(1, spans)));
  return [Math.min(scores[tail], 100 - unseen), Math.max(scores[RESAMPLES - 1 - tail], unseen)];
}
