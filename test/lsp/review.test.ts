import { afterEach, describe, expect, it } from 'vitest';
import { succeed } from '../support/cli';
import { columns, visits } from '../support/files';
import { Client, at, cursor, until } from '../support/lsp-client';

let client;
afterEach(() => client.stop());

const ask = (method, file, params = {}) =>
  client.connection.sendRequest(`marginalia/${method}`, { uri: file.uri, ...params });
const run = (command, file, { id }) =>
  client.execute({ command: `marginalia.${command}`, arguments: [{ uri: file.uri, id }] });

async function start(name, files, project = { train: ['*.conll', '*.tags'] }) {
  client = await Client.start({ ...(project && { 'marginalia.json': JSON.stringify(project) }), ...files });
  const file = client.open(name);
  await file.suggestions(cursor(0));
  return file;
}

describe('the review queue', () => {
  const gold = { 'gold.conll': columns(...visits()) };
  const texts = async (file, count = 10) => (await ask('queue', file, { count })).items.map(({ text }) => text);

  it('puts doubts first, and leaves out near-duplicates, reviewed sentences and test files', async () => {
    const strange = ['Zork met Quux near Blorp Hill on day 12', 'Zork met Quux near Blorp Hill on day 13'];
    const file = await start(
      'a.tags',
      {
        ...gold,
        'a.tags': ['Ada went to Paris today.', ...strange, '✓ Done.'].join('\n'),
        'test.tags': 'Wibble saw Wobble\n',
      },
      { train: ['*.conll', '*.tags'], test: 'test.tags' },
    );
    const { items, remaining } = await ask('queue', file, { count: 10 });
    expect([remaining, ...items.map(({ text }) => text)]).toEqual([
      3,
      expect.stringContaining('Zork'),
      'Ada went to Paris today.',
    ]);
    expect(file.document.getText(items[0].range)).toBe(items[0].text);
    expect(items[0].expectedFixes).toBeGreaterThan(items[1].expectedFixes);
  });

  it('mixes in random sentences, and holds its order while the head is labelled', async () => {
    const word = (n) => `W${n.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit])}`;
    const text = Array.from({ length: 3000 }, (_, n) => `${word(n)} saw ${word(n + 5000)}`).join('\n');
    const file = await start('a.tags', { ...gold, 'a.tags': text });
    const { items } = await ask('queue', file, { count: 10 });
    expect(items.flatMap(({ reason }, rank) => (reason === 'random' ? rank : []))).toEqual([4, 9]);
    const order = items.map((item) => item.text);
    const { line } = items[0].range.start;
    await file.label(cursor(line), 'PER');
    expect(await texts(file)).toEqual(order);
    await file.accept(cursor(line), 'sentence');
    expect(await texts(file, 9)).toEqual(order.slice(1));
    expect((await ask('queue', file, { count: 1 })).remaining).toBe(2999);
  });

  it('works with no labels, and offers a held-back duplicate once nothing else is left', async () => {
    const file = await start('a.tags', { 'a.tags': 'Same words here\nSame words here\n' }, null);
    const { items } = await ask('queue', file, { count: 5 });
    expect(items.map(({ reason }) => reason)).toEqual(['random']);
    const { line } = items[0].range.start;
    file.setLine(line, '✓ Same words here');
    expect((await ask('queue', file, { count: 5 })).items.map(({ range }) => range.start.line)).toEqual([1 - line]);
  });
});

describe('the mistake finder', () => {
  const gold = { 'gold.conll': columns(...visits(), ...visits()) };
  const findIn = async (file) => (await ask('findMistakes', file)).filter(({ uri }) => uri === file.uri);

  async function checkFix(name, before, after, files = gold) {
    const file = await start(name, { ...files, [name]: before });
    for (const mistake of await findIn(file)) expect(await run('applyMistakeFix', file, mistake)).toBe(true);
    expect(file.text).toBe(after);
    expect((await ask('mistakes', file)).filter(({ uri }) => uri === file.uri)).toEqual([]);
  }

  it('fixes a wrong type and a missed span in one sentence', () =>
    checkFix('a.tags', '✓ [Ada](LOC) went to Oslo today!\n', '✓ [Ada](PER) went to [Oslo](LOC) today!\n'));

  it('fixes a wrong edge, and the sentence stays reviewed', () =>
    checkFix('a.tags', '✓ [Bob went](PER) to [Lima](LOC) today!\n', '✓ [Bob](PER) went to [Lima](LOC) today!\n'));

  it('fixes columns', () =>
    checkFix(
      'a.conll',
      columns('Bob/B-PER went/O to/O Lima/B-LOC today/I-LOC !/O'),
      columns('Bob/B-PER went/O to/O Lima/B-LOC today/O !/O'),
    ));

  it('leaves unlabelled tokens alone', () =>
    checkFix('a.tags', '[Ada](LOC) went to Oslo today!\n', '[Ada](PER) went to Oslo today!\n'));

  it('offers quick fixes, follows edits, and refuses a fix for a label that has changed', async () => {
    const wrong = '✓ [Ada](LOC) went to [Oslo](LOC) today!';
    const file = await start('a.tags', { ...gold, 'a.tags': `${wrong}\n` });
    const [mistake] = await findIn(file);
    expect(mistake).toMatchObject({ text: 'Ada', label: 'LOC', suggested: 'PER', kind: 'inconsistent' });
    file.change({ range: cursor(0), text: '\n\n' });
    await until(() => file.diagnostics.some(({ code, range }) => code === 'likely-mistake' && range.start.line === 2));
    expect((await file.actions(cursor(2, 4))).slice(0, 2).map(({ title }) => title)).toEqual([
      'Change “Ada” to PER',
      'This is right',
    ]);
    file.setLine(2, wrong.replace('LOC', 'ORG'));
    expect([await run('applyMistakeFix', file, mistake), client.messages]).toEqual([
      false,
      [expect.stringContaining('has changed')],
    ]);
    file.setLine(2, wrong);
    await client.execute((await file.actions(cursor(2, 4)))[0].command);
    expect(file.line(2)).toBe(wrong.replace('LOC', 'PER'));
  });

  it('fixes a file that is closed', async () => {
    const file = await start('gold.conll', { ...gold, 'a.tags': '✓ [Ada](LOC) went to [Oslo](LOC) today!\n' });
    await run('applyMistakeFix', file, (await ask('findMistakes', file))[0]);
    expect(client.files.get(client.uri('a.tags')).text).toBe('✓ [Ada](PER) went to [Oslo](LOC) today!\n');
  });

  it.each([
    ['a project', { train: 'data/*' }, 'marginalia-confirmed.jsonl'],
    ['a file that stands alone', null, 'data/marginalia-confirmed.jsonl'],
  ])('keeps "this is right" for %s, and the command line honours it', async (_, project, kept) => {
    const name = 'data/a.conll';
    const file = await start(name, { [name]: columns(...visits(), 'Ada/B-LOC went/O to/O Oslo/B-LOC !/O') }, project);
    const audited = () => JSON.parse(succeed(['audit', client.disk.path(name), '--json'])).map(({ text }) => text);
    expect(audited()).toEqual(['Ada']);
    await run('confirmLabel', file, (await findIn(file))[0]);
    expect(JSON.parse(client.disk.read(kept))).toMatchObject({ text: 'Ada', label: 'LOC' });
    expect(await ask('mistakes', file)).toEqual([]);

    file.change({ range: { start: at(0), end: at(0) }, text: `${columns(visits()[0])}\n` });
    client.disk.write(name, file.text);
    expect([await findIn(file), audited()]).toEqual([[], []]);
  });

  it('counts the findings that its list has no room for, and moves them up', async () => {
    const line = (label) => (_, n) => `✓ [Ada](${label}) went to [Oslo](LOC) ${(n * 7) % 100} ${n}\n`;
    const text = [...Array.from({ length: 4000 }, line('PER')), ...Array.from({ length: 1010 }, line('LOC'))].join('');
    const file = await start('a.tags', { 'a.tags': text });
    const found = await ask('findMistakes', file);
    expect([found.length, found[0].total >= 1010]).toEqual([1000, true]);
    await run('confirmLabel', file, found[0]);
    const left = await ask('mistakes', file);
    expect([left.length, left[0].total]).toEqual([1000, found[0].total - 1]);
  });

  it('does not call a project clean that is too small to check', async () => {
    const file = await start('a.conll', { 'a.conll': columns(...Array(30).fill(visits()[0])) });
    await expect(ask('findMistakes', file)).rejects.toThrow(/^Too little is labelled/);
    expect(await ask('mistakes', file)).toBeNull();
  });

  it('says why it cannot run', async () => {
    const file = await start('a.tags', { 'a.tags': 'Nothing yet.\n' });
    await expect(ask('findMistakes', file)).rejects.toThrow('Label something first');
  });
});
