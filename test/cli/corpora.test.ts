// Every public corpus and format sample: its counts, and a trip through its own format and through .tags.
import { readFileSync, readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { marginalia, succeed } from '../support/cli';
import { NEEDS_CORPORA, corpus, hasCorpora, readCorpus, scratch } from '../support/files';

const disk = scratch();
afterAll(disk.remove);
const ALL = '--include-unreviewed';
const records = (text) =>
  text.trimStart()[0] === '[' || /^\{\s*$/m.test(text)
    ? [JSON.parse(text)].flat()
    : text
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));
const rows = (text) =>
  text
    .split(/\r?\n/)
    .map((line) => line.trimEnd())
    .join('\n')
    .replace(/\n{2,}/g, '\n\n')
    .trim();
const sum = (items, count) => items.reduce((total, item) => total + count(item), 0);

/** The file written in its own format, directly and by way of .tags. */
function trips(path, format) {
  const [own, carried, back] = ['own', 'carried.tags', 'back'].map(disk.path);
  succeed(['convert', corpus(path), '--from', format, '--to', format, '-o', own, ALL]);
  succeed(['convert', corpus(path), '--from', format, '--to', 'tags', '-o', carried]);
  succeed(['convert', carried, '--to', format, '-o', back, ALL]);
  return [own, back].map((file) => readFileSync(file, 'utf8'));
}

/** The spans that reach JSONL, and those that are said to be left out. */
function countSpans(path) {
  const { stdout, stderr } = marginalia(['convert', path, '--to', 'jsonl', ALL]);
  const leftOut = sum([...stderr.matchAll(/^Left out.*spans.*: (\d+)$/gm)], (match) => Number(match[1]));
  return leftOut + sum(records(stdout), (record) => record.spans.length);
}

describe.skipIf(!hasCorpora)(`the public corpora${NEEDS_CORPORA}`, () => {
  it.each([
    ['conll2000/test.txt', 'conll', 2012, 47377],
    ['wnut17/emerging.dev.conll', 'conll', 1009, 15733],
    ['wnut17/emerging.test.annotated', 'conll', 1287, 23394],
    ['wikigold/wikigold.conll.txt', 'conll', 1696, 39007],
    ['resume-ner-zh/train.char.bmes', 'conll', 3821, 124099],
    ['formats/crfpp/seg.train.data', 'conll', 36, 965],
    ['formats/conll2003-style/ner-token-per-line-conll2003.iob', 'conll', 2, 66],
    ['ud-english-ewt/en_ewt-ud-test.conllu', 'conllu', 2077, 25094],
    ['ud-chinese-gsdsimp/zh_gsdsimp-ud-dev.conllu', 'conllu', 500, 12663],
    ['formats/ner-csv/ner_dataset.first300.csv', 'csv', 300, 6579],
    ['formats/word-tag-zh/corpus_20140804155500.txt', 'word-tag', 298, undefined],
  ])('%s has its counts and comes back the same', (path, format, sentences, tokens) => {
    const hf = records(succeed(['convert', corpus(path), '--from', format, '--to', 'hf', ALL]));
    expect(hf).toHaveLength(sentences);
    if (tokens) expect(sum(hf, (record) => record.tokens.length)).toBe(tokens);
    for (const text of trips(path, format)) expect(rows(text).split('\n')).toEqual(rows(readCorpus(path)).split('\n'));
  });

  it('the CoNLL-U samples come back the same', () => {
    const paths = [
      ...readdirSync(corpus('formats/conllu/valid')).map((name) => `valid/${name}`),
      'ewt-mwt-and-empty-nodes.conllu',
    ];
    for (const path of paths)
      for (const text of trips(`formats/conllu/${path}`, 'conllu'))
        expect(text).toBe(readCorpus(`formats/conllu/${path}`));
  });

  it.each([
    ['doccano/243341_en.jsonl', 'doccano', 74],
    ['doccano/labeling.jsonl', 'doccano', 16],
    ['doccano/relation_extraction.example.jsonl', 'doccano', 4],
    ['prodigy/demo.jsonl', 'prodigy', 1],
    ['prodigy/emerson_annotated_text.jsonl', 'prodigy', undefined],
    ['prodigy/fashion_brands_eval.head30.jsonl', 'prodigy', undefined],
    ['label-studio/label_studio_export.json', 'label-studio', 101],
    ['label-studio/named_entity.annotation.json', 'label-studio', 1],
    ['label-studio/named_entity.tasks.json', 'label-studio', undefined],
  ])('%s is recognised, has its spans and comes back the same', (name, format, count) => {
    const path = `formats/${name}`;
    const original = records(readCorpus(path));
    expect(countSpans(corpus(path))).toBe(
      count ?? sum(original, (record) => (record.spans ?? record.predictions?.[0]?.result ?? []).length),
    );
    for (const text of trips(path, format)) expect(records(text)).toEqual(original);
  });

  it.each([
    ['medline.75', 583],
    ['cord.150', 1301],
    ['100-attribute_annotation', 26],
  ])('brat %s accounts for every span and comes back the same', (name, count) => {
    const path = corpus(`formats/brat/${name}.ann`);
    expect(countSpans(path)).toBe(count);
    succeed(['convert', path, '--to', 'tags', '-o', disk.path('brat.tags')]);
    succeed(['convert', disk.path('brat.tags'), '--to', 'brat', '-o', disk.path(name)]);
    for (const file of [path, path.replace(/ann$/, 'txt')])
      expect(disk.read(`${name}/${basename(file)}`)).toBe(readFileSync(file, 'utf8'));
  });
});
