// The files that a project keeps beside its corpus.
import type { Advice } from './input-error';

/** Holds the labels that were confirmed as right. It lies beside marginalia.json, or beside a file that stands alone. */
export const CONFIRMED_FILE = 'marginalia-confirmed.jsonl';

export const PROJECT_FILE = 'marginalia.json';

/** The editor's words. What a project has no setting for gets no advice. */
export const SETTING_ADVICE: Advice = {
  encoding: `; if the file has another encoding, name it with "encoding" in ${PROJECT_FILE}`,
  tokenColumn: `; name the token's column with "tokenColumn" in ${PROJECT_FILE}`,
  labelColumn: `; name the label's column with "labelColumn" in ${PROJECT_FILE}`,
  xpos: `, to be read with "labelColumn": 5 in ${PROJECT_FILE}`,
  offsets: '',
  assumeReviewed: '',
  spansTask: '',
  scheme: '',
  output: '',
  textField: '',
  idField: '',
};
