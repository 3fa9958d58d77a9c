// The files that all the `hf` exports in a folder share: the list of labels, and the one that tells `datasets` what to load.
import { existsSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { hasExtension } from '../corpus/formats';
import { InputError } from '../corpus/input-error';
import { Notes } from '../exchange/codec';
import { detectFormat } from '../exchange/detection';
import { labelsUsedIn } from '../exchange/formats/hf';
import { parseJson } from '../exchange/json';
import { LABEL_LIST, labelInTag, renumbered } from '../exchange/label-list';
import { fileSource } from './source';
import type { Target } from './target';
import { readText } from './text';

const DATA_FILES = '.huggingface.yaml';
const HEADING = `# Written by Marginalia, so that datasets.load_dataset does not take ${LABEL_LIST} for data.\n`;
/** The words by which `datasets` knows the parts of a split. */
const PART_WORDS = {
  train: ['train', 'training'],
  validation: ['validation', 'valid', 'val', 'dev'],
  test: ['test', 'testing', 'eval', 'evaluation'],
};

/** `outputs` are this export's files, and `list` is its own list of labels. */
export async function settleFolder(target: Target, outputs: string[], list: string): Promise<void> {
  const own = outputs.map((path) => basename(path));
  if (own.includes(LABEL_LIST))
    throw new InputError('the list of labels takes this name; choose another for the export', outputs[0]);
  const others = await otherExports(target.folder, own);
  target.writeBeside(LABEL_LIST, await mergedList(target.folder, list, own, others));
  const path = join(target.folder, DATA_FILES);
  if (existsSync(path) && !readText(path).startsWith(HEADING)) return;
  if (!hasOwnConfigs(target.folder)) target.writeBeside(DATA_FILES, HEADING + configsOf([...own, ...others].sort()));
  else if (existsSync(path)) target.writeBeside(DATA_FILES, `${HEADING}{}\n`);
}

/** Whether the user's dataset card names the files. Ours would override it. */
function hasOwnConfigs(folder: string): boolean {
  const card = join(folder, 'README.md');
  return existsSync(card) && /^configs:/m.test(readFileSync(card, 'utf8'));
}

/** Left to itself, `datasets` loads files of any format that are named like parts, and trains on `train.test.jsonl`. */
function configsOf(names: string[]): string {
  const parts = Object.keys(PART_WORDS)
    .map((split) => ({ split, files: names.filter((name) => partOf(name) === split) }))
    .filter(({ files }) => files.length > 0);
  const listed = (parts.length > 0 ? parts : [{ split: 'train', files: names }]).map(({ split, files }) => ({
    split,
    path: files.map((name) => name.replace(/[[*?]/g, '[$&]')),
  }));
  return `configs:\n  - config_name: default\n    data_files: ${JSON.stringify(listed)}\n`;
}

/** The last such word counts, since a split adds its own to the name that was given. */
function partOf(name: string): string | undefined {
  const partNamed = (word: string): string | undefined =>
    Object.entries(PART_WORDS).find(([, words]) => words.includes(word))?.[0];
  return name
    .split(/[-._ \d]/)
    .map(partNamed)
    .findLast(Boolean);
}

/** A label leaves when the last file that used it is replaced. One that no file used is the user's own, and stays. */
async function mergedList(folder: string, list: string, own: string[], others: string[]): Promise<string> {
  const path = join(folder, LABEL_LIST);
  if (!existsSync(path)) return list;
  const text = readText(path);
  const earlier = parseJson(text, path, 0);
  if (!Array.isArray(earlier) || earlier.some((name) => typeof name !== 'string'))
    throw new InputError('this is not a list of labels, and is in the way of one', path);
  const wanted = JSON.parse(list) as string[];
  const mayLeave = earlier.some((name: string) => !wanted.includes(name));
  const replaced = await labelsIn(folder, mayLeave ? own : []);
  const kept = await labelsIn(folder, replaced.size > 0 ? others : []);
  const leaves = (name: string): boolean => replaced.has(labelInTag(name)) && !kept.has(labelInTag(name));
  const names = renumbered(earlier as string[], wanted, leaves);
  return JSON.stringify(names) === JSON.stringify(earlier) ? text : `${JSON.stringify(names)}\n`;
}

async function labelsIn(folder: string, names: string[]): Promise<Set<string>> {
  const labels = new Set<string>();
  for (const name of names) {
    const used = await unlessUnreadable(labelsUsedIn(fileSource(join(folder, name)), { notes: new Notes() }));
    for (const label of used ?? []) labels.add(label);
  }
  return labels;
}

async function otherExports(folder: string, own: string[]): Promise<string[]> {
  const found: string[] = [];
  // transformers' scripts take JSON Lines only under the name .json.
  const isJson = (name: string): boolean => hasExtension(name, 'hf') || /\.json$/i.test(name);
  for (const name of readdirSync(folder).filter((each) => isJson(each) && ![LABEL_LIST, ...own].includes(each))) {
    const path = join(folder, name);
    const isFile = statSync(path, { throwIfNoEntry: false })?.isFile();
    if (isFile && (await unlessUnreadable(detectFormat(fileSource(path)))) === 'hf') found.push(name);
  }
  return found;
}

async function unlessUnreadable<T>(reading: Promise<T>): Promise<T | undefined> {
  try {
    return await reading;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return undefined;
  }
}
