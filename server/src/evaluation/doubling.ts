// What twice the labels would add. `npm run bench -- advice` checks the range against real doublings.
import type { Evaluation } from './report';

/** Until a model gets this many spans right, its curve may not have begun to rise, and says nothing of what follows. */
const LEAST_CORRECT = 50;
/** What the next sentences happen to teach moves the score by about this share of its error. */
const TRAINING_LUCK = 0.1;
/** Both scores are uncertain, this one and the next, which is worth this many of its interval's half-widths. */
const SCORING_LUCK = 1.2;

/**
 * A range for the change in F1 that holds at least 4 times in 5. It can start below 0: a cross-validated score falls
 * when new kinds of text come in. `correct` counts the right answers at the curve's last point.
 */
export function gainFromDoubling(curve: Evaluation['curve'], correct: number): [number, number] | undefined {
  if (curve.length < 3 || correct < LEAST_CORRECT) return undefined;
  const [earlier, , latest] = curve.slice(-3);
  const [before, now] = [100 - earlier.f1, 100 - latest.f1];
  // Error falls roughly as a power of the data, so the next doubling is taken to cut it as the last two did.
  const expected = now < before ? now * (1 - Math.sqrt(now / before)) : 0;
  const halfWidth = (latest.interval[1] - latest.interval[0]) / 2;
  const margin = Math.hypot(TRAINING_LUCK * now, SCORING_LUCK * halfWidth);
  return [expected - margin, Math.min(now, expected + margin)];
}
