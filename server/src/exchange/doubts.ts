// Tells the user of the records whose labels were not read, and keeps them from counting as reviewed.
import type { Notes } from './codec';
import type { JsonObject, JsonRecord } from './json';
import { CLASSIFIED, unreadLabels } from './span-shapes';
import type { Decoded } from './standoff';

export interface DecodedRecord<Raw> extends Decoded<Raw> {
  /** A key with labels that were not read. The record is then not reviewed, or they would become `O`. */
  unread?: string;
  /** A person classified the whole text. The record is not reviewed, unless others have spans and `mixesTasks` is set. */
  isClassified?: boolean;
}

export interface Decoder<Raw> {
  decode(record: JsonObject, fail: JsonRecord['fail']): DecodedRecord<Raw>;
  /** A file's records share one form, which may ask for both spans and a class. */
  mixesTasks?: boolean;
}

/** Decodes one file's records in turn. */
export class Doubts<Raw> {
  private readonly unreadKeys: Set<string> = new Set();
  private searched?: JsonRecord[];
  private hasSpans: boolean = false;

  constructor(
    private readonly format: Decoder<Raw>,
    private readonly file: string,
    private readonly notes: Notes,
  ) {}

  decode({ record, line, fail }: JsonRecord, batch: JsonRecord[]): Decoded<Raw> {
    const decoded = this.format.decode(record, fail);
    if (decoded.unread !== undefined) this.unreadKeys.add(decoded.unread);
    // An empty list under such a key is no sign of an untouched record.
    const mayShareKey = decoded.reviewed === undefined && this.unreadKeys.size > 0;
    const unread = mayShareKey ? Object.keys(record).find((key) => this.unreadKeys.has(key)) : decoded.unread;
    if (unread === undefined && !decoded.isClassified) return decoded;
    if (unread === undefined && this.format.mixesTasks && this.findsSpans(batch)) return { ...decoded, reviewed: true };
    this.notes.add(unread === undefined ? CLASSIFIED : unreadLabels(unread), `${this.file}:${line + 1}`);
    return { ...decoded, reviewed: false };
  }

  private findsSpans(batch: JsonRecord[]): boolean {
    if (this.searched !== batch)
      this.hasSpans ||= batch.some(({ record, fail }) =>
        this.format.decode(record, fail).spans.some((span) => !span.isGuess),
      );
    this.searched = batch;
    return this.hasSpans;
  }
}
