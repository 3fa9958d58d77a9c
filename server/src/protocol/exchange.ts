// The parameters and answers of import and export.
import type { FormatName } from '../corpus/formats';
import type { FieldChoice, FieldParams, ListedRole, PrelabelTarget, Unanswered } from '../workspace';

export interface ImportParams extends FieldParams {
  uri: string;
  from: FormatName;
  encoding?: string;
  /** Whether records with no spans count as reviewed. It is asked for if there are any. */
  assumeReviewed?: boolean;
  /** Whether its labels are another model's guesses. A span with a score is one anyway. */
  asGuesses?: boolean;
  /** Guesses with a lower score are left out. */
  minConfidence?: number;
  /** Whether the project learns from it or tests on it. It is asked for if the source is named like test data. */
  role?: ListedRole;
  /** Whether to go on though the source has been imported before. It is asked for if so. */
  again?: boolean;
}

export interface PrelabelParams extends PrelabelTarget, FieldParams, Pick<ImportParams, 'encoding' | 'minConfidence'> {
  /** The URI of the file or folder that holds the guesses. */
  predictions: string;
  /** By default it is detected. */
  from?: FormatName;
}

/** Nothing was written. Send the request again with the parameter that it needs. */
export interface Question {
  needs: 'encoding' | Unanswered['needs'];
  question: string;
  /** For `textFields` and `idField`, the choices, with the likeliest first. */
  fields?: FieldChoice[];
}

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
