// Finds the text and the id among a record's fields. Tables and JSON records share it.
import { asId } from '../corpus/documents';
import { InputError } from '../corpus/input-error';
import type { ReadContext, Source } from './codec';
import { shown, type JsonObject, type JsonRecord } from './json';

export interface TextRecord {
  text: string;
  /** As the source has it, so that a number stays one. */
  id?: unknown;
  others: JsonObject;
}

/** A field that none of this many records has is taken to be misnamed. */
const RECORDS_TO_FIND_A_FIELD = 1000;
const MOST_FIELDS_LISTED = 30;

/** The key that a name stands for. Letter case and the space around it matter only where two keys need them. */
export function keyFor(name: string, keys: readonly string[]): string | undefined {
  const plain = (text: string): string => text.trim().toLowerCase();
  return keys.includes(name) ? name : keys.find((key) => plain(key) === plain(name));
}

/** Reads one file's records in turn, and counts those with no text, no id or an earlier one's id. */
export class FieldReader {
  private readonly textNames: string[];
  private readonly idName: string;
  /** The names that must be in the file, and that no record has had yet. */
  private readonly missing: Set<string>;
  private readonly keys: Set<string> = new Set();
  private readonly ids: Set<string> = new Set();
  private count: number = 0;

  constructor(
    private readonly source: Source,
    private readonly context: ReadContext,
  ) {
    this.textNames = context.textFields ?? ['text'];
    this.idName = context.idField ?? 'id';
    this.missing = new Set(context.idField ? [...this.textNames, context.idField] : this.textNames);
  }

  /** Undefined for a record with no text. */
  read({ record, line, fail }: JsonRecord): TextRecord | undefined {
    const keys = Object.keys(record);
    this.see(keys);
    if (++this.count === RECORDS_TO_FIND_A_FIELD) this.requireFields();
    const where = `${this.source.name}:${line + 1}`;
    const textKeys = this.textNames.flatMap((name) => keyFor(name, keys) ?? []);
    const parts = textKeys.map((key) => textIn(record, key, fail)).filter((part) => part.trim() !== '');
    if (parts.length === 0) return void this.context.notes.skip('Records skipped, since they have no text', where);
    const idKey = this.idName === '' ? undefined : keyFor(this.idName, keys);
    const id = idKey === undefined ? undefined : asId(record[idKey]);
    if (idKey !== undefined || this.context.idField) this.noteId(id, where);
    const isUsed = (key: string): boolean => textKeys.includes(key) || (key === idKey && !isStructured(record[key]));
    // Exports keep these two names for the document's own text and id.
    const renamed = (key: string): string => (key === 'text' || key === 'id' ? `source_${key}` : key);
    const others = Object.fromEntries(keys.filter((key) => !isUsed(key)).map((key) => [renamed(key), record[key]]));
    return { text: parts.join('\n\n'), id: id && record[idKey!], others };
  }

  see(keys: readonly string[]): void {
    if (this.missing.size === 0) return;
    for (const key of keys) this.keys.add(key);
    for (const name of this.missing) if (keyFor(name, keys) !== undefined) this.missing.delete(name);
  }

  requireFields(): void {
    const [name] = this.missing;
    if (name === undefined || this.keys.size === 0) return;
    const listed = [...this.keys].slice(0, MOST_FIELDS_LISTED).map((key) => JSON.stringify(key.slice(0, 60)));
    const reason = `there is no "${name}" among the fields ${listed.join(', ')}`;
    throw new InputError(reason, this.source.name, undefined, this.textNames.includes(name) ? 'textField' : 'idField');
  }

  private noteId(id: string | undefined, where: string): void {
    const { notes } = this.context;
    if (id === undefined) notes.add('Records with an empty id, kept without one', where);
    else if (this.ids.has(id)) notes.add('Records that repeat an id, kept with it', `${where}: ${id}`);
    else this.ids.add(id);
  }
}

function textIn(record: JsonObject, key: string, fail: JsonRecord['fail']): string {
  return isStructured(record[key]) ? fail(`"${key}" does not hold text`, 'textField') : shown(record[key] ?? '');
}

export function isStructured(value: unknown): boolean {
  return typeof value === 'object' && value !== null && asId(value) === undefined;
}
