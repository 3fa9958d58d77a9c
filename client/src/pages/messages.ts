// What passes between the extension and its webviews. Both sides import this file.
import type { Example, ProjectReport, SentenceLattice } from '../../../server/src/protocol';

export interface PageState<Data> {
  /** The file or project that the page is about. */
  subject: string;
  isBusy: boolean;
  data?: Data;
  /** Why there is no data, or why it is not new. */
  notice?: string;
}

export interface Explanation extends SentenceLattice {
  /** The index of the token to scroll to. */
  cursor: number;
}

/** A page names a place by its index in the data that it was given, so it can never open a file of its own choice. */
export type PageMessage = { kind: 'ready' } | { kind: 'refresh' } | { kind: 'open'; place: number };

export function parsePageMessage(message: unknown): PageMessage | undefined {
  if (typeof message !== 'object' || message === null) return undefined;
  const { kind, place } = message as Record<string, unknown>;
  if (kind === 'ready' || kind === 'refresh') return { kind };
  if (kind === 'open' && typeof place === 'number' && Number.isInteger(place) && place >= 0) return { kind, place };
  return undefined;
}

/** The dashboard's places. */
export function examplesOf({ evaluation }: ProjectReport): Example[] {
  return evaluation ? [...evaluation.duplicates, ...evaluation.confusion.flatMap(({ examples }) => examples)] : [];
}
