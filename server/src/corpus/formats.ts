// prettier-ignore
export const FORMATS = [
  'conll', 'conllu', 'tags', 'text', 'segmented', 'word-tag', 'csv', 'brat', 'jsonl', 'doccano', 'prodigy',
  'label-studio', 'hf', 'spacy',
] as const;

export type FormatName = (typeof FORMATS)[number];
