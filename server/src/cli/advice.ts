import type { Advice } from '../corpus/input-error';

export const OPTION_ADVICE: Advice = {
  encoding: '; if the file has another encoding, name it with --encoding',
  tokenColumn: "; name the token's column with --token-column",
  labelColumn: "; name the label's column with --label-column",
  xpos: ', to be read with --label-column 5',
  offsets: ' (see --offsets)',
  assumeReviewed: ' (see --assume-reviewed)',
  spansTask: ' (labels with --task spans)',
  scheme: '; leave out --scheme',
  output: ', so it needs -o',
  textField: '; name the one that holds the text with --text-field',
  idField: '; name the one that holds the id with --id-field',
};
