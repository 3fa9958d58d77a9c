// A program that uses the built library. It has a process to itself, so that its memory can be measured.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { ROOT } from '../../support/files';
import { takePeakMemory } from '../../support/processes';

const { train, load } = createRequire(__filename)(join(ROOT, 'dist/library.js'));
const SAMPLES = 300;
const pathOf = (name) => join(process.argv[2], name);
const results = [];

function read(name) {
  return readFileSync(pathOf(name), 'utf8')
    .split('\n\n')
    .map((sentence) =>
      sentence
        .trim()
        .split('\n')
        .map((row) => row.split(' ')),
    )
    .map((rows) => ({ tokens: rows.map(([token]) => token), tags: rows.map(([, tag]) => tag) }));
}

function time(work) {
  const started = performance.now();
  work();
  return performance.now() - started;
}

const record = (feature, ms) => results.push([feature, ms, takePeakMemory(process.pid)]);
const sortedTimes = (items, work) => items.map((item) => time(() => work(item))).sort((a, b) => a - b);

let model;
const [reviewed, all] = [read('reviewed.conll'), read('all.conll')];
const sample = all.slice(-SAMPLES);
record(
  'train',
  time(() => (model = train(reviewed))),
);
record(
  'tag',
  time(() => all.forEach(({ tokens }) => model.tag(tokens))),
);
record('hover', sortedTimes(sample, ({ tokens }) => model.marginals(tokens))[0.95 * SAMPLES - 1]);
const updates = sortedTimes(sample, (example) => model.update(example));
record('key', updates[0.95 * SAMPLES - 1]);
record('slowestKey', updates.at(-1));
record(
  'newLabel',
  time(() => model.update({ tokens: ['Acme', 'grew'], tags: ['B-NEW', 'B-VP'] })),
);
record(
  'save',
  time(() => model.save(pathOf('library.crf'))),
);
record(
  'reopen',
  time(() => load(pathOf('library.crf')).tag(sample[0].tokens)),
);
console.log(JSON.stringify(results));
