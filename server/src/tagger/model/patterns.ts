import type { RE2JS } from 're2js';
import type { SentenceText } from '../../corpus/sentence';
import type { Task } from '../../corpus/task';
import { compilePattern, matchesIn, spellingsOf } from './text-pattern';
import type { Match, Matcher } from './matches';

export interface LabelPattern {
  label: string;
  pattern: string;
}

export class PatternMatcher implements Matcher {
  readonly labels: string[];
  private readonly compiled: RE2JS[];

  constructor(
    patterns: LabelPattern[],
    private readonly task: Task,
  ) {
    this.labels = patterns.map(({ label }) => label);
    this.compiled = patterns.map(({ pattern }) => compilePattern(pattern));
  }

  matches(sentence: SentenceText): Match[] {
    const spellings = spellingsOf(sentence);
    return this.labels.flatMap((label, index) =>
      spellings
        .flatMap((spelled) => matchesIn(this.compiled[index], spelled))
        .filter(({ start, end }) => this.task !== 'tags' || end - start === 1)
        .map(({ start, end }) => {
          const entry = sentence.columns[0].slice(start, end).join(' ').toLowerCase();
          return { start, end, label, origin: `${label} pattern`, entry, suggests: true };
        }),
    );
  }
}
