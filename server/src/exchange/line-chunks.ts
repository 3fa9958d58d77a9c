import { ColumnFormat } from '../corpus/columns/columns';
import { ConlluFormat } from '../corpus/columns/conllu';
import { Clarity, clarityOf, createDetector, shapeByName, type LineFormatName } from '../corpus/detectors';
import { splitLines, type Detector, type Format, type PlacedSentence, type Shape } from '../corpus/format';
import { InputError } from '../corpus/input-error';
import { namedOf } from '../corpus/sentence';
import { UNTOUCHED, linesOf, type ReadContext, type Source } from './codec';
import { Limits } from './limits';

/** A run of whole sentences. Their line numbers count within `lines`. */
export interface Chunk {
  format: Pick<Format, 'spelling' | 'inputCount' | 'labelColumn' | 'locate'>;
  lines: string[];
  firstLine: number;
  sentences: PlacedSentence[];
}

/** The format is told from this many lines if they hold clear labels, and otherwise from the whole file. */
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
  const tell = async (sample: string[], isWhole: boolean): Promise<Format> => {
    detector.count(sample, 0, sample.length, 1);
    const census =
      isWhole || !source.isRepeatable() || isSettled(detector, sample, context)
        ? detector
        : await survey(source, name, context);
    return checkFormat(census.format(context.fallback ?? shapeByName(source.name)), sample, source, context);
  };
  const take = async (count: number, isLast: boolean): Promise<Chunk> => {
    const lines = waiting.splice(0, count);
    format ??= await tell(lines, isLast);
    const chunk = { format, lines, firstLine, sentences: format.parse(lines, 0, count, true) };
    for (const { spans, line } of chunk.sentences) limits.checkLabels(spans, firstLine + line);
    [firstLine, boundary] = [firstLine + count, 0];
    return checkSentences(chunk, source, context);
  };
  for await (const { lines } of linesOf({ chunks: () => withSoundLineEnds(source.chunks(), source.name) })) {
    const last = lines.findLastIndex((line) => detector.isBoundary(line));
    if (last >= 0) boundary = waiting.length + last;
    if (lines.length > 50_000) waiting = waiting.concat(lines);
    else waiting.push(...lines);
    // The sentence is past every limit, and parsing it says so.
    if (waiting.length - boundary > MOST_LINES_WITHOUT_A_BREAK) await take(waiting.length, true);
    // The boundary line opens the next chunk, so only the first line of a file is ever a chunk's line 0.
    if (boundary > 0 && (format || waiting.length >= sampleLines)) yield take(boundary, false);
  }
  yield take(waiting.length, true);
}

/** Editors show CR CR LF as two line breaks, which would make each row a sentence. */
export async function* withSoundLineEnds(chunks: AsyncIterable<string>, name: string): AsyncGenerator<string> {
  let isFirst = true;
  for await (const chunk of chunks) {
    const at = isFirst ? chunk.indexOf('\r\r\n') : -1;
    if (at >= 0) {
      const reason = 'the line ends are CR CR LF, as when a file is converted twice; change them to LF or CRLF';
      throw new InputError(reason, name, splitLines(chunk.slice(0, at)).length - 1);
    }
    isFirst = false;
    yield chunk;
  }
}

/** The shape that column files fall back on when they are read together, as those of a project do. */
export async function sharedShape(sources: readonly Source[], context: ReadContext): Promise<Shape | undefined> {
  let lead: Detector | undefined;
  for (const source of sources.length > 1 ? sources.filter((each) => each.isRepeatable()) : []) {
    const detector = await survey(source, 'conll', context, SAMPLE_LINES);
    if (clarityOf(detector) > (lead ? clarityOf(lead) : Clarity.None)) lead = detector;
    if (clarityOf(detector) === Clarity.Clear) break;
  }
  const format = lead?.format();
  return format && { spelling: format.spelling, inputCount: format.inputCount };
}

/** Counts a file's rows in flat memory. It stops once more than `enough` lines have shown clear labels. */
async function survey(
  source: Source,
  name: LineFormatName,
  context: ReadContext,
  enough: number = Infinity,
): Promise<Detector> {
  const detector = createDetector(name, context);
  let waiting: string[] = [];
  for await (const { lines, firstLine } of linesOf(source)) {
    waiting = waiting.concat(lines);
    const isOverlong = waiting.length > MOST_LINES_WITHOUT_A_BREAK;
    const end = isOverlong
      ? waiting.length
      : Math.max(
          0,
          waiting.findLastIndex((line) => detector.isBoundary(line)),
        );
    detector.count(waiting.splice(0, end), 0, end, 1);
    if (firstLine > enough && clarityOf(detector) >= Clarity.Likely) break;
  }
  detector.count(waiting, 0, waiting.length, 1);
  return detector;
}

/** Whether the rest of the file can be spared a first pass. Rows of `O` show neither a task nor a scheme. */
function isSettled(detector: Detector, sample: string[], { labelColumn, inputCount, task }: ReadContext): boolean {
  if ((labelColumn ?? inputCount) !== undefined && task) return true;
  if (clarityOf(detector) < Clarity.Clear) return false;
  const format = detector.format();
  const hasSpan = (end: number): boolean =>
    format.parse(sample, 0, end, true).some(({ spans }) => namedOf(spans).length > 0);
  return hasSpan(Math.min(sample.length, SAMPLE_LINES / 20)) || hasSpan(sample.length);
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
  const omitsOutside = chunk.format instanceof ConlluFormat && chunk.format.misc.omitsOutside;
  for (const sentence of chunk.sentences) {
    if (omitsOutside && !sentence.reviewed) notes.add(UNTOUCHED, `${name}:${chunk.firstLine + sentence.line + 1}`);
    for (const { line: offset, severity, message } of sentence.problems) {
      const line = chunk.firstLine + sentence.line + offset;
      if (severity === 'error') throw new InputError(message, name, line);
      notes.add('Warnings', `${name}:${line + 1}: ${message}`);
    }
  }
  return chunk;
}
