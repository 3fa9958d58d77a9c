import { splitLines } from '../corpus/format';
import { hasExtension } from '../corpus/formats';
import { InputError } from '../corpus/input-error';
import { TagsDetector } from '../corpus/running/tags';
import { resolveFormat } from '../exchange/detection';
import { readPredictions } from '../exchange/predictions';
import { isSameFile, writeWhole } from '../host/files';
import { fileSource } from '../host/source';
import { prelabel, type LinesEdit } from '../workspace';
import { contextOf, type InputOptions } from './input';
import { say } from './terminal';

export interface PrelabelArguments extends InputOptions {
  minConfidence?: number;
  source?: string;
}

export async function runPrelabel(work: string, path: string, options: PrelabelArguments): Promise<void> {
  const { from, minConfidence, source: guessSource } = options;
  if (!hasExtension(work, 'tags'))
    throw new InputError('guesses are added to a .tags file; make one with convert --to tags', work);
  if (from === 'crfsuite') throw new InputError('CRFsuite data has no ids, so it cannot be matched');
  if (isSameFile(work, path)) throw new InputError('the predictions must be in another file', path);
  let text = '';
  for await (const chunk of fileSource(work).chunks({ keepsMark: true })) text += chunk;
  const lines = splitLines(text);
  const context = contextOf(options);
  const detector = new TagsDetector(context);
  detector.count(lines, 0, lines.length, 1);
  const format = detector.format();

  const file = fileSource(path, options.encoding);
  const reading = { ...context, task: format.task, minConfidence, guessSource };
  const predictions = await readPredictions(file, await resolveFormat(file, from, reading), reading);
  const { edits, summary, notes } = prelabel([{ format, lines }], predictions);
  if (edits[0].length > 0) writeWhole(work, edited(text, lines, edits[0]));
  [...context.notes.lines, ...notes, summary].forEach(say);
}

/** Each edit lies within one line. A new line ends as the one above it does. */
function edited(text: string, lines: readonly string[], edits: readonly LinesEdit[]): string {
  const endings = text.match(/\r\n?|\n/g) ?? [];
  const result = [...lines];
  for (const { line, start, end, text: fresh } of edits.toReversed()) {
    const ending = endings[line] ?? endings.at(-1) ?? '\n';
    result[line] = result[line].slice(0, start) + fresh.replaceAll('\n', ending) + result[line].slice(end);
  }
  return result.map((line, index) => line + (endings[index] ?? '')).join('');
}
