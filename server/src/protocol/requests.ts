// Every message that is not standard LSP, typed once. A `uri` is any file of a project, or a folder in it.
import { NotificationType, RequestType, type WorkDoneProgressParams } from 'vscode-languageserver-protocol';
import type { FormatName } from '../corpus/formats';
import type * as core from '../workspace';
import type {
  ConversionResult,
  ExportParams,
  ExportQuestion,
  ImportParams,
  PrelabelParams,
  Question,
} from './exchange';

export interface Subject {
  uri: string;
}

function request<Params, Result>(name: string): RequestType<Params, Result, void> {
  return new RequestType(`marginalia/${name}`);
}

/** It reports progress and can be cancelled. */
function longRequest<Params, Result>(name: string): RequestType<Params & WorkDoneProgressParams, Result, void> {
  return request(name);
}

export const SUGGESTIONS = request<core.SuggestionsParams, core.SuggestionsResult>('suggestions');
export const CHOICES = request<core.ChoicesParams, core.ChoicesResult | null>('choices');
/** One key of annotation mode. The client sends the next only when it has applied the answer. */
export const ACT = request<core.ActParams, core.ActResult>('act');
/** The places in the project where the anchor's tokens stand without a label, or as `O`. */
export const OCCURRENCES = request<core.Anchor, core.OccurrencesResult>('occurrences');
/** The label that a rename would merge into. */
export const MERGE_TARGET = request<core.RenameIntent, string | null>('mergeTarget');

/** Creates working files and marginalia.json. */
export const START = longRequest<core.StartParams, core.StartResult | Question>('start');
/** The language of a file that a project lists, whatever its name ends in. It is null for any other file. */
export const LANGUAGE = request<Subject, string | null>('language');
export const OVERVIEW = request<Subject, core.Overview | null>('overview');

export const QUEUE = request<Subject & { count: number }, core.QueueResult>('queue');
/** In open files, each mistake is then also a diagnostic with quick fixes. */
export const FIND_MISTAKES = longRequest<Subject, core.Mistake[]>('findMistakes');
/** Those of the last search that still stand, where they are now, or null before any search. */
export const MISTAKES = request<Subject, core.Mistake[] | null>('mistakes');
export const REPORT = longRequest<Subject, core.ProjectReport>('report');
/** The answer is null where there is no sentence or no model. */
export const LATTICE = request<core.LatticeParams, core.SentenceLattice | null>('lattice');

/** The format that a file or folder seems to have. */
export const DETECT_FORMAT = request<Subject, FormatName>('detectFormat');
/** Makes a working file from a source on disk, and adds it to the project there. It never writes over a file. */
export const IMPORT = longRequest<ImportParams, ConversionResult | Question>('import');
/** Adds another model's guesses to .tags files, by document id, in one workspace edit. */
export const PRELABEL = longRequest<PrelabelParams, ConversionResult | Question>('prelabel');
/** Open files are exported as the editor has them, saved or not. */
export const EXPORT = longRequest<ExportParams, ConversionResult | ExportQuestion>('export');

/** Sent when a project's state or model changes, and when a file opens. It is also the cue to repaint. */
export const STATUS = new NotificationType<core.Status>('marginalia/status');

/**
 * Comes with the parameters of `workspace/applyEdit`. A closed file has no version to protect it, so each is named with
 * the digest of the text that its edits were made for: the SHA-1, in hex, of its lines joined by LF.
 */
export interface ClosedFiles {
  digests?: Record<string, string>;
}

/** Comes with the parameters of `workspace/applyEdit`, where an edit of marginalia.json takes effect once it is saved. */
export interface FileToSave {
  save?: string;
}
