// The server or its worker dies, or the disk fails. The probe picks the moment.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { afterEach, expect, it } from 'vitest';
import { load } from '../../server/src/library';
import { columns, visits } from '../support/files';
import { Keyboard } from '../support/keyboard';
import { Client, cursor, until } from '../support/lsp-client';

const TEXT = columns(...visits(), 'Bob went to Oslo today .');
const LEARNED = ['Bob:PER', 'Oslo:LOC'];
let client: Client;

async function start(text = TEXT) {
  client = await Client.start({ 'marginalia.json': '{"train": "*.conll"}', 'a.conll': text }, { probed: true });
  const file = client.open('a.conll');
  expect(await file.suggested()).toEqual(LEARNED);
  return file;
}

const run = (command, intent = {}) =>
  client.execute({ command: `marginalia.${command}`, arguments: [{ uri: client.uri('a.conll'), ...intent }] });
const saveModel = () => run('writeModel', { target: client.uri('a.crf') });
const savedModel = () => readFileSync(client.disk.path('a.crf'));
const faultsLeft = () => JSON.parse(client.disk.read('.faults') || '{}').times;

afterEach(() => client.stop());

it('trains again by itself when the worker dies, and says so', async () => {
  const file = await start();
  client.injectFault('worker dies training', 2);
  const retraining = run('refit');
  await file.label(cursor(file.lineOf('Bob')), 'PER');
  expect(await retraining).toBe(true);
  expect(faultsLeft()).toBe(0);
  expect(client.messages).toEqual(['Training stopped unexpectedly, and has started again. No label was lost.']);
  expect(await file.suggested()).toEqual(['Oslo:LOC']);
});

it('keeps its model when the worker goes on dying, and recovers with the next refit', async () => {
  const file = await start();
  client.injectFault('worker dies training', 3);
  expect(await run('refit')).toBe(false);
  expect(client.messages.at(-1)).toContain('keeps stopping');
  await until(() => file.status.summary === 'Training failed');
  expect(await file.suggested()).toEqual(LEARNED);
  expect(await run('refit')).toBe(true);
  await until(() => file.status.state === 'ready');
});

it.each(['worker dies idle', 'worker dies saving'])('goes on when the %s', async (moment) => {
  // Only a model of some size is saved to the cache.
  const file = await start(columns(...Array(45).fill(visits()).flat(), 'Bob went to Oslo today .'));
  client.injectFault(moment);
  expect(await run('refit')).toBe(true);
  await until(() => faultsLeft() === 0);
  expect(await run('refit')).toBe(true);
  expect(await file.suggested()).toEqual(LEARNED);
});

it('learns unsaved labels again after the server dies in training, and each key keeps its label', async () => {
  const file = await start();
  const keysOf = async () => (await new Keyboard(file).paint()).labels.map(({ key, name }) => `${key} ${name}`);
  expect(await keysOf()).toEqual(['1 LOC', '2 PER']);
  await file.label(cursor(file.lineOf('today')), 'DATE');
  expect(await keysOf()).toEqual(['1 LOC', '2 PER', '3 DATE']);
  const { text } = file;
  client.injectFault('server dies training');
  await expect(run('refit')).rejects.toThrow();
  await client.restart();
  const { marks } = await new Keyboard(file, file.lineOf('Bob')).paint();
  expect(marks.filter(({ kind }) => kind === 'suggestion').map(({ label }) => label)).toEqual(['PER', 'LOC']);
  expect(await keysOf()).toEqual(['1 LOC', '2 PER', '3 DATE']);
  expect(file.text).toBe(text);
});

it('makes a label edit whole when the server dies during it, and refuses an anchor that it cannot follow', async () => {
  const file = await start();
  const { uri, version } = file;
  const range = cursor(file.lineOf('Bob'));
  client.beforeEdit = () => client.process.kill('SIGKILL');
  await expect(file.accept(range, 'sentence')).rejects.toThrow();
  client.beforeEdit = () => {};
  await client.restart();
  const accepted = columns(...visits(), 'Bob/B-PER went/O to/O Oslo/B-LOC today/O ./O');
  expect(file.text).toBe(accepted);
  expect(await run('applyLabel', { uri, version, range, label: 'LOC' })).toBe(false);
  expect(client.messages.at(-1)).toContain('nothing was changed');
  expect(file.text).toBe(accepted);
});

it('leaves the old model file whole when the server dies while saving a new one', async () => {
  const file = await start();
  await saveModel();
  const before = savedModel();
  await file.label(cursor(file.lineOf('today')), 'DATE');
  await file.suggestions(undefined, { view: true });
  client.injectFault('server dies saving');
  await expect(saveModel()).rejects.toThrow();
  expect(savedModel()).toEqual(before);
  await client.restart();
  expect(await saveModel()).toBe(true);
  expect(Object.keys(load(savedModel()).marginals(['today'])[0])).toContain('DATE');
});

it('names a failed write, and leaves neither half a file nor a temporary one', async () => {
  await start();
  await saveModel();
  client.disk.write('story.txt', 'Ada left.');
  client.injectFault('disk full', 2);
  const [model, names] = [savedModel(), readdirSync(client.disk.folder)];
  expect(await saveModel()).toBe(false);
  expect(client.messages.at(-1)).toMatch(/a\.crf: the disk is full/);
  const params = { uri: client.uri('story.txt'), task: 'spans', labels: ['PER'] };
  await expect(client.connection.sendRequest('marginalia/start', params)).rejects.toThrow(/the disk is full/);
  expect([savedModel(), readdirSync(client.disk.folder)]).toEqual([model, names]);
});

it('works with a cache that is damaged, or that cannot be written', async () => {
  const file = await start(columns(...Array(45).fill(visits()).flat(), 'Bob went to Oslo today .'));
  await file.suggestions(undefined, { view: true });
  const cached = () =>
    readdirSync(client.disk.path('.cache'), { recursive: true })
      .filter((name) => /\.(cache|txt)$/.test(String(name)))
      .map((name) => client.disk.path(`.cache/${name}`));
  await until(() => cached().length === 2);
  client.process.kill('SIGKILL');
  for (const path of cached()) writeFileSync(path, readFileSync(path).reverse().subarray(1));
  for (const cacheDirectory of [client.disk.path('.cache'), client.disk.path('a.conll/cache')]) {
    client.process.kill('SIGKILL');
    await client.restart({ cacheDirectory });
    expect(await file.suggested()).toEqual(LEARNED);
    const { labels } = await new Keyboard(file).paint();
    expect(labels.map(({ name }) => name).sort()).toEqual(['LOC', 'PER']);
  }
});
