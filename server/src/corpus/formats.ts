// Every format, once. It is plain data, so that the client can import it.

export interface FormatInfo {
  title: string;
  description: string;
  /** An export takes the first, unless it is a folder. */
  extensions: readonly string[];
  /** The editor's language, for a format that is opened as it is. */
  language?: string;
  isFolder?: boolean;
  /** Nothing is exported to it. */
  isInputOnly?: boolean;
}

const MARKDOWN = ['.md', '.markdown'];
const JSON_LINES = ['.jsonl', '.ndjson'];

// prettier-ignore
const TABLE = {
  conll: { title: 'Columns', description: 'CoNLL: one token a line', extensions: ['.conll', '.iob', '.iob2', '.bio', '.bmes', '.conllup'], language: 'conll' },
  conllu: { title: 'CoNLL-U', description: 'Universal Dependencies', extensions: ['.conllu'], language: 'conllu' },
  tags: { title: 'Marginalia Tags', description: '[Bob](PER) drank coffee.', extensions: ['.tags'], language: 'marginalia-tags' },
  text: { title: 'Plain text', description: 'No labels; each line break ends a sentence', extensions: ['.txt'], language: 'marginalia-text' },
  segmented: { title: 'Segmented text', description: 'Spaces between words', extensions: ['.txt'] },
  'word-tag': { title: 'word/tag text', description: 'Bob/PROPN drank/VERB', extensions: ['.txt'] },
  csv: { title: 'CSV', description: 'One token a row, with a sentence column', extensions: ['.csv'] },
  brat: { title: 'brat', description: 'Pairs of .txt and .ann files', extensions: ['.ann'], isFolder: true },
  jsonl: { title: 'JSON Lines', description: 'text and spans', extensions: JSON_LINES },
  doccano: { title: 'doccano', description: 'JSON Lines', extensions: JSON_LINES },
  prodigy: { title: 'Prodigy', description: 'JSON Lines', extensions: JSON_LINES },
  'label-studio': { title: 'Label Studio', description: 'JSON', extensions: ['.json'] },
  hf: { title: 'Hugging Face', description: 'JSON Lines with tokens and ner_tags', extensions: JSON_LINES },
  spacy: { title: 'spaCy', description: 'JSON for "spacy convert"', extensions: ['.json'] },
  webanno: { title: 'WebAnno TSV 3', description: 'As INCEpTION exports it', extensions: ['.tsv'], isInputOnly: true },
  prose: { title: 'Prose', description: 'A .txt or .md file is one document', extensions: ['.txt', ...MARKDOWN], isInputOnly: true },
  rows: { title: 'Table of texts', description: 'CSV or TSV with one text a row', extensions: ['.csv', '.tsv'], isInputOnly: true },
} satisfies Record<string, FormatInfo>;

export type FormatName = keyof typeof TABLE;

export const FORMAT_INFO: Record<FormatName, FormatInfo> = TABLE;
export const INPUT_FORMATS = Object.keys(TABLE) as FormatName[];
/** Those that are written as well as read. */
export const FORMATS = INPUT_FORMATS.filter((format) => !FORMAT_INFO[format].isInputOnly);

/** The formats that labels are edited in. */
export const WORKING_FORMATS = ['tags', 'conll', 'conllu'] as const;

/** The formats that hold tokens, and not the text between them. */
export const TOKEN_FORMATS: FormatName[] = ['conll', 'conllu', 'segmented', 'word-tag', 'csv', 'hf', 'spacy'];

export function hasExtension(path: string, format: FormatName): boolean {
  return FORMAT_INFO[format].extensions.some((extension) => path.toLowerCase().endsWith(extension));
}

/** Whether it is a table or a JSON file. */
export function holdsRecords(path: string): boolean {
  return (['rows', 'jsonl', 'label-studio'] as const).some((format) => hasExtension(path, format));
}

export function isMarkdown(path: string): boolean {
  return MARKDOWN.some((extension) => path.toLowerCase().endsWith(extension));
}

/** What the name of an export ends in. */
export function extensionOf(format: FormatName): string {
  return FORMAT_INFO[format].isFolder ? '' : FORMAT_INFO[format].extensions[0];
}
