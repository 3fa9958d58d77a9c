// Writes CSV with one token a row. The header is the first source's, with the columns that other sources add.
import { stringify } from 'csv-stringify/sync';
import { UNLABELLED } from '../../corpus/tag-census';
import type { WriteContext, Writer } from '../codec';
import { isBlank, type CorpusDocument, type Passage } from '../document';
import { renamed } from '../identity';
import { shown } from '../json';
import { SharedShape } from '../shared-shape';
import { NAMES, plainName } from '../table-header';
import { formerOriginIn, originIn, rowOf, spellingFor } from '../token-rows';
import { FORMULA, documentColumnOf, inputColumnsOf, type Layout } from './csv-layout';

/** A column's key is its role, or else its name and how many before it have that name. */
const [SENTENCE, TOKEN, LABEL, DOCUMENT] = ['Sentence #', 'Word', 'Tag', 'document_id'];

interface Table {
  layout: Layout;
  /** Of each column that is written. */
  keys: string[];
}

export class CsvWriter implements Writer {
  readonly readOptions: { labelColumn?: number } = {};
  private readonly shape: SharedShape;
  private table?: Table;
  private count: number = 0;
  private lastId: string = '';

  constructor(private readonly context: WriteContext) {
    this.shape = context.shape ?? new SharedShape();
  }

  write(document: CorpusDocument): void {
    const { shape, context } = this;
    const passages = document.passages.filter((passage) => !isBlank(passage));
    const source = originIn<Layout>(document, 'csv') ?? usualLayout(passages);
    const sourceKeys = keysOf(source);
    const inputKeys = inputColumnsOf(source).map((column) => sourceKeys[column]);
    const fields = fieldsOf(document, source);
    for (const key of inputKeys) shape.add('inputs', key);
    const own = [...sourceKeys, ...(document.id === undefined ? [] : [DOCUMENT]), ...fields.keys()];
    for (const key of own) shape.add('columns', key);

    const records: string[][] = [];
    if (!this.table) {
      this.table = this.tableFor(source);
      records.push(headerOf(this.table));
    }
    const { layout, keys } = this.table;
    for (const key of own.filter((each) => !keys.includes(each)))
      context.notes.add('Columns left out, since the header had been written', nameOf(key));
    const [sentence, token, label, id] = [SENTENCE, TOKEN, LABEL, DOCUMENT].map((key) => keys.indexOf(key));
    const [places, inputs] = [sourceKeys, inputKeys].map((list) => keys.map((key) => list.indexOf(key)));
    const spelling = spellingFor(document.task, context.scheme, layout.spelling);
    const first = records.length;
    for (const passage of passages) {
      const { columns, cells } = rowOf(passage, document, spelling, context);
      const rows = originIn<string[][]>(passage, 'csv');
      const given = (rows ?? formerOriginIn<string[][]>(passage, 'csv'))?.[0]?.[source.sentence];
      const sentenceId = this.nextId(given, document.id !== undefined && records.length === first);
      cells.forEach((cell, k) => {
        const old = rows?.length === cells.length ? rows[k] : undefined;
        const record = keys.map(
          (_, at) => (old ? old[places[at]] : inputs[at] >= 0 && columns[inputs[at] + 1]?.[k]) || '',
        );
        if (!old || sentenceId !== given) record[sentence] = sentenceId;
        if (id >= 0 && document.id !== undefined && (!old || k === 0 || record[id])) record[id] = document.id;
        record[token] = columns[0][k];
        record[label] = cell === UNLABELLED ? '' : cell;
        records.push(record);
      });
    }
    keys.forEach((key, at) => {
      if (records[first] && fields.has(key)) records[first][at] ||= fields.get(key)!;
    });
    const safe = records.map((record) => record.map((cell) => (FORMULA.test(cell) ? `'${cell}` : cell)));
    context.emit(stringify(safe, { delimiter: layout.delimiter }));
  }

  private tableFor(source: Layout): Table {
    const layout = this.shape.first('layout', source);
    const keys = keysOf(layout);
    const isNew = (key: string): boolean => !keys.includes(key);
    keys.splice(Math.max(layout.label, layout.token + 1), 0, ...[...this.shape.all('inputs')].filter(isNew));
    const others = [...this.shape.all('columns')].filter(isNew);
    keys.push(...others.filter((key) => key === DOCUMENT), ...others.filter((key) => key !== DOCUMENT));
    this.readOptions.labelColumn = keys.indexOf(LABEL);
    return { layout, keys };
  }

  /** Two sentences in a row with one id would read as one, unless a document starts between them. */
  private nextId(given: string | undefined, opensDocument: boolean): string {
    const usual = `Sentence: ${++this.count}`;
    const isOwn = !!given?.trim() && (given !== this.lastId || opensDocument);
    this.lastId = isOwn ? given! : usual === this.lastId ? `${usual}b` : usual;
    return this.lastId;
  }
}

function usualLayout(passages: Passage[]): Layout {
  const count = passages.reduce((most, { features = [] }) => Math.max(most, features.length), 0);
  const features = Array.from({ length: count }, (_, index) => `Feature ${index + 1}`);
  return { header: [SENTENCE, TOKEN, ...features, LABEL], delimiter: ',', sentence: 0, token: 1, label: 2 + count };
}

function keysOf({ header, sentence, token, label }: Layout): string[] {
  const keys = header.map(
    (name, column) => `${name}\n${header.slice(0, column).filter((each) => each === name).length}`,
  );
  const document = documentColumnOf(header, label);
  if (document !== undefined) keys[document] = DOCUMENT;
  [keys[sentence], keys[token], keys[label]] = [SENTENCE, TOKEN, LABEL];
  return keys;
}

function nameOf(key: string): string {
  return key.split('\n')[0];
}

function headerOf({ layout, keys }: Table): string[] {
  const own = keysOf(layout);
  return keys.map((key) => layout.header[own.indexOf(key)] ?? nameOf(key));
}

/** By the keys of their columns, whose names a reader must not take for several, or for one with a role. */
function fieldsOf({ fields = {} }: CorpusDocument, { header }: Layout): Map<string, string> {
  const plain = Object.entries(fields).map(([name, value]) => [
    name.replace(/[,;|"\p{Cc}]/gu, '_').trim() || '_',
    value,
  ]);
  const hasRole = (name: string): boolean =>
    !(header.includes(name) && Object.hasOwn(fields, name) && ![SENTENCE, TOKEN, LABEL].includes(name)) &&
    Object.values(NAMES).some((pattern) => pattern.test(plainName(name)));
  const entries = Object.entries(renamed(Object.fromEntries(plain), hasRole));
  return new Map(entries.map(([name, value]) => [`${name}\n0`, value === null ? '' : shown(value)]));
}
