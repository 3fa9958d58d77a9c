import { ColumnFormat } from '../corpus/columns/columns';
import { TableFormat } from '../corpus/columns/table';
import { applyEdits } from '../corpus/format';
import type { FormatName } from '../corpus/formats';
import { InputError } from '../corpus/input-error';
import { asWritten, parseAnyTag, spellTags } from '../corpus/schemes';
import { byStart, contains, lengthOf, overlaps, withOutside, type Sentence, type Span } from '../corpus/sentence';
import { UNLABELLED } from '../corpus/tag-census';
import { OUTSIDE } from '../corpus/task';
import type { Chunk } from '../exchange/line-chunks';
import { constrainedReadings, readings, tagConstrainedWithMarginals, tagWithMarginals } from '../tagger/decode/reading';
import type { Tagger } from '../tagger/model/tagger';
import type { ConfidenceFilter } from './confidence-filter';
import type { InputOptions } from './input';

export interface TagArguments extends InputOptions {
  model: string;
  to?: FormatName;
  marginals?: boolean;
  nbest?: number;
  threads?: number;
  keepLabels?: boolean;
  ignoreLabels?: boolean;
  markGuesses?: boolean;
  minConfidence?: number;
  /** Made from `minConfidence`. */
  filter?: ConfidenceFilter;
}

/** One sentence's result. */
export interface Tagged {
  length: number;
  /** Tokens that these leave out are `O`. */
  spans: Span[];
  /** The labels that were kept from the input. */
  known: Span[];
  marginals?: number[];
}

/** What `tag` prints for a run of sentences from a table or from CRFsuite data. */
export function tagChunk(tagger: Tagger, chunk: Chunk, options: TagArguments): string {
  const { nbest, keepLabels = false } = options;
  refuseLabelsAsFeatures(tagger, chunk);
  const render = (part: Chunk, results: Tagged[]): string[] => {
    if (part.format instanceof ColumnFormat) appendColumn(part, part.format, results, tagger, options);
    else if (part.format instanceof TableFormat) fillColumn(part, part.format, results, options);
    else return results.flatMap((result) => [...cellsOf(result, tagger, options), '']);
    return part.lines;
  };
  const lines = !nbest
    ? render(chunk, tagAll(tagger, chunk.sentences, options))
    : chunk.sentences.flatMap((sentence) =>
        (keepLabels ? constrainedReadings : readings)(tagger, sentence, nbest).flatMap(
          ({ spans, probability }, rank) => {
            const own = {
              ...chunk,
              lines: chunk.lines.slice(sentence.line, sentence.line + sentence.lineCount),
              sentences: [{ ...sentence, line: 0 }],
            };
            const rows = render(own, [withKnown(sentence, { spans }, keepLabels)]);
            return [`# ${rank} ${probability.toPrecision(6)}`, ...rows, ...(rows.at(-1) === '' ? [] : [''])];
          },
        ),
      );
  return lines.length > 0 ? `${lines.join('\n')}\n` : '';
}

/** Rows of a word and its label have the width of unlabelled rows with one feature, and must not pass for them. */
function refuseLabelsAsFeatures({ labels, design }: Tagger, { format, sentences, firstLine }: Chunk): void {
  if (firstLine > 0 || design.inputCount < 2 || !(format instanceof ColumnFormat) || format.hasLabelCells) return;
  const tags = sentences.slice(0, 100).flatMap(({ columns }) => columns.at(-1)!.map(parseAnyTag));
  const types = tags.flatMap((tag) => tag?.type || []);
  if (tags.every((tag) => tag) && types.length > 0 && types.every((type) => labels.labels.includes(type))) {
    throw new InputError(
      `the model needs ${design.inputCount} columns before the label, but the last one here holds labels`,
      undefined,
      0,
    );
  }
}

export function tagAll(
  tagger: Tagger,
  sentences: Sentence[],
  { marginals, keepLabels = false, filter }: Partial<TagArguments>,
): Tagged[] {
  const results = marginals
    ? sentences.map((sentence) => (keepLabels ? tagConstrainedWithMarginals : tagWithMarginals)(tagger, sentence))
    : (keepLabels ? tagger.tagConstrained(sentences) : tagger.tag(sentences)).map((spans) => ({ spans }));
  return results.map((result, index) => {
    const tagged = withKnown(sentences[index], result, keepLabels);
    if (filter) tagged.spans = filter.keep(sentences[index], tagged.spans, tagged.known);
    return tagged;
  });
}

/** Known labels come from the input, not the path, since the model may not have them all. */
function withKnown(
  sentence: Sentence,
  { spans: found, marginals }: Pick<Tagged, 'spans' | 'marginals'>,
  keepLabels: boolean,
): Tagged {
  const known = keepLabels ? sentence.spans : [];
  const spans =
    known.length === 0
      ? found
      : [...known, ...found.filter((span) => !known.some((other) => overlaps(span, other)))].sort(byStart);
  return { length: lengthOf(sentence), spans, known, marginals };
}

function cellsOf({ length, spans, known, marginals }: Tagged, tagger: Tagger, { markGuesses }: TagArguments): string[] {
  const tags = spellTags(spans, length, tagger.design.spelling).map((tag) => tag ?? OUTSIDE);
  if (!markGuesses && !marginals) return tags;
  return tags.map(
    (tag, k) =>
      (markGuesses && !known.some((span) => contains(span, k)) ? '?' : '') +
      tag +
      (marginals ? `/${marginals[k].toFixed(6)}` : ''),
  );
}

/** Adds the guess as a new last column, as crf_test does. */
function appendColumn(
  { lines, sentences }: Chunk,
  format: ColumnFormat,
  results: Tagged[],
  tagger: Tagger,
  options: TagArguments,
): void {
  const { separator } = format;
  // Where some rows have a label cell, those without get a blank one, so that the new column lines up.
  const pads = format.hasLabelCells && format.labelColumn === format.layout.width - 1;
  sentences.forEach((sentence, index) => {
    const cells = cellsOf(results[index], tagger, options);
    format.tokenLines(lines, sentence).forEach((line, k) => {
      const row =
        lines[line].charCodeAt(lines[line].length - 1) > 32 ? lines[line] : lines[line].replace(/[ \t]+$/, '');
      // A row of a reviewed sentence has its label, which spares splitting it again.
      lines[line] =
        row +
        (pads && !sentence.reviewed && !format.isFull([row], 0) ? separator + UNLABELLED : '') +
        separator +
        cells[k];
    });
  });
}

/** Puts the guess in the file's own label column. */
function fillColumn({ lines, sentences }: Chunk, format: TableFormat, results: Tagged[], options: TagArguments): void {
  sentences.forEach((sentence, index) => {
    const { length, known, marginals } = results[index];
    const whole = { start: 0, end: length };
    const found = results[index].spans;
    const spans = withOutside(known.length > 0 ? found : asWritten(found, format.spelling), whole);
    const guesses = options.markGuesses ? spans.filter((span) => !known.includes(span)) : [];
    const next = { spans: options.markGuesses ? known : spans, guesses, reviewed: false };
    applyEdits(lines, format.write(lines, sentence, next, whole));
    if (!marginals) return;
    format.tokenLines(lines, sentence).forEach((line, k) => {
      const entry = `Marginal=${marginals[k].toFixed(6)}`;
      lines[line] = lines[line].endsWith('\t_') ? lines[line].slice(0, -1) + entry : `${lines[line]}|${entry}`;
    });
  });
}
