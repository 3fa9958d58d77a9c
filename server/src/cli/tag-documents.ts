// `tag` from any format to any other.
import { FORMAT_INFO, type FormatName } from '../corpus/formats';
import { InputError, inFile } from '../corpus/input-error';
import type { Task } from '../corpus/task';
import { counted } from '../corpus/wording';
import { CODECS } from '../exchange/codecs';
import { hasLabels } from '../exchange/guesses';
import { convert } from '../host/conversion';
import type { Tagger } from '../tagger/model/tagger';
import type { Input } from './input';
import { predict, type Marking } from './prediction';
import type { TagArguments } from './tag-chunk';
import { print, say } from './terminal';

/** How each format marks a guess. */
const MARKINGS: Record<FormatName, Marking> = {
  conll: 'tokens',
  conllu: 'tokens',
  'word-tag': 'tokens',
  csv: 'tokens',
  hf: 'tokens',
  spacy: 'tokens',
  tags: 'inline',
  doccano: 'spans',
  jsonl: 'scored spans',
  prodigy: 'scored spans',
  'label-studio': 'scored spans',
  brat: 'none',
  text: 'none',
  segmented: 'none',
  webanno: 'none',
  prose: 'none',
  rows: 'none',
};

/** Other programs read these as a tagger's plain answer, so their guesses are marked only on request. */
const PLAIN: FormatName[] = ['conll', 'conllu', 'word-tag'];

/**
 * Tasks go back to the tool that they came from, so a guess must not take the place of a label. In other formats the
 * output is the model's answer, to be scored against the input, and labels that came through would flatter it.
 */
const TASKS: FormatName[] = ['label-studio', 'prodigy', 'doccano'];

export async function tagDocuments(path: string, input: Input, tagger: Tagger, options: TagArguments): Promise<void> {
  const { task, scheme } = tagger.design.spelling;
  const from = input.formatName as FormatName;
  const to = options.to ?? usualOutput(from, task, options);
  const marking = markingFor(to, task, options);
  if (options.marginals || options.nbest)
    throw new InputError('--marginals and --nbest need columns or CoNLL-U, in and out', input.name);
  const sparesLabels = to === from && TASKS.includes(to) && marking !== 'none' && !options.ignoreLabels;
  const keepLabels = options.keepLabels ?? (sparesLabels && !CODECS[to].keepsPredictionsApart);
  let spared = 0;
  await convert({
    inputs: [{ path, from }],
    encoding: options.encoding,
    reading: { ...input.options, keepsEmptyRecords: true },
    to,
    output: print,
    scheme: task === 'tags' || to === 'spacy' || (to === from && keepLabels) ? undefined : scheme,
    includeUnreviewed: true,
    transform(document) {
      if (document.task !== task)
        throw new InputError(`this file is for the task "${document.task}", not "${task}"`, input.name);
      const isAnswered = sparesLabels && CODECS[to].isAnswered?.(document);
      if (keepLabels) spared += document.passages.filter((passage) => isAnswered || hasLabels(passage)).length;
      return isAnswered
        ? document
        : inFile(input.name, () => predict(document, tagger, { keepLabels, marking, filter: options.filter }));
    },
  });
  if (spared > 0 && !options.keepLabels)
    say(`Kept the labels of ${counted(spared, 'sentence')}. To guess those too, use --ignore-labels.`);
}

function usualOutput(from: FormatName, task: Task, { markGuesses }: TagArguments): FormatName {
  if (task === 'segment' && markGuesses) return 'tags';
  if (task === 'segment' && ['text', 'conllu', 'word-tag'].includes(from)) return 'segmented';
  if (from === 'text') return task === 'tags' ? 'conll' : 'tags';
  return from === 'brat' || FORMAT_INFO[from].isInputOnly ? 'jsonl' : from;
}

function markingFor(to: FormatName, task: Task, { markGuesses }: TagArguments): Marking {
  const possible = CODECS[to].readsAsReviewed?.({ task }) ? 'none' : MARKINGS[to];
  if (markGuesses && possible === 'none') throw new InputError(`${to} cannot mark these guesses; use --to tags`);
  return PLAIN.includes(to) && !markGuesses ? 'none' : possible;
}
