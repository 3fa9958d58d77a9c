// Edits that must write no label that the user did not mean, and take none away.
import { afterEach, describe, expect, it } from 'vitest';
import { Keyboard } from '../support/keyboard';
import { Client, at, cursor, lines, until } from '../support/lsp-client';

let client;
afterEach(() => client.stop());

const GOLD = ['Ada', 'Bob', 'Eva'].map((who) => `✓ [${who}](PER) went to [Oslo](LOC) today.\n`).join('');
const NEW = 'Ada went to Oslo today.\n';
const run = (command, intent) => client.execute({ command: `marginalia.${command}`, arguments: [intent] });
const ask = (method, params) => client.connection.sendRequest(`marginalia/${method}`, params);
const keysOf = async ({ uri }) => (await ask('overview', { uri })).labels.map(({ name, key }) => `${key} ${name}`);

async function launch(text, project = {}, files = {}) {
  const json = typeof project === 'string' ? project : JSON.stringify({ train: '*.tags', ...project });
  client = await Client.start({ 'marginalia.json': json, 'a.tags': text, ...files });
  return client.open('a.tags');
}

async function start(...args: Parameters<typeof launch>) {
  const file = await launch(...args);
  await file.suggestions();
  return file;
}

async function paint(file, range = lines(0, 99)) {
  const { version, suggestions, view } = await file.suggestions(range, { settled: false, view: true });
  return { version, range: view.range, suggestions };
}

describe('accepting', () => {
  const gold = { 'gold.tags': GOLD };

  it('refuses a screen that was painted before the first model, even once that has come', async () => {
    const file = await launch(NEW, {}, gold);
    const shown = await paint(file);
    expect(shown.suggestions).toEqual([]);
    expect(await file.accept(cursor(0), 'sentence', { shown })).toBe(false);
    await file.suggestions();
    expect(await file.accept(cursor(0), 'sentence', { shown })).toBe(false);
    await Object.assign(new Keyboard(file), { shown }).press('enter', 'space');
    expect(file.text).toBe(NEW);
    await file.accept(cursor(0), 'sentence', { shown: await paint(file) });
    expect(file.text).toBe('✓ [Ada](PER) went to [Oslo](LOC) today.\n');
  });

  it('takes a written guess with no model, but not the rest of its sentence', async () => {
    const file = await start('[Ada](PER?) went to Oslo.\n', { template: 'f.tpl' }, { ...gold, 'f.tpl': 'U:%x[0,5]' });
    expect(await file.accept(cursor(0), 'sentence')).toBe(false);
    await file.accept(cursor(0, 2), 'span');
    expect(file.text).toBe('[Ada](PER) went to Oslo.\n');
  });

  it('refuses a selection that runs off the screen', async () => {
    const file = await start(NEW + NEW, {}, gold);
    expect(await file.accept(lines(0, 1), 'selection', { shown: await paint(file, lines(0, 0)) })).toBe(false);
    expect(file.text).toBe(NEW + NEW);
  });

  it('refuses words that were typed after the screen was painted', async () => {
    const file = await start(NEW, {}, gold);
    const shown = await paint(file);
    file.change({ range: cursor(0, 3), text: ' and Bob' });
    await file.label(cursor(0), 'PER');
    expect(await file.accept(cursor(0), 'sentence', { shown })).toBe(false);
  });

  it('goes ahead in a new project, straight after its first label', async () => {
    const file = await start(NEW, { labels: ['PER'] });
    const keys = new Keyboard(file);
    await keys.paint();
    await keys.press('1', 'enter');
    expect(file.text).toBe('✓ [Ada](PER) went to Oslo today.\n');
  });

  it('never writes the old name of a renamed label', async () => {
    const file = await start(NEW, {}, gold);
    const keys = new Keyboard(file);
    await keys.paint();
    await run('applyRename', { uri: file.uri, from: 'PER', to: 'PERSON' });
    await keys.press('enter');
    expect(file.text).toBe(NEW);
    await file.suggestions();
    await keys.paint();
    await keys.press('enter');
    expect(file.text).toBe('✓ [Ada](PERSON) went to [Oslo](LOC) today.\n');
  });
});

describe('the check on a line', () => {
  async function keepsCheck(marked, typed) {
    const text = `✓ ${marked.replace(/[‹›]/g, '')}\n`;
    const file = await start(`${text}end\n`);
    const range = { start: at(0, marked.indexOf('‹') + 2), end: at(0, marked.indexOf('›') + 1) };
    file.change({ range, text: typed });
    // Edits are made in order, so this one comes after any that takes the check off.
    await file.label(cursor(1), 'X');
    return file.line(0).startsWith('✓');
  }

  it.each([
    ['我‹今天›很忙', '北京'],
    ['我在‹海上›', '上海'],
    ['나는 오‹늘› 간다', '산'],
    ['We like ‹it›.', 'UK'],
    ['We like ‹it›.', 'uk'],
    ['They like ‹us›.', 'US'],
    ['It is ‹O›K.', 'U'],
  ])('goes when %s gets %s', async (marked, typed) => expect(await keepsCheck(marked, typed)).toBe(false));

  it.each([
    ['We like t‹eh› tea.', 'he'],
    ['Cups ‹fo› tea.', 'of'],
    ['We ‹really ›like tea.', ''],
    ['We like tea‹.›', '!'],
    ['[‹Bob›](PER) likes tea.', 'Mei Lin'],
  ])('stays when %s gets "%s"', async (marked, typed) => expect(await keepsCheck(marked, typed)).toBe(true));
});

describe('a label’s key', () => {
  const rename = (file) => run('applyRename', { uri: file.uri, from: 'PER', to: 'PERSON' });

  it('follows a rename and its undo in the project file, saved or not', async () => {
    const file = await start(NEW, { labels: ['PER', 'LOC'] });
    const before = client.disk.read('marginalia.json');
    await rename(file);
    expect(await keysOf(file)).toEqual(['1 PERSON', '2 LOC']);
    const json = client.files.get(client.uri('marginalia.json'));
    client.disk.write('marginalia.json', json.text);
    await client.touch('marginalia.json');
    json.change({ text: before });
    await new Keyboard(file).press('1');
    expect(file.text).toBe('[Ada](PER) went to Oslo today.\n');
    await json.close();
    expect(await keysOf(file)).toEqual(['1 PERSON', '2 LOC', '3 PER']);
  });

  it('follows a rename and its undo in several files, where it is not declared', async () => {
    const file = await start(GOLD, {}, { 'b.tags': GOLD });
    const other = client.open('b.tags');
    await keysOf(file);
    // An editor repaints between one file's edit and the next.
    const apply = file.applyEdits.bind(file);
    file.applyEdits = (edits) => {
      apply(edits);
      void paint(file);
    };
    await run('applyRename', { uri: file.uri, from: 'LOC', to: 'PLACE' });
    expect(await keysOf(file)).toEqual(['1 PLACE', '2 PER']);
    for (const edited of [file, other]) {
      edited.change({ text: GOLD });
      await paint(file);
    }
    expect(await keysOf(file)).toEqual(['1 LOC', '2 PER']);
  });

  it.each([{ wordLists: ['gone.txt'] }, { template: 'gone.tpl' }, { model: 'gone.crf' }, { trian: [] }])(
    'stays as declared under %j',
    async (fault) => {
      const file = await start(GOLD, { labels: ['PER', { name: 'LOC', key: 'l' }], ...fault });
      expect(await keysOf(file)).toEqual(['1 PER', 'l LOC']);
      await until(() => file.status?.summary === 'Check marginalia.json');
    },
  );

  it('is never shared, and no label goes without', async () => {
    const labels = ['MISC', { name: 'PER', key: 'p' }, { name: 'PLACE', key: 'p' }, { name: 'ORG', key: '1' }];
    expect(await keysOf(await start(NEW, { labels }))).toEqual(['m MISC', 'p PER', '3 PLACE', '1 ORG']);
  });
});

it('tells a merge from a rename, however the label is spelled and wherever it is', async () => {
  const { uri } = await start(GOLD, { test: 'b.tags' }, { 'b.tags': '✓ [Acme](ORG)\n' });
  const targets = ['LOC', 'B-LOC', 'ORG', 'PERSON'].map((to) => ask('mergeTarget', { uri, from: 'PER', to }));
  expect(await Promise.all(targets)).toEqual(['LOC', 'LOC', 'ORG', null]);
});

it('opens one gap of a reviewed segmentation, and keeps the others', async () => {
  const file = await start('%% task: segment\n✓ 南京市|长江|大桥\n');
  await new Keyboard(file, 1).press('right', 'right', 'right', 'clear');
  expect(file.line(1)).toBe('南+京+市长+江|大+桥');
});

it('stops an edge at the next label', async () => {
  const text = '✓ [Ada](PER) [New York](LOC) won.\n';
  const file = await start(text);
  const keys = new Keyboard(file);
  await keys.press('grow');
  expect([file.text, keys.messages]).toEqual([text, [expect.stringContaining('LOC')]]);
});

it('keeps editing while the question about a column goes unanswered, and asks it again', async () => {
  client = await Client.start();
  const [unsure, other] = [client.open('a.conll', 'Bob NNP\nran VBD\n'), client.open('b.tags', NEW)];
  const answers = [];
  client.answer = ({ actions }) => new Promise((resolve) => answers.push((k) => resolve(actions[k])));
  const faded = unsure.label(cursor(0), 'NN');
  await until(() => answers.length === 1);
  await other.label(cursor(0), 'PER');
  expect(other.text).toBe('[Ada](PER) went to Oslo today.\n');
  const repeated = unsure.label(cursor(0), 'PER');
  (await until(() => answers[1]))(1);
  await repeated;
  answers[0](0);
  await faded;
  expect(unsure.text).toBe('Bob NNP _\nran VBD _\n');
});

it('lists occurrences that a review missed, and labels them only when chosen', async () => {
  const file = await start(
    '[Oslo](LOC) won.\n✓ We left Oslo today.\nOslo lost.\n',
    { train: ['*.tags', '*.conll'] },
    { 'b.conll': 'Ada B-PER\nsaw O\nOslo O\n' },
  );
  const anchor = { uri: file.uri, version: 1, range: cursor(0, 2) };
  const { occurrences } = await ask('occurrences', anchor);
  expect(occurrences.map(({ isOutside }) => isOutside)).toEqual([true, false, true]);
  expect((await ask('occurrences', { ...anchor, range: cursor(1, 11) })).label).toBeUndefined();
  await run('applyToOccurrences', { ...anchor, label: 'LOC' });
  expect(file.text).toBe('[Oslo](LOC) won.\n✓ We left Oslo today.\n[Oslo](LOC) lost.\n');
  await run('applyToOccurrences', { ...anchor, label: 'LOC', ids: occurrences.map(({ id }) => id) });
  expect(file.line(1)).toBe('✓ We left [Oslo](LOC) today.');
  expect(client.files.get(client.uri('b.conll')).text).toBe('Ada B-PER\nsaw O\nOslo B-LOC\n');
});
