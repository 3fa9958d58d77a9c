import { ColumnFormat } from '../corpus/columns';
import { applyEdits } from '../corpus/format';
import { inFile } from '../corpus/input-error';
import { spellTags } from '../corpus/schemes';
import { contains, lengthOf, overlaps, withOutside, type Sentence, type Span } from '../corpus/sentence';
import type { TableFormat } from '../corpus/table';
import { UNLABELLED } from '../corpus/tag-census';
import { loadModel } from '../host/files';
import { tagWithMarginals } from '../tagger/reading';
import type { Tagger } from '../tagger/tagger';
import { Input, type InputOptions } from './input';
import { print } from './terminal';
import type { Chunk } from '../exchange/line-chunks';
import type { FormatName } from '../protocol/exchange';

export interface TagArguments extends InputOptions {
  model: string;
  to?: FormatName;
  marginals?: boolean;
  keepLabels?: boolean;
  markGuesses?: boolean;
}

/** One sentence's result. Its spans cover every token. */
export interface Tagged {
  spans: Span[];
  /** The labels that were kept from the input. */
  known: Span[];
  marginals?: number[];
}

export async function runTag(path: string, options: TagArguments): Promise<void> {
  const tagger = loadModel(options.model);
  const input = await Input.open(path, options, tagger.design);
  const { formatName } = input;
  const isTable = formatName === 'conll' || (formatName === 'conllu' && tagger.labels.task !== 'segment');
  if (isTable && (options.to ?? formatName) === formatName) await tagTable(input, tagger, options);
  else await (await import('./tag-documents')).tagDocuments(path, input, tagger, options);
  if (options.keepLabels) input.showWarnings();
}

async function tagTable(input: Input, tagger: Tagger, options: TagArguments): Promise<void> {
  for await (const chunk of input.read()) {
    const results = inFile(input.name, () => tagAll(tagger, chunk.sentences, options));
    if (chunk.format instanceof ColumnFormat) appendColumn(chunk, chunk.format, results, tagger, options);
    else fillColumn(chunk, chunk.format as TableFormat, results, options);
    if (chunk.lines.length > 0) await print(`${chunk.lines.join('\n')}\n`);
  }
}

export function tagAll(
  tagger: Tagger,
  sentences: Sentence[],
  { marginals, keepLabels = false }: Partial<TagArguments>,
): Tagged[] {
  const results = marginals
    ? sentences.map((sentence) => tagWithMarginals(tagger, sentence, keepLabels))
    : tagger.tag(sentences, keepLabels).map((spans) => ({ spans }));
  return results.map((result, index) => {
    // Known labels come from the input, not the path, since the model may not have them all.
    const known = keepLabels ? sentences[index].spans : [];
    const guessed =
      known.length === 0 ? result.spans : result.spans.filter((span) => !known.some((other) => overlaps(span, other)));
    const spans = [...known, ...guessed].sort((a, b) => a.start - b.start);
    return { ...result, known, spans: withOutside(spans, { start: 0, end: lengthOf(sentences[index]) }) };
  });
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
    const { spans, known, marginals } = results[index];
    const tags = spellTags(spans, lengthOf(sentence), tagger.design.spelling);
    format.tokenLines(lines, sentence).forEach((line, k) => {
      const mark = options.markGuesses && !known.some((span) => contains(span, k)) ? '?' : '';
      const tag = mark + tags[k] + (marginals ? `/${marginals[k].toFixed(6)}` : '');
      const row =
        lines[line].charCodeAt(lines[line].length - 1) > 32 ? lines[line] : lines[line].replace(/[ \t]+$/, '');
      lines[line] = row + (pads && !format.isFull([row], 0) ? separator + UNLABELLED : '') + separator + tag;
    });
  });
}

/** Puts the guess in the file's own label column. */
function fillColumn({ lines, sentences }: Chunk, format: TableFormat, results: Tagged[], options: TagArguments): void {
  sentences.forEach((sentence, index) => {
    const { spans, known, marginals } = results[index];
    const guesses = options.markGuesses ? spans.filter((span) => !known.includes(span)) : [];
    const next = { spans: options.markGuesses ? known : spans, guesses, reviewed: false };
    applyEdits(lines, format.write(lines, sentence, next, { start: 0, end: lengthOf(sentence) }));
    if (!marginals) return;
    format.tokenLines(lines, sentence).forEach((line, k) => {
      const entry = `Marginal=${marginals[k].toFixed(6)}`;
      lines[line] = lines[line].endsWith('\t_') ? lines[line].slice(0, -1) + entry : `${lines[line]}|${entry}`;
    });
  });
}
