// Import and export. Both requests read files from disk, report progress, can be cancelled, and fail with a message.

// prettier-ignore
export const FORMATS = [
  'conll', 'conllu', 'tags', 'text', 'segmented', 'word-tag', 'csv', 'brat', 'jsonl', 'doccano', 'prodigy',
  'label-studio', 'hf', 'spacy',
] as const;
export type FormatName = (typeof FORMATS)[number];

export const SPLIT_NAMES = ['train', 'dev', 'test'];

/** `{uri}`. The format that a file or folder seems to have. */
export const DETECT_FORMAT = 'marginalia/detectFormat';

/** Makes a working file beside the source, and adds it to the project there. It never writes over a file. */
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
}

export interface ConversionResult {
  /** URIs. */
  files: string[];
  /** One line that says how much was written and how much was left out. */
  summary: string;
  /** Plain lines that count and list what needs the user's attention. */
  notes: string[];
}
