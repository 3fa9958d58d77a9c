// Puts a model's guesses into a document, for `tag` to write.
import { Gap, isOpen } from '../corpus/gap';
import { changeGaps } from '../corpus/gaps';
import type { GapMark, Tokenized } from '../corpus/running/marked-text';
import { asWritten } from '../corpus/schemes';
import { byStart, lengthOf, namedOf, wholeOf, withOutside, type Span } from '../corpus/sentence';
import { isBlank, labelsAt, sentenceOf, type CorpusDocument, type Mark, type Passage } from '../exchange/document';
import { hasLabels } from '../exchange/guesses';
import { scoreLabels } from '../tagger/decode/reading';
import type { Tagger } from '../tagger/model/tagger';
import type { ConfidenceFilter } from './confidence-filter';
import { tagAll, type Tagged } from './tag-chunk';

/** What is written as a guess: nothing, each token's tag (`O` too), each span, or the markup of a .tags file. */
export type Marking = 'none' | 'tokens' | 'spans' | 'scored spans' | 'inline';

export function predict(
  document: CorpusDocument,
  tagger: Tagger,
  { keepLabels, marking, filter }: { keepLabels: boolean; marking: Marking; filter?: ConfidenceFilter },
): CorpusDocument {
  const passages = document.passages.map(keepLabels ? withoutGuesses : withoutLabels);
  const open = passages
    .filter((passage) => !isBlank(passage) && !passage.reviewed)
    .map((passage) => ({ passage, sentence: sentenceOf(passage, document) }))
    .filter(({ sentence }) => lengthOf(sentence) > 0);
  const sentences = open.map(({ sentence }) => sentence);
  tagAll(tagger, sentences, { keepLabels, filter }).forEach((tagged, index) => {
    const { passage, sentence } = open[index];
    const guesses = guessesOf(tagged, tagger);
    if (marking === 'none') {
      const spans = withOutside([...tagged.known, ...guesses].sort(byStart), wholeOf(sentence));
      Object.assign(passage, labelsAt(sentence.bounds, { spans, guesses: [], reviewed: true }, document.task));
    } else if (marking === 'inline' && sentence.gaps) {
      passage.gaps = withGuessedGaps(sentence, tagged.spans);
    } else {
      const written = marking === 'tokens' || document.task === 'tags' ? guesses : namedOf(guesses);
      const spans = marking === 'scored spans' && written.length > 0 ? scoreLabels(tagger, sentence, written) : written;
      passage.marks = [...passage.marks, ...spans.map((span) => guessAt(sentence, span))].sort(byStart);
    }
  });
  const isPredicted = marking !== 'none' && (open.length > 0 || !passages.some(hasLabels));
  return { ...document, passages, isPredicted };
}

function withoutGuesses(passage: Passage): Passage {
  const marks = passage.marks.filter(({ isGuess }) => !isGuess);
  const gaps = passage.gaps.filter(({ gap }) => gap !== Gap.Guess);
  const hadGuess = marks.length < passage.marks.length || gaps.length < passage.gaps.length;
  return { ...passage, marks, gaps, reviewed: passage.reviewed && !hadGuess };
}

function withoutLabels(passage: Passage): Passage {
  return { ...passage, marks: [], gaps: [], reviewed: false };
}

/** The spans over the unlabelled tokens, `O` among them, which are the same in every format and in `eval`. */
function guessesOf({ spans, known, length }: Tagged, { design }: Tagger): Span[] {
  const guesses = withOutside(spans, { start: 0, end: length }).filter((span) => !known.includes(span));
  return asWritten(guesses, design.spelling);
}

function guessAt({ bounds }: Tokenized, { start, end, label, confidence }: Span & { confidence?: number }): Mark {
  const rounded = confidence && Number(confidence.toPrecision(6));
  return { start: bounds[start].start, end: bounds[end - 1].end, label, isGuess: true, confidence: rounded };
}

function withGuessedGaps(sentence: Tokenized, words: Span[]): GapMark[] {
  const starts = new Set(words.map(({ start }) => start));
  const gaps = changeGaps(sentence.gaps!, wholeOf(sentence), (gap, at) =>
    !isOpen(gap) ? gap : starts.has(at) ? Gap.Guess : Gap.Unknown,
  );
  return sentence.bounds.flatMap(({ start }, k) =>
    gaps[k] === Gap.Unknown || gaps[k] === Gap.Space ? [] : { at: start, gap: gaps[k] },
  );
}
