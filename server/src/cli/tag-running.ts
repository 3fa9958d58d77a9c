// What `tag` prints for running text.
import { applyEdits, type PlacedSentence } from '../corpus/format';
import { Gap, changeGaps, isOpen } from '../corpus/gaps';
import type { RunningFormat } from '../corpus/running';
import { lengthOf, type Span } from '../corpus/sentence';
import { TagsFormat } from '../corpus/tags';
import { renderLine } from '../corpus/tags-markup';
import { OUTSIDE, type Task } from '../protocol/messages';
import type { Chunk } from './input';
import type { Tagged } from './tag';

/** A segmentation as words between spaces, one tag for every token as columns, and spans as marked guesses. */
export function runningOutput(chunk: Chunk, results: Tagged[], task: Task, keepLabels: boolean): string[] {
  const { format, lines, sentences } = chunk;
  const guessesOf = ({ spans, known }: Tagged): Span[] =>
    spans.filter((span) => !known.includes(span) && (task === 'tags' || span.label !== OUTSIDE));
  if (format instanceof TagsFormat) {
    sentences.forEach((sentence, index) => {
      const whole = { start: 0, end: lengthOf(sentence) };
      const edges = new Set(results[index].spans.map((span) => span.start));
      const gaps =
        sentence.gaps &&
        changeGaps(sentence.gaps, whole, (gap, at) =>
          keepLabels && !isOpen(gap) ? gap : edges.has(at) ? Gap.Guess : Gap.Unknown,
        );
      const next = {
        spans: results[index].known,
        guesses: guessesOf(results[index]),
        gaps,
        reviewed: keepLabels && sentence.reviewed,
      };
      applyEdits(lines, format.write(lines, sentence, next, whole));
    });
    return lines;
  }
  if (task === 'tags') {
    return sentences.flatMap(({ columns }, index) => [
      ...results[index].spans.map(({ start, label }) => `${columns[0][start]}\t${label}`),
      '',
    ]);
  }
  const words = (sentence: PlacedSentence, index: number): string =>
    results[index].spans.map(({ start, end }) => sentence.columns[0].slice(start, end).join('')).join(' ');
  if (!('readLine' in format)) return sentences.map(words);
  const output = lines.map((line) =>
    task === 'segment' ? '' : renderLine({ text: line, reviewed: false, marks: [], gaps: [] }, false),
  );
  sentences.forEach((sentence, index) => {
    if (task === 'segment') return void (output[sentence.line] = words(sentence, index));
    const places = (format as RunningFormat).locate(lines, sentence);
    const marks = guessesOf(results[index]).map(({ start, end, label }) => ({
      start: places[start].start,
      end: places[end - 1].end,
      label,
      isGuess: true,
    }));
    output[sentence.line] = renderLine({ text: lines[sentence.line], reviewed: false, marks, gaps: [] }, false);
  });
  return output;
}
