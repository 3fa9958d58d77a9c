// Turns the guesses that a file brings into opinions of their source, for every reader.
import { basename } from 'node:path';
import { Gap, isLabel } from '../corpus/gap';
import { guessKey, type TextGuess, type TextOpinion } from '../corpus/running/opinions';
import { OUTSIDE } from '../corpus/task';
import { UNTOUCHED, type Codec, type Notes, type ReadContext, type Source } from './codec';
import { isBlank, marksOf, type CorpusDocument, type Mark, type Passage } from './document';

/** How many sentences with nothing in them wait to hear whether a model has read their file. */
const MOST_WAITING = 2000;

export function withGuesses(codec: Codec): Codec {
  return {
    ...codec,
    read(source, context) {
      const { asGuesses, minConfidence, notes } = context;
      const read = asGuesses ? readAsGuesses : codec.holdsOpinions ? undefined : readScored;
      const documents = read ? read(codec, source, context) : codec.read(source, context);
      return minConfidence === undefined ? documents : onlyConfident(documents, minConfidence, notes);
    },
  };
}

export function hasLabels({ reviewed, marks, gaps }: Passage): boolean {
  return reviewed || marks.some(({ isGuess }) => !isGuess) || gaps.some(({ gap }) => isLabel(gap));
}

/** Drops and counts the guesses whose score is less than `least`. One that has no score stays. */
export function withoutDoubtful(document: CorpusDocument, least: number, notes: Notes): CorpusDocument {
  const isSure = (score: number | undefined): boolean => score === undefined || score >= least;
  const passages = document.passages.map((passage) => {
    const marks = passage.marks.filter(({ isGuess, confidence }) => !isGuess || isSure(confidence));
    const unscored = marks.filter(({ isGuess, confidence }) => isGuess && confidence === undefined);
    notes.add(`Guesses left out, since their score is below ${least}`, undefined, passage.marks.length - marks.length);
    notes.add('Guesses kept, since they have no score', undefined, unscored.length);
    const opinions = passage.opinions?.map(({ source, spans }) => ({
      source,
      spans: spans.filter(({ score }) => isSure(score)),
    }));
    return { ...passage, marks, opinions };
  });
  return { ...document, passages };
}

/** Gives each written guess the score and the source of the newest opinion that holds it. */
export function scoreGuesses(marks: Mark[], opinions: readonly TextOpinion[]): void {
  const guesses = new Map(marks.filter(({ isGuess }) => isGuess).map((mark) => [guessKey(mark), mark]));
  for (const { source, spans } of guesses.size > 0 ? opinions : []) {
    for (const span of spans) {
      const mark = guesses.get(guessKey(span));
      if (mark) Object.assign(mark, { confidence: span.score, source });
    }
  }
}

async function* onlyConfident(
  documents: AsyncIterable<CorpusDocument>,
  least: number,
  notes: Notes,
): AsyncGenerator<CorpusDocument> {
  for await (const document of documents) yield withoutDoubtful(document, least, notes);
}

/** Once a guess has shown a score or a source, a sentence with none is one in which that source found nothing. */
async function* readScored(codec: Codec, file: Source, context: ReadContext): AsyncGenerator<CorpusDocument> {
  const forgetUntouched = context.notes.checkpoint(UNTOUCHED);
  const waiting: CorpusDocument[] = [];
  let source: string | undefined;
  let isLabelled = false;
  let sentences = 0;
  let mayWait = file.isRepeatable();
  for await (const document of codec.read(file, context)) {
    for (const passage of document.passages) {
      const guess = passage.marks.find(isFromModel);
      if (guess) source = sourceOf(guess, file, context);
      isLabelled ||= hasLabels(passage);
    }
    // In a file of nothing but guesses, a record with no spans leaves nothing to ask.
    if (source !== undefined && !isLabelled) forgetUntouched();
    waiting.push(document);
    sentences += document.passages.length;
    mayWait &&= source === undefined && !isLabelled && sentences < MOST_WAITING;
    if (mayWait) continue;
    for (const ready of waiting.splice(0)) {
      if (source !== undefined) addOpinions(ready, source);
      yield ready;
    }
  }
  yield* waiting;
}

/** A label may be a guess that was accepted, so beside labels alone nothing is known of what the source said. */
function addOpinions({ passages, task }: CorpusDocument, source: string): void {
  for (const passage of task === 'segment' ? [] : passages) {
    const guesses = passage.marks.filter(isFromModel);
    if (guesses.length > 0 || !(isBlank(passage) || hasLabels(passage)))
      passage.opinions = [{ source, spans: guesses.map(textGuessOf) }];
  }
}

async function* readAsGuesses(codec: Codec, file: Source, context: ReadContext): AsyncGenerator<CorpusDocument> {
  const forgetUntouched = context.notes.checkpoint(UNTOUCHED);
  let named: Mark | undefined;
  for await (const document of codec.read(file, { ...context, assumeReviewed: false })) {
    forgetUntouched();
    named = document.passages.flatMap(({ marks }) => marks).find(({ source }) => source !== undefined) ?? named;
    const source = sourceOf(named, file, context);
    yield { ...document, passages: document.passages.map((passage) => asGuessed(passage, document, source)) };
  }
}

function asGuessed(passage: Passage, document: CorpusDocument, source: string): Passage {
  if (isBlank(passage)) return passage;
  const gaps = passage.gaps.flatMap(({ at, gap }) => (gap === Gap.Join ? [] : { at, gap: Gap.Guess }));
  if (document.task === 'segment') {
    const boundaries = gaps.map(({ at }) => ({ at, gap: Gap.Boundary }));
    const words = marksOf({ ...passage, marks: [], gaps: boundaries, reviewed: true }, document);
    return { ...passage, reviewed: false, marks: [], gaps, opinions: [{ source, spans: words.map(textGuessOf) }] };
  }
  const marks = passage.marks
    .filter(({ label }) => label !== OUTSIDE || document.task === 'tags')
    .map((mark) => ({ ...mark, isGuess: true }));
  return { ...passage, reviewed: false, marks, opinions: [{ source, spans: marks.map(textGuessOf) }] };
}

function isFromModel({ isGuess, confidence, source }: Mark): boolean {
  return isGuess && (confidence !== undefined || source !== undefined);
}

function sourceOf(guess: Mark | undefined, file: Source, { guessSource }: ReadContext): string {
  return guessSource ?? guess?.source ?? basename(file.name);
}

function textGuessOf({ start, end, label, confidence }: Mark): TextGuess {
  return { start, end, label, score: confidence };
}
