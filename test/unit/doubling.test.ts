import { expect, it } from 'vitest';
import { FileContent } from '../../server/src/corpus/file-content';
import { gainFromDoubling } from '../../server/src/evaluation/doubling';
import { evaluate } from '../../server/src/evaluation/evaluation';
import { designFor } from '../../server/src/tagger/model/design';
import { train } from '../../server/src/tagger/train/training';
import { NEEDS_CORPORA, hasCorpora, readCorpus } from '../support/files';

const curve = (scores, error) => scores.map((f1) => ({ sentences: 0, f1, interval: [f1 - error, f1 + error] }));

function scoreFirst(path, sizes) {
  const { sentences, format } = new FileContent({ formatName: 'conll', options: {}, text: readCorpus(path) });
  const ignore = () => undefined;
  return sizes.map((size) => {
    const labelled = sentences.slice(0, size);
    const { design } = train(labelled, designFor(format)).tagger;
    return evaluate(labelled, [], new Map(), { design }, ignore, ignore);
  });
}

const check = (points, range) => expect(gainFromDoubling(points, 500)).toEqual(range.map((end) => expect.closeTo(end)));

it('follows the trend of the error, and widens with the uncertainty of the score', () => {
  check(curve([36, 68, 84], 0), [6.4, 9.6]);
  check(curve([36, 68, 84], 1), [6, 10]);
});

it('does not extend a falling curve, and promises no score above 100', () => {
  check(curve([86, 85, 84], 1), [-2, 2]);
  check(curve([100, 100, 100], 1), [-1.2, 0]);
});

it('gives no range from two points or from few right answers', () => {
  expect(gainFromDoubling(curve([68, 84], 1), 500)).toBeUndefined();
  expect(gainFromDoubling(curve([36, 68, 84], 1), 49)).toBeUndefined();
});

it.skipIf(!hasCorpora)(`is too early on the flat start of WNUT, and holds on Resume${NEEDS_CORPORA}`, () => {
  const early = scoreFirst('wnut17/wnut17train.conll', [60, 120]);
  expect(early.map(({ gainRange }) => gainRange)).toEqual([undefined, undefined]);
  const [before, after] = scoreFirst('resume-ner-zh/train.char.bmes', [60, 120]);
  expect(after.f1 - before.f1).toBeGreaterThan(before.gainRange[0]);
  expect(after.f1 - before.f1).toBeLessThan(before.gainRange[1]);
});
