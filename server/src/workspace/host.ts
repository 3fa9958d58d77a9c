import type { Analyser } from './learning/analysis';
import type { Refitter } from './learning/refit';

/** The outside world, by URI. Reading and writing throw an InputError. */
export interface Host {
  /** Whether it is a file. */
  exists(uri: string): boolean;
  isFolder(uri: string): boolean;
  readText(uri: string, encoding?: string): string;
  /** Something that changes when the file does. */
  stamp(uri: string): string;
  readBytes(uri: string): Uint8Array;
  /** The files that match any of the globs, which start from the folder. */
  list(folder: string, globs: string[]): Promise<string[]>;
  /** Fails if the file exists. */
  create(uri: string, text: string): void;
  /** Replaces the file whole or not at all. */
  write(uri: string, data: string | Uint8Array): void;
  /** The files that working files were made from. */
  sources: {
    /** They lie in or below the folder. */
    record(folder: string, uris: string[]): void;
    /** The name of one that was recorded in or below the folder, with the path or the content of any of these. */
    find(folder: string, uris: string[]): Promise<string | undefined>;
  };
  /** A cache, by project. It never throws. */
  labelOrders: { read(project: string): string[]; write(project: string, labels: string[]): void };
  refit: Refitter;
  analyse: Analyser;
}
