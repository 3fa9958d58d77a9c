import { afterEach, describe, expect, it } from 'vitest';
import { CancellationTokenSource } from 'vscode-languageserver';
import { columns, visits } from '../support/files';
import { Keyboard } from '../support/keyboard';
import { Client, at, cursor, lines, until } from '../support/lsp-client';

let client;
afterEach(() => client.stop());

const ask = (method, file, params = {}, ...rest) =>
  client.connection.sendRequest(`marginalia/${method}`, { uri: file.uri, ...params }, ...rest);
const sum = (values) => values.reduce((total, value) => total + value, 0);

async function start(name, text, project = {}, gold = visits()) {
  client = await Client.start({
    'marginalia.json': JSON.stringify({ train: ['*.conll', '*.tags'], test: 'test.*', ...project }),
    'gold.conll': columns(...gold),
    [name]: text,
  });
  const file = client.open(name);
  await file.suggestions();
  return file;
}

describe('the report', () => {
  it('cross-validates where the test files have no labels', async () => {
    const file = await start('test.tags', 'Ada left.\n');
    const { progress, evaluation, transitions, topFeatures } = await ask('report', file, { workDoneToken: 'report' });
    expect(progress).toMatchObject({ sentences: 20, reviewed: 20 });
    expect(evaluation).toMatchObject({ method: 'cross-validation', folds: 5, sentences: 20, duplicateCount: 0 });
    expect(evaluation.curve.map(({ sentences }) => sentences)).toEqual([4, 8, 16]);
    expect(evaluation.f1).toBeGreaterThan(90);
    expect(sum(evaluation.reliability.map(({ count }) => count))).toBe(
      sum(evaluation.labels.map(({ found }) => found)),
    );
    const weight = (from, to) => transitions.find((each) => each.from === from && each.to === to).weight;
    expect([weight('O', 'I-PER'), weight('B-LOC', 'STOP'), weight('B-PER', 'E-PER') > 0]).toEqual([null, null, true]);
    expect(topFeatures.map(({ label, features }) => [label, features.length])).toEqual([
      ['LOC', 10],
      ['PER', 10],
      ['O', 10],
    ]);
    expect(client.progress.at(-1)).toEqual({ token: 'report', value: { kind: 'end' } });
  });

  it('gets no credit for copies of a sentence', async () => {
    // Each word has a label of its own, which only a copy could teach.
    const gold = [...'abcdefghijkl'].flatMap((letter) => Array(4).fill(`${letter}/B-${letter.toUpperCase()}`));
    const { evaluation } = await ask('report', await start('a.tags', '', {}, gold));
    expect([evaluation.sentences, evaluation.f1]).toEqual([48, 0]);
  });

  it('scores test files without their duplicates, and warns of those', async () => {
    const text =
      '✓ [Ada](PER) went to [Paris](LOC) today.\n✓ [Bob](PER) went to [Oslo](PER) today!\n[Omar](PER) went\n';
    const file = await start('test.tags', text);
    const { evaluation } = await ask('report', file);
    expect(evaluation).toMatchObject({
      method: 'test files',
      sentences: 1,
      duplicateCount: 1,
      f1: 50,
      interval: [0, 100],
    });
    const { examples } = evaluation.confusion.find(({ gold, predicted }) => gold === 'PER' && predicted === 'LOC');
    expect(examples.map(({ range }) => file.document.getText(range))).toEqual(['Oslo']);
    const duplicates = () =>
      file.diagnostics.filter(({ code }) => code === 'duplicate').map(({ range }) => range.start.line);
    expect(await until(() => duplicates().length > 0 && duplicates())).toEqual([0]);
    client.open('gold.conll').setLine(0, 'Ida B-PER');
    await until(() => duplicates().length === 0);
  });

  it('has no scores while little is labelled', async () => {
    const report = await ask('report', await start('a.tags', 'Ada left.\n', {}, visits().slice(0, 3)));
    expect([report.evaluation, report.progress.sentences, report.progress.reviewed]).toEqual([undefined, 4, 3]);
  });

  it('can be cancelled, and leaves refits alone', async () => {
    const file = await start('a.tags', 'Ada left.\n');
    const source = new CancellationTokenSource();
    const cancelled = ask('report', file, { workDoneToken: 1 }, source.token);
    const refit = client.execute({ command: 'marginalia.refit', arguments: [{ uri: file.uri }] });
    source.cancel();
    await expect(cancelled).rejects.toMatchObject({ code: -32800 });
    expect(await refit).toBe(true);
  });
});

describe('the lattice', () => {
  it('honours labels, and its pairs add up to its marginals', async () => {
    const file = await start('a.tags', '[Zed](LOC) went to Blorp Hill\n');
    const { tokens, states, marginals, edges, path, pathProbability } = await ask('lattice', file, {
      position: at(0, 12),
    });
    expect(tokens.map(({ isKnown }) => isKnown)).toEqual([true, false, false, false, false]);
    expect([states[path[0]].name, marginals[0][path[0]]]).toEqual(['S-LOC', expect.closeTo(1)]);
    for (const row of marginals) expect(sum(row)).toBeCloseTo(1);
    const into = edges.filter(({ token, to }) => token === 4 && to === path[4]);
    expect(sum(into.map(({ probability }) => probability))).toBeCloseTo(marginals[4][path[4]], 1);
    expect(pathProbability).toBeLessThanOrEqual(marginals[4][path[4]] + 1e-6);
    expect(await ask('lattice', file, { position: at(1) })).toBeNull();
  });

  it('is cut to the tokens around the position', async () => {
    const file = await start('a.tags', `${'went '.repeat(300)}Oslo`);
    const { tokens, path } = await ask('lattice', file, { position: at(0, 1501) });
    expect([tokens.length, path.length, tokens.at(-1).text]).toEqual([80, 80, 'Oslo']);
  });

  it('gives the probability of the whole sentence, whichever part it shows', async () => {
    const file = await start('a.tags', `Blorp Quux Zork ${'[Ada](PER) '.repeat(100)}`);
    const head = await ask('lattice', file, { position: at(0) });
    const tail = await ask('lattice', file, { position: at(0, 1107) });
    expect([head.firstToken, tail.firstToken, tail.sentenceLength]).toEqual([0, 23, 103]);
    expect(tail.pathProbability).toBe(head.pathProbability);
    expect(tail.pathProbability).toBeLessThanOrEqual(head.marginals[0][head.path[0]]);
  });
});

describe('a test file', () => {
  it('shows nothing of the model, and can still be labelled', async () => {
    const file = await start('test.tags', 'Ada went to Oslo now.\n');
    const { choices } = await file.request('marginalia/choices', { range: cursor(0) });
    expect(choices.map(({ probability }) => probability)).toEqual([undefined, undefined, undefined]);
    expect([await file.suggested(), await file.hover(0), await file.actions(cursor(0))]).toEqual([[], undefined, []]);
    expect(await file.request('textDocument/inlayHint', { range: lines(0, 1) })).toEqual([]);
    expect(await ask('lattice', file, { position: at(0) })).toBeNull();
    expect(await file.run('marginalia.writeGuesses', undefined, { confidence: 0 })).toBe(false);
    await until(() => file.status?.detail.includes('suggestInTestFiles'));

    const keys = new Keyboard(file);
    await keys.paint();
    await keys.press('1', 'enter');
    expect(file.text).toMatch(/^✓ \[Ada\]\(\w+\) went to Oslo now\.\n$/);
  });

  it('gets suggestions if the project asks for them', async () => {
    const file = await start('test.tags', 'Ada went to Oslo today.\n', { suggestInTestFiles: true });
    expect(await file.suggested()).toEqual(['Ada:PER', 'Oslo:LOC']);
  });
});
