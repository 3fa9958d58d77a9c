// Exports load in spaCy, conllu and seqeval with the same labels, and `eval` scores as seqeval does.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { Random } from '../../server/src/crf/random';
import { succeed } from '../support/cli';
import { NEEDS_CORPORA, columns, corpus, hasCorpora, scratch } from '../support/files';
import { libraries } from './environments';

const disk = scratch();
let prefix;
let exports = 0;
beforeAll(() => {
  prefix = libraries();
});
afterAll(disk.remove);

const python = (...args) => execFileSync(join(prefix, 'bin/python'), args, { encoding: 'utf8', maxBuffer: 1 << 30 });
const peer = (...args) => JSON.parse(python(join(__dirname, 'peers.py'), ...args));
const records = (path) =>
  readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
/** A span's characters and its label, which do not depend on how a tool splits or spaces the text. */
const named = (text, start, end, label) => [
  [...text]
    .slice(start, end)
    .join('')
    .replace(/\p{White_Space}/gu, ''),
  label,
];

function exportAs(source, format, extension, ...options) {
  const target = disk.path(`${++exports}/export.${extension}`);
  succeed(['convert', source, '--to', format, '-o', target, ...options]);
  return target;
}

function inSpacy(source) {
  const path = exportAs(source, 'spacy', 'json');
  python('-m', 'spacy', 'convert', path, join(path, '..'));
  return peer('docbin', path.replace(/json$/, 'spacy'));
}

const TEXTS = {
  English: [
    '😀 [Ada Byron](PER) left [New York](LOC) for [Lima](LOC).',
    'The [Paris](LOC)-[Oslo](LOC) train is run by [Nord  Rail](ORG)’s staff.',
    'Nothing happened on #Monday.',
    '[Omar](PER) [Eva](PER) and a [Lima](LOC)n read [Sea Fog](WORK-OF-ART)',
  ],
  Chinese: [
    '[𠮷田](PER)去了[南京市](LOC)[长江大桥](LOC)。',
    '他在\u3000[北京大学](ORG)学 Python。',
    '今天下雨。',
    '[李](PER)说[沪](LOC)上很热',
  ],
};
const SPAN = /\[(.*?)\]\((.*?)\)/g;
const tagsFile = (name) => disk.write(`${name}.tags`, TEXTS[name].map((line) => `✓ ${line}\n`).join(''));

/** The text and the spans of a marked line, in code points. */
function unmarked(line) {
  const plain = (text) => text.replace(SPAN, '$1');
  const spans = [...line.matchAll(SPAN)].map(({ index, 1: text, 2: label }) => {
    const start = [...plain(line.slice(0, index))].length;
    return [start, start + [...text].length, label];
  });
  return { text: plain(line), spans };
}

/** Replaces about one tag in six, which also makes sequences that break the scheme. */
function withMistakes(gold) {
  const random = new Random(1);
  const tags = [...new Set(gold.flat())];
  return gold.map((row) => row.map((tag) => (random.below(6) === 0 ? tags[random.below(tags.length)] : tag)));
}

function checkScores(source, scheme, copies) {
  const own = records(exportAs(source, 'hf', 'jsonl', '--scheme', scheme)).map((record) => record.ner_tags);
  const gold = Array(copies).fill(own).flat();
  const guessed = withMistakes(gold);
  const table = gold.map((row, n) => row.map((tag, k) => `w ${tag} ${guessed[n][k]}\n`).join('')).join('\n');
  const paths = [disk.write('scored.conll', table), disk.write('scored.json', JSON.stringify([gold, guessed]))];
  const check = (options, peerOptions) => {
    const ours = JSON.parse(succeed(['eval', paths[0], '--json', '--scheme', scheme, ...options]));
    const theirs = peer('scores', paths[1], ...peerOptions);
    for (const [label, score] of [['micro avg', ours], ...Object.entries(ours.labels)]) {
      const { precision, recall, 'f1-score': f1, support } = theirs[label];
      const close = (value) => expect.closeTo(100 * value, 1);
      expect(score, `${label} ${options}`).toMatchObject({
        gold: support,
        precision: close(precision),
        recall: close(recall),
        f1: close(f1),
      });
    }
    return ours.f1;
  };
  const strict = check(['--strict'], [scheme === 'BIOES' ? 'IOBES' : scheme]);
  // The lenient mode of seqeval does not know L- and U-.
  if (scheme !== 'BILOU') expect(check([], [])).not.toBe(strict);
}

describe.each(Object.keys(TEXTS))('%s spans', (name) => {
  const expected = TEXTS[name].map(unmarked);

  it('have the same text and offsets in spaCy', () => {
    expect(inSpacy(tagsFile(name)).map(({ text, spans }) => ({ text: text.trimEnd(), spans }))).toEqual(expected);
  });

  it('are the same in seqeval', () => {
    expect(peer('entities', exportAs(tagsFile(name), 'hf', 'jsonl'))).toEqual(
      expected.flatMap(({ text, spans }) => spans.map((span) => named(text, ...span))),
    );
  });

  it.each(['IOB2', 'BIOES', 'BILOU'])('score as in seqeval in %s', (scheme) => checkScores(tagsFile(name), scheme, 40));
});

describe('conllu', () => {
  it.each([
    ['English', 'Ada/PROPN drank/VERB #/SYM 2/NUM 😀/SYM ./PUNCT'],
    ['Chinese', '𠮷田/PROPN 去/VERB 了/AUX 南京市/PROPN 。/PUNCT'],
  ])('reads %s words and their tags', (name, sentence) => {
    const words = sentence.split(' ').map((word) => word.split('/'));
    const source = disk.write(`${name}.conll`, columns(sentence, sentence));
    expect(peer('words', exportAs(source, 'conllu', 'conllu'))).toEqual([words, words]);
  });

  it('reads the words of a segmentation', () => {
    const source = disk.write('words.tags', '%% task: segment\n✓ 𠮷田|去|了|南京市\n');
    const [words] = peer('words', exportAs(source, 'conllu', 'conllu'));
    expect(words.map(([form]) => form)).toEqual(['𠮷田', '去', '了', '南京市']);
  });
});

describe.skipIf(!hasCorpora)(`public corpora${NEEDS_CORPORA}`, () => {
  it.each(['wnut17/emerging.dev.conll', 'resume-ner-zh/dev.char.bmes'])('%s has the same spans and scores', (name) => {
    const source = corpus(name);
    const ours = records(exportAs(source, 'jsonl', 'jsonl')).flatMap(({ text, spans }) =>
      spans.map(({ start, end, label }) => named(text, start, end, label)),
    );
    expect(ours).toHaveLength(readFileSync(source, 'utf8').match(/[ \t][BS]-\S+\s*$/gm).length);
    expect(inSpacy(source).flatMap(({ text, spans }) => spans.map((span) => named(text, ...span)))).toEqual(ours);
    expect(peer('entities', exportAs(source, 'hf', 'jsonl', '--scheme', 'IOB2'))).toEqual(ours);
    checkScores(source, 'IOB2', 1);
  });

  it.each(['ud-english-ewt/en_ewt-ud-dev.conllu', 'ud-chinese-gsdsimp/zh_gsdsimp-ud-dev.conllu'])(
    '%s has the same words in conllu after a trip through Hugging Face JSONL',
    (name) => {
      const back = exportAs(exportAs(corpus(name), 'hf', 'jsonl'), 'conllu', 'conllu');
      expect(peer('words', back)).toEqual(peer('words', corpus(name)));
    },
  );
});
