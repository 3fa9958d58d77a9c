import { existsSync } from 'node:fs';
import { afterAll, expect, it } from 'vitest';
import { marginalia } from '../support/cli';
import { columns, scratch, visits } from '../support/files';

const disk = scratch({ 'train.conll': columns(...visits()) });
afterAll(disk.remove);
const run = (command) => marginalia(command.split(' '), { cwd: disk.folder });

it.each([
  ['no labels', 'Ada went home'],
  ['only guesses', 'Ada/?B-PER went/?O'],
  ['only O', 'Ada/O went/O'],
  ['parts of speech', 'Ada/NNP went/VBD'],
  ['other labels', 'Ada/B-NP went/B-VP ./O'],
])('refuses to score training by a file with %s', (_, sentence) => {
  disk.write('dev.conll', columns(sentence));
  for (const command of ['train train.conll -o refused.crf --dev dev.conll', 'compare train.conll dev.conll'])
    expect(run(command)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^dev.conll:1: .*to score against/),
    });
  expect(existsSync(disk.path('refused.crf'))).toBe(false);
});

it('takes a label that only the starting model has, and passes on warnings', () => {
  disk.write('people.conll', columns('Ada/B-PER left/O'));
  disk.write('dev.conll', columns('Oslo/B-LOC is/O far/oops'));
  run('train train.conll -o base.crf');
  expect(run('train people.conll --init base.crf -o next.crf --dev dev.conll')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('dev.conll:3: "oops"'),
  });
});
