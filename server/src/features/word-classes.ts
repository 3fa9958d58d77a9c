// Word classes from unlabelled text, by the exchange algorithm in its predictive form. With N(x, c) the count of
// context x beside a word of class c, each word in turn moves to the class that most raises
//
//   sum_{x, c} N(x, c) log N(x, c)  -  sum_c N(c) log N(c)

/** Word w has the (context, count) pairs from `starts[w]` up to `starts[w + 1]`. The commonest words come first. */
export interface ContextCounts {
  starts: Int32Array;
  contexts: Int32Array;
  counts: Int32Array;
  contextCount: number;
}

const PASSES = 3;

export function exchange({ starts, contexts, counts, contextCount }: ContextCounts, classCount: number): Uint8Array {
  const total = counts.reduce((sum, count) => sum + count, 0);
  const entropy = new Float64Array(total + 1);
  for (let n = 1; n <= total; n++) entropy[n] = n * Math.log(n);
  const pairs = new Int32Array(contextCount * classCount);
  const totals = new Int32Array(classCount);
  const gains = new Float64Array(classCount);
  const classes = new Uint8Array(starts.length - 1);

  function move(word: number, sign: number): void {
    for (let at = starts[word]; at < starts[word + 1]; at++) {
      pairs[contexts[at] * classCount + classes[word]] += sign * counts[at];
      totals[classes[word]] += sign * counts[at];
    }
  }

  for (let pass = 0; pass < PASSES; pass++) {
    for (let word = 0; word < classes.length; word++) {
      if (pass > 0) move(word, -1);
      let size = 0;
      gains.fill(0);
      for (let at = starts[word]; at < starts[word + 1]; at++) {
        addGains(gains, entropy, pairs, contexts[at] * classCount, counts[at], 1);
        size += counts[at];
      }
      addGains(gains, entropy, totals, 0, size, -1);
      classes[word] = indexOfLargest(gains);
      move(word, 1);
    }
  }
  return classes;
}

/** For each class, what N log N gains when `more` is added to its count in this row, times `sign`. */
function addGains(
  gains: Float64Array,
  entropy: Float64Array,
  table: Int32Array,
  row: number,
  more: number,
  sign: number,
): void {
  for (let c = 0; c < gains.length; c++) {
    const count = table[row + c];
    gains[c] += sign * (entropy[count + more] - entropy[count]);
  }
}

function indexOfLargest(values: Float64Array): number {
  let best = 0;
  for (let index = 1; index < values.length; index++) if (values[index] > values[best]) best = index;
  return best;
}
