import { readFileSync } from 'node:fs';
import { afterAll } from 'vitest';
import { OPTION_ADVICE } from '../../server/src/cli/advice';
import { Notes } from '../../server/src/exchange/codec';
import { CODECS } from '../../server/src/exchange/codecs';
import { isBlank, sentenceOf } from '../../server/src/exchange/document';
import { convert } from '../../server/src/host/conversion';
import { fileSource } from '../../server/src/host/source';
import { scratch } from './files';

export const disk = scratch();
afterAll(disk.remove);
let count = 0;

export const lines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
export const records = (text) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** A new file with this content. For brat, the content is the text and the annotations. */
export function file(content) {
  const name = `${++count}/in`;
  if (!Array.isArray(content)) return disk.write(name, content);
  disk.write(`${name}.txt`, content[0]);
  return disk.write(`${name}.ann`, content[1]);
}

/** Converts a file into a new one, which is read back and checked as on the command line. */
export async function convertFile(
  path,
  from,
  to,
  { reading = {}, output = disk.path(`${++count}/out`), ...options } = {},
) {
  const notes = new Notes(undefined, OPTION_ADVICE);
  const result = await convert({ inputs: [{ path, from }], to, output, reading: { ...reading, notes }, ...options });
  const text = to === 'brat' || options.split ? '' : readFileSync(output, 'utf8');
  return { ...result, path: output, text, notes: notes.lines.join('\n') };
}

export const convertText = (content, from, to, options = {}) => convertFile(file(content), from, to, options);

export async function readDocuments(source, format, { encoding = undefined, ...reading } = {}) {
  const documents = [];
  const opened = typeof source === 'string' ? fileSource(source, encoding) : source;
  for await (const document of CODECS[format].read(opened, { notes: new Notes(), ...reading }))
    documents.push(document);
  return documents;
}

/** The sentences as training sees them. */
export async function readSentences(source, format, reading = {}) {
  return (await readDocuments(source, format, reading)).flatMap((document) =>
    document.passages.filter((passage) => !isBlank(passage)).map((passage) => sentenceOf(passage, document)),
  );
}

/** The known labels, such as `New York/LOC`, with `O` only if asked for. */
export function labelsOf(sentences, withOutside = false) {
  return sentences.flatMap(({ columns: [tokens], spans }) =>
    spans.flatMap(({ start, end, label }) =>
      label !== 'O'
        ? `${tokens.slice(start, end).join(' ')}/${label}`
        : withOutside
          ? tokens.slice(start, end).map((token) => `${token}/O`)
          : [],
    ),
  );
}

export const TOKEN_FORMATS = ['conll', 'conllu', 'word-tag', 'csv', 'hf', 'spacy'];
export const OFFSET_FORMATS = ['brat', 'jsonl', 'doccano', 'prodigy', 'label-studio'];
export const SPAN_FORMATS = ['tags', ...TOKEN_FORMATS, ...OFFSET_FORMATS];
/** Span tags go in XPOS, since UPOS may hold only the universal tags. */
export const readingFor = (format) => (format === 'conllu' ? { labelColumn: 4 } : {});
