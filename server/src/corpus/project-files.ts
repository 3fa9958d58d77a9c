// The files that a project keeps beside its corpus.

/** Holds the labels that were confirmed as right. It lies beside marginalia.json, or beside a file that stands alone. */
export const CONFIRMED_FILE = 'marginalia-confirmed.jsonl';

export const PROJECT_FILE = 'marginalia.json';
