// The files beside an `hf` export. The interop tests show that `datasets` loads what they name.
import { existsSync } from 'node:fs';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { Notes } from '../../server/src/exchange/codec';
import { convert as convertFiles } from '../../server/src/host/conversion';
import { marginalia, succeed } from '../support/cli';
import { columns, scratch, visits } from '../support/files';

let disk;
beforeEach(() => {
  disk = scratch({ 'visits.conll': columns(...visits()), 'firms.conll': columns('Acme/B-ORG') });
});
afterEach(() => disk.remove());

const convert = (line) => succeed(['convert', ...line.split(' ')], { cwd: disk.folder });
const dataFiles = () => JSON.parse(/data_files: (.*)/.exec(disk.read('data/.huggingface.yaml'))[1]);

it('lists each part once, and no file of another format', () => {
  convert('visits.conll --to spacy -o data/ner.json --split 50,50');
  convert('visits.conll --to hf -o data/train.jsonl --split 50,50');
  expect(dataFiles()).toEqual([
    { split: 'train', path: ['train.train.jsonl'] },
    { split: 'test', path: ['train.test.jsonl'] },
  ]);
});

it('counts earlier exports that are named .json', () => {
  convert('firms.conll --to hf -o data/a.json');
  convert('firms.conll --to hf -o data/b.json');
  convert('visits.conll --to hf -o data/b.json');
  expect(dataFiles()).toEqual([{ split: 'train', path: ['a.json', 'b.json'] }]);
  expect(JSON.parse(disk.read('data/labels.json'))).toContain('B-ORG');
});

it("leaves the choice of files to the user's dataset card", () => {
  disk.write('data/README.md', '---\nconfigs:\n  - config_name: mine\n    data_files: ner.jsonl\n---\n');
  convert('visits.conll --to hf -o data/ner.jsonl');
  expect(existsSync(disk.path('data/.huggingface.yaml'))).toBe(false);
});

it('refuses the name of the list of labels', () => {
  const { stderr } = marginalia(['convert', 'visits.conll', '--to', 'hf', '-o', 'labels.json'], { cwd: disk.folder });
  expect(stderr).toContain('the list of labels takes this name');
  expect(existsSync(disk.path('labels.json'))).toBe(false);
});

it('names the export first, which is the file that the editor reveals', async () => {
  const [inputs, output] = [[{ path: disk.path('visits.conll') }], disk.path('data/ner.jsonl')];
  const { files } = await convertFiles({ inputs, to: 'hf', output, reading: { notes: new Notes() } });
  expect(files).toEqual([output, disk.path('data/.huggingface.yaml'), disk.path('data/labels.json')]);
});
