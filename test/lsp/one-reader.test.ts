import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { Input } from '../../server/src/cli/input';
import { FileContent } from '../../server/src/corpus/file-content';
import { Random } from '../../server/src/crf/random';
import { isBlank, sentenceOf } from '../../server/src/exchange/document';
import { convert } from '../../server/src/host/conversion';
import { Notes } from '../../server/src/exchange/codec';
import { convertText, disk, file, lines, readDocuments, records } from '../support/conversion';
import { joinTagsLines, splitTagsLine } from '../../server/src/workspace/editing/line-breaks';
import { succeed } from '../support/cli';
import { Client } from '../support/lsp-client';

const open = (formatName, text) => new FileContent({ formatName, options: {}, text });
const brief = ({ columns, spans, guesses, reviewed }) => ({ tokens: columns[0], spans, guesses, reviewed });
const shown = (documents) => documents.map(({ id, sentences }) => ({ id, sentences: sentences.map(brief) }));

/** Returns the documents, once the editor, an export and the command line agree on them. */
async function checkPaths(format, text) {
  const path = file(text);
  const editor = shown(open(format, text).documents);
  expect(shown(await (await Input.open(path, { from: format })).documents())).toEqual(editor);
  const exported = [];
  for (const document of await readDocuments(path, format)) {
    const sentences = document.passages.filter((each) => !isBlank(each)).map((each) => sentenceOf(each, document));
    if (document.isRun && exported.at(-1)?.isRun) exported.at(-1).sentences.push(...sentences);
    else exported.push({ ...document, sentences });
  }
  expect(shown(exported)).toEqual(editor);
  return editor;
}

const WORDS = ['Ada', "don't", 'U.S.', '@bob', 'a-b', '(x)', '😀', '南京', '3.5%', '[', 'left', '.'];
const IDS = ['a17', 'two words', '{odd}', '"q"', '100%', 'ü/1'];

function randomRecords(random) {
  const pick = (items) => items[random.below(items.length)];
  const hasIds = random.below(3) > 0;
  return Array.from({ length: 2 + random.below(5) }, (_, k) => {
    const tokens = Array.from({ length: 2 + random.below(6) }, () => pick(WORDS));
    const ner_tags = tokens.map((_, at) => (at === 0 ? 'B-PER' : pick(['O', 'O', 'B-LOC', '_'])));
    return { id: hasIds ? `${pick(IDS)}${k}` : undefined, tokens, ner_tags };
  });
}

describe('the editor, export and the command line', () => {
  it.each(['tags', 'conll', 'conllu'])('read %s alike', async (format) => {
    const random = new Random(7);
    for (let round = 0; round < 40; round++) {
      const source = randomRecords(random);
      if (format === 'conllu') for (const record of source) record.ner_tags = record.tokens.map(() => 'NOUN');
      const { text } = await convertText(lines(...source), 'hf', format, { includeUnreviewed: true });
      const documents = await checkPaths(format, text);
      expect(documents.flatMap(({ sentences }) => sentences.map(({ tokens }) => tokens))).toEqual(
        source.map(({ tokens }) => tokens),
      );
      const hasIds = source[0].id && format !== 'conll';
      expect(documents.map(({ id }) => id)).toEqual(hasIds ? source.map(({ id }) => id) : [undefined]);
    }
  });

  it('tell a format from labels that come late in a file', async () => {
    const text = `${'some\nwords\n\n'.repeat(40_000)}Ada NNP B-PER\n\n`.replaceAll(/^(some|words)$/gm, '$1 $1');
    const [last] = (await readDocuments(file(text), 'conll')).slice(-1);
    expect(brief(sentenceOf(last.passages.at(-1), last))).toEqual(brief(open('conll', text).sentences.at(-1)));
  });

  it('take the lemmas of an unlabelled file for features', async () => {
    const rows = (tag) =>
      Array.from({ length: 60 }, (_, k) => `w${k}s w${k}${tag(k)}\n${k % 6 === 5 ? '\n' : ''}`).join('');
    const files = { 'gold/a.conll': rows((k) => (k % 2 ? ' NOUN' : ' VERB')), 'todo/b.conll': rows(() => '') };
    const client = await Client.start({ ...files, 'marginalia.json': '{"train": ["gold", "todo"]}' });
    const summary = 'Wrote 10 sentences, and left out 10 sentences as unreviewed.';
    try {
      const params = { uri: client.uri(''), to: 'jsonl', target: client.uri('out.jsonl') };
      expect(await client.connection.sendRequest('marginalia/export', params)).toMatchObject({ summary });
    } finally {
      await client.stop();
    }
    const paths = Object.values(files).map(file).reverse();
    const inputs = paths.map((path) => ({ path }));
    expect(
      await convert({ inputs, to: 'jsonl', output: disk.path('both'), reading: { notes: new Notes() } }),
    ).toMatchObject({ summary });
    const trained = JSON.parse(succeed(['train', ...paths, '-o', disk.path('lemmas.crf'), '--json']));
    expect(trained).toMatchObject({ sentences: 10, labels: ['NOUN', 'VERB'] });
  });

  it("follow edits to the lines that hold a source's tokens", async () => {
    const random = new Random(3);
    const source = Array.from({ length: 4 }, () => randomRecords(random)).flat();
    const { text } = await convertText(lines(...source), 'hf', 'tags');
    const pool = ['tokens', 'sentence'].flatMap((key) =>
      text.replace(/^%% (tokens|sentence):/gm, `%% ${key}:`).split('\n'),
    );
    const content = open('tags', text);
    for (let version = 1; version < 400; version++) {
      const line = random.below(content.lines.length);
      const end = Math.min(content.lines.length - 1, line + random.below(2));
      const range = { start: { line, character: 0 }, end: { line: end, character: 0 } };
      content.apply([{ range, text: random.below(2) ? `${pool[random.below(pool.length)]}\n` : '' }], version);
      expect(content.sentences).toEqual(open('tags', content.source.text).sentences);
    }
  });
});

describe('a document', () => {
  const three = [1, 2, 3].map((k) => ({
    id: `r${k}`,
    desk: k,
    text: `Ada${k} left.`,
    spans: [{ start: 0, end: 4, label: 'PER' }],
  }));

  it('keeps its id and fields through .tags, and is known by its id in columns', async () => {
    const { path, text } = await convertText(lines(...three), 'jsonl', 'tags');
    expect(text).toMatch(/^%% document: r1\n%% data: \{.*\n✓ \[Ada1/);
    expect(await readDocuments(path, 'tags')).toMatchObject(three.map(({ id, desk }) => ({ id, fields: { desk } })));
    const table = three.map(({ id }) => `# newdoc id = ${id}\nAda\tB-PER\n\n`).join('');
    expect((await checkPaths('conll', table)).map(({ id }) => id)).toEqual(['r1', 'r2', 'r3']);
  });

  it('from brat is named by its path', async () => {
    for (const [name, text] of [
      ['txt', 'Ada'],
      ['ann', 'T1\tPER 0 3\tAda\n'],
    ])
      disk.write(`brat/2020/a.${name}`, text);
    expect(await readDocuments(disk.path('brat'), 'brat')).toMatchObject([{ id: '2020/a' }]);
  });

  it('has its id in a released file', async () => {
    const text = readFileSync('test/released/0.1.0/project/records.tags', 'utf8');
    expect((await checkPaths('tags', text)).map(({ id }) => id)).toEqual(['100', '101', '102']);
  });

  it.each([
    ['jsonl', async () => (await convertText(lines(...three), 'jsonl', 'tags')).text, ['r1', 'r3'], 'id'],
    [
      'hf',
      async () =>
        (
          await convertText(
            lines(...[1, 2, 3].map((n) => ({ n, tokens: [`Ada${n}`], ner_tags: ['B-PER'] }))),
            'hf',
            'tags',
          )
        ).text,
      [1, 3],
      'n',
    ],
    ['doccano', async () => readFileSync('test/released/0.1.0/project/records.tags', 'utf8'), [100, 102], 'id'],
  ])('of %s is not given the data of a record whose folded line is deleted', async (format, make, left, key) => {
    const text = await make();
    const client = await Client.start({ 'a.tags': text });
    const folds = await client
      .open('a.tags')
      .request('textDocument/foldingRange')
      .finally(() => client.stop());
    const { line } = open('tags', text).sentences[1];
    const last = folds.find(({ startLine }) => startLine === line)?.endLine ?? line;
    const edited = text
      .split('\n')
      .toSpliced(line, last - line + 1)
      .join('\n');
    const result = await convertText(edited, 'tags', format, { includeUnreviewed: true });
    expect(records(result.text).map((record) => record[key])).toEqual(left);
  });
});

it.each([
  ['after', (text) => text],
  ['before', (text) => text.replace(/^(.*)\n%% tokens:(.*)$/gm, '%% sentence:$2\n$1')],
])("keeps a source's rows that stand %s their sentences through a join and a split", async (_, arrange) => {
  const source = 'a-b. X B-PER\nleft Y O\n\nc.d, Z O\ncame W O\n\n';
  const content = open('tags', arrange((await convertText(source, 'conll', 'tags')).text));
  const apply = ({ line, start, endLine, end, text }) =>
    content.apply([{ range: { start: { line, character: start }, end: { line: endLine, character: end } }, text }], 1);
  const exported = async () => (await convertText(content.source.text, 'tags', 'conll')).text;
  apply(joinTagsLines(content.format, content.lines, ...content.sentences.map(({ line }) => line)));
  expect(await exported()).toBe(source.replace('\n\n', '\n'));
  apply(splitTagsLine(content.format, content.lines, content.sentences[0].line, 2));
  expect(await exported()).toBe(source);
});
