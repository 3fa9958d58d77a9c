import type { QuickPickItem } from 'vscode';
import { FORMATS, type FormatName } from '../../../server/src/protocol';

interface FormatInfo {
  label: string;
  description: string;
  /** Empty for a folder. */
  extension: string;
}

export const FORMAT_INFO: Record<FormatName, FormatInfo> = {
  conll: { label: 'Columns', description: 'CoNLL: one token a line', extension: '.conll' },
  conllu: { label: 'CoNLL-U', description: 'Universal Dependencies', extension: '.conllu' },
  tags: { label: 'Marginalia Tags', description: '[Bob](PER) drank coffee.', extension: '.tags' },
  text: { label: 'Plain text', description: 'No labels', extension: '.txt' },
  segmented: { label: 'Segmented text', description: 'Spaces between words', extension: '.txt' },
  'word-tag': { label: 'word/tag text', description: 'Bob/PROPN drank/VERB', extension: '.txt' },
  csv: { label: 'CSV', description: 'One token a row, with a sentence column', extension: '.csv' },
  brat: { label: 'brat', description: 'Pairs of .txt and .ann files', extension: '' },
  jsonl: { label: 'JSON Lines', description: 'text and spans', extension: '.jsonl' },
  doccano: { label: 'doccano', description: 'JSON Lines', extension: '.jsonl' },
  prodigy: { label: 'Prodigy', description: 'JSON Lines', extension: '.jsonl' },
  'label-studio': { label: 'Label Studio', description: 'JSON', extension: '.json' },
  hf: { label: 'Hugging Face', description: 'JSON Lines with tokens and ner_tags', extension: '.jsonl' },
  spacy: { label: 'spaCy', description: 'JSON for "spacy convert"', extension: '.json' },
};

/** `likely` comes first, so that Enter takes it. */
export function formatItems(likely: FormatName): (QuickPickItem & { format: FormatName })[] {
  return [...new Set([likely, ...FORMATS])].map((format) => ({ format, ...FORMAT_INFO[format] }));
}
