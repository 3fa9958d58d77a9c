// The limits that every reader shares. docs/exchange.md states them.
import { InputError } from '../corpus/input-error';
import { LONGEST_SENTENCE, MOST_TOKENS_IN_A_SENTENCE, type Span } from '../corpus/sentence';
import type { Codec } from './codec';
import { sentenceOf } from './document';

const MOST_LABELS = 5000;
const LONGEST_LABEL = 200;

/** Watches one file's sentences, and throws at the first that is past a limit. */
export class Limits {
  private readonly labels: Set<string> = new Set();

  constructor(private readonly file: string) {}

  checkLength(count: number, unit: 'tokens' | 'characters', line: number): void {
    const most = unit === 'tokens' ? MOST_TOKENS_IN_A_SENTENCE : LONGEST_SENTENCE;
    if (count > most) throw new InputError(`this sentence is past the limit of ${most} ${unit}`, this.file, line);
  }

  checkLabels(spans: readonly Pick<Span, 'label'>[], line: number): void {
    for (const { label } of spans) {
      if (this.labels.has(label)) continue;
      const fail = (reason: string): InputError => new InputError(reason, this.file, line);
      if (label.length > LONGEST_LABEL) throw fail(`a label is past the limit of ${LONGEST_LABEL} characters`);
      if (/\p{Cc}/u.test(label)) throw fail(`the label ${JSON.stringify(label)} holds a control character`);
      if (this.labels.add(label).size > MOST_LABELS)
        throw fail(`the file is past the limit of ${MOST_LABELS} labels; is the right column read as the label?`);
    }
  }
}

export function withLimits(codec: Codec): Codec {
  return {
    ...codec,
    async *read(source, context) {
      const limits = new Limits(source.name);
      for await (const document of codec.read(source, context)) {
        for (const passage of document.passages) {
          const { text, marks, line } = passage;
          limits.checkLength(text.length, 'characters', line);
          // No token is shorter than one character, so most sentences need no counting.
          if (text.length > MOST_TOKENS_IN_A_SENTENCE)
            limits.checkLength(sentenceOf(passage, document).bounds.length, 'tokens', line);
          limits.checkLabels(marks, line);
        }
        yield document;
      }
    },
  };
}
