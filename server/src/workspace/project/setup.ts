import { posix } from 'node:path';
import { URI, Utils } from 'vscode-uri';
import { InputError, inFile } from '../../corpus/input-error';
import type { ModelDesign } from '../../tagger/model/design';
import { readDesign } from '../../tagger/model/model-file';
import type { LabelPattern } from '../../tagger/model/patterns';
import type { Host } from '../host';
import type { RefitJob } from '../learning/refit';
import { declaredPatterns, type ProjectFile } from './project-file';

/** A project file, with the files that it names read in. */
export interface Setup {
  file: ProjectFile;
  template?: string;
  wordLists?: { name: string; label?: string; text: string }[];
  /** The only part of the declared labels that the model depends on. */
  patterns?: LabelPattern[];
  wordFiles?: RefitJob['wordFiles'];
  /** The model to start from. It fixes the task and the features. */
  model?: { bytes: Uint8Array; design: ModelDesign };
}

export interface ReadSetup {
  setup: Setup;
  /** The URI of each file that it names, so that even a missing one can be watched. */
  inputs: string[];
  /** Why some of those are left out. */
  errors: InputError[];
}

/** Whether there is anything to suggest before the first label. */
export function hasHeadStart({ model, wordLists, patterns = [] }: Setup): boolean {
  return model !== undefined || wordLists !== undefined || patterns.length > 0;
}

/** A file that cannot be read is left out, and the rest of the set-up stands. */
export function readSetup(host: Host, key: string, file: ProjectFile): ReadSetup {
  const inputs: string[] = [];
  const errors: InputError[] = [];
  const read = <T>(path: string | undefined, load: (uri: string) => T): T | undefined => {
    if (path === undefined) return undefined;
    const uri = Utils.resolvePath(Utils.dirname(URI.parse(key)), path).toString();
    inputs.push(uri);
    try {
      return load(uri);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      errors.push(error);
      return undefined;
    }
  };
  const setup: Setup = {
    file,
    // An empty text would mean that the data brings its own features.
    template: read(file.template, (uri) => `${host.readText(uri, file.encoding)}\n`),
    wordLists: file.wordLists?.flatMap((list) => {
      const { path, label } = typeof list === 'string' ? { path: list, label: undefined } : list;
      return (
        read(path, (uri) => ({ name: posix.parse(path).name, label, text: host.readText(uri, file.encoding) })) ?? []
      );
    }),
    patterns: declaredPatterns(file, 'tags'),
    wordFiles: (['vectors', 'clusters'] as const).flatMap(
      (kind) => read(file[kind], (uri) => ({ kind, uri, stamp: host.stamp(uri) })) ?? [],
    ),
    model: read(file.model, (uri) => {
      const bytes = host.readBytes(uri);
      return { bytes, design: inFile(file.model!, () => readDesign(bytes)) };
    }),
  };
  return { setup, inputs, errors };
}
