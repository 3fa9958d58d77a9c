// The files that all the `hf` exports in a folder share: the list of labels, and the one that tells `datasets` what to load.
import { existsSync, readdirSync, statSync } from 'node:fs';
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
/** The names by which `datasets` finds the parts of a split. If there are any, it loads nothing else. */
const PART_NAME = /(^|[-._ \d])(train(ing)?|val(id(ation)?)?|dev|test(ing)?|eval(uation)?)[-._ \d]/;

/** `outputs` are this export's files, and `list` is its own list of labels. */
export async function settleFolder(target: Target, outputs: string[], list: string): Promise<void> {
  const own = outputs.map((path) => basename(path));
  const others = await otherExports(target.folder, own);
  target.writeBeside(LABEL_LIST, await mergedList(target.folder, list, own, others));
  const path = join(target.folder, DATA_FILES);
  if (existsSync(path) && !readText(path).startsWith(HEADING)) return;
  const names = [...own, ...others].sort();
  const patterns = names.map((name) => name.replace(/[[*?]/g, '[$&]'));
  if (!names.some((name) => PART_NAME.test(name)))
    target.writeBeside(
      DATA_FILES,
      `${HEADING}configs:\n  - config_name: default\n    data_files: ${JSON.stringify([{ split: 'train', path: patterns }])}\n`,
    );
  else if (existsSync(path)) target.writeBeside(DATA_FILES, `${HEADING}{}\n`);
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
  for (const name of readdirSync(folder).filter((each) => hasExtension(each, 'hf') && !own.includes(each))) {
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
