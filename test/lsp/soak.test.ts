// A long seeded session in two files, checked all the way against a fresh parse.
import { expect, it } from 'vitest';
import { FileContent } from '../../server/src/corpus/file-content';
import { Random } from '../../server/src/crf/random';
import { viewOf } from '../../server/src/workspace/editing/view';
import { Adviser } from '../../server/src/workspace/learning/adviser';
import { columns, visits } from '../support/files';
import { Keyboard } from '../support/keyboard';
import { Client, lines } from '../support/lsp-client';

const STEPS = 10_000;
const MOST_UNDOS = 30;
const LABELS = ['PER', 'LOC', 'ORG', 'O', null];
const KEYS = [
  'right',
  'left',
  'more',
  'down',
  'tab',
  'grow',
  'shrink',
  'next',
  '1',
  '2',
  '0',
  'clear',
  'space',
  'enter',
];
const PIECES = [
  '',
  '',
  ' ',
  '\n',
  '\n\n',
  '\r\n',
  'Ada',
  ' Oslo',
  '南京',
  '😀',
  '[',
  '](PER)',
  '✓ ',
  '\\',
  ' O',
  ' B-LOC',
  '?',
];
const TEXTS = {
  'a.tags': visits()
    .map((sentence, k) => (k % 2 ? sentence.replace(/\/\S+/g, '') : `✓ [Ada](PER) saw [Lima ${k}](LOC).`))
    .join('\n'),
  'b.conll': columns(...visits().slice(0, 6), 'Eva went to Lima .', 'Omar left New York .'),
};

it(`agrees with a fresh parse through ${STEPS} random steps, levels off in memory, and stays offline`, async () => {
  const client = await Client.start(
    { 'marginalia.json': '{"train": "*", "task": "spans"}', ...TEXTS },
    { probed: true },
  );
  client.answer = ({ actions }) => actions[0];
  const random = new Random(7);
  const pick = (items) => items[random.below(items.length)];
  const files = Object.entries(TEXTS).map(([name, text]) => ({ file: client.open(name), original: text, undos: [] }));
  await files[0].file.suggestions();

  async function step({ file, original, undos }) {
    const { document, text } = file;
    const offset = random.below(text.length + 1);
    // An editor never puts the cursor inside a character or a line break.
    const placeAt = (at) =>
      document.positionAt(
        /^[\udc00-\udfff]|^\n/.test(text[at] ?? '') && /[\ud800-\udbff\r]/.test(text[at - 1]) ? at - 1 : at,
      );
    const range = { start: placeAt(offset), end: placeAt(Math.min(text.length, offset + random.below(8))) };
    const roll = random.below(1000);
    if (roll < 200) return void file.change({ range: lines(0, 1e6), text: undos.pop() ?? original });
    if (roll < 210) return void file.change({ text: original });
    if (undos.push(text) > MOST_UNDOS) undos.shift();
    if (roll < 500) file.change({ range, text: pick(PIECES) });
    else if (roll < 700) await file.label(range, pick(LABELS));
    else if (roll < 780) await file.accept(range, pick(['span', 'sentence', 'selection']));
    else if (roll < 990) {
      const keys = new Keyboard(file, range.start.line);
      await keys.paint();
      await keys.press(pick(KEYS), pick(KEYS));
    } else await file.run('marginalia.refit', undefined, { fromScratch: roll % 2 === 0 });
  }

  /** The server may still be taking a ✓ off, so the answer counts only for the version that it names. */
  async function check({ file }) {
    let answer;
    do answer = await file.suggestions(lines(0, 1e6), { view: true, settled: false });
    while (answer.version !== file.version);
    const formatName = file.uri.endsWith('.tags') ? 'tags' : 'conll';
    const document = new FileContent({ formatName, options: { task: 'spans' }, text: file.text });
    const project = { labels: [], misfit: () => 'No suggestions are wanted.' };
    const { marks, markup } = viewOf({ content: document, project, adviser: new Adviser() }, lines(0, 1e6));
    const written = answer.view.marks.filter(({ kind }) => kind !== 'suggestion');
    if (JSON.stringify([written, answer.view.markup]) !== JSON.stringify([marks, markup]))
      expect({ text: file.text, marks: written, markup: answer.view.markup }).toEqual({
        text: file.text,
        marks,
        markup,
      });
    return document;
  }

  async function checkCounts() {
    const documents = await Promise.all(files.map(check));
    const overview = await client.connection.sendRequest('marginalia/overview', { uri: files[0].file.uri });
    expect(overview.files).toMatchObject(
      documents.map(({ sentences }) => ({
        sentences: sentences.length,
        reviewed: sentences.filter(({ reviewed }) => reviewed).length,
      })),
    );
  }

  /** Each measure is taken with the same text and the same model. */
  async function measure() {
    for (const { file, original } of files) file.change({ range: lines(0, 1e6), text: original });
    await files[0].file.run('marginalia.refit', undefined, { fromScratch: true });
    return client.probe();
  }

  const memory = [];
  try {
    for (let done = 1; done <= STEPS; done++) {
      const target = pick(files);
      await step(target);
      await check(target);
      if (done % 100 === 0) await checkCounts();
      if (done % (STEPS / 4) === 0) memory.push(await measure());
    }
    const fresh = await Client.start({ 'marginalia.json': client.disk.read('marginalia.json'), ...TEXTS });
    expect(await files[0].file.suggested()).toEqual(await fresh.open('a.tags').suggested());
    await fresh.stop();
    expect(client.edits.length).toBeGreaterThan(STEPS / 10);
    const held = memory.map(({ heapUsed, external }) => (heapUsed + external) / 2 ** 20);
    expect(held[3] - held[1]).toBeLessThan(2);
    expect(memory[3].network).toBe('');
  } finally {
    await client.stop();
  }
}, 300_000);
