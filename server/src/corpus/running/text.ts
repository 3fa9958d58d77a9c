// Plain text and space-segmented text, one sentence a line. Neither is edited in place.
import { textStart, type Detector, type Lines, type ReadOptions, type Shape } from '../format';
import { Gap } from '../gap';
import { RunningFormat, type Line } from './running';
import { tokenize } from './tokenizer';

class TextFormat extends RunningFormat {
  readLine(lines: Lines, line: number): Line {
    return { marked: { text: lines[line], reviewed: false, marks: [], gaps: [] }, place: (bounds) => bounds };
  }
}

export class SegmentedFormat extends RunningFormat {
  /** The spaces are the labels, so they are not part of the text. */
  readLine(lines: Lines, line: number): Line {
    const words = tokenize(lines[line], 'whitespace').filter((word) => word.end > textStart(lines, line));
    const starts: number[] = [];
    let text = '';
    for (const { start, end } of words) {
      starts.push(text.length);
      text += lines[line].slice(start, end);
    }
    let word = 0;
    return {
      marked: { text, reviewed: true, marks: [], gaps: starts.slice(1).map((at) => ({ at, gap: Gap.Boundary })) },
      place: (bounds) =>
        bounds.map(({ start, end }) => {
          while (starts[word + 1] <= start) word++;
          const shift = (words[word]?.start ?? 0) - (starts[word] ?? 0);
          return { start: start + shift, end: end + shift };
        }),
    };
  }
}

export function textDetector(isSegmented: boolean, options: ReadOptions): Detector {
  return {
    isBoundary: () => true,
    count: () => {},
    hasLabels: () => isSegmented,
    format: (fallback?: Shape) =>
      isSegmented
        ? new SegmentedFormat('segment', 'characters')
        : new TextFormat(options.task ?? fallback?.spelling.task ?? 'spans', options.tokenizer ?? 'auto', options.cuts),
  };
}
