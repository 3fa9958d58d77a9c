import type { FormatName } from '../corpus/formats';
import type { Codec } from './codec';
import { brat } from './formats/brat';
import { csv } from './formats/csv';
import { doccano } from './formats/doccano';
import { hf } from './formats/hf';
import { jsonl } from './formats/jsonl';
import { labelStudio } from './formats/label-studio';
import { prodigy } from './formats/prodigy';
import { prose } from './formats/prose';
import { rows } from './formats/rows';
import { segmented, text } from './formats/running';
import { spacy } from './formats/spacy';
import { conll, conllu } from './formats/tables';
import { tags } from './formats/tags';
import { webanno } from './formats/webanno';
import { wordTag } from './formats/word-tag';
import { withGuesses } from './guesses';
import { withLimits } from './limits';
import { withNamedFields } from './named-fields';

const UNLIMITED: Record<FormatName, Codec> = {
  conll,
  conllu,
  tags,
  text,
  segmented,
  'word-tag': wordTag,
  csv,
  brat,
  jsonl: withNamedFields(jsonl),
  doccano: withNamedFields(doccano),
  prodigy: withNamedFields(prodigy),
  'label-studio': labelStudio,
  hf,
  spacy,
  webanno,
  prose,
  rows,
};

export const CODECS = Object.fromEntries(
  Object.entries(UNLIMITED).map(([name, codec]) => [name, withLimits(withGuesses(codec))]),
) as Record<FormatName, Codec>;
