// `datasets` loads an export's folder, and transformers and spaCy learn its labels.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { CACHE } from '../../scripts/editor/programs';
import { succeed } from '../support/cli';
import { scratch } from '../support/files';
import { libraries } from './environments';
import { REVIEWED } from './work';

const PEOPLE = ['Ada', 'Bob', 'Mei Lin', 'Omar', 'Eva Novak', 'Ian', 'Sue Park', 'Tom'];
const PLACES = ['Paris', 'New York', 'Lima', 'Oslo', 'Hong Kong', 'Rome'];
const VISITS = PEOPLE.flatMap((person) => PLACES.map((place) => `😀 [${person}](PER) went to [${place}](LOC) today.`));

const disk = scratch({
  'visits.tags': VISITS.map((line, k) => `%% document: visit-${k}\n✓ ${line}\n✓ Nobody knew.\n`).join(''),
  'notes.tags': REVIEWED,
});
let prefix;
beforeAll(() => {
  prefix = libraries();
});
afterAll(disk.remove);

async function python(args, variables = {}) {
  const env = { ...process.env, HF_HUB_DISABLE_TELEMETRY: '1', HF_HOME: disk.path('cache'), ...variables };
  return (await promisify(execFile)(join(prefix, 'bin/python'), args, { cwd: disk.folder, env })).stdout;
}
const huggingFace = async (args, variables) =>
  JSON.parse(await python([join(__dirname, 'hugging_face.py'), ...args], variables));
const loadFolder = (name) => huggingFace(['folder', disk.path(name)], { HF_HUB_OFFLINE: '1' });
const convert = (source, format, output, ...options) =>
  succeed(['convert', source, '--to', format, '-o', output, ...options], { cwd: disk.folder });
const rowsIn = (...names) =>
  names.flatMap((name) =>
    disk
      .read(name)
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  );

describe.each(['jsonl', 'json'])('datasets loads a folder of .%s files', (extension) => {
  it('with the parts of a split', async () => {
    convert('visits.tags', 'hf', `split-${extension}/ner.${extension}`, '--split', '60,20,20');
    const part = (name) => rowsIn(`split-${extension}/ner.${name}.${extension}`);
    expect(await loadFolder(`split-${extension}`)).toEqual({
      train: part('train'),
      validation: part('dev'),
      test: part('test'),
    });
  });

  it('with two exports that are not split', async () => {
    const [notes, visits] = ['notes', 'visits'].map((name) => `whole-${extension}/${name}.${extension}`);
    convert('notes.tags', 'hf', notes);
    convert('visits.tags', 'hf', visits);
    expect(await loadFolder(`whole-${extension}`)).toEqual({ train: rowsIn(notes, visits) });
  });
});

it('datasets loads a folder with one export', async () => {
  convert('notes.tags', 'hf', 'one/ner.jsonl');
  expect(await loadFolder('one')).toEqual({ train: rowsIn('one/ner.jsonl') });
});

it('datasets keeps the parts apart, whatever their name and the files beside them', async () => {
  convert('visits.tags', 'spacy', 'mixed/ner.json', '--split', '80,20');
  convert('visits.tags', 'hf', 'mixed/train.jsonl', '--split', '80,20');
  expect(await loadFolder('mixed')).toEqual({
    train: rowsIn('mixed/train.train.jsonl'),
    test: rowsIn('mixed/train.test.jsonl'),
  });
});

it('transformers learns the labels', async () => {
  convert('visits.tags', 'hf', 'data/ner.json', '--split', '80,10,10');
  const { names, tags } = await huggingFace(['train', 'data/ner.train.json', 'data/ner.dev.json', 'model'], {
    HF_HUB_CACHE: join(CACHE, 'models'),
    HF_UPDATE_DOWNLOAD_COUNTS: '0',
  });
  expect(names).toEqual(JSON.parse(disk.read('data/labels.json')).sort());
  expect(tags).toEqual(rowsIn('data/ner.dev.json').map((row) => row.ner_tags));
});

it('spacy train learns the labels', async () => {
  const spacy = (command) => python(['-m', 'spacy', ...command.split(' ')]);
  convert('visits.tags', 'spacy', 'corpus/ner.json', '--split', '80,10,10');
  await spacy('convert corpus/ner.train.json corpus');
  await spacy('convert corpus/ner.dev.json corpus');
  await spacy('init config config.cfg --lang en --pipeline ner');
  await spacy(
    'train config.cfg --output pipeline --paths.train corpus/ner.train.spacy --paths.dev corpus/ner.dev.spacy --training.max_steps 60 --training.eval_frequency 20',
  );
  const { labels, performance } = JSON.parse(disk.read('pipeline/model-best/meta.json'));
  expect(labels.ner).toEqual(['LOC', 'PER']);
  expect(performance.ents_f).toBeGreaterThan(0.9);
});
