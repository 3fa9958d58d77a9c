// Import and export. Both requests report progress, can be cancelled, and fail with a message.

// prettier-ignore
export const FORMATS = [
  'conll', 'conllu', 'tags', 'text', 'segmented', 'word-tag', 'csv', 'brat', 'jsonl', 'doccano', 'prodigy',
  'label-studio', 'hf', 'spacy',
] as const;
export type FormatName = (typeof FORMATS)[number];

export function partsOf(split: readonly number[]): string[] {
  return split.length === 2 ? ['train', 'test'] : ['train', 'dev', 'test'];
}

/** What an export to this path writes. The name of each part of a split goes before the extension, if it is a file's. */
export function pathsOf(target: string, to: FormatName, split: readonly number[] | undefined): string[] {
  const extension = to === 'brat' ? '' : (/(?<=[^/\\])\.[^./\\]*$/.exec(target)?.[0] ?? '');
  const stem = target.slice(0, target.length - extension.length).replace(/[/\\]+$/, '');
  return split ? partsOf(split).map((part) => `${stem}.${part}${extension}`) : [target];
}

/** `{uri}`. The format that a file or folder seems to have. */
export const DETECT_FORMAT = 'marginalia/detectFormat';

/** Makes a working file from a source on disk, and adds it to the project there. It never writes over a file. */
export const IMPORT = 'marginalia/import';

export interface ImportParams {
  uri: string;
  from: FormatName;
  encoding?: string;
  /** Whether records with no spans count as reviewed. It is asked for if there are any. */
  assumeReviewed?: boolean;
}

/** Nothing was written. Send the request again with the parameter that it needs. */
export interface ImportQuestion {
  needs: 'encoding' | 'assumeReviewed';
  question: string;
}

/** Open files are exported as the editor has them, saved or not. */
export const EXPORT = 'marginalia/export';

export interface ExportParams {
  /** A file, or a folder that stands for the project's training files in it. */
  uri: string;
  to: FormatName;
  /** The file to write or, for brat, a new folder. */
  target: string;
  includeUnreviewed?: boolean;
  /** Shares for train, dev and test. Each part's name goes before the target's extension. */
  split?: number[];
  seed?: number;
  /** Whether to replace files without asking. By default the target is replaced, and the parts of a split are not. */
  replace?: boolean;
}

/** Nothing was written. To go ahead, send the request again with `replace`. */
export interface ExportQuestion {
  needs: 'replace';
  question: string;
}

export interface ConversionResult {
  /** URIs. */
  files: string[];
  /** One line that says how much was written and how much was left out. */
  summary: string;
  /** Plain lines that count and list what needs the user's attention. */
  notes: string[];
}
