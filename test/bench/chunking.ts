import { succeed } from '../support/cli';
import { corpus } from '../support/files';
import { disk, peer, report, timeCli } from './tools';

export const [TRAIN, TEST, TEMPLATE] = [
  'conll2000/train.txt',
  'conll2000/test.txt',
  'formats/crfpp/chunking.template',
].map(corpus);

/** CoNLL-2000 with the CRF++ chunking template and c2 = 1, beside CRFsuite. */
export function chunking() {
  const model = disk.path('chunking.crf');
  const ours = timeCli(['train', TRAIN, '-o', model, '--template', TEMPLATE, '--c2', '1']);
  report('CoNLL-2000: chunk F1', JSON.parse(succeed(['eval', '-m', model, TEST, '--json'])).f1.toFixed(2), '93.6');
  report('`train`, whole process', `${ours.seconds.toFixed(2)} s, ${ours.megabytes} MB`, '250 MB');
  const settings = [
    ['default', [], '40×'],
    ['fastest', ['--algorithm', 'l2sgd', '--set', 'max_iterations=15'], '5×'],
  ];
  for (const [name, options, goal] of settings) {
    const { train_s, f1 } = peer('crfsuite_peer.py', [
      TRAIN,
      TEST,
      '--template',
      TEMPLATE,
      '--set',
      'c2=1',
      ...options,
    ]);
    report(
      `against CRFsuite's ${name} training alone (${train_s} s, F1 ${f1})`,
      `${(train_s / ours.seconds).toFixed(1)}×`,
      goal,
    );
  }
}
