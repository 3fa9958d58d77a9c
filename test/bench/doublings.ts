// Labels stretches of each corpus in file order, and takes the dashboard's scores each time that the labels double.
import { formatOfPath } from '../../server/src/corpus/detectors';
import { FileContent } from '../../server/src/corpus/file-content';
import { evaluate } from '../../server/src/evaluation/evaluation';
import { documentKeys } from '../../server/src/evaluation/folds';
import { designFor } from '../../server/src/tagger/model/design';
import { train } from '../../server/src/tagger/train/training';
import { readCorpus } from '../support/files';

const GSD = 'ud-chinese-gsdsimp/zh_gsdsimp-ud-dev.conllu';
/** Where there is no dev set, the end of the file stands in for one. */
export const CORPORA = {
  WNUT: { path: 'wnut17/wnut17train.conll', dev: 'wnut17/emerging.dev.conll' },
  EWT: { path: 'ud-english-ewt/en_ewt-ud-train.conllu', dev: 'ud-english-ewt/en_ewt-ud-dev.conllu' },
  Resume: { path: 'resume-ner-zh/train.char.bmes', dev: 'resume-ner-zh/dev.char.bmes' },
  WikiGold: { path: 'wikigold/wikigold.conll.txt' },
  'CoNLL-2000': { path: 'conll2000/train.txt' },
  'GSDSimp words': { path: GSD, task: 'segment' },
  'GSDSimp UPOS': { path: GSD },
};
const FIRST_SIZE = 15;
/** The most sentences labelled from each starting point. Small sizes are cheap, and vary most. */
const LAST_SIZES = [1920, 480, 960, 480, 240, 1920, 240, 480];
const MOST_DEV_SENTENCES = 500;
const MOST_UNLABELLED_SENTENCES = 2000;

/** Pairs of the dashboard's evaluations, before and after a doubling, by both of its methods. */
export function doublingsOf({ path, dev, task }) {
  const { sentences, format, documents } = read(path, task);
  const cut = dev ? sentences.length : sentences.length - Math.min(MOST_DEV_SENTENCES, sentences.length >> 2);
  const pool = sentences.slice(0, cut);
  const devFile = dev && read(dev, task);
  const rest = devFile?.sentences ?? sentences.slice(cut);
  const keys = documentKeys([...documents, ...(devFile?.documents ?? [])]);
  const test = rest.filter((_, index) => index % Math.ceil(rest.length / MOST_DEV_SENTENCES) === 0);
  const shape = designFor(format);

  return LAST_SIZES.flatMap((last, run) => {
    const start = Math.floor((run * pool.length) / LAST_SIZES.length);
    const text = [...pool.slice(start), ...pool.slice(0, start)];
    // Every other project holds the text that is still to be labelled, as one that began from raw text does.
    const unlabelled = text.slice(FIRST_SIZE, MOST_UNLABELLED_SENTENCES).map((each) => ({ ...each, spans: [] }));
    const profile = run % 2 ? designOf([...text.slice(0, FIRST_SIZE), ...unlabelled], shape).profile : undefined;
    const steps = [];
    for (let size = FIRST_SIZE; size <= Math.min(last, text.length); size *= 2) {
      const labelled = text.slice(0, size);
      const design = designOf(labelled, { ...shape, profile });
      steps.push([[], test].map((testFiles) => evaluate(labelled, testFiles, keys, { design }, noExcerpt, () => {})));
    }
    return steps
      .slice(1)
      .flatMap((later, step) => later.map((after, method) => ({ before: steps[step][method], after })));
  });
}

function read(path, task) {
  return new FileContent({ formatName: formatOfPath(path), options: { task }, text: readCorpus(path) });
}

function designOf(sentences, shape) {
  return train(sentences, shape, { iterations: 1 }).tagger.design;
}

function noExcerpt() {}
