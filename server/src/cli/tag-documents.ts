// `tag` from any format to any other.
import { Gap, changeGaps, isOpen } from '../corpus/gaps';
import { InputError, inFile } from '../corpus/input-error';
import { lengthOf, withOutside } from '../corpus/sentence';
import { CODECS } from '../exchange/codecs';
import { isBlank, labelsAt, sentenceOf, type CorpusDocument, type Passage } from '../exchange/document';
import { convert } from '../host/conversion';
import type { FormatName } from '../protocol/exchange';
import { OUTSIDE } from '../protocol/messages';
import type { Tagger } from '../tagger/tagger';
import type { Input } from './input';
import { tagAll, type TagArguments } from './tag-chunk';
import { print } from './terminal';

export async function tagDocuments(path: string, input: Input, tagger: Tagger, options: TagArguments): Promise<void> {
  const { task, scheme } = tagger.design.spelling;
  const from = input.formatName as FormatName;
  const to = options.to ?? usualOutput(from, tagger, options.markGuesses);
  if (options.markGuesses && (CODECS[to].dropsGuesses || (task === 'segment' && to !== 'tags')))
    throw new InputError(`${to} cannot mark these guesses; use --to tags`);
  if (options.marginals || options.nbest)
    throw new InputError('--marginals and --nbest need columns or CoNLL-U, in and out', input.name);
  // Labels that are about to be ignored need no warning that they may be incomplete.
  const reading = { ...input.options, assumeReviewed: options.keepLabels ? options.assumeReviewed : true };
  await convert({
    inputs: [{ path, from }],
    encoding: options.encoding,
    reading,
    to,
    output: print,
    scheme: task === 'tags' || to === 'spacy' ? undefined : scheme,
    includeUnreviewed: true,
    transform(document) {
      if (document.task !== task)
        throw new InputError(`this file is for the task "${document.task}", not "${task}"`, input.name);
      return inFile(input.name, () =>
        tagDocument(document, tagger, options.keepLabels ?? false, to === 'tags' || !!options.markGuesses),
      );
    },
  });
}

function usualOutput(from: FormatName, { labels: { task } }: Tagger, marksGuesses: boolean = false): FormatName {
  if (task === 'segment' && marksGuesses) return 'tags';
  if (task === 'segment' && ['text', 'conllu', 'word-tag'].includes(from)) return 'segmented';
  return from === 'text' ? (task === 'tags' ? 'conll' : 'tags') : from === 'brat' ? 'jsonl' : from;
}

function tagDocument(
  document: CorpusDocument,
  tagger: Tagger,
  keepLabels: boolean,
  marksGuesses: boolean,
): CorpusDocument {
  const { task } = document;
  const passages = document.passages.map((passage): Passage =>
    keepLabels ? { ...passage } : { ...passage, marks: [], gaps: [], reviewed: false },
  );
  const open = passages
    .filter((passage) => !isBlank(passage) && !passage.reviewed)
    .map((passage) => ({ passage, sentence: sentenceOf(passage, document) }))
    .filter(({ sentence }) => lengthOf(sentence) > 0);
  tagAll(
    tagger,
    open.map(({ sentence }) => sentence),
    { keepLabels },
  ).forEach(({ length, spans: found, known }, index) => {
    const { passage, sentence } = open[index];
    const whole = { start: 0, end: length };
    const spans = withOutside(found, whole);
    const guesses = spans.filter((span) => !known.includes(span) && (task === 'tags' || span.label !== OUTSIDE));
    if (marksGuesses && sentence.gaps) {
      const starts = new Set(spans.map((span) => span.start));
      const gaps = changeGaps(sentence.gaps, whole, (gap, at) =>
        !isOpen(gap) ? gap : starts.has(at) ? Gap.Guess : Gap.Unknown,
      );
      passage.gaps = sentence.bounds.flatMap(({ start }, k) =>
        gaps[k] === Gap.Unknown || gaps[k] === Gap.Space ? [] : { at: start, gap: gaps[k] },
      );
    } else {
      Object.assign(
        passage,
        labelsAt(
          sentence.bounds,
          marksGuesses ? { spans: known, guesses, reviewed: false } : { spans, guesses: [], reviewed: true },
          task,
        ),
      );
    }
  });
  return { ...document, passages };
}
