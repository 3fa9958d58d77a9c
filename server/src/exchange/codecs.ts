import type { FormatName } from '../protocol/exchange';
import { brat } from './brat';
import type { Codec } from './codec';
import { csv } from './csv';
import { doccano } from './doccano';
import { hf } from './hf';
import { jsonl } from './jsonl';
import { labelStudio } from './label-studio';
import { withLimits } from './limits';
import { prodigy } from './prodigy';
import { segmented, text } from './running';
import { spacy } from './spacy';
import { conll, conllu } from './tables';
import { tags } from './tags';
import { wordTag } from './word-tag';

const UNLIMITED: Record<FormatName, Codec> = {
  conll,
  conllu,
  tags,
  text,
  segmented,
  'word-tag': wordTag,
  csv,
  brat,
  jsonl,
  doccano,
  prodigy,
  'label-studio': labelStudio,
  hf,
  spacy,
};

export const CODECS = Object.fromEntries(
  Object.entries(UNLIMITED).map(([name, codec]) => [name, withLimits(codec)]),
) as Record<FormatName, Codec>;
