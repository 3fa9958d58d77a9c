// WebAnno TSV 3, as INCEpTION exports it: one document a file, with offsets in UTF-16 units.
import { basename } from 'node:path';
import { splitLines } from '../../corpus/format';
import { InputError } from '../../corpus/input-error';
import type { Extent } from '../../corpus/sentence';
import { LONGEST_LINE_MB, wholeText, type Codec } from '../codec';
import { passagesOf, spansOf } from '../document';
import { readStandoff, type Standoff } from '../standoff';
import { text as plainText } from './running';
import { annotationsOf, type Row } from './webanno-layers';

const FORMAT: Standoff = { name: 'webanno', unit: 'utf-16', hasOneUnit: true };
const ROW = /^\d+-\d+(\.\d+)?\t(\d+)-(\d+)\t/;
const TEXT = '#Text=';
const CONTROLS: Record<string, string> = { t: '\t', n: '\n', r: '\r', f: '\f', b: '\b', '\\': '\\' };

interface Body {
  text: string;
  rows: Row[];
  tokens: Extent[];
  /** Where each sentence ends, with the line break after it. */
  ends: number[];
}

export function isWebAnno(head: string): boolean {
  return /^\s*#FORMAT=WebAnno TSV 3/.test(head);
}

export const webanno: Codec = {
  ...plainText,
  async *read(source, context) {
    const fail = (reason: string, line: number = 0): never => {
      throw new InputError(reason, source.name, line);
    };
    const whole = await wholeText(source);
    if (!isWebAnno(whole)) fail('a WebAnno file starts with "#FORMAT=WebAnno TSV 3"');
    const lines = splitLines(whole);
    const { text, rows, tokens, ends } = bodyOf(lines, fail);
    const { spans, extras, task } = annotationsOf(lines, rows, context.labelColumn, fail);
    const decoded = { text, spans, extras, task, reviewed: spans.length > 0 || undefined };
    const place = { name: source.name, line: 0, fail: (reason: string): never => fail(reason) };
    const document = readStandoff(FORMAT, decoded, {}, place, context);
    const reviewed = document.passages.some((passage) => passage.reviewed);
    const passages = passagesOf({ text, marks: spansOf(document), reviewed, tokens, ends }, document.task, 0);
    yield { ...document, id: basename(source.name).replace(/\.tsv$/i, ''), passages };
  },
};

/** The file does not hold what lies between sentences, so line breaks stand for it and every offset stays true. */
function bodyOf(lines: string[], fail: (reason: string, line: number) => never): Body {
  const body: Body = { text: '', rows: [], tokens: [], ends: [] };
  let waiting: string[] = [];
  let sentence = { start: 0, text: '' };
  const breakUpTo = (start: number): void => {
    if (body.text !== '' && start === body.text.length) body.ends.push(start);
    for (let at = body.text.length; at < start; at++) body.ends.push(at + 1);
    body.text += '\n'.repeat(start - body.text.length);
  };
  lines.forEach((content, line) => {
    if (content.startsWith(TEXT)) waiting.push(content.slice(TEXT.length));
    if (content[0] === '#' || content.trim() === '') return;
    const [, part, from, to] =
      ROW.exec(content) ?? fail('a row starts with its number and offsets, as 1-1 and 0-3', line);
    const [start, end] = [Number(from), Number(to)];
    const cells = content.split('\t');
    if (waiting.length > 0) {
      const text = waiting.join('\n').replace(/\\(.)/g, (escape, sign: string) => CONTROLS[sign] ?? escape);
      sentence = { start: start - text.search(/\S|$/), text };
      if (sentence.start < body.text.length || start > LONGEST_LINE_MB * 1e6)
        fail(`the offset ${start} does not follow the sentence before`, line);
      breakUpTo(sentence.start);
      body.text += text;
      waiting = [];
    }
    const found = sentence.text.slice(start - sentence.start, end - sentence.start);
    if (start < sentence.start || bare(found) !== bare(cells[2]))
      fail(`the token is "${cells[2]}", but ${TEXT} has "${found}" from ${start} to ${end}`, line);
    if (part === undefined && end > start) body.tokens.push({ start, end });
    body.rows.push({ start, end, cells, line });
  });
  body.ends.push(body.text.length);
  return body;
}

/** Versions differ in what they escape in a token. */
function bare(token: string): string {
  return token.replace(/\\+[tnr]?|\s/g, '');
}
