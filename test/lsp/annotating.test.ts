import fc from 'fast-check';
import { afterEach, describe, expect, it } from 'vitest';
import { START } from '../../server/src/protocol/requests';
import { succeed } from '../support/cli';
import { Keyboard } from '../support/keyboard';
import { Client, at, cursor, until } from '../support/lsp-client';

let client;
afterEach(() => client.stop());

const LABELS = { labels: [{ name: 'PER', key: 'p' }, 'LOC'], unlabelled: ['*.tags', '*.conll'] };
const VISITS = ['Ada', 'Bob', 'Mei Lin']
  .flatMap((who) => ['Paris', 'New York', 'Oslo'].map((where) => `✓ [${who}](PER) went to [${where}](LOC) today.\n`))
  .join('');

async function start(text, { files = {}, project = {}, name = 'a.tags' } = {}) {
  client = await Client.start({ 'marginalia.json': JSON.stringify({ ...LABELS, ...project }), [name]: text, ...files });
  const file = client.open(name);
  await file.suggestions();
  const keys = new Keyboard(file);
  await keys.paint();
  return { file, keys };
}

const trained = { files: { 'gold.tags': VISITS } };
const run = (command, intent) => client.execute({ command: `marginalia.${command}`, arguments: [intent] });

describe('keys', () => {
  it('label, extend, reject, clear and move edges', async () => {
    const { file, keys } = await start('Mei Lin saw May in New York City.\n');
    await keys.press('more', 'p', 'right', 'right', '0', 'right', 'right', '2', 'grow', 'grow', 'shrink');
    expect([file.text, keys.selected]).toEqual(['[Mei Lin](PER) saw [May](O) in [New York](LOC) City.\n', 'New York']);
    await keys.press('left', 'left', 'clear', 'z');
    expect([file.line(0), keys.messages]).toEqual([
      '[Mei Lin](PER) saw May in [New York](LOC) City.',
      ['No label has the key z.'],
    ]);
  });

  it('accept what was on screen with the queued fixes, and skip reviewed lines', async () => {
    const { file, keys } = await start(
      'Ada went to New York today.\n✓ Done.\nBob went to Oslo today.\nLast.\n',
      trained,
    );
    await keys.press('2', 'enter', 'right', 'p', 'skip');
    expect(file.text).toBe(
      '✓ [Ada](LOC) went to [New York](LOC) today.\n✓ Done.\nBob [went](PER) to Oslo today.\nLast.\n',
    );
    expect(keys.selected).toBe('Last');
  });

  it('never accept a sentence that was not painted', async () => {
    const { file, keys } = await start('One.\nTwo.\n', trained);
    await keys.paint(0);
    await keys.press('enter', 'enter');
    expect([file.line(0).startsWith('✓'), file.line(1), keys.messages]).toEqual([
      true,
      'Two.',
      [expect.stringContaining('not on screen')],
    ]);
  });

  it('work in column files too', async () => {
    const { file, keys } = await start('Ada\nwent\nto\nNew\nYork\n\nBob\n', { ...trained, name: 'a.conll' });
    await keys.press('right', 'span', 'p', 'enter');
    expect([file.text, keys.selected]).toEqual(['Ada\tB-PER\nwent\tO\nto\tO\nNew\tB-PER\nYork\tI-PER\n\nBob\n', 'Bob']);
  });

  it('land where they were pressed, however many are queued', async () => {
    await start('');
    let count = 0;
    const property = fc.asyncProperty(
      fc.array(fc.constantFrom('right', 'left', 'p', '2', 'clear'), { maxLength: 25 }),
      async (pressed) => {
        const words = ['a', '😀', '\\[', 'bb', '南', 'c'];
        const file = client.open(`${count++}.tags`, words.join(' '));
        await new Keyboard(file).press(...pressed);
        const labels = [];
        let token = 0;
        for (const key of pressed) {
          if (key === 'right' || key === 'left')
            token = Math.min(words.length - 1, Math.max(0, token + (key === 'right' ? 1 : -1)));
          else labels[token] = { p: 'PER', 2: 'LOC' }[key];
        }
        expect(file.text).toBe(words.map((word, k) => (labels[k] ? `[${word}](${labels[k]})` : word)).join(' '));
        await file.close();
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });

  it("step through a sentence's readings, and accept the one shown", async () => {
    const { file, keys } = await start('Ada went to Oslo today.\n', trained);
    const show = async (key) => (
      await keys.press(key),
      await keys.paint(),
      keys.shown.suggestions.map(({ range, label }) => file.document.getText(range) + label).join()
    );
    const [best, second, third, back] = [
      await show('snap'),
      await show('next'),
      await show('next'),
      await show('previous'),
    ];
    expect([best, new Set([best, second, third]).size, back]).toEqual(['AdaPER,OsloLOC', 3, second]);
    await keys.press('enter');
    expect([...file.text.matchAll(/\[(.*?)\]\((\w+)\)/g)].map(([, text, label]) => text + label).join()).toBe(second);
  });

  it('go to the next doubt', async () => {
    const { keys } = await start('✓ [Ada](PER) went.\nZork glorp\n', trained);
    await client.configure({ confidenceThreshold: 1 });
    await keys.press('tab');
    expect(keys.selection.active.line).toBe(1);
  });

  it('toggle one gap of a segmentation', async () => {
    const { file, keys } = await start('%% task: segment\n南京市长江大桥\n长江大桥\n');
    await until(() => file.status?.state === 'empty');
    await keys.press('right', 'right', 'right', 'space', 'right', 'space', 'space', 'right', 'space');
    expect(file.line(1)).toBe('南京市|长+江|大桥');
    await keys.press('enter');
    expect(file.line(1)).toBe('✓ 南京市|长江|大桥');
    const view = await keys.paint();
    expect([view.boundaries, view.marks]).toEqual([[at(2, 2)], []]);
    expect(await file.hover(2, 2)).toMatch(/Boundary at 江\\\|大.*\d%/);
    await keys.press('right', 'right', 'space');
    expect(file.line(2)).toBe('长江+大桥');
  });

  it('give the length of each word of a segmentation', async () => {
    const { file, keys } = await start('%% task: segment\n南京市长江大桥\n');
    await keys.press('2', '2', 'left', 'left', 'left', 'left', '3', '2', '3');
    expect([file.line(1), keys.messages]).toEqual(['南+京+市|长+江|大桥', [expect.stringContaining('past the end')]]);
    await keys.press('2', 'enter');
    expect(file.line(1)).toBe('✓ 南京市|长江|大桥');
  });

  it('stop at capitalised words that have no label, even with no model', async () => {
    const { file, keys } = await start('Then Mei Lin left [May](O) in New York.\n');
    await keys.press('span');
    expect(keys.selected).toBe('Then Mei Lin');
    await keys.press('span', '2');
    expect(file.text).toBe('Then Mei Lin left [May](O) in [New York](LOC).\n');
  });

  it('give letters to the labels after the ninth', async () => {
    const labels = [...'ABCDEFGHI', 'PRON', 'PROPN', '地', { name: 'PER', key: 'p' }];
    const { file, keys } = await start('a b c d\n', { project: { labels } });
    await keys.press('r', 'right', 'o', 'right', 'a', 'right', 'p');
    expect(file.text).toBe('[a](PRON) [b](PROPN) [c](地) [d](PER)\n');
  });
});

it('starts no sentence with a stray dot or a closing quotation mark', async () => {
  client = await Client.start({ 'a.txt': 'He erred. .. And left. "\nDone.\n' });
  await client.connection.sendRequest(START, { uri: client.uri('a.txt'), task: 'spans', labels: [] });
  expect(client.open('a.tags').text).toBe('%% document: a.txt\nHe erred. .. \\\nAnd left. "\nDone.\n\n');
});

describe('the sentence under the cursor', () => {
  it('is re-decoded around a fix, with the change marked', async () => {
    const { file, keys } = await start('Ada went to New York today.\n', trained);
    await keys.press('right', 'right', 'right', '0');
    const { focus } = await keys.paint();
    expect(focus.changed.map((range) => file.document.getText(range))).toContain('York');
  });

  it('is not changed by learning, though others are', async () => {
    const { file, keys } = await start('Ada joined Acme.\nAda joined Acme.\n', trained);
    const labelsOn = (line) =>
      keys.shown.suggestions.filter(({ range }) => range.start.line === line).map(({ label }) => label);
    const before = labelsOn(0);
    file.change({ range: cursor(2), text: '✓ [Ada](PER) joined [Acme](ORG).\n'.repeat(5) });
    await file.suggestions();
    await keys.paint();
    expect([labelsOn(0), labelsOn(1)]).toEqual([before, ['PER', 'ORG']]);
  });
});

describe('a checked line', () => {
  it('keeps its check through a typo fix, and loses it to new words or a join', async () => {
    const { file } = await start('✓ [Bob](PER) drnak tea.\n✓ One.\nParis\n');
    file.change({ range: { start: at(0, 15), end: at(0, 17) }, text: 'an' });
    file.change({ range: cursor(0, 6), text: 'by' });
    await file.suggestions();
    expect(file.line(0)).toBe('✓ [Bobby](PER) drank tea.');
    file.change({ range: cursor(0, 24), text: ' in Oslo' });
    await until(() => file.line(0) === '[Bobby](PER) drank tea in Oslo.');
    file.change({ range: { start: at(1, 6), end: at(2) }, text: ' ' });
    await until(() => file.line(1) === 'One. Paris');
  });
});

describe('project commands', () => {
  it('label chosen occurrences in one edit, and leave labels alone', async () => {
    const { file } = await start('[Acme Ltd](ORG) won.\nAcme Ltd lost to [Acme](PER) Ltd.\nNot Acme Ltd.\n', {
      files: { 'b.conll': 'Acme _\nLtd _\n' },
    });
    const anchor = { uri: file.uri, version: 1, range: cursor(0, 2) };
    const { label, occurrences } = await client.connection.sendRequest('marginalia/occurrences', anchor);
    expect([label, occurrences.length]).toEqual(['ORG', 3]);
    await run('applyToOccurrences', {
      ...anchor,
      label,
      ids: occurrences.filter(({ before }) => before !== 'Not').map(({ id }) => id),
    });
    expect(file.text).toBe('[Acme Ltd](ORG) won.\n[Acme Ltd](ORG) lost to [Acme](PER) Ltd.\nNot Acme Ltd.\n');
    expect([client.files.get(client.uri('b.conll')).text, client.edits.length]).toEqual(['Acme B-ORG\nLtd I-ORG\n', 1]);
  });

  it('merge a label across files, guesses and the project file', async () => {
    const { file } = await start('✓ [Ada](PER) left.\n[Bob](PER?)\n', {
      files: { 'b.conll': 'a I-LOC\nb I-PER\nc O\nd I-PER\n' },
    });
    await run('applyRename', { uri: file.uri, from: 'PER', to: 'LOC' });
    const textOf = (name) => client.files.get(client.uri(name)).text;
    expect([file.text, textOf('b.conll')]).toEqual([
      '✓ [Ada](LOC) left.\n[Bob](LOC?)\n',
      'a I-LOC\nb B-LOC\nc O\nd I-LOC\n',
    ]);
    expect(JSON.parse(textOf('marginalia.json')).labels).toEqual(['LOC']);
  });

  it('write marked guesses in a folder, never learn from them, and clear them', async () => {
    const text = 'Ada went to [Oslo](LOC) today.\n';
    const { file } = await start(text, { files: { ...trained.files, 'b.conll': 'Bob\nwent\nto\nNew\nYork\n' } });
    await run('writeGuesses', { uri: client.uri(''), confidence: 1 });
    expect(file.text).toBe(text);
    await run('writeGuesses', { uri: client.uri(''), confidence: 0.5 });
    expect(file.text).toBe('[Ada](PER?) went to [Oslo](LOC) today.\n');
    expect(client.files.get(client.uri('b.conll')).text).toBe('Bob\t?B-PER\nwent\nto\nNew\t?B-LOC\nYork\t?I-LOC\n');
    const { labels, files } = await client.connection.sendRequest('marginalia/overview', { uri: file.uri });
    expect([labels.map(({ count }) => count), files.map(({ reviewed }) => reviewed)]).toEqual([
      [9, 10],
      [0, 0, 9],
    ]);
    await run('removeGuesses', { uri: file.uri });
    expect(file.text).toBe(text);
  });

  it('suggest from word lists at once, and keep doing so as labels arrive', async () => {
    const project = { wordLists: [{ path: 'places.txt', label: 'LOC' }] };
    const { file } = await start('We will see new york and Lima.\nWill saw Ada.\n', {
      project,
      files: { 'places.txt': 'new york\r\nLima\r\nWill\tPER\r\n' },
    });
    expect(await file.suggested()).toEqual(['new york:LOC', 'Lima:LOC', 'Will:PER']);
    file.setLine(1, '✓ [Will](PER) saw [Ada](PER).');
    expect(await file.suggested()).toEqual(expect.arrayContaining(['new york:LOC', 'Lima:LOC']));
  });

  it('save a model that the command line and another project can use', async () => {
    const { file } = await start(VISITS);
    await run('writeModel', { uri: file.uri, target: client.uri('m.crf') });
    const tagged = succeed(['tag', '-m', client.disk.path('m.crf'), '-', '--from', 'text'], {
      input: 'Bob went to Oslo [today].\n',
    });
    expect(tagged).toBe('[Bob](PER?) went to [Oslo](LOC?) \\[today\\].\n');
    expect(succeed(['inspect', client.disk.path('m.crf')])).toMatch(/Top features for PER\n +[\d.]+ /);
    client.disk.write('other/marginalia.json', '{"model": "../m.crf", "unlabelled": "*.tags"}');
    const other = client.open('other/new.tags', '✓ We joined [Acme](ORG).\nAda went to Paris today.\n');
    expect(await other.suggested()).toEqual(['Ada:PER', 'Paris:LOC']);
  });

  it('suggest in plain text, which stays as it is', async () => {
    await start(VISITS);
    const text = client.open('notes.txt', 'Bob went to Oslo today.\n');
    expect(await text.suggested()).toEqual(['Bob:PER', 'Oslo:LOC']);
    expect(await text.hover(0)).toContain('suggests **PER**');
    expect(await text.label(cursor(0), 'PER')).toBe(false);
  });

  it('start annotating without changing the source or earlier work', async () => {
    const source = 'Bob ran. Ada [sic] sat.\r\n\r\nEnd\r\n';
    client = await Client.start({ 'notes (1).txt': source });
    const begin = (task, labels) =>
      client.connection.sendRequest('marginalia/start', { uri: client.uri('notes (1).txt'), task, labels });
    await begin('spans', ['PER']);
    expect(client.disk.read('notes (1).tags')).toBe(
      '%% document: notes (1).txt\nBob ran. \\\n%% newline: crlf\nAda \\[sic\\] sat.\n\nEnd\n\n',
    );
    client.disk.write('notes (1).tags', '✓ [Bob](PER) ran.\n');
    expect((await begin('spans', ['LOC'])).files[0].existed).toBe(true);
    await begin('tags', ['NOUN']);
    expect(['notes (1).txt', 'notes (1).tags'].map(client.disk.read)).toEqual([source, '✓ [Bob](PER) ran.\n']);
    expect(client.disk.read('tags/notes (1).tags')).toMatch(/^%% task: tags\n%% document: notes \(1\).txt\nBob ran/);
    const { labels, files } = await client.connection.sendRequest('marginalia/overview', { uri: client.uri('') });
    expect([labels.map(({ name, count }) => name + count), files.length]).toEqual([['PER1', 'LOC0'], 1]);
  });

  it.each([
    ['PER E-MAIL', ['PER', 'E-MAIL']],
    ['O B-PER E-PER S-LOC', ['PER', 'LOC']],
  ])('start with the labels %s', async (typed, expected) => {
    client = await Client.start({ 'a.txt': 'Ada ran.' });
    const params = { uri: client.uri('a.txt'), task: 'spans', labels: typed.split(' ') };
    await client.connection.sendRequest('marginalia/start', params);
    expect(JSON.parse(client.disk.read('marginalia.json')).labels).toEqual(expected);
  });

  it('keep UTF-8 working files out of a project in another encoding', async () => {
    client = await Client.start({
      'marginalia.json': '{"encoding": "latin1"}',
      'texts/a.txt': Buffer.from('Zoë ran.\n', 'latin1'),
    });
    await client.connection.sendRequest('marginalia/start', { uri: client.uri(''), task: 'spans', labels: ['PER'] });
    expect(client.disk.read('spans/texts/a.tags')).toBe('%% document: texts/a.txt\nZoë ran.\n\n');
    expect(JSON.parse(client.disk.read('spans/marginalia.json')).encoding).toBeUndefined();
    expect(client.disk.read('marginalia.json')).toBe('{"encoding": "latin1"}');
  });
});
