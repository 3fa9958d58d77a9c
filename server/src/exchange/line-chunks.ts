import { ColumnFormat } from '../corpus/columns/columns';
import { createDetector, type LineFormatName } from '../corpus/detectors';
import type { Format, PlacedSentence } from '../corpus/format';
import { InputError } from '../corpus/input-error';
import { linesOf, type ReadContext, type Source } from './codec';
import { Limits } from './limits';

/** A run of whole sentences. Their line numbers count within `lines`. */
export interface Chunk {
  format: Pick<Format, 'spelling' | 'inputCount' | 'labelColumn' | 'locate'>;
  lines: string[];
  firstLine: number;
  sentences: PlacedSentence[];
}

/** The format is told from this many lines, unless the caller wants the file whole. */
const SAMPLE_LINES = 20_000;
const MOST_LINES_WITHOUT_A_BREAK = 200_000;

/** Reads a line format in flat memory, and stops at the first error. */
export async function* readChunks(
  source: Source,
  name: LineFormatName,
  context: ReadContext,
  sampleLines: number = SAMPLE_LINES,
): AsyncGenerator<Chunk> {
  const detector = createDetector(name, context);
  const limits = new Limits(source.name);
  let format: Format | undefined;
  let waiting: string[] = [];
  let [firstLine, boundary] = [0, 0];
  const take = (count: number): Chunk => {
    const lines = waiting.splice(0, count);
    if (!format) {
      detector.count(lines, 0, count, 1);
      format = checkFormat(detector.format(), lines, source, context);
    }
    const chunk = { format, lines, firstLine, sentences: format.parse(lines, 0, count, true) };
    for (const { spans, line } of chunk.sentences) limits.checkLabels(spans, firstLine + line);
    [firstLine, boundary] = [firstLine + count, 0];
    return checkSentences(chunk, source, context);
  };
  for await (const { lines } of linesOf(source)) {
    const last = lines.findLastIndex((line) => detector.isBoundary(line));
    if (last >= 0) boundary = waiting.length + last;
    if (lines.length > 50_000) waiting = waiting.concat(lines);
    else waiting.push(...lines);
    // The sentence is past every limit, and parsing it says so.
    if (waiting.length - boundary > MOST_LINES_WITHOUT_A_BREAK) take(waiting.length);
    // The boundary line opens the next chunk, so only the first line of a file is ever a chunk's line 0.
    if (boundary > 0 && (format || waiting.length >= sampleLines)) yield take(boundary);
  }
  yield take(waiting.length);
}

function checkFormat(format: Format, lines: string[], { name }: Source, { task, labelColumn }: ReadContext): Format {
  if (task && format.spelling.task !== task)
    throw new InputError(`this file is for the task "${format.spelling.task}", not "${task}"`, name);
  const doubt =
    format instanceof ColumnFormat && labelColumn === undefined && !task ? format.doubtAboutLabels(lines) : undefined;
  if (doubt) throw new InputError(doubt.reason, name, 0, doubt.remedy);
  return format;
}

export function checkSentences(chunk: Chunk, { name }: Pick<Source, 'name'>, { notes }: ReadContext): Chunk {
  for (const sentence of chunk.sentences) {
    for (const { line: offset, severity, message } of sentence.problems) {
      const line = chunk.firstLine + sentence.line + offset;
      if (severity === 'error') throw new InputError(message, name, line);
      notes.add('Warnings', `${name}:${line + 1}: ${message}`);
    }
  }
  return chunk;
}
