import { posix } from 'node:path';
import { URI, Utils } from 'vscode-uri';
import { inFile } from '../corpus/input-error';
import { PROJECT_FILE } from '../protocol/messages';
import type { Design } from '../tagger/design';
import { readDesign } from '../tagger/model-file';
import type { Host } from './host';
import { parseProjectFile, type ProjectFile } from './project-file';
import type { RefitJob } from './refit';

/** A project file, with the files that it names read in. */
export interface Setup {
  file: ProjectFile;
  template?: string;
  wordLists?: { name: string; label?: string; text: string }[];
  wordFiles?: RefitJob['wordFiles'];
  /** The model to start from. It fixes the task and the features. */
  model?: { bytes: Uint8Array; design: Design };
}

/** `inputs` collects the URI of each other file as it is read, so that even a missing one can be watched. */
export function readSetup(host: Host, key: string, text: string, inputs: string[]): Setup {
  const uriOf = (path: string): string =>
    inputs[inputs.push(Utils.resolvePath(Utils.dirname(URI.parse(key)), path).toString()) - 1];
  const file = inFile(PROJECT_FILE, () => parseProjectFile(text));
  const readText = (path: string): string => host.readText(uriOf(path), file.encoding);
  const bytes = file.model === undefined ? undefined : host.readBytes(uriOf(file.model));
  return {
    file,
    // An empty text would mean that the data brings its own features.
    template: file.template && `${readText(file.template)}\n`,
    wordLists: file.wordLists?.map((list) => {
      const { path, label } = typeof list === 'string' ? { path: list, label: undefined } : list;
      return { name: posix.parse(path).name, label, text: readText(path) };
    }),
    wordFiles: (['vectors', 'clusters'] as const).flatMap((kind) => {
      const uri = file[kind] && uriOf(file[kind]);
      return uri ? { kind, uri, stamp: host.stamp(uri) } : [];
    }),
    model: bytes && { bytes, design: inFile(file.model!, () => readDesign(bytes)) },
  };
}
