import { afterAll, expect, it } from 'vitest';
import { succeed } from '../support/cli';
import { NEEDS_CORPORA, corpus, hasCorpora, scratch } from '../support/files';

const disk = scratch({
  'a.tags': '✓ [Bob](PER) ran home.\n✓ [Ada](PER) ran off.\n[home](LOC?)\n',
  'words.txt': '南京市 长江 大桥\n长江 很 长\n',
});
const run = (command, input = undefined) => succeed(command.split(' '), { cwd: disk.folder, input });
afterAll(disk.remove);

it('trains on, tags and scores .tags files', () => {
  expect(JSON.parse(run('train a.tags -o a.crf --json')).labels).toEqual(['PER']);
  expect(run('tag -m a.crf - --from tags', '%% note\n✓ Ada ran [home](LOC).\n')).toBe(
    '%% note\n[Ada](PER?) ran home.\n',
  );
  expect(run('tag -m a.crf - --from tags --keep-labels', 'Ada ran [home](LOC).\n')).toBe(
    '[Ada](PER?) ran [home](LOC).\n',
  );
  expect(JSON.parse(run('eval -m a.crf a.tags --json'))).toMatchObject({ gold: 2, f1: 100, unlabelled: 1 });
});

it('segments text, and ignores the spaces of segmented input', () => {
  run('train words.txt --from segmented -o s.crf');
  expect(run('tag -m s.crf - --from text', '南京市长江大桥\n\n长 江\n')).toBe('南京市 长江 大桥\n\n长 江\n');
  expect(run('tag -m s.crf - --from segmented', '南京 市长 江大桥\n')).toBe('南京市 长江 大桥\n');
  expect(run('tag -m s.crf - --from tags', '%% task: segment\n长江大桥\n')).toBe('%% task: segment\n长江|?大桥\n');
});

it.skipIf(!hasCorpora)(`learns segmentation from CoNLL-U forms${NEEDS_CORPORA}`, () => {
  const [dev, test] = ['dev', 'test'].map((split) => corpus(`ud-chinese-gsdsimp/zh_gsdsimp-ud-${split}.conllu`));
  succeed(['train', dev, '--task', 'segment', '-o', disk.path('zh.crf')]);
  const { gold, f1 } = JSON.parse(succeed(['eval', '-m', disk.path('zh.crf'), test, '--json']));
  expect([gold, f1 > 84]).toEqual([12012, true]);
});
