// Models kept between runs, outside the user's files. A cache that cannot be read or written is simply not used.
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { version } from '../../../package.json';
import { decodeModel, encodeModel } from '../tagger/model/model-file';
import type { Tagger } from '../tagger/model/tagger';
import type { RefitJob } from '../workspace';
import { writeWhole } from './files';
import { readBytes } from './text';

const DIGEST_LENGTH = 40;
const MOST_MODELS = 20;

export function defaultCacheDirectory(): string {
  return join(process.env.XDG_CACHE_HOME ?? process.env.LOCALAPPDATA ?? join(homedir(), '.cache'), 'marginalia');
}

/** A cache file is the digest of the labelled files and the amount of text, then the model. */
export class ModelCache {
  private readonly folder: string;
  private readonly path: string;
  private readonly textDigest: string;

  constructor(directory: string, { cacheKey, design, c2, base, wordFiles, sources, tokens }: RefitJob) {
    this.folder = join(directory, 'models');
    this.path = join(
      this.folder,
      `${digest([cacheKey, version, JSON.stringify([{ ...design, profile: undefined }, c2, wordFiles]), base ?? ''])}.cache`,
    );
    this.textDigest = digest([`${tokens}`, ...sources.flatMap(({ text, ...rest }) => [JSON.stringify(rest), text])]);
  }

  read(): { tagger: Tagger; isCurrent: boolean } | undefined {
    try {
      const bytes = readBytes(this.path);
      const isCurrent = bytes.toString('latin1', 0, DIGEST_LENGTH) === this.textDigest;
      return { tagger: decodeModel(bytes.subarray(DIGEST_LENGTH)), isCurrent };
    } catch {
      return undefined;
    }
  }

  write(tagger: Tagger): void {
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      writeWhole(this.path, Buffer.concat([Buffer.from(this.textDigest), encodeModel(tagger)]));
      const files = readdirSync(this.folder).map((name) => join(this.folder, name));
      const newestFirst = files.sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
      for (const file of newestFirst.slice(MOST_MODELS)) rmSync(file);
    } catch {
      // The next start trains again.
    }
  }
}

export function digest(parts: (string | Uint8Array)[]): string {
  return parts.reduce((hash, part) => hash.update(`${part.length}:`).update(part), createHash('sha1')).digest('hex');
}
